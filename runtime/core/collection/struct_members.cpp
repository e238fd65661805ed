// Reaching the members of a Struct or a Data by name or position, and showing them.
#include "runtime/core/collection/collection.h"
#include "runtime/core/collection/recursion.h"
#include "runtime/core/collection/struct.h"
#include "runtime/core/encoding/encoding.h"
#include "runtime/interp/name_error.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

Value member_at(Value object, long index) { return get_ivar(object, struct_slot_name(index)); }
bool is_name(Value key) { return key.is_symbol() || key.is<String>(); }

std::optional<long> find_member(Value object, Value key) {
  if (is_name(key)) return member_index(object, to_symbol(key));
  const long index = to_long(key);
  const long count = members_of(object).size();
  if (index < -count || index >= count) return std::nullopt;
  return index < 0 ? index + count : index;
}

long existing_member(Value object, Value key) {
  if (!is_name(key) && !key.is_fixnum()) key = Value::integer(to_long(key));
  if (const std::optional<long> index = find_member(object, key)) return *index;
  if (!is_name(key)) {
    raise_error(classes.IndexError, "offset {} too {} for struct(size:{})", to_long(key),
                to_long(key) < 0 ? "small" : "large", members_of(object).size());
  }
  raise_name_error(object, key, fmt::format("no member '{}' in struct", stringify(key).view()));
}

Value assign(Value self, Value key, Value value) {
  set_ivar(self, struct_slot_name(existing_member(self, key)), value);
  return value;
}

Value dig(Value self, Value key, Values rest) {
  const std::optional<long> index = find_member(self, key);
  return index ? dig_further(member_at(self, *index), rest) : Value::nil();
}

Value values_at(Value self, Values indices) {
  Array& result = Array::make();
  for (const Value index : indices) {
    if (!index.is<Range>()) {
      result.push(member_at(self, existing_member(self, Value::integer(to_long(index)))));
      continue;
    }
    const Array& values = member_values(self);
    const Stretch stretch = checked_stretch_of(index.as<Range>(), values.size());
    result.reserve(result.size() + stretch.count);
    for (long offset = 0; offset < stretch.count; ++offset) result.push(values.at(stretch.start + offset));
  }
  return result;
}

Value to_h(Value self) {
  const Array& members = members_of(self);
  Hash& hash = Hash::make(members.size());
  for (long index = 0; index < members.size(); ++index) hash.store(members[index], member_at(self, index));
  return hash;
}

// A Data has no positions, only names.
template <bool kHasPositions>
Value deconstruct_keys(Value self, Value keys) {
  if (keys.is_nil()) return to_h(self);
  if (!keys.is<Array>()) raise_wrong_type(keys, "Array or nil");
  const auto& list = keys.as<Array>();
  Hash& hash = Hash::make();
  for (long position = 0; position < list.size() && list.size() <= members_of(self).size(); ++position) {
    Value key = list[position];
    if (const String* text = kHasPositions || key.is_symbol() ? nullptr : try_to_string(key)) key = text;
    const std::optional<long> index = find_member(self, kHasPositions ? key : to_symbol(key));
    if (!index) break;
    hash.store(key, member_at(self, *index));
  }
  return hash;
}

template <SymbolSpelling kKind>
Value describe(Value self) {
  const RecursionGuard guard("inspect"_sym, self);
  const std::string name = class_name_of(self);
  const Array& members = members_of(self);
  String& text = inspect_buffer(fmt::format("#<{} ", kKind.text));
  const bool shows_name = guard.recursive() || !name.starts_with('#');
  if (shows_name) append_string(text, String::make(name));
  for (long index = 0; index < members.size() && !guard.recursive(); ++index) {
    if (index > 0 || shows_name) append_ascii(text, index > 0 ? ", " : " ");
    const Symbol member = members[index].as_symbol();
    const bool is_bare = is_label_symbol(member) && !name_of(member).ends_with('?') && !name_of(member).ends_with('!');
    append_string(text, is_bare ? symbol_to_string(member) : inspect_symbol(member));
    append_ascii(text, "=");
    append_inspected(text, member_at(self, index));
  }
  append_ascii(text, guard.recursive() ? ":...>" : ">");
  return text;
}

Value copy_members(Value self, Value original) {
  if (self == original) return self;
  check_not_frozen(self);
  if (&real_class_of(self) != &real_class_of(original)) {
    raise_error(classes.TypeError, "initialize_copy should take same class object");
  }
  for (long index = 0, count = members_of(self).size(); index < count; ++index) {
    set_ivar(self, struct_slot_name(index), member_at(original, index));
  }
  return self;
}

Value copy_and_freeze(Value self, Value original) {
  freeze(copy_members(self, original));
  return self;
}

}  // namespace

void define_member_methods(Module& struct_class, Module& data_class) {
  ClassBuilder structs(struct_class);
  structs.method("[]", [](Value self, Value key) { return member_at(self, existing_member(self, key)); });
  structs.method("[]=", assign);
  structs.method("dig", dig);
  structs.method("values_at", values_at);
  structs.method("size", [](Value self) { return members_of(self).size(); });
  structs.alias("length", "size");
  structs.method("to_a", member_values, Effects::Pure);
  structs.alias("values", "to_a");
  structs.method("deconstruct_keys", deconstruct_keys<true>);
  structs.method("inspect", describe<"struct">);
  structs.private_method("initialize_copy", copy_members);

  ClassBuilder data(data_class);
  data.method("deconstruct_keys", deconstruct_keys<false>);
  data.method("inspect", describe<"data">);
  data.private_method("initialize_copy", copy_and_freeze);

  for (ClassBuilder* klass : {&structs, &data}) {
    klass->method("members", [](Value self) { return &Array::from(members_of(self).values()); });
    klass->method("deconstruct", member_values, Effects::Pure);
    klass->alias("to_s", "inspect");
  }
  define_primitive("struct_get", member_at, Effects::Pure);
  define_primitive("struct_to_h", to_h, Effects::Pure);
}

}  // namespace rvm
