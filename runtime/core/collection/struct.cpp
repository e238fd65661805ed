// The storage of Struct and Data. A member is a hidden instance variable named after its position, so that an accessor
// is an ordinary attribute and the shared methods need no table of names.
#include <vector>

#include "runtime/core/collection/collection.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

Symbol slot_name(long index) {
  static std::vector<Symbol> names;
  while (static_cast<long>(names.size()) <= index) names.push_back(intern(fmt::format("@__{}", names.size())));
  return names[index];
}

// What the class that made the members noted under this name.
Value inherited_note(Module& klass, Symbol name) {
  for (const Module* ancestor = &klass; ancestor != nullptr; ancestor = ancestor->superclass) {
    const Value note = find_ivar(ancestor, name);
    if (!note.is_unset()) return note;
  }
  return Value::nil();
}

Array& members_of(Value object) {
  const Value members = inherited_note(class_of(object), "@__members"_sym);
  if (members.is_nil()) raise_error(classes.TypeError, "uninitialized struct");
  return members.as<Array>();
}

Array& values_of(Value object) {
  const long count = members_of(object).size();
  Array& values = Array::make(count);
  for (long index = 0; index < count; ++index) values.push(get_ivar(object, slot_name(index)));
  return values;
}

void define_accessor(Module& klass, Symbol name, long index, bool writes) {
  auto& method = make_internal<Method>(writes ? MethodKind::Writer : MethodKind::Reader, name, klass);
  method.ivar = slot_name(index);
  add_method(klass, method);
  call(klass, "method_added"_sym, name);
}

long hash_members(Value object) {
  long code = hash_identity(real_class_of(object));
  for (long index = 0, count = members_of(object).size(); index < count; ++index) {
    code = combine_hashes(code, hash_of(get_ivar(object, slot_name(index))));
  }
  return code;
}

}  // namespace

void define_struct() {
  define_primitive("struct_make_class", [](Module& parent) { return Value(make_class(parent)); });
  define_primitive("struct_note", inherited_note, Effects::Pure);
  define_primitive("struct_set_note", [](Value klass, Symbol name, Value note) { set_ivar(klass, name, note); });
  define_primitive("struct_define_accessor", define_accessor);
  define_primitive("struct_members", members_of, Effects::Pure);
  define_primitive("struct_values", values_of, Effects::Pure);
  define_primitive(
      "struct_get", [](Value object, long index) { return get_ivar(object, slot_name(index)); }, Effects::Pure);
  define_primitive("struct_set",
                   [](Value object, long index, Value value) { set_ivar(object, slot_name(index), value); });
  define_primitive("struct_hash", [](Value object) { return hash_contents(object, hash_members); });
}

}  // namespace rvm
