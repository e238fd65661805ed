#include "runtime/packer/references.h"

#include <algorithm>
#include <map>
#include <span>

#include "gen/syntax/parse.h"
#include "runtime/core/concurrency/fiber.h"
#include "runtime/core/loading/scripts.h"
#include "runtime/object/array.h"
#include "runtime/object/string.h"
#include "runtime/object/symbol.h"

namespace rvm::packer {
namespace {

using syntax::Call;
using syntax::Node;
using syntax::node_cast;
using syntax::NodeKind;
using syntax::Text;

constexpr Text kOfKernel[] = {"require", "require_relative", "load", "gem"};
constexpr Text kOfAnyReceiver[] = {"autoload", "push_dir", "bin_path", "activate_bin_path",
                                   "ffi_lib",  "dlload",   "dlopen"};
constexpr Text kAdding[] = {"unshift", "prepend", "push", "append", "<<", "concat", "insert"};
constexpr Text kLoadPath[] = {"$:", "$LOAD_PATH", "$-I"};
constexpr Text kProgramName[] = {"$0", "$PROGRAM_NAME"};
constexpr Text kCatchingLoadError[] = {"LoadError", "ScriptError", "Exception"};
constexpr Text kAboutPlatform[] = {"RUBY_", "platform", "host_os", "ALT_SEPARATOR", "defined?", "exist?", "file?"};
constexpr Text kIterators[] = {"each", "reverse_each", "each_with_index", "map", "flat_map", "then", "tap"};
// Variables that are made of each other many times over must not take for ever.
constexpr int kMostNodesOfReference = 2000;

bool is_among(Text name, std::span<const Text> names) { return std::ranges::count(names, name) != 0; }

Text constant_name(const Node* node) {
  if (const auto* scoped = node_cast<syntax::ScopedConstant>(node)) return scoped->name;
  const auto* constant = node_cast<syntax::Constant>(node);
  return constant != nullptr ? constant->name : "";
}

// Locals and constants cannot share a name.
Text variable_name(const Node* node) {
  const auto* local = node_cast<syntax::LocalVariable>(node);
  return local != nullptr ? local->name : constant_name(node);
}

bool is_on_kernel(const Call& call) {
  return call.receiver == nullptr || call.receiver->is<syntax::Self>() || constant_name(call.receiver) == "Kernel";
}

bool adds_to_load_path(const Call& call) {
  const auto* global = node_cast<syntax::GlobalVariable>(call.receiver);
  return global != nullptr && is_among(global->name, kLoadPath) && is_among(call.name, kAdding);
}

// The name in `&method(:require)`.
Text passed_method(const Call& call) {
  const auto* pass = node_cast<syntax::BlockPass>(call.block);
  const auto* getter = pass != nullptr ? node_cast<Call>(pass->value) : nullptr;
  if (getter == nullptr || getter->name != "method" || getter->arguments.size() != 1) return "";
  const auto* symbol = node_cast<syntax::Symbol>(getter->arguments[0]);
  return symbol != nullptr ? symbol->name : "";
}

bool catches_load_error(const syntax::Begin& begin) {
  return std::ranges::any_of(begin.rescues, [](const Node* rescue) {
    return std::ranges::any_of(rescue->as<syntax::Rescue>().classes,
                               [](const Node* name) { return is_among(constant_name(name), kCatchingLoadError); });
  });
}

struct Context {
  bool is_optional = false;
  bool is_certain = true;
};

class Finder {
 public:
  Finder(const syntax::Source& source, Array& found) : source_(source), found_(found) {}

  void visit(const Node* node, Context context) {
    if (node == nullptr) return;
    switch (node->kind) {
      case NodeKind::Call: return visit_call(node->as<Call>(), context);
      case NodeKind::Assign: return visit_assignment(node->as<syntax::Assign>(), context);
      case NodeKind::Begin: return visit_begin(node->as<syntax::Begin>(), context);
      case NodeKind::Def: return visit_method(*node, context);
      case NodeKind::If: return visit_choice(*node, node->as<syntax::If>().condition, context);
      case NodeKind::Case: return visit_choice(*node, node->as<syntax::Case>().subject, context);
      case NodeKind::And: return visit_choice(*node, node->as<syntax::And>().left, context);
      case NodeKind::Or: return visit_choice(*node, node->as<syntax::Or>().left, context);
      case NodeKind::Return: may_have_returned_ = true; break;
      case NodeKind::Block:
      case NodeKind::CaseIn:
      case NodeKind::Defined:
      case NodeKind::While: context.is_certain = false; break;
      default: break;
    }
    visit_children(*node, context);
  }

 private:
  using Bindings = std::map<Text, const Node*>;

  void visit_children(const Node& node, Context context) {
    std::vector<const Node*> children;
    syntax::append_children(node, children);
    for (const Node* child : children) visit(child, context);
  }

  void visit_choice(const Node& node, const Node* condition, Context context) {
    const Text text = condition != nullptr ? source_.text(condition->span) : "";
    const auto is_mentioned = [&](Text word) { return text.find(word) != Text::npos; };
    visit_children(node, {context.is_optional || std::ranges::any_of(kAboutPlatform, is_mentioned), false});
  }

  void visit_assignment(const syntax::Assign& assignment, Context context) {
    visit_children(assignment, context);
    if (const Text name = variable_name(assignment.target); !name.empty())
      (assignment.target->is<syntax::LocalVariable>() ? locals_ : constants_)[name] = assignment.value;
  }

  void visit_begin(const syntax::Begin& begin, Context context) {
    const bool catches = catches_load_error(begin);
    visit(begin.body, {context.is_optional || catches, context.is_certain});
    // What a rescue clause requires is a second choice.
    for (const Node* rescue : begin.rescues) visit(rescue, {context.is_optional || catches, false});
    visit(begin.else_branch, {context.is_optional || catches, false});
    visit(begin.ensure, context);
  }

  void visit_method(const Node& definition, Context context) {
    const Bindings outer = std::exchange(locals_, {});
    const bool outer_may_have_returned = may_have_returned_;
    visit_children(definition, {context.is_optional, false});
    locals_ = outer;
    may_have_returned_ = outer_may_have_returned;
  }

  void visit_call(const Call& call, Context context) {
    visit(call.receiver, context);
    for (const Node* argument : call.arguments) visit(argument, context);
    if ((is_among(call.name, kOfKernel) && is_on_kernel(call)) || is_among(call.name, kOfAnyReceiver))
      note(call.name, call, call.arguments, context);
    if (adds_to_load_path(call)) note("load_path", call, call.arguments, context);
    if (is_among(passed_method(call), kOfKernel)) note(passed_method(call), call, {&call.receiver, 1}, context);
    if (const auto* block = node_cast<syntax::Block>(call.block)) visit_block(*block, call, context);
  }

  // An expression stands for all that it may be, so an element is no different from its list.
  void visit_block(const syntax::Block& block, const Call& call, Context context) {
    const Bindings outer = locals_;
    for (const Text name : block.locals) locals_.erase(name);
    const Node* list = call.name == "glob" ? &call : is_among(call.name, kIterators) ? call.receiver : nullptr;
    if (list != nullptr && !block.locals.empty()) locals_[block.locals[0]] = list;
    visit(&block, context);
    locals_ = outer;
  }

  void note(Text method, const Call& call, std::span<Node* const> arguments, Context context) {
    nodes_left_ = kMostNodesOfReference;
    found_.push(Array::of(
        intern(method), Value::fixnum(source_.line_at(call.span.begin)), Value::boolean(context.is_optional),
        Value::boolean(context.is_certain && !may_have_returned_), with_expressions(Array::make(), arguments)));
  }

  Array& with_expressions(Array& list, std::span<Node* const> nodes) {
    for (const Node* node : nodes) list.push(expression(node));
    return list;
  }

  // Inside its own value, a variable is unknown.
  Value value_of(Bindings& bindings, Text name) {
    const auto binding = bindings.find(name);
    if (binding == bindings.end()) return Value::nil();
    const Node* value = std::exchange(binding->second, nullptr);
    const Value result = expression(value);
    binding->second = value;
    return result;
  }

  Value expression_of_call(const Call& call) {
    const Value receiver = call.receiver != nullptr ? expression(call.receiver) : Value(Array::of("self"_sym));
    return with_expressions(Array::of("call"_sym, intern(call.name), receiver), call.arguments);
  }

  Value expression(const Node* node) {
    node = node != nullptr ? syntax::without_parentheses(node) : nullptr;
    if (node == nullptr || --nodes_left_ < 0) return Value::nil();
    switch (node->kind) {
      case NodeKind::String: return String::make(node->as<syntax::String>().bytes);
      case NodeKind::Symbol: return String::make(node->as<syntax::Symbol>().name);
      case NodeKind::Integer: return String::make(node->as<syntax::Integer>().digits);
      case NodeKind::SourceFile: return Array::of("file"_sym);
      case NodeKind::GlobalVariable:
        return is_among(node->as<syntax::GlobalVariable>().name, kProgramName) ? Array::of("file"_sym) : Value::nil();
      case NodeKind::Call: return expression_of_call(node->as<Call>());
      case NodeKind::Interpolation: return expression(node->as<syntax::Interpolation>().body);
      case NodeKind::Splat: return expression(node->as<syntax::Splat>().value);
      case NodeKind::LocalVariable: return value_of(locals_, variable_name(node));
      case NodeKind::Constant:
      case NodeKind::ScopedConstant:
        if (constants_.contains(constant_name(node))) return value_of(constants_, constant_name(node));
        return Array::of("constant"_sym, intern(constant_name(node)));
      case NodeKind::InterpolatedString:
        return with_expressions(Array::of("join"_sym), node->as<syntax::InterpolatedString>().parts);
      case NodeKind::Array: return with_expressions(Array::of("any"_sym), node->as<syntax::Array>().elements);
      case NodeKind::Hash: return with_expressions(Array::of("any"_sym), node->as<syntax::Hash>().elements);
      case NodeKind::Sequence: {
        const syntax::List statements = node->as<syntax::Sequence>().statements;
        return statements.empty() ? Value::nil() : expression(statements.back());
      }
      case NodeKind::Pair: {
        const auto& pair = node->as<syntax::Pair>();
        return Array::of("keyword"_sym, expression(pair.key), expression(pair.value));
      }
      case NodeKind::If: {
        const auto& choice = node->as<syntax::If>();
        return Array::of("any"_sym, expression(choice.then_branch), expression(choice.else_branch));
      }
      default: return Value::nil();
    }
  }

  const syntax::Source& source_;
  Array& found_;
  Bindings locals_;
  Bindings constants_;
  bool may_have_returned_ = false;
  int nodes_left_ = 0;
};

}  // namespace

Value find_references(const std::string& path, std::string_view source) {
  Array& found = Array::make();
  bool is_valid = false;
  run_on_large_stack([&] {
    const std::unique_ptr<syntax::Tree> tree = syntax::parse(source);
    is_valid = tree->program != nullptr;
    Finder(tree->source, found).visit(tree->program, {});
  });
  if (is_valid) return found;
  stack::CompileOptions options;
  options.path = path;
  return String::make(compile_quietly(source, options).error);
}

}  // namespace rvm::packer
