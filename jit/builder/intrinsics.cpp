// Finding the intrinsic for a method or a primitive.
#include "jit/builder/intrinsics.h"

#include <fmt/core.h>

#include <sstream>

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

}  // namespace rvm::jit
