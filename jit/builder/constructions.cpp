// `new` for the classes whose `initialize` is built in: Array, Struct, Data and plain Object.
#include <algorithm>

#include "jit/builder/intrinsics.h"
#include "runtime/core/collection/struct.h"
#include "runtime/object/module.h"

namespace rvm::jit {
namespace {

Node* construct_array(PathBuilder& builder, Operands arguments) {
  if (arguments.empty()) return new_array(builder, {});
  Node* length = arguments.size() <= 2 && builder.may_guess(ExitReason::Argument)
                     ? expect_integer(builder, arguments[0])
                     : nullptr;
  if (length == nullptr) return nullptr;
  Node* array = builder.add(Op::FilledArray, {length, arguments.size() == 2 ? arguments[1] : builder.nil()});
  builder.note_shape(array, RVM_SHAPE_ARRAY, array);
  return array;
}

// The arguments in the order of the members. Empty unless there is one for each.
std::vector<Node*> match_members(Module& klass, Operands arguments, std::span<const Symbol> keywords) {
  const Array* members = struct_members(klass);
  if (members == nullptr || members->size() != std::ssize(arguments)) return {};
  if (keywords.empty())
    return keyword_init_of(klass).truthy() ? std::vector<Node*>() : std::vector(arguments.begin(), arguments.end());
  if (keywords.size() != arguments.size() || keyword_init_of(klass).is_false()) return {};
  std::vector<Node*> values;
  for (const Value member : members->values()) {
    const auto keyword = std::ranges::find(keywords, member.as_symbol());
    if (keyword == keywords.end()) return {};
    values.push_back(arguments[keyword - keywords.begin()]);
  }
  return values;
}

Node* construct_record(PathBuilder& builder, Module& klass, const std::vector<Node*>& values, bool freezes) {
  std::vector<IvarPlace> places;
  Shape* shape = klass.instance_shape;
  while (places.size() < values.size()) {
    places.push_back(IvarPlace::to_write(*shape, struct_slot_name(std::ssize(places))));
    if (places.back().new_shape == RVM_SHAPE_INTERNAL) return nullptr;
    shape = shape_table[places.back().new_shape];
  }
  if (values.empty() || (freezes && (shape->frozen_twin == nullptr || shape->stable))) return nullptr;
  if (freezes) {
    builder.learn(Question::MayBeLeft, shape->id);
    places.back().new_shape = shape->frozen_twin->id;
  }
  Node* object = new_object(builder, *klass.instance_shape);
  for (size_t index = 0; index < places.size(); ++index) {
    store_ivar(builder, object, struct_slot_name(static_cast<long>(index)), places[index], values[index]);
  }
  return object;
}

}  // namespace

Node* build_construction(PathBuilder& builder, Module& klass, const Method& initialize, Operands arguments,
                         std::span<const Symbol> keywords) {
  builder.learn(Question::MembersOf, &klass);
  if (const Array* members = initialize.owner != classes.BasicObject ? struct_members(klass) : nullptr) {
    const bool is_data = initialize.owner != classes.Struct;
    std::vector<Node*> given(arguments.begin(), arguments.end());
    // A Struct leaves its last members nil, where Data insists on them all.
    while (!is_data && keywords.empty() && std::ssize(given) < members->size()) given.push_back(builder.nil());
    return construct_record(builder, klass, match_members(klass, given, keywords), is_data);
  }
  if (!keywords.empty()) return nullptr;
  if (&klass == classes.Array) return construct_array(builder, arguments);
  return initialize.owner == classes.BasicObject && arguments.empty() ? new_object(builder, *klass.instance_shape)
                                                                      : nullptr;
}

}  // namespace rvm::jit
