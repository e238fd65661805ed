// The methods of String and Hash that need no frame, as long as their operands are ordinary.
#include <algorithm>

#include "jit/builder/intrinsics.h"

namespace rvm::jit {
namespace {

Node* byte_count(PathBuilder& builder, Operands operands) {
  return builder.add(Op::BoxInteger, {builder.add(Op::StringLength, {operands[0]})});
}

Node* character_count(PathBuilder& builder, Operands operands) {
  return builder.add(Op::BoxInteger, {builder.add(Op::CharacterCount, {operands[0]})});
}

template <Op kSize>
Node* is_empty(PathBuilder& builder, Operands operands) {
  return box_truth(builder, builder.add(Op::Equal, {builder.add(kSize, {operands[0]}), builder.integer(0)}));
}

// An instance of a subclass would be copied.
Node* plain_string(PathBuilder& builder, Operands operands) {
  if (!builder.may_guess(ExitReason::Argument)) return nullptr;
  Node* is_unfrozen = builder.has_shape(operands[0], RVM_SHAPE_STRING);
  Node* is_frozen = builder.has_shape(operands[0], RVM_SHAPE_FROZEN_STRING);
  builder.guard(builder.add(Op::Either, {is_unfrozen, is_frozen}), ExitReason::Argument);
  return operands[0];
}

// The selector is as often a Range or a Regexp, so it is not guessed to be an index without the profile's word.
Node* character_at(PathBuilder& builder, Operands operands) {
  const CallSite* site = builder.frame->instruction().call_site();
  const bool is_index = operands[1]->is(type::kFixnum) || (site != nullptr && site->rhs_types == kSawFixnum);
  Node* index = is_index && builder.may_guess(ExitReason::Argument) ? expect_integer(builder, operands[1]) : nullptr;
  return index != nullptr ? builder.add(Op::CharacterAt, {operands[0], index}) : nullptr;
}

Node* get_byte(PathBuilder& builder, Operands operands) {
  Node* index = expect_integer(builder, operands[1]);
  if (index == nullptr) return nullptr;
  if (!builder.may_guess(ExitReason::Bounds)) return builder.add(Op::ByteAt, {operands[0], index});
  Node* is_within = builder.add(Op::Below, {index, builder.add(Op::StringLength, {operands[0]})});
  index = builder.refine(index, is_within, type::kAny, ExitReason::Bounds);
  return builder.add(Op::BoxInteger, {builder.add(Op::StringByte, {operands[0], index})});
}

Node* set_byte(PathBuilder& builder, Operands operands) {
  Node* string = expect_unfrozen(builder, operands[0], RVM_SHAPE_STRING);
  Node* index = string != nullptr ? expect_integer(builder, operands[1]) : nullptr;
  Node* byte = index != nullptr ? expect_integer(builder, operands[2]) : nullptr;
  if (byte == nullptr) return nullptr;
  builder.add(Op::StringSetByte, {string, index, byte});
  return operands[2];
}

// A literal that is only read, and that nothing has had a chance to change, needs no copy.
Node* for_reading(const PathBuilder& builder, Node* value) {
  const Node* copy = value->underlying();
  if (copy->op != Op::NewString || copy->block != builder.path.block) return value;
  const std::vector<Node*>& nodes = builder.path.block->nodes;
  const auto writes = [](const Node* node) { return node->writes != 0; };
  return std::any_of(std::ranges::find(nodes, copy), nodes.end(), writes) ? value : copy->inputs[0];
}

Node* append(PathBuilder& builder, Operands operands) {
  Node* string = expect_unfrozen(builder, operands[0], RVM_SHAPE_STRING);
  if (string != nullptr) builder.add(Op::StringAppend, {string, for_reading(builder, operands[1])});
  return string;
}

// For an operation that exits on whatever it cannot do.
template <Op kOp>
Node* attempt(PathBuilder& builder, Operands operands) {
  return builder.may_guess(ExitReason::Argument) ? builder.add(kOp, {operands[0], operands[1]}) : nullptr;
}

Node* equal(PathBuilder& builder, Operands operands) {
  const bool is_plain = operands[1]->is(type::kHeap) || builder.relies_on_plain_values_lacking("to_str"_sym);
  if (!is_plain) return nullptr;
  return attempt<Op::StringEqual>(builder, {{for_reading(builder, operands[0]), for_reading(builder, operands[1])}});
}

Node* store(PathBuilder& builder, Operands operands) {
  Node* hash = expect_unfrozen(builder, operands[0], RVM_SHAPE_HASH);
  if (hash == nullptr) return nullptr;
  builder.add(Op::HashStore, {hash, operands[1], operands[2]});
  return operands[2];
}

template <int kChange>
Node* count_iteration(PathBuilder& builder, Operands operands) {
  builder.add(Op::CountIteration, {operands[0], builder.integer(kChange)});
  return builder.nil();
}

Node* next_position(PathBuilder& builder, Operands operands) {
  Node* position = expect_integer(builder, operands[1]);
  return position != nullptr ? builder.add(Op::BoxInteger, {builder.add(Op::HashNext, {operands[0], position})})
                             : nullptr;
}

template <int kWord>
Node* entry_word(PathBuilder& builder, Operands operands) {
  Node* position = expect_integer(builder, operands[1]);
  return position != nullptr ? builder.add(Op::HashWord, {operands[0], position, builder.integer(kWord)}) : nullptr;
}

constexpr Intrinsic kIntrinsics[] = {
    {"String#bytesize", 1, byte_count},
    {"String#size String#length", 1, character_count},
    {"String#empty?", 1, is_empty<Op::StringLength>},
    {"String#to_s String#to_str", 1, plain_string},
    {"String#[] String#slice", 2, character_at},
    {"String#getbyte", 2, get_byte},
    {"String#setbyte", 3, set_byte},
    {"String#<<", 2, append},
    {"String#== String#===", 2, equal},
    {"Hash#[]", 2, attempt<Op::HashFetch>},
    {"Hash#key? Hash#has_key? Hash#include? Hash#member? hash_has_key?", 2, attempt<Op::HashHasKey>},
    {"Hash#[]= Hash#store hash_store", 3, store},
    {"Hash#size Hash#length hash_size", 1,
     [](PathBuilder& builder, Operands operands) {
       return builder.add(Op::BoxInteger, {builder.add(Op::HashSize, {operands[0]})});
     }},
    {"Hash#empty?", 1, is_empty<Op::HashSize>},
    {"keyword_splat", 1,
     [](PathBuilder&, Operands operands) {
       return operands[0]->underlying()->op == Op::NewHash ? operands[0] : nullptr;
     }},
    {"hash_position", 2, attempt<Op::HashPosition>},
    {"hash_begin_iteration", 1, count_iteration<1>},
    {"hash_end_iteration", 1, count_iteration<-1>},
    {"hash_next", 2, next_position},
    {"hash_key_at", 2, entry_word<0>},
    {"hash_value_at", 2, entry_word<1>},
};

}  // namespace

std::span<const Intrinsic> string_and_hash_intrinsics() { return kIntrinsics; }

}  // namespace rvm::jit
