// `defined?`. Receivers and scopes are evaluated, each once, and any exception that they raise means "undefined".
#include "gen/stack/compiler.h"

namespace rvm::stack {

using syntax::NodeKind;

namespace {

// Sees through parentheses, and a `begin` with no clauses, around one statement. Null if they are empty.
const syntax::Node* unwrap(const syntax::Node* node) {
  while (node) {
    const auto* begin = syntax::node_cast<syntax::Begin>(node);
    if (begin && begin->rescues.empty() && !begin->ensure) {
      node = begin->body;
    } else if (node->is<syntax::Parentheses>()) {
      node = node->as<syntax::Parentheses>().body;
    } else {
      break;
    }
  }
  return node;
}

bool has_literal_block(const syntax::Call& call) { return call.block && call.block->is<syntax::Block>(); }

// The `a.b` of `a.b = c`, or null for any other node.
const syntax::Call* assigned_attribute(const syntax::Node* node) {
  const auto* assignment = syntax::node_cast<syntax::Assign>(node);
  return assignment ? syntax::node_cast<syntax::Call>(assignment->target) : nullptr;
}

std::string_view description(const syntax::Node* node) {
  if (assigned_attribute(node)) return "method";
  switch (node ? node->kind : NodeKind::Nil) {
    case NodeKind::Nil: return "nil";
    case NodeKind::True: return "true";
    case NodeKind::False: return "false";
    case NodeKind::Self: return "self";
    case NodeKind::LocalVariable: return "local-variable";
    case NodeKind::InstanceVariable: return "instance-variable";
    case NodeKind::ClassVariable: return "class variable";
    case NodeKind::GlobalVariable:
    case NodeKind::BackReference:
    case NodeKind::NthReference: return "global-variable";
    case NodeKind::Constant:
    case NodeKind::ScopedConstant: return "constant";
    case NodeKind::Assign:
    case NodeKind::OperatorAssign: return "assignment";
    case NodeKind::Call: return has_literal_block(node->as<syntax::Call>()) ? "expression" : "method";
    case NodeKind::NamedCaptures: return "method";
    case NodeKind::Yield: return "yield";
    case NodeKind::Super: return "super";
    default: return "expression";
  }
}

}  // namespace

void Compiler::compile_defined(const Node* operand) {
  operand = unwrap(operand);
  const uint32_t base = out_.depth();
  const Undefined undefined{out_.new_label(), out_.new_label()};
  const Label done = out_.new_label();
  const bool may_raise =
      operand && (operand->is<syntax::Call>() || operand->is<syntax::ScopedConstant>() ||
                  operand->is<syntax::Array>() || operand->is<syntax::Hash>() || assigned_attribute(operand));
  if (may_raise) begin_protection(nullptr);
  check_defined(operand, undefined, Use::Effect);
  const Region checks = may_raise ? end_protection() : Region{.depth = base};
  push_frozen_string(description(operand));
  out_.jump(done);
  const uint32_t handler = begin_handler(checks);
  out_.jump(undefined.bare);
  if (may_raise) end_handler(checks, handler, Temporary(*this));
  out_.bind(undefined.with_value);
  out_.pop_to(base);
  out_.bind(undefined.bare);
  out_.emit(Opcode::PushNil);
  out_.bind(done);
}

// Goes on if the node is defined, with its value if that is wanted.
void Compiler::check_defined(const Node* node, Undefined undefined, Use use) {
  node = unwrap(node);
  const auto require_true = [&] { out_.branch(Opcode::JumpUnless, undefined.bare); };
  const auto check_each = [&](List nodes) {
    for (const Node* each : nodes) check_defined(each, undefined, Use::Effect);
  };
  switch (node ? node->kind : NodeKind::Nil) {
    case NodeKind::InstanceVariable:
    case NodeKind::ClassVariable:
    case NodeKind::GlobalVariable:
    case NodeKind::Constant:
      test_variable_defined(*node);
      require_true();
      break;
    case NodeKind::BackReference:
    case NodeKind::NthReference:
      value(node);
      require_true();
      break;
    case NodeKind::ScopedConstant: {
      const auto& constant = node->as<syntax::ScopedConstant>();
      if (constant.scope) {
        check_defined(constant.scope, undefined, Use::Value);
      } else {
        push_constant_scope(constant);
      }
      if (use == Use::Value) out_.emit(Opcode::Pick, 0);
      test_variable_defined(constant);
      out_.branch(Opcode::JumpUnless, use == Use::Value ? undefined.with_value : undefined.bare);
      if (use == Use::Value) out_.emit(Opcode::GetScopedConstant, out_.name(constant.name));
      return;
    }
    case NodeKind::Call:
      if (has_literal_block(node->as<syntax::Call>())) break;
      return check_call_defined(node->as<syntax::Call>(), node->as<syntax::Call>().name, undefined, use);
    case NodeKind::Assign:
      if (const syntax::Call* attribute = assigned_attribute(node); attribute && use == Use::Effect) {
        check_defined(node->as<syntax::Assign>().value, undefined, use);
        check_call_defined(*attribute, std::string(attribute->name) + "=", undefined, use);
      }
      break;
    case NodeKind::Yield:
      out_.emit(Opcode::BlockGiven);
      require_true();
      break;
    case NodeKind::Super:
      out_.emit(Primitive::is_super_defined);
      require_true();
      break;
    case NodeKind::Array: check_each(node->as<syntax::Array>().elements); break;
    case NodeKind::Hash: check_each(node->as<syntax::Hash>().elements); break;
    case NodeKind::Pair:
      check_defined(node->as<syntax::Pair>().key, undefined, Use::Effect);
      return check_defined(node->as<syntax::Pair>().value, undefined, Use::Effect);
    case NodeKind::Splat: return check_defined(node->as<syntax::Splat>().value, undefined, Use::Effect);
    case NodeKind::DoubleSplat: return check_defined(node->as<syntax::DoubleSplat>().value, undefined, Use::Effect);
    default: break;
  }
  if (use == Use::Value) value(node);
}

void Compiler::check_call_defined(const syntax::Call& node, Text name, Undefined undefined, Use use) {
  for (const Node* argument : node.arguments) check_defined(argument, undefined, Use::Effect);
  if (node.receiver) {
    check_defined(node.receiver, undefined, Use::Value);
  } else {
    out_.emit(Opcode::PushSelf);
  }
  if (use == Use::Value) out_.emit(Opcode::Pick, 0);
  push_symbol(name);
  out_.emit(node.receiver ? Primitive::is_method_defined : Primitive::is_function_defined);
  out_.branch(Opcode::JumpUnless, use == Use::Value ? undefined.with_value : undefined.bare);
  if (use == Use::Value) compile_call_on_top(node);
}

// Pushes a boolean. A ScopedConstant takes its scope from the stack.
void Compiler::test_variable_defined(const Node& node) {
  const auto test = [&](Text name, Primitive primitive) {
    push_symbol(name);
    out_.emit(primitive);
  };
  switch (node.kind) {
    case NodeKind::InstanceVariable: return test(node.as<syntax::InstanceVariable>().name, Primitive::is_ivar_defined);
    case NodeKind::ClassVariable:
      return test(node.as<syntax::ClassVariable>().name, Primitive::is_class_variable_defined);
    case NodeKind::GlobalVariable: return test(node.as<syntax::GlobalVariable>().name, Primitive::is_global_defined);
    case NodeKind::Constant: return test(node.as<syntax::Constant>().name, Primitive::is_constant_defined);
    default: return test(node.as<syntax::ScopedConstant>().name, Primitive::is_scoped_constant_defined);
  }
}

}  // namespace rvm::stack
