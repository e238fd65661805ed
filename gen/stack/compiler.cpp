// The dispatch on a node's kind.
#include <utility>

#include "gen/stack/compiler.h"
#include "gen/stack/spots.h"

namespace rvm::stack {

using syntax::NodeKind;

namespace {

// An ensure clause is copied into each way out of its body, so clauses nested in one another multiply.
constexpr size_t kMostNodesInEnsures = 4'000'000;

bool does_nothing(const syntax::Node& statement) {
  using namespace syntax;
  if (const auto* assignment = node_cast<Assign>(&statement)) {
    const auto* target = node_cast<LocalVariable>(assignment->target);
    const auto* value = node_cast<LocalVariable>(assignment->value);
    return target && value && target->name == value->name;
  }
  return is_any<Nil, True, False, Self, Integer, Float, Symbol, String, LocalVariable, InstanceVariable>(statement);
}

}  // namespace

Compiler::Compiler(Unit& unit, Compiler* parent, CodeKind kind, const Node& node)
    : unit_(unit), parent_(parent), node_(node), kind_(kind), body_start_(out_.new_label()) {
  Code& code = out_.code();
  code.kind = kind;
  code.first_line = line_of(node);
  code.last_line = unit.options.spots ? code.first_line : unit.tree.source.line_at(node.span.end);
  out_.set_line(code.first_line);
  if (CoveragePlan* plan = unit.options.coverage; plan && plan->counts_lines) {
    out_.count_lines(*plan, unit.options.core ? Primitive::count_core_line : Primitive::count_passage);
  }
}

Compiler::Temporary::Temporary(Compiler& compiler) : compiler_(compiler) {
  if (compiler.free_temporaries_.empty()) compiler.free_temporaries_.push_back(compiler.out_.add_hidden_local());
  index_ = compiler.free_temporaries_.back();
  compiler.free_temporaries_.pop_back();
}

// A missing node is nil. The current line is the node's while it is compiled, and the enclosing node's again after.
void Compiler::compile(const Node* node, Use use) {
  if (!node) {
    if (use == Use::Value) out_.emit(Opcode::PushNil);
    return;
  }
  if (unit_.ensure_nesting > 0 && ++unit_.nodes_in_ensures > kMostNodesInEnsures) {
    unit_.tree.diagnostics.fail(node->span, "ensure clauses nested too deep");
  }
  const int32_t outer_line = out_.line();
  out_.set_line(line_of(*node));
  if (!compile_for_use(*node, use)) {
    compile_value(*node);
    finish_value(use);
  }
  out_.set_line(outer_line);
}

void Compiler::statements(const Node* node, Use use) {
  const bool is_empty_else = node && node->is<syntax::Nil>() && unit_.tree.source.text(node->span) == "else";
  if (node && !node->is<syntax::Sequence>() && !is_empty_else) start_statement(*node);
  compile(node, use);
}

void Compiler::statements_unless_void(const Node* node, Use use) {
  if (!node || use == Use::Value || !does_nothing(*node)) statements(node, use);
}

// Of several statements on one line, only the first counts for TracePoint and Coverage.
void Compiler::start_statement(const Node& node) {
  const int line = unit_.tree.source.line_at(node.span.begin);
  if (std::exchange(last_statement_line_, line) != line) out_.start_statement();
}

void Compiler::finish_value(Use use) {
  if (use == Use::Effect) out_.emit(Opcode::Pop);
}

void Compiler::set_line(syntax::Offset offset) {
  if (!unit_.options.spots) out_.set_line(unit_.tree.source.line_at(offset));
}

int32_t Compiler::line_of(const Node& node) {
  std::vector<Spot>* spots = unit_.options.spots;
  if (!spots) return unit_.tree.source.line_at(node.span.begin);
  spots->push_back(spot_of(node, unit_.tree.source));
  return static_cast<int32_t>(spots->size() - 1);
}

// The nodes that compile to less when their value is not wanted. False for any other.
bool Compiler::compile_for_use(const Node& node, Use use) {
  switch (node.kind) {
    case NodeKind::Sequence: {
      const List list = node.as<syntax::Sequence>().statements;
      for (const Node* statement : list.first(list.size() - 1)) statements_unless_void(statement, Use::Effect);
      statements(list.back(), use);
      break;
    }
    case NodeKind::Parentheses: statements(node.as<syntax::Parentheses>().body, use); break;
    case NodeKind::Assign: compile_assign(node.as<syntax::Assign>(), use); break;
    case NodeKind::OperatorAssign: compile_operator_assign(node.as<syntax::OperatorAssign>(), use); break;
    case NodeKind::And: compile_logical(node.as<syntax::And>().left, node.as<syntax::And>().right, false, use); break;
    case NodeKind::Or: compile_logical(node.as<syntax::Or>().left, node.as<syntax::Or>().right, true, use); break;
    case NodeKind::If: compile_if(node.as<syntax::If>(), use); break;
    case NodeKind::While: compile_while(node.as<syntax::While>(), use); break;
    case NodeKind::Case: compile_case(node.as<syntax::Case>(), use); break;
    case NodeKind::CaseIn: compile_case_in(node.as<syntax::CaseIn>(), use); break;
    case NodeKind::Begin: compile_begin(node.as<syntax::Begin>(), use); break;
    case NodeKind::Defined:
      if (use == Use::Value) compile_defined(node.as<syntax::Defined>().operand);
      break;
    default: return false;
  }
  return true;
}

void Compiler::compile_value(const Node& node) {
  switch (node.kind) {
    case NodeKind::Nil: return out_.emit(Opcode::PushNil);
    case NodeKind::True: return out_.emit(Opcode::PushTrue);
    case NodeKind::False: return out_.emit(Opcode::PushFalse);
    case NodeKind::Self: return out_.emit(Opcode::PushSelf);
    case NodeKind::SourceEncoding:
    case NodeKind::Integer:
    case NodeKind::Float:
    case NodeKind::Rational:
    case NodeKind::Imaginary:
    case NodeKind::Symbol: return out_.emit(Opcode::PushLiteral, *constant_literal(node));
    case NodeKind::SourceFile: return compile_string(unit_.options.path, syntax::Escapes::Unicode);
    case NodeKind::String: return compile_string(node.as<syntax::String>().bytes, node.as<syntax::String>().escapes);
    case NodeKind::InterpolatedString: return compile_interpolation(node.as<syntax::InterpolatedString>().parts);
    case NodeKind::InterpolatedSymbol:
      compile_interpolation(node.as<syntax::InterpolatedSymbol>().parts);
      return out_.emit(Primitive::string_to_symbol);
    case NodeKind::ShellCommand:
      out_.emit(Opcode::PushSelf);
      frozen_value(node.as<syntax::ShellCommand>().command);
      return send("`", 1, kCallFunction);
    case NodeKind::Regexp: return compile_regexp(node.as<syntax::Regexp>());
    case NodeKind::Array: count_line_of_literal(node); return compile_array(node.as<syntax::Array>().elements);
    case NodeKind::Hash: count_line_of_literal(node); return compile_hash(node.as<syntax::Hash>().elements);
    case NodeKind::Range: return compile_range(node.as<syntax::Range>());
    case NodeKind::NamedCaptures: return compile_named_captures(node.as<syntax::NamedCaptures>());
    case NodeKind::Call: return compile_call(node.as<syntax::Call>());
    case NodeKind::Super: return compile_super(node.as<syntax::Super>());
    case NodeKind::Yield: return compile_yield(node.as<syntax::Yield>().arguments, 0);
    case NodeKind::Lambda:
      return out_.emit(Opcode::MakeLambda, compile_block(node.as<syntax::Lambda>().block->as<syntax::Block>(), node));
    case NodeKind::FlipFlop: return compile_flip_flop(node.as<syntax::FlipFlop>());
    case NodeKind::For: return compile_for(node.as<syntax::For>());
    case NodeKind::Break:
    case NodeKind::Next:
    case NodeKind::Return:
    case NodeKind::Redo:
    case NodeKind::Retry: return compile_jump(node);
    case NodeKind::MatchPattern: return compile_match_pattern(node.as<syntax::MatchPattern>());
    case NodeKind::Def: return compile_def(node.as<syntax::Def>());
    case NodeKind::Class: {
      const auto& definition = node.as<syntax::Class>();
      return compile_module(node, *definition.path, definition.superclass, definition.locals, definition.body);
    }
    case NodeKind::Module: {
      const auto& definition = node.as<syntax::Module>();
      return compile_module(node, *definition.path, nullptr, definition.locals, definition.body);
    }
    case NodeKind::SingletonClass: {
      const auto& definition = node.as<syntax::SingletonClass>();
      value(definition.object);
      out_.emit(Primitive::open_singleton_class);
      return compile_body(CodeKind::SingletonClassBody, node, "", definition.locals, definition.body);
    }
    case NodeKind::Alias:
    case NodeKind::GlobalAlias:
    case NodeKind::Undef: return compile_renaming(node);
    case NodeKind::AtExit: return compile_at_exit(node.as<syntax::AtExit>());
    default: return compile_variable(node);
  }
}

}  // namespace rvm::stack
