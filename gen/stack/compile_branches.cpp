// Conditions and the constructs that choose by them: `if`, `&&`, `||`, flip-flops and `case`/`when`.
#include <utility>

#include "gen/stack/compiler.h"

namespace rvm::stack {

using syntax::NodeKind;

namespace {

constexpr size_t kFewestCaseTableEntries = 4;

}  // namespace

// Goes to `label` if the condition's truth is `when`, without making a value where none is needed.
void Compiler::branch(const Node* condition, bool when, Label label) {
  if (const Node* inner = syntax::without_parentheses(condition); inner != condition)
    start_statement(*(condition = inner));
  switch (condition->kind) {
    case NodeKind::True:
    case NodeKind::False:
    case NodeKind::Nil:
      if (condition->is<syntax::True>() == when) out_.jump(label);
      return;
    case NodeKind::And:
      return branch_logical(condition->as<syntax::And>().left, condition->as<syntax::And>().right, false, when, label);
    case NodeKind::Or:
      return branch_logical(condition->as<syntax::Or>().left, condition->as<syntax::Or>().right, true, when, label);
    case NodeKind::Call: {
      // The core library is immune to a redefined `!`.
      const auto& call = condition->as<syntax::Call>();
      if (unit_.options.core && call.name == "!" && call.style == syntax::CallStyle::Operator) {
        return branch(call.receiver, !when, label);
      }
      break;
    }
    default: break;
  }
  if (is_lazy_block(condition)) {
    out_.emit(Opcode::BlockGiven);
  } else {
    value(condition);
  }
  out_.branch(when ? Opcode::JumpIf : Opcode::JumpUnless, label);
}

// `decisive` is the truth of the left side that makes the right side needless: true for `||`.
void Compiler::branch_logical(const Node* left, const Node* right, bool decisive, bool when, Label label) {
  const Label skip = out_.new_label();
  branch(left, decisive, decisive == when ? label : skip);
  branch(right, when, label);
  out_.bind(skip);
}

void Compiler::compile_logical(const Node* left, const Node* right, bool decisive, Use use) {
  const Label done = out_.new_label();
  if (use == Use::Effect) {
    branch(left, decisive, done);
  } else {
    value(left);
    out_.emit(Opcode::Pick, 0);
    out_.branch(decisive ? Opcode::JumpIf : Opcode::JumpUnless, done);
    out_.emit(Opcode::Pop);
  }
  compile(right, use);
  out_.bind(done);
}

void Compiler::compile_if(const syntax::If& node, Use use) {
  const uint32_t base = out_.depth();
  const Label done = out_.new_label();
  start_statement(*node.condition);
  if (use == Use::Effect && (!node.then_branch || !node.else_branch) && !has_counters(node)) {
    branch(node.condition, !node.then_branch, done);
    arm_of_if(node, node.then_branch != nullptr, use);
    return out_.bind(done);
  }
  const Label otherwise = out_.new_label();
  branch(node.condition, false, otherwise);
  arm_of_if(node, true, use);
  out_.jump(done);
  out_.assume_depth(base);
  out_.bind(otherwise);
  arm_of_if(node, false, use);
  out_.bind(done);
}

// An arm that a constant condition rules out has no lines.
void Compiler::arm_of_if(const syntax::If& node, bool truth, Use use) {
  const bool is_ruled_out =
      !out_.is_reachable() && syntax::is_any<syntax::True, syntax::False, syntax::Nil>(*node.condition);
  const bool listed = std::exchange(out_.lists_dead_lines, out_.lists_dead_lines && !is_ruled_out);
  count_arm(node, truth ? 0 : 1);
  const Node* arm = truth ? node.then_branch : node.else_branch;
  const bool has_modifier = arm && arm->span.begin == node.span.begin;  // Then the two are one statement.
  has_modifier ? compile(arm, use) : statements_unless_void(arm, use);
  out_.lists_dead_lines = listed;
}

// The state lives in the enclosing method, so that it lasts from one call of a block to the next.
void Compiler::compile_flip_flop(const syntax::FlipFlop& node) {
  Compiler* home = this;
  uint32_t level = 0;
  for (; home->parent_; home = home->parent_) ++level;
  const Local is_on{home->out_.add_hidden_local(), level};
  const Label test_end = out_.new_label();
  const Label inside = out_.new_label();
  const Label outside = out_.new_label();
  get(is_on);
  out_.branch(Opcode::JumpIf, test_end);
  branch(node.left, false, outside);
  out_.emit(Opcode::PushTrue);
  set(is_on);
  if (node.exclusive) out_.jump(inside);
  out_.bind(test_end);
  branch(node.right, false, inside);
  out_.emit(Opcode::PushFalse);
  set(is_on);
  out_.bind(inside);
  push_outcome(outside);
}

// Pushes true, or false when entered through `if_false`.
void Compiler::push_outcome(Label if_false) {
  const uint32_t base = out_.depth();
  const Label done = out_.new_label();
  out_.emit(Opcode::PushTrue);
  out_.jump(done);
  out_.assume_depth(base);
  out_.bind(if_false);
  out_.emit(Opcode::PushFalse);
  out_.bind(done);
}

// All the tests come first, with the subject on the stack; then the `else`, and the bodies.
void Compiler::compile_case(const syntax::Case& node, Use use) {
  const uint32_t base = out_.depth();
  const Label otherwise = out_.new_label();
  const Label done = out_.new_label();
  std::vector<Label> bodies(node.clauses.size());
  for (Label& body : bodies) body = out_.new_label();
  if (node.subject) {
    value(node.subject);
    compile_case_table(node, bodies, otherwise);
  }
  const uint32_t test_depth = out_.depth();
  for (size_t index = 0; index < bodies.size(); ++index) {
    for (const Node* test : node.clauses[index]->as<syntax::When>().tests) {
      set_line(test->span.begin);
      compile_when_test(test, node.subject != nullptr, bodies[index]);
    }
  }
  out_.bind(otherwise);
  out_.pop_to(base);
  count_arm(node, bodies.size());
  statements(node.else_branch, use);
  for (size_t index = 0; index < bodies.size(); ++index) {
    out_.jump(done);
    out_.assume_depth(test_depth);
    out_.bind(bodies[index]);
    out_.pop_to(base);
    count_arm(node, index);
    statements(node.clauses[index]->as<syntax::When>().body, use);
  }
  out_.bind(done);
}

void Compiler::compile_when_test(const Node* test, bool has_subject, Label body) {
  if (const auto* splat = syntax::node_cast<syntax::Splat>(test)) {
    value(splat->value);
    out_.emit(Primitive::splat);
    if (has_subject) out_.emit(Opcode::Pick, 1);
    out_.emit(has_subject ? Primitive::when_matches_any : Primitive::is_any_truthy);
  } else if (has_subject) {
    frozen_value(test);
    out_.emit(Opcode::Pick, 1);
    send("===", 1, kCallFunction);
  } else {
    return branch(test, true, body);
  }
  out_.branch(Opcode::JumpIf, body);
}

void Compiler::compile_case_table(const syntax::Case& node, const std::vector<Label>& bodies, Label otherwise) {
  CaseTable table;
  table.otherwise = static_cast<uint32_t>(otherwise);
  for (size_t index = 0; index < bodies.size(); ++index) {
    for (const Node* test : node.clauses[index]->as<syntax::When>().tests) {
      if (!test->is<syntax::Integer>() && !test->is<syntax::Symbol>() && !test->is<syntax::String>()) return;
      const uint32_t literal = *constant_literal(*test);
      if (out_.code().literals[literal].kind == Literal::Kind::BigInteger) return;
      table.entries.push_back({literal, static_cast<uint32_t>(bodies[index])});
    }
  }
  if (table.entries.size() >= kFewestCaseTableEntries) out_.emit_case_jump(std::move(table));
}

}  // namespace rvm::stack
