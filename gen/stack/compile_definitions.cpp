// Whatever has a code of its own: methods, blocks, class bodies, and the bodies of `for` and `END`.
#include "gen/stack/compiler.h"
#include "gen/stack/declarations.h"

namespace rvm::stack {

std::unique_ptr<Code> Compiler::compile_code(syntax::Names locals, const Node* parameters, const Node* body) {
  if (parameters) declare_parameters(parameters->as<syntax::Parameters>());
  for (const Text name : locals) {
    if (!out_.find_local(name)) out_.add_local(name);
  }
  if (parameters) compile_prologue(parameters->as<syntax::Parameters>());
  count_calls();
  return finish_code(body);
}

void Compiler::declare_parameters(const syntax::Parameters& node) {
  const auto declare = [&](const Node* parameter) {
    if (const auto* named = syntax::node_cast<syntax::Parameter>(parameter)) {
      out_.add_local(named->name);
    } else if (parameter) {
      out_.add_hidden_local();
    }
    return parameter != nullptr;
  };
  const auto declare_each = [&](List parameters) {
    for (const Node* parameter : parameters) declare(parameter);
    return static_cast<uint32_t>(parameters.size());
  };
  Parameters& list = out_.code().parameters;
  list.required = declare_each(node.required);
  list.optional = declare_each(node.optional);
  list.rest = declare(node.rest);
  list.post = declare_each(node.post);
  declare_each(node.keywords);
  for (const Node* keyword : node.keywords) list.keywords.push_back({!keyword->as<syntax::Parameter>().default_value});
  list.keyword_rest = declare(node.keyword_rest);
  list.block = declare(node.block);
  list.refuses_keywords = node.refuses_keywords;
  list.trailing_comma = node.trailing_comma;
  list.forwarding = node.forwards;
  list.implicit = node.implicit;
  list.lazy_block = kind_ == CodeKind::Method && list.block && !node.block_is_assigned;
}

// Default values, and the taking apart of parenthesised parameters, from left to right.
void Compiler::compile_prologue(const syntax::Parameters& node) {
  uint32_t local = 0;
  const auto initialise_each = [&](List parameters) {
    for (const Node* parameter : parameters) {
      if (parameter->is<syntax::MultipleTarget>()) {
        get(local);
        assign_top(*parameter);
      } else if (const Node* default_value = parameter->as<syntax::Parameter>().default_value) {
        const Label given = out_.new_label();
        out_.branch(Opcode::JumpIfGiven, given, local);
        value(default_value);
        set(local);
        out_.bind(given);
      }
      ++local;
    }
  };
  initialise_each(node.required);
  initialise_each(node.optional);
  if (node.rest) ++local;
  initialise_each(node.post);
  initialise_each(node.keywords);
}

std::unique_ptr<Code> Compiler::finish_code(const Node* body) {
  out_.bind(body_start_);
  const bool is_endless = node_.is<syntax::Def>() && body && body->span.end == node_.span.end;
  is_endless ? value(body) : statements(body, Use::Value);
  out_.set_line(out_.code().last_line);
  out_.emit(Opcode::Leave);
  return out_.finish();
}

// `whole` is the Lambda, if the block is its body.
uint32_t Compiler::compile_block(const syntax::Block& node, const Node& whole) {
  const auto block = std::make_unique<Compiler>(unit_, this, CodeKind::Block, whole);
  block->is_lambda_ = whole.is<syntax::Lambda>();
  block->set_line(node.span.begin);
  block->out_.code().first_line = block->out_.line();
  return out_.child(block->compile_code(node.locals, node.parameters, node.body));
}

// `each` with a block that has no variables of its own.
void Compiler::compile_for(const syntax::For& node) {
  value(node.collection);
  const auto block = std::make_unique<Compiler>(unit_, this, CodeKind::Block, node);
  block->assign_loop_variables(*node.target);
  send("each", 0, 0, out_.child(block->finish_code(node.body)));
}

// Several variables take apart the values yielded, or the only one.
void Compiler::assign_loop_variables(const Node& target) {
  const uint32_t argument = out_.add_hidden_local();
  get(argument);
  if (target.is<syntax::MultipleTarget>()) {
    const Label several = out_.new_label();
    out_.code().parameters.rest = true;
    get(argument);
    send("length", 0);
    out_.push_integer(1);
    send("==", 1);
    out_.branch(Opcode::JumpUnless, several);
    out_.emit(Opcode::ArrayElement, 0);
    out_.bind(several);
  } else {
    out_.code().parameters.required = 1;
  }
  assign_top(target);
}

void Compiler::compile_at_exit(const syntax::AtExit& node) {
  const Label done = out_.new_label();
  begin_once(done);
  const auto block = std::make_unique<Compiler>(unit_, this, CodeKind::Block, node);
  out_.emit(Opcode::MakeLambda, out_.child(block->finish_code(node.body)));
  out_.emit(Primitive::register_at_exit);
  out_.emit(Opcode::Pop);
  out_.emit(Opcode::PushTrue);
  out_.emit(Primitive::once_store);
  out_.bind(done);
  out_.emit(Opcode::Pop);
  out_.emit(Opcode::PushNil);
}

void Compiler::compile_def(const syntax::Def& node) {
  if (node.singleton) value(node.singleton);
  const auto method = std::make_unique<Compiler>(unit_, nullptr, CodeKind::Method, node);
  method->out_.code().name = node.name;
  const uint32_t child = out_.child(method->compile_code(node.locals, node.parameters, node.body));
  out_.emit(node.singleton ? Opcode::DefineSingletonMethod : Opcode::DefineMethod, child);
}

void Compiler::compile_module(const Node& node, const Node& path, const Node* superclass, syntax::Names locals,
                              Node* body) {
  const bool is_scoped = path.is<syntax::ScopedConstant>();
  const bool is_class = node.is<syntax::Class>();
  const Text name = is_scoped ? path.as<syntax::ScopedConstant>().name : path.as<syntax::Constant>().name;
  push_constant_scope(path);
  push_symbol(name);
  out_.emit(is_scoped ? Opcode::PushTrue : Opcode::PushFalse);
  if (superclass) {
    value(superclass);
    out_.emit(Primitive::open_subclass);
  } else {
    out_.emit(is_class ? Primitive::open_class : Primitive::open_module);
  }
  compile_body(is_class ? CodeKind::ClassBody : CodeKind::ModuleBody, node, name, locals, body);
}

void Compiler::compile_body(CodeKind kind, const Node& node, Text name, syntax::Names locals, Node* body) {
  if (!unit_.options.separates_declarations) return run_body(kind, node, name, locals, body);
  if (body == nullptr) return;
  const auto run = [&](CodeKind part_kind, List part) {
    const syntax::Sequence sequence{{syntax::NodeKind::Sequence, body->span}, part};
    if (!part.empty()) run_body(part_kind, node, name, locals, &sequence);
  };
  const auto* whole = syntax::node_cast<syntax::Sequence>(body);
  SeparatedBody parts = separate_declarations(whole != nullptr ? whole->statements : List(&body, 1));
  run(CodeKind::Declarations, parts.declarations);
  run(kind, parts.others);
}

void Compiler::run_body(CodeKind kind, const Node& node, Text name, syntax::Names locals, const Node* body) {
  const auto compiler = std::make_unique<Compiler>(unit_, nullptr, kind, node);
  compiler->out_.code().name = name;
  if (!unit_.options.core) {
    compiler->out_.emit(Primitive::announce_class_body);
    compiler->out_.emit(Opcode::Pop);
  }
  out_.emit(Opcode::RunBody, out_.child(compiler->compile_code(locals, nullptr, body)));
}

// `alias` and `undef`.
void Compiler::compile_renaming(const Node& node) {
  const auto perform = [&](Primitive primitive) {
    out_.emit(primitive);
    out_.emit(Opcode::Pop);
  };
  if (const auto* alias = syntax::node_cast<syntax::Alias>(&node)) {
    value(alias->new_name);
    value(alias->old_name);
    perform(Primitive::alias_method_here);
  } else if (const auto* global = syntax::node_cast<syntax::GlobalAlias>(&node)) {
    push_symbol(global->new_name);
    push_symbol(global->old_name);
    perform(Primitive::alias_global);
  } else {
    for (const Node* name : node.as<syntax::Undef>().names) {
      value(name);
      perform(Primitive::undefine_method_here);
    }
  }
  out_.emit(Opcode::PushNil);
}

}  // namespace rvm::stack
