// Assignment. A target's receiver and indices are evaluated first and wait on the stack, as a Place, for the value.
#include <algorithm>

#include "gen/stack/compiler.h"

namespace rvm::stack {

using syntax::NodeKind;

namespace {

bool has_splat(syntax::List nodes) {
  return std::ranges::any_of(nodes, [](const syntax::Node* node) { return node->is<syntax::Splat>(); });
}

bool has_operands(const syntax::Node& target) {
  return target.is<syntax::Call>() || target.is<syntax::ScopedConstant>();
}

}  // namespace

void Compiler::compile_assign(const syntax::Assign& node, Use use) {
  if (node.target->is<syntax::MultipleTarget>()) return compile_multiple_assign(node, use);
  if (use == Use::Value && has_operands(*node.target)) out_.emit(Opcode::PushNil);
  const Label if_nil = out_.new_label();
  const Place place = prepare(*node.target, if_nil);
  value(node.value);
  store_result(place, use);
  end_safe_assignment(*node.target, if_nil);
}

void Compiler::compile_operator_assign(const syntax::OperatorAssign& node, Use use) {
  const uint32_t base = out_.depth();
  if (use == Use::Value && has_operands(*node.target)) out_.emit(Opcode::PushNil);
  const Label if_nil = out_.new_label();
  const Place place = prepare(*node.target, if_nil);
  if (node.name != "&&" && node.name != "||") {
    load(place);
    value(node.value);
    send(node.name, 1);
    store_result(place, use);
    return end_safe_assignment(*node.target, if_nil);
  }
  const Label assign = out_.new_label();
  const Label keep = out_.new_label();
  const Label done = out_.new_label();
  if (node.name == "||") branch_if_unset(place, assign);
  load(place);
  if (use == Use::Value) out_.emit(Opcode::Pick, 0);
  out_.branch(node.name == "||" ? Opcode::JumpIf : Opcode::JumpUnless, keep);
  if (use == Use::Value) out_.emit(Opcode::Pop);
  out_.bind(assign);
  value(node.value);
  store_result(place, use);
  if (place.operands > 0) out_.jump(done);
  out_.bind(keep);
  if (use == Use::Value) {
    out_.keep_top_at(base);
  } else {
    out_.pop_to(base);
  }
  out_.bind(done);
  end_safe_assignment(*node.target, if_nil);
}

void Compiler::compile_multiple_assign(const syntax::Assign& node, Use use) {
  const uint32_t base = out_.depth();
  const Place place = prepare(*node.target);
  const List targets = node.target->as<syntax::MultipleTarget>().targets;
  const auto* list = syntax::node_cast<syntax::Array>(node.value);
  const bool needs_no_array = use == Use::Effect && list && list->elements.size() == targets.size() &&
                              targets.size() <= kMostOperands && !has_splat(list->elements) && !has_splat(targets);
  if (needs_no_array) {
    uint32_t slot = out_.depth();
    for (const Node* element : list->elements) value(element);
    for (const Place& part : place.parts) {
      push_operands(part);
      out_.pick(slot++);
      store(part);
    }
  } else {
    value(node.value);
    if (use == Use::Value) out_.emit(Opcode::Pick, 0);
    destructure(place);
  }
  if (use == Use::Value) return out_.keep_top_at(base);
  out_.pop_to(base);
}

void Compiler::compile_named_captures(const syntax::NamedCaptures& node) {
  value(node.match);
  for (const Node* target : node.targets) {
    push_symbol(target->as<syntax::LocalVariable>().name);
    out_.emit(Primitive::match_named_group);
    assign_top(*target);
  }
}

// Pops a value that was made before its target could be evaluated.
void Compiler::assign_top(const Node& target) {
  const uint32_t slot = out_.depth() - 1;
  const Label if_nil = out_.new_label();
  const Place place = prepare(target, if_nil);
  if (out_.depth() > slot + 1) out_.pick(slot);
  store(place);
  end_safe_assignment(target, if_nil);
  out_.pop_to(slot);
}

// With `&.`, a nil receiver goes to `if_nil`, still on the stack.
Compiler::Place Compiler::prepare(const Node& target, std::optional<Label> if_nil) {
  Place place{.target = &target, .first_slot = out_.depth()};
  if (const auto* multiple = syntax::node_cast<syntax::MultipleTarget>(&target)) {
    for (const Node* part : multiple->targets) {
      const Node* inner = part->is<syntax::Splat>() ? part->as<syntax::Splat>().value : part;
      place.parts.push_back(inner ? prepare(*inner) : Place{});
    }
    return place;
  }
  if (target.is<syntax::ScopedConstant>()) push_constant_scope(target);
  if (const auto* call = syntax::node_cast<syntax::Call>(&target)) {
    value(call->receiver);
    if (call->safe && if_nil) branch_if_nil_receiver(*call, *if_nil);
    place.call = call_to(*call);
    if (has_splat(call->arguments) || call->arguments.size() >= kMostOperands) {
      compile_array(call->arguments);  // A fresh array, since `store` appends the value to it.
      place.call.flags |= kCallSplat;
    } else {
      for (const Node* index : call->arguments) value(index);
    }
    place.call.positional_count = out_.depth() - place.first_slot - 1;
  }
  place.operands = out_.depth() - place.first_slot;
  return place;
}

void Compiler::end_safe_assignment(const Node& target, Label if_nil) {
  if (!target.is<syntax::Call>() || !target.as<syntax::Call>().safe) return;
  const Label done = out_.new_label();
  out_.jump(done);
  out_.bind(if_nil);
  out_.emit(Opcode::Pop);
  out_.bind(done);
}

void Compiler::push_operands(const Place& place) {
  for (uint32_t index = 0; index < place.operands; ++index) out_.pick(place.first_slot + index);
}

void Compiler::load(const Place& place) {
  push_operands(place);
  if (place.target->is<syntax::Call>()) return out_.emit_call(Opcode::Send, place.call);
  if (const auto* constant = syntax::node_cast<syntax::ScopedConstant>(place.target)) {
    return out_.emit(Opcode::GetScopedConstant, out_.name(constant->name));
  }
  compile_variable(*place.target);
}

// Pops the value, and the place's operands from under it.
void Compiler::store(const Place& place) {
  const Node& target = *place.target;
  switch (target.kind) {
    case NodeKind::LocalVariable: return set(find_local(target.as<syntax::LocalVariable>().name));
    case NodeKind::InstanceVariable:
      return out_.emit(Opcode::SetIvar, out_.name(target.as<syntax::InstanceVariable>().name));
    case NodeKind::GlobalVariable:
      return out_.emit(Opcode::SetGlobal, out_.name(target.as<syntax::GlobalVariable>().name));
    case NodeKind::MultipleTarget: return destructure(place);
    case NodeKind::ClassVariable:
      push_symbol(target.as<syntax::ClassVariable>().name);
      out_.emit(Primitive::set_class_variable);
      break;
    case NodeKind::Constant:
      push_constant_scope(target);
      out_.emit(Opcode::Pick, 1);
      push_symbol(target.as<syntax::Constant>().name);
      out_.emit(Primitive::set_constant);
      out_.emit(Opcode::Pop);
      break;
    case NodeKind::ScopedConstant:
      push_symbol(target.as<syntax::ScopedConstant>().name);
      out_.emit(Primitive::set_constant);
      break;
    default: {
      Call setter = place.call;
      setter.name = out_.name(std::string(target.as<syntax::Call>().name) + "=");
      if (setter.flags & kCallSplat) {
        out_.emit(Opcode::NewArray, 1);
        out_.emit(Primitive::append_splat);
      } else {
        ++setter.positional_count;
      }
      out_.emit_call(Opcode::Send, std::move(setter));
    }
  }
  out_.emit(Opcode::Pop);
}

// Stores, and leaves the value if it is wanted: in the slot reserved under the operands, if there are any.
void Compiler::store_result(const Place& place, Use use) {
  if (use == Use::Value && place.operands > 0) out_.emit(Opcode::Poke, place.operands + 1);
  if (use == Use::Value && place.operands == 0) out_.emit(Opcode::Pick, 0);
  store(place);
}

void Compiler::destructure(const Place& place) {
  const List targets = place.target->as<syntax::MultipleTarget>().targets;
  const auto is_splat = [](const Node* target) { return target->is<syntax::Splat>(); };
  const size_t before = std::ranges::find_if(targets, is_splat) - targets.begin();
  out_.emit(Opcode::ToArray);
  const uint32_t array = out_.depth() - 1;
  for (size_t index = 0; index < targets.size(); ++index) {
    const Place& part = place.parts[index];
    if (!part.target) continue;
    push_operands(part);
    out_.pick(array);
    push_element(index, before, targets.size());
    store(part);
  }
  out_.emit(Opcode::Pop);
}

// Replaces an array with its share for one of `count` targets, of which the one at `splat_index` takes the surplus.
void Compiler::push_element(size_t index, size_t splat_index, size_t count) {
  if (index < splat_index) return out_.emit(Opcode::ArrayElement, index);
  out_.push_integer(splat_index);
  out_.push_integer(count - splat_index - 1);
  if (index == splat_index) return out_.emit(Primitive::splat_middle);
  out_.push_integer(index - splat_index - 1);
  out_.emit(Primitive::element_after_splat);
}

// `||=` must not read what would raise or warn for being undefined.
void Compiler::branch_if_unset(const Place& place, Label label) {
  const Node& target = *place.target;
  if (target.is<syntax::LocalVariable>() || target.is<syntax::InstanceVariable>() || target.is<syntax::Call>()) return;
  push_operands(place);
  test_variable_defined(target);
  out_.branch(Opcode::JumpUnless, label);
}

}  // namespace rvm::stack
