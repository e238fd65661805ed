// Finding the intrinsic for a method or a primitive.
#include "jit/builder/intrinsics.h"

#include <fmt/core.h>

#include <sstream>

#include "runtime/core/collection/struct.h"
#include "runtime/object/module.h"

namespace rvm::jit {
namespace {

using Table = std::map<std::pair<std::string, size_t>, const Intrinsic*>;

Table make_table() {
  Table table;
  for (const auto group : {integer_intrinsics(), float_intrinsics(), array_intrinsics(), string_and_hash_intrinsics(),
                           object_intrinsics()}) {
    for (const Intrinsic& intrinsic : group) {
      std::istringstream names(intrinsic.names);
      for (std::string name; names >> name;) table[{name, intrinsic.operand_count}] = &intrinsic;
    }
  }
  return table;
}

Node* build(PathBuilder& builder, std::string name, Operands operands) {
  static const Table table = make_table();
  const auto found = table.find({std::move(name), operands.size()});
  return found != table.end() ? found->second->build(builder, operands) : nullptr;
}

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

Node* construct_struct(PathBuilder& builder, Module& klass, Operands arguments) {
  const Array* members = struct_members(klass);
  // One argument may be the keywords of a class with `keyword_init`, which takes no more.
  if (members == nullptr || members->size() != std::ssize(arguments) || arguments.size() < 2) return nullptr;
  for (const Module* ancestor = &klass; ancestor != nullptr; ancestor = ancestor->superclass) {
    if (get_ivar(ancestor, "@__keyword_init"_sym).truthy()) return nullptr;
  }
  std::vector<IvarPlace> places;
  for (Shape* shape = klass.instance_shape; places.size() < arguments.size();
       shape = shape_table[places.back().new_shape]) {
    places.push_back(IvarPlace::to_write(*shape, struct_slot_name(std::ssize(places))));
    if (places.back().new_shape == RVM_SHAPE_INTERNAL) return nullptr;
  }
  Node* object = new_object(builder, *klass.instance_shape);
  for (size_t index = 0; index < places.size(); ++index) {
    store_ivar(builder, object, struct_slot_name(static_cast<long>(index)), places[index], arguments[index]);
  }
  return object;
}

}  // namespace

Node* expect_integer(PathBuilder& builder, Node* value) {
  Node* fixnum = builder.expect(value, type::kFixnum);
  return fixnum != nullptr ? unbox_integer(builder, fixnum) : nullptr;
}

Node* build_intrinsic(PathBuilder& builder, const Method& method, Operands operands) {
  Module* owner = method.original_owner != nullptr ? method.original_owner : method.owner;
  const bool is_singleton = owner->is_singleton() && owner->attached.is<Module>();
  if (is_singleton) owner = &owner->attached.as<Module>();
  return build(builder,
               fmt::format("{}{}{}", module_name(*owner), is_singleton ? '.' : '#', name_of(method.original_name)),
               operands);
}

Node* build_primitive(PathBuilder& builder, Symbol name, Operands operands) {
  return build(builder, std::string(name_of(name)), operands);
}

Node* build_construction(PathBuilder& builder, Module& klass, const Method& initialize, Operands arguments) {
  if (&klass == classes.Array) return construct_array(builder, arguments);
  if (initialize.owner == classes.BasicObject && arguments.empty()) return new_object(builder, *klass.instance_shape);
  return module_name(*initialize.owner) == "Struct" ? construct_struct(builder, klass, arguments) : nullptr;
}

}  // namespace rvm::jit
