// Loops, and the jumps out of loops, blocks and methods.
#include <iterator>

#include "gen/stack/compiler.h"

namespace rvm::stack {

void Compiler::compile_while(const syntax::While& node, Use use) {
  const uint32_t base = out_.depth();
  const Label header = out_.new_label();
  const Label finished = out_.new_label();
  const Region loop{.depth = base,
                    .on_break = out_.new_label(),
                    .on_next = out_.new_label(),
                    .on_restart = out_.new_label(),
                    .break_has_value = use == Use::Value};
  regions_.push_back(loop);
  if (!unit_.options.core) out_.jump(header);  // Carries the statement's line event, which is due only once.
  out_.bind(header);
  if (!node.body_first) test_loop_first(node, finished);
  out_.bind(loop.on_restart);
  count_arm(node, 0);
  statements(node.body, Use::Effect);
  out_.bind(loop.on_next);
  if (node.body_first) branch(node.condition, node.until, finished);
  out_.jump(header);
  regions_.pop_back();
  out_.bind(finished);
  compile(nullptr, use);
  out_.bind(loop.on_break);
}

// A statement within the condition comes after the body, from the second time on, and so starts a line again.
void Compiler::test_loop_first(const syntax::While& node, Label finished) {
  const std::optional<int> line = last_statement_line_;
  if (node.body && unit_.tree.source.line_at(node.body->span.end) != line) last_statement_line_.reset();
  branch(node.condition, node.until, finished);
  last_statement_line_ = line;
}

// The operand of `break`, `next` or `return`.
static const syntax::Node* carried_value(const syntax::Node& jump) {
  if (jump.is<syntax::Break>()) return jump.as<syntax::Break>().value;
  if (jump.is<syntax::Next>()) return jump.as<syntax::Next>().value;
  return jump.is<syntax::Return>() ? jump.as<syntax::Return>().value : nullptr;
}

void Compiler::compile_jump(const Node& node) {
  const uint32_t base = out_.depth();
  const std::optional<size_t> loop = node.is<syntax::Return>() ? std::nullopt : innermost(Region::Kind::Loop);
  const Node* result = carried_value(node);
  if (node.is<syntax::Retry>()) {
    const std::optional<size_t> clause = innermost(Region::Kind::RescueClause);
    if (!clause) unit_.tree.diagnostics.fail(node.span, "Invalid retry without rescue");
    jump_out(*clause, regions_[*clause].depth, false, regions_[*clause].on_restart);
  } else if (loop) {
    const bool carries_value = node.is<syntax::Break>() && regions_[*loop].break_has_value;
    compile(result, carries_value ? Use::Value : Use::Effect);
    const Region& region = regions_[*loop];
    Label label = region.on_restart;
    if (node.is<syntax::Break>()) label = region.on_break;
    if (node.is<syntax::Next>()) label = region.on_next;
    jump_out(*loop + 1, region.depth, carries_value, label);
  } else if (node.is<syntax::Redo>()) {
    jump_out(0, 0, false, body_start_);
  } else {
    compile_exit(node, result);
  }
  out_.assume_depth(base + 1);
}

// `next`, `break` or `return` out of this code. Only those that go further than its caller need to unwind.
void Compiler::compile_exit(const Node& node, const Node* result) {
  if (node.is<syntax::Return>() && result && kind_ == CodeKind::File) {
    unit_.tree.diagnostics.warn(node.span, "argument of top-level return is ignored");
  }
  value(result);
  const bool is_local = node.is<syntax::Next>() || is_lambda_ || kind_ == CodeKind::Method || kind_ == CodeKind::File;
  if (is_local) return jump_out(0, 0, true, std::nullopt);
  out_.emit(node.is<syntax::Break>() ? Opcode::Break : Opcode::Return);
}

// Leaves all but the outermost regions, running their ensure clauses, for `label` or else the caller.
void Compiler::jump_out(size_t kept_regions, uint32_t depth, bool carries_value, std::optional<Label> label) {
  std::vector<Region> left;
  while (regions_.size() > kept_regions) {
    Region& region = left.emplace_back(std::move(regions_.back()));
    regions_.pop_back();
    if (region.kind == Region::Kind::Protected) close_range(region);
    if (!region.ensure) continue;
    // The clause must not see the `$!` of the rescue clauses that have been left.
    for (const Region& inner : left) {
      if (inner.kind != Region::Kind::RescueClause) continue;
      out_.emit(Opcode::PushNil);
      set(inner.exception);
    }
    compile_ensure_copy(region.ensure);
  }
  if (carries_value) {
    out_.keep_top_at(depth);
  } else {
    out_.pop_to(depth);
  }
  if (label) {
    out_.jump(*label);
  } else {
    out_.emit(Opcode::Leave);
  }
  for (Region& region : left) region.range_begin = out_.position();
  regions_.insert(regions_.end(), std::make_move_iterator(left.rbegin()), std::make_move_iterator(left.rend()));
}

std::optional<size_t> Compiler::innermost(Region::Kind kind) const {
  for (size_t index = regions_.size(); index-- > 0;) {
    if (regions_[index].kind == kind) return index;
  }
  return std::nullopt;
}

}  // namespace rvm::stack
