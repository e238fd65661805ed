// Calls, `super` and `yield`, and the shapes that their arguments take on the stack.
#include <algorithm>
#include <unordered_set>

#include "gen/stack/compiler.h"

namespace rvm::stack {
namespace {

using syntax::node_cast;

// Whether evaluating this argument runs no code, and so cannot change one that was evaluated before it.
bool is_inert(const syntax::Node* node) {
  if (const auto* pass = node_cast<syntax::BlockPass>(node)) return is_inert(pass->value);
  if (const auto* splat = node_cast<syntax::DoubleSplat>(node)) return is_inert(splat->value);
  if (const auto* hash = node_cast<syntax::Hash>(node)) return std::ranges::all_of(hash->elements, is_inert);
  return !node || node->is<syntax::Block>() || node->is<syntax::LocalVariable>() || node->is<syntax::Symbol>();
}

bool has_distinct_symbol_keys(syntax::List pairs) {
  std::unordered_set<syntax::Text> names;
  return std::ranges::all_of(pairs, [&](const syntax::Node* element) {
    const auto* pair = node_cast<syntax::Pair>(element);
    const auto* key = pair ? node_cast<syntax::Symbol>(pair->key) : nullptr;
    return key && key->escapes == syntax::Escapes::Plain && names.insert(key->name).second;
  });
}

}  // namespace

void Compiler::compile_call(const syntax::Call& node) {
  if (compile_special_call(node)) return;
  if (!node.receiver) {
    out_.emit(Opcode::PushSelf);
  } else if ((node.name == "freeze" || node.name == "-@") && node.arguments.empty()) {
    frozen_value(node.receiver);
  } else {
    value(node.receiver);
  }
  compile_call_on_top(node);
}

// The calls that have an instruction of their own. False for any other.
bool Compiler::compile_special_call(const syntax::Call& node) {
  if (node.block || node.safe) return false;
  const auto* constant = node_cast<syntax::Constant>(node.receiver);
  if (unit_.options.core && constant && constant->name == "Primitive") {
    for (const Node* argument : node.arguments) value(argument);
    out_.emit(Opcode::Primitive, out_.name(node.name), node.arguments.size());
  } else if (!node.receiver && node.name == "block_given?" && node.arguments.empty()) {
    out_.emit(Opcode::BlockGiven);
  } else if (node.name == "call" && is_lazy_block(node.receiver)) {
    compile_yield(node.arguments, kCallBlockParameter);
  } else {
    return false;
  }
  return true;
}

// The rest of a call whose receiver is on the stack.
void Compiler::compile_call_on_top(const syntax::Call& node) {
  const Label done = out_.new_label();
  if (node.safe) branch_if_nil_receiver(node, done);
  Call call = call_to(node);
  push_arguments(node.arguments, node.block, call);
  set_line(node.name_offset);
  out_.emit_call(Opcode::Send, std::move(call));
  out_.bind(done);
}

// The receiver stays on the stack.
void Compiler::branch_if_nil_receiver(const syntax::Call& node, Label label) {
  out_.emit(Opcode::Pick, 0);
  if (!has_counters(node)) return out_.branch(Opcode::JumpIfNil, label);
  const Label absent = out_.new_label();
  const Label present = out_.new_label();
  out_.branch(Opcode::JumpIfNil, absent);
  out_.jump(present);
  out_.bind(absent);
  count_arm(node, 1);
  out_.jump(label);
  out_.bind(present);
  count_arm(node, 0);
}

void Compiler::compile_super(const syntax::Super& node) {
  Call call;
  call.flags = kCallFunction | (node.implicit ? kCallImplicitSuper : 0) | (node.block ? 0 : kCallForwardsBlock);
  out_.emit(Opcode::PushSelf);
  if (node.implicit) {
    if (const std::optional<Method> method = enclosing_method()) push_own_arguments(*method, call);
    push_block(node.block, call);
  } else {
    push_arguments(node.arguments, node.block, call);
  }
  out_.emit_call(Opcode::Super, std::move(call));
}

void Compiler::compile_yield(List arguments, uint16_t flags) {
  Call call;
  call.flags = flags;
  push_arguments(arguments, nullptr, call);
  out_.emit_call(Opcode::Yield, std::move(call));
}

void Compiler::push_arguments(List arguments, const Node* block, Call& call) {
  const auto* keywords = arguments.empty() ? nullptr : node_cast<syntax::Hash>(arguments.back());
  if (keywords && !keywords->keywords) keywords = nullptr;
  const List positional = arguments.first(arguments.size() - (keywords ? 1 : 0));
  const bool has_splat = std::ranges::any_of(positional, [](const Node* node) { return node->is<syntax::Splat>(); });
  if (has_splat || positional.size() > kMostOperands) {
    if (positional.size() == 1 && is_inert(keywords) && is_inert(block)) {
      value(positional[0]->as<syntax::Splat>().value);
      out_.emit(Primitive::splat);
    } else {
      compile_array(positional);
    }
    call.flags |= kCallSplat;
    call.positional_count = 1;
  } else {
    for (const Node* argument : positional) value(argument);
    call.positional_count = positional.size();
  }
  if (keywords) push_keywords(keywords->elements, is_inert(block), call);
  push_block(block, call);
}

void Compiler::push_keywords(List pairs, bool may_share, Call& call) {
  if (pairs.size() <= kMostOperands && has_distinct_symbol_keys(pairs)) {
    for (const Node* pair : pairs) {
      call.keywords.push_back(out_.name(pair->as<syntax::Pair>().key->as<syntax::Symbol>().name));
      value(pair->as<syntax::Pair>().value);
    }
    return;
  }
  call.flags |= kCallKeywordSplat;
  if (!may_share || pairs.size() > 1 || !pairs[0]->is<syntax::DoubleSplat>()) return compile_hash(pairs);
  value(pairs[0]->as<syntax::DoubleSplat>().value);
  out_.emit(Primitive::keyword_splat);
}

void Compiler::push_block(const Node* block, Call& call) {
  if (!block) return;
  if (block->is<syntax::Block>()) {
    call.block = compile_block(block->as<syntax::Block>(), *block);
  } else if (const Node* passed = block->as<syntax::BlockPass>().value; is_lazy_block(passed)) {
    call.flags |= kCallForwardsBlock;
  } else {
    value(passed);
    call.flags |= kCallBlockArgument;
  }
}

// A bare `super` passes the current values of the method's parameters.
void Compiler::push_own_arguments(const Method& method, Call& call) {
  const Parameters& list = *method.parameters;
  const uint32_t leading = list.required + list.optional;
  uint32_t next = 0;
  const auto push_next = [&](uint32_t count) {
    for (; count > 0; --count) get({next++, method.level});
  };
  push_next(leading);
  if (list.rest) {
    const bool is_alone = leading == 0 && list.post == 0;
    if (!is_alone) out_.emit(Opcode::NewArray, leading);
    push_next(1);
    out_.emit(is_alone ? Primitive::splat : Primitive::append_splat);
    call.flags |= kCallSplat;
  }
  push_next(list.post);
  if (list.rest && list.post > 0) {
    out_.emit(Opcode::NewArray, list.post);
    out_.emit(Primitive::append_splat);
  }
  call.positional_count = list.rest ? 1 : leading + list.post;
  push_own_keywords(method, next, call);
}

void Compiler::push_own_keywords(const Method& method, uint32_t first, Call& call) {
  const Parameters& list = *method.parameters;
  const uint32_t end = first + list.keywords.size();
  if (list.keyword_rest) {
    call.flags |= kCallKeywordSplat;
    if (first < end) out_.emit(Opcode::NewHash, 0);
    get({end, method.level});
    out_.emit(first < end ? Primitive::merge_splat : Primitive::keyword_splat);
  }
  for (uint32_t index = first; index < end; ++index) {
    const std::string& name = (*method.locals)[index];
    if (list.keyword_rest) {
      push_symbol(name);
    } else {
      call.keywords.push_back(out_.name(name));
    }
    get({index, method.level});
  }
  if (list.keyword_rest && first < end) {
    out_.emit(Opcode::NewHash, 2 * (end - first));
    out_.emit(Primitive::merge_splat);
  }
}

Call Compiler::call_to(const syntax::Call& node) {
  Call call;
  call.name = out_.name(node.name);
  if (!node.receiver || node.receiver->is<syntax::Self>()) call.flags |= kCallFunction;
  if (node.style == syntax::CallStyle::Variable) call.flags |= kCallVariable;
  return call;
}

void Compiler::send(Text name, uint32_t arguments, uint16_t flags, uint32_t block) {
  out_.emit_call(Opcode::Send, {out_.name(name), arguments, {}, flags, block});
}

}  // namespace rvm::stack
