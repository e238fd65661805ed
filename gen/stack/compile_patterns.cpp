// Pattern matching. The values being matched are kept in temporaries, so a mismatch can jump from any depth of pattern.
#include <fmt/core.h>

#include <algorithm>

#include "gen/stack/compiler.h"

namespace rvm::stack {

using syntax::NodeKind;

// With a single clause and no `else`, the error says why the pattern did not match.
void Compiler::compile_case_in(const syntax::CaseIn& node, Use use) {
  const uint32_t base = out_.depth();
  const Temporary subject(*this);
  const Temporary memo(*this);  // The reason for the mismatch, or else the subject's `deconstruct`.
  const bool explains = node.clauses.size() == 1 && !node.else_branch;
  const uint32_t reason = explains ? uint32_t{memo} : kNone;
  const Label done = out_.new_label();
  value(node.subject);
  set(subject);
  out_.emit(Opcode::PushNil);
  set(memo);
  for (size_t index = 0; index < node.clauses.size(); ++index) {
    const auto& clause = node.clauses[index]->as<syntax::In>();
    const Mismatch mismatch{out_.new_label(), reason};
    set_line(clause.span.begin);
    match(*clause.pattern, subject, mismatch, explains ? kNone : uint32_t{memo});
    if (clause.guard) {
      const Label refused = out_.new_label();
      branch(clause.guard, clause.unless, explains ? refused : mismatch.label);
      if (explains) {
        push_outcome(refused);
        require(mismatch, "guard clause does not return true", {});
      }
    }
    count_arm(node, index);
    statements(clause.body, use);
    out_.jump(done);
    out_.assume_depth(base);
    out_.bind(mismatch.label);
  }
  count_arm(node, node.clauses.size());
  if (node.else_branch) {
    statements(node.else_branch, use);
  } else {
    set_line(node.span.begin);
    raise_mismatch(subject, reason);
    finish_value(use);
  }
  out_.bind(done);
}

void Compiler::compile_match_pattern(const syntax::MatchPattern& node) {
  value(node.subject);
  if (!node.raises) {
    const Label failed = out_.new_label();
    match_top(*node.pattern, {failed});
    return push_outcome(failed);
  }
  const Temporary subject(*this);
  const Temporary reason(*this);
  const Mismatch mismatch{out_.new_label(), reason};
  const Label done = out_.new_label();
  set(subject);
  match(*node.pattern, subject, mismatch);
  out_.jump(done);
  out_.bind(mismatch.label);
  raise_mismatch(subject, reason);
  out_.emit(Opcode::Pop);
  out_.bind(done);
  out_.emit(Opcode::PushNil);
}

void Compiler::match(const Node& pattern, uint32_t subject, Mismatch mismatch, uint32_t array_cache) {
  switch (pattern.kind) {
    case NodeKind::LocalVariable: get(subject); return assign_top(pattern);
    case NodeKind::Pin: return match_value(pattern.as<syntax::Pin>().value, subject, mismatch);
    case NodeKind::ArrayPattern: return match_array(pattern.as<syntax::ArrayPattern>(), subject, mismatch, array_cache);
    case NodeKind::FindPattern: return match_find(pattern.as<syntax::FindPattern>(), subject, mismatch, array_cache);
    case NodeKind::HashPattern: return match_hash(pattern.as<syntax::HashPattern>(), subject, mismatch);
    case NodeKind::CapturePattern:
      match(*pattern.as<syntax::CapturePattern>().pattern, subject, mismatch, array_cache);
      return match(*pattern.as<syntax::CapturePattern>().target, subject, mismatch);
    case NodeKind::AlternativePattern: {
      const Label second = out_.new_label();
      const Label matched = out_.new_label();
      match(*pattern.as<syntax::AlternativePattern>().left, subject, {second}, array_cache);
      out_.jump(matched);
      out_.bind(second);
      match(*pattern.as<syntax::AlternativePattern>().right, subject, mismatch, array_cache);
      return out_.bind(matched);
    }
    default: return match_value(&pattern, subject, mismatch);
  }
}

// Matches the value on the stack.
void Compiler::match_top(const Node& pattern, Mismatch mismatch) {
  if (pattern.is<syntax::LocalVariable>()) return assign_top(pattern);
  const Temporary subject(*this);
  set(subject);
  match(pattern, subject, mismatch);
}

// A missing pattern, such as the constant of a bare `[a, b]`, always matches.
void Compiler::match_value(const Node* pattern, uint32_t subject, Mismatch mismatch) {
  if (!pattern) return;
  const Temporary expected(*this);
  frozen_value(pattern);
  if (mismatch.reason != kNone) {
    set(expected);
    get(expected);
  }
  get(subject);
  send("===", 1, kCallFunction);
  require(mismatch, "%p === %p does not return true", {expected, subject});
}

void Compiler::match_array(const syntax::ArrayPattern& pattern, uint32_t subject, Mismatch mismatch, uint32_t cache) {
  const List elements = pattern.elements;
  const auto is_splat = [](const Node* element) { return element->is<syntax::Splat>(); };
  const size_t before = std::ranges::find_if(elements, is_splat) - elements.begin();
  const bool is_exact = before == elements.size();
  const Temporary array(*this);
  match_value(pattern.constant, subject, mismatch);
  deconstruct(subject, array, mismatch, cache);
  require_length(array, elements.size() - (is_exact ? 0 : 1), is_exact, mismatch);
  for (size_t index = 0; index < elements.size(); ++index) {
    const Node* element = index == before ? elements[index]->as<syntax::Splat>().value : elements[index];
    if (!element) continue;
    get(array);
    push_element(index, before, elements.size());
    match_top(*element, mismatch);
  }
}

// Tries the middle patterns at each offset in turn.
void Compiler::match_find(const syntax::FindPattern& pattern, uint32_t subject, Mismatch mismatch, uint32_t cache) {
  const List middle = pattern.elements.subspan(1, pattern.elements.size() - 2);
  const Temporary array(*this);
  const Temporary offset(*this);
  const auto push_offset_plus = [&](size_t distance) {
    get(offset);
    out_.push_integer(distance);
    send("+", 1);
  };
  const Label attempt = out_.new_label();
  const Label advance = out_.new_label();
  const Label found = out_.new_label();
  match_value(pattern.constant, subject, mismatch);
  deconstruct(subject, array, mismatch, cache);
  require_length(array, middle.size(), false, mismatch);
  out_.push_integer(0);
  set(offset);
  out_.bind(attempt);
  push_offset_plus(middle.size());
  get(array);
  send("length", 0);
  send("<=", 1);
  require(mismatch, "%p does not match to find pattern", {array});
  for (size_t index = 0; index < middle.size(); ++index) {
    get(array);
    push_offset_plus(index);
    send("[]", 1);
    match_top(*middle[index], {advance});
  }
  out_.jump(found);
  out_.bind(advance);
  push_offset_plus(1);
  set(offset);
  out_.jump(attempt);
  out_.bind(found);
  if (const Node* before = pattern.elements.front()->as<syntax::Splat>().value) {
    get(array);
    get(offset);
    send("take", 1);
    assign_top(*before);
  }
  if (const Node* after = pattern.elements.back()->as<syntax::Splat>().value) {
    get(array);
    push_offset_plus(middle.size());
    send("drop", 1);
    assign_top(*after);
  }
}

void Compiler::match_hash(const syntax::HashPattern& pattern, uint32_t subject, Mismatch mismatch) {
  const auto* splat = syntax::node_cast<syntax::DoubleSplat>(pattern.rest);
  const Node* rest = splat ? splat->value : nullptr;
  const bool is_exact = pattern.rest ? !splat : pattern.pairs.empty();
  const bool removes_keys = rest || (is_exact && !pattern.pairs.empty());
  const Temporary hash(*this);
  const Temporary key(*this);
  match_value(pattern.constant, subject, mismatch);
  require_method(subject, "deconstruct_keys", mismatch);
  get(subject);
  if (rest || (pattern.pairs.empty() && !splat)) {
    out_.emit(Opcode::PushNil);
  } else {
    std::vector<Node*> keys;
    for (const Node* pair : pattern.pairs) keys.push_back(pair->as<syntax::Pair>().key);
    compile_array(keys);
  }
  send("deconstruct_keys", 1);
  out_.emit(Primitive::check_deconstructed_keys);
  if (removes_keys) send("dup", 0);
  set(hash);
  for (const Node* pair : pattern.pairs) {
    const auto send_key = [&](Text name) {
      get(hash);
      get(key);
      send(name, 1);
    };
    value(pair->as<syntax::Pair>().key);
    set(key);
    send_key("key?");
    require(mismatch, "", {hash, key});
    send_key(removes_keys ? "delete" : "[]");
    match_top(*pair->as<syntax::Pair>().value, mismatch);
  }
  if (rest) match(*rest, hash, mismatch);
  if (!is_exact) return;
  get(hash);
  send("empty?", 0);
  require(mismatch, pattern.rest ? "rest of %p is not empty" : "%p is not empty", {hash});
}

// The clauses of one `case` share a cache, so that the subject is deconstructed once.
void Compiler::deconstruct(uint32_t subject, uint32_t array, Mismatch mismatch, uint32_t cache) {
  const Label known = out_.new_label();
  if (cache != kNone) {
    get(cache);
    out_.branch(Opcode::JumpIf, known);
  }
  require_method(subject, "deconstruct", mismatch);
  get(subject);
  send("deconstruct", 0);
  out_.emit(Primitive::check_deconstructed);
  if (cache != kNone) {
    set(cache);
    out_.bind(known);
    get(cache);
  }
  set(array);
}

void Compiler::require_method(uint32_t subject, Text name, Mismatch mismatch) {
  get(subject);
  push_symbol(name);
  send("respond_to?", 1);
  require(mismatch, fmt::format("%p does not respond to #{}", name), {subject});
}

void Compiler::require_length(uint32_t array, size_t length, bool is_exact, Mismatch mismatch) {
  const Temporary actual(*this);
  get(array);
  send("length", 0);
  set(actual);
  get(actual);
  out_.push_integer(length);
  send(is_exact ? "==" : ">=", 1);
  require(mismatch, fmt::format("%p length mismatch (given %p, expected {}{})", length, is_exact ? "" : "+"),
          {array, actual});
}

// Pops a test's result. If it failed, the reason is made of a format, empty for a missing key, and some locals.
void Compiler::require(Mismatch mismatch, Text format, std::initializer_list<uint32_t> operands) {
  if (mismatch.reason == kNone) return out_.branch(Opcode::JumpUnless, mismatch.label);
  const Label passed = out_.new_label();
  out_.branch(Opcode::JumpIf, passed);
  if (format.empty()) {
    out_.emit(Opcode::PushNil);
  } else {
    push_frozen_string(format);
  }
  for (const uint32_t operand : operands) get(operand);
  out_.emit(Opcode::NewArray, operands.size() + 1);
  set(mismatch.reason);
  out_.jump(mismatch.label);
  out_.bind(passed);
}

void Compiler::raise_mismatch(uint32_t subject, uint32_t reason) {
  get(subject);
  if (reason == kNone) {
    out_.emit(Opcode::PushNil);
  } else {
    get(reason);
  }
  out_.emit(Primitive::raise_no_matching_pattern);
}

}  // namespace rvm::stack
