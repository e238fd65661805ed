// `rescue` and `ensure`.
//
// A protected body is a list of instruction ranges: a jump out of it closes one, and another opens after the jump.
#include "gen/stack/compiler.h"

namespace rvm::stack {

// Each copy of an ensure clause doubles the clauses inside it, so deeper ones are compiled only once.
constexpr int kMostCopiedEnsureLevels = 3;

void Compiler::compile_begin(const syntax::Begin& node, Use use) {
  if (!node.ensure) return compile_rescues(node, use);
  if (unit_.ensure_nesting >= kMostCopiedEnsureLevels) return compile_shared_ensure(node, use);
  const Temporary unwinding(*this);
  const Label done = out_.new_label();
  begin_protection(node.ensure);
  compile_rescues(node, use);
  const Region body = end_protection();
  compile_ensure_copy(node.ensure);
  out_.jump(done);
  const uint32_t handler = begin_handler(body);
  compile_ensure_copy(node.ensure);
  out_.emit(Opcode::Rethrow, unwinding);
  end_handler(body, handler, unwinding);
  out_.bind(done);
}

// The body runs on into its own handler, with nothing caught.
void Compiler::compile_shared_ensure(const syntax::Begin& node, Use use) {
  const Temporary unwinding(*this);
  const Temporary result(*this);
  const Label done = out_.new_label();
  begin_protection(node.ensure);
  compile_rescues(node, Use::Value);
  set(result);
  out_.emit(Opcode::PushNil);
  set(unwinding);
  const Region body = end_protection();

  const uint32_t handler = begin_handler(body);
  compile_ensure_copy(node.ensure);
  get(unwinding);
  out_.branch(Opcode::JumpUnless, done);
  out_.emit(Opcode::Rethrow, unwinding);
  end_handler(body, handler, unwinding);
  out_.bind(done);
  if (use == Use::Value) get(result);
}

void Compiler::compile_rescues(const syntax::Begin& node, Use use) {
  if (node.rescues.empty()) return statements(node.body, use);
  const Temporary exception(*this);
  const Label start = out_.new_label();
  const Label done = out_.new_label();
  out_.bind(start);
  begin_protection(nullptr);
  statements(node.body, node.else_branch ? Use::Effect : use);
  const Region body = end_protection();
  if (node.else_branch) statements(node.else_branch, use);
  out_.jump(done);
  const uint32_t handler = begin_handler(body);
  regions_.push_back(
      {.kind = Region::Kind::RescueClause, .depth = body.depth, .on_restart = start, .exception = exception});
  for (const Node* clause : node.rescues) {
    const Label next_clause = out_.new_label();
    compile_rescue_clause(clause->as<syntax::Rescue>(), exception, next_clause);
    statements(clause->as<syntax::Rescue>().body, use);
    out_.jump(done);
    out_.bind(next_clause);
  }
  regions_.pop_back();
  out_.emit(Opcode::Rethrow, exception);
  end_handler(body, handler, exception);
  out_.bind(done);
}

// The tests of a clause's classes, and the assignment to its variable.
void Compiler::compile_rescue_clause(const syntax::Rescue& clause, uint32_t exception, Label next_clause) {
  const Label matched = out_.new_label();
  const auto test_class = [&] {
    get(exception);
    send("===", 1, kCallFunction);
  };
  set_line(clause.span.begin);
  if (clause.classes.empty()) {
    out_.emit(Primitive::standard_error_class);
    test_class();
  }
  for (const Node* test : clause.classes) {
    if (test != clause.classes.front()) out_.branch(Opcode::JumpIf, matched);
    if (const auto* splat = syntax::node_cast<syntax::Splat>(test)) {
      value(splat->value);
      out_.emit(Primitive::splat);
      get(exception);
      out_.emit(Primitive::rescue_matches_any);
    } else {
      value(test);
      out_.emit(Primitive::check_rescue_class);
      test_class();
    }
  }
  out_.branch(Opcode::JumpUnless, next_clause);
  out_.bind(matched);
  if (!unit_.options.core) {
    if (clause.body) set_line(clause.body->span.begin);
    get(exception);
    out_.emit(Primitive::announce_rescue);
    out_.emit(Opcode::Pop);
    set_line(clause.span.begin);
  }
  if (!clause.target) return;
  get(exception);
  assign_top(*clause.target);
}

void Compiler::compile_ensure_copy(const Node* body) {
  ++unit_.ensure_nesting;
  if (last_statement_line_ > out_.line()) last_statement_line_.reset();
  statements(body, Use::Effect);
  --unit_.ensure_nesting;
}

void Compiler::begin_protection(const Node* ensure) {
  regions_.push_back(
      {.kind = Region::Kind::Protected, .depth = out_.depth(), .ensure = ensure, .range_begin = out_.position()});
}

Compiler::Region Compiler::end_protection() {
  Region region = std::move(regions_.back());
  regions_.pop_back();
  close_range(region);
  return region;
}

void Compiler::close_range(Region& region) {
  if (region.range_begin == out_.position()) return;
  const Handler::Kind kind = region.ensure ? Handler::Kind::Ensure : Handler::Kind::Rescue;
  region.ranges.push_back({.kind = kind, .begin = region.range_begin, .end = out_.position(), .depth = region.depth});
}

uint32_t Compiler::begin_handler(const Region& region) {
  out_.enter_handler(region.depth, !region.ranges.empty());
  return out_.position();
}

void Compiler::end_handler(const Region& region, uint32_t target, uint32_t local) {
  for (Handler handler : region.ranges) {
    handler.target = target;
    handler.target_end = out_.position();
    handler.local = local;
    out_.code().handlers.push_back(handler);
  }
}

}  // namespace rvm::stack
