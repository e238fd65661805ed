// The storage of Struct and Data. A member is a hidden instance variable named after its position, so that an accessor
// is an ordinary attribute and the shared methods need no table of names.
#include "runtime/core/collection/struct.h"

#include <algorithm>
#include <array>
#include <vector>

#include "runtime/core/collection/collection.h"
#include "runtime/core/collection/recursion.h"
#include "runtime/interp/definitions.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

// What the class that made the members noted under this name.
Value inherited_note(Module& klass, Symbol name) {
  for (const Module* ancestor = &klass; ancestor != nullptr; ancestor = ancestor->superclass) {
    const Value note = find_ivar(ancestor, name);
    if (!note.is_unset()) return note;
  }
  return Value::nil();
}

void define_accessor(Module& klass, Symbol name, long index, bool writes) {
  auto& method = make_internal<Method>(writes ? MethodKind::Writer : MethodKind::Reader, name, klass);
  method.ivar = struct_slot_name(index);
  add_method(klass, method);
  call_hook(klass, "method_added"_sym, name);
}

// The shape that giving an object all its members last led to, for objects that had room for them inline.
struct Filling {
  ShapeId before = RVM_SHAPE_INTERNAL;
  ShapeId after = RVM_SHAPE_INTERNAL;
  size_t count = 0;
};

Filling& filling_for(Value object) {
  static std::array<Filling, 256> fillings;
  return fillings[object.shape_id() % fillings.size()];
}

bool fill_as_before(Value object, Values values) {
  const Filling& filling = filling_for(object);
  if (filling.before != object.shape_id() || filling.count != values.size()) return false;
  std::ranges::copy(values, object.as<Object>().inline_slots());
  object.heap()->header.shape = filling.after;
  if ((object.heap()->header.gc & RVM_GC_WATCHED) != 0) object.heap()->write_barrier_for_all();
  return true;
}

void fill(Value object, Values values, size_t count) {
  Filling& filling = filling_for(object);
  const Shape& before = shape_of(object);
  for (size_t index = 0; index < count; ++index) {
    set_ivar(object, struct_slot_name(static_cast<long>(index)), index < values.size() ? values[index] : Value::nil());
  }
  if (before.ivar_count == 0 && before.inline_capacity >= count) filling = {before.id, object.shape_id(), count};
}

// The value for each member, `absent` for one that is not given. `unknown` gets the keys that name no member.
Array& match_keywords(Value object, Hash& keywords, Value absent, Array& unknown) {
  const Array& members = members_of(object);
  Array& values = Array::make(members.size());
  while (values.size() < members.size()) values.push(absent);
  for (const auto entry : keywords) {
    const String* text = entry.key.is_symbol() ? nullptr : try_to_string(entry.key);
    const Value key = text != nullptr ? text : entry.key;
    if (const std::optional<long> index = member_index(object, to_symbol(key))) {
      values.set(*index, entry.value);
    } else {
      unknown.push(key);
    }
  }
  return values;
}

void initialise_struct(Value self, const Arguments& arguments) {
  Values values = arguments.values;
  if (!arguments.has_keywords && fill_as_before(self, values)) return;
  const Array& members = members_of(self);
  const Value keyword_init = inherited_note(class_of(self), "@__keyword_init"_sym);
  if (keyword_init.is_true() ? !values.empty()
                             : keyword_init.is_nil() && arguments.has_keywords && values.size() == 1) {
    if (values.size() != 1 || !values[0].is<Hash>()) raise_argument_count(values.size(), 0, 0);
    Array& unknown = Array::make();
    values = match_keywords(self, values[0].as<Hash>(), Value::nil(), unknown).values();
    if (!unknown.empty()) {
      raise_error(classes.ArgumentError, "unknown keywords: {}", join_array(unknown, String::make(", ")).view());
    }
  }
  if (std::ssize(values) > members.size()) raise_error(classes.ArgumentError, "struct size differs");
  Filling& filling = filling_for(self);
  fill(self, values, members.size());
  if (keyword_init.is_true()) filling = {};
}

void refuse_keywords(const char* complaint, const Array& names) {
  if (names.empty()) return;
  const std::string list = inspect(names);
  raise_error(classes.ArgumentError, "{} keyword{}: {}", complaint, names.size() > 1 ? "s" : "",
              list.substr(1, list.size() - 2));
}

void fill_and_freeze(Value object, Values values) {
  if (!fill_as_before(object, values)) fill(object, values, values.size());
  freeze(object);
}

void initialise_data(Value self, Values arguments) {
  const Array& members = members_of(self);
  if (arguments.size() > 1 || (arguments.size() == 1 && !arguments[0].is<Hash>())) {
    raise_argument_count(arguments.size(), 0, 0);
  }
  Array& unknown = Array::make();
  Hash& keywords = arguments.empty() ? Hash::make() : arguments[0].as<Hash>();
  const Array& values = match_keywords(self, keywords, Value::unset(), unknown);
  Array& missing = Array::make();
  for (long index = 0; index < members.size(); ++index) {
    if (values[index].is_unset()) missing.push(members[index]);
  }
  if (keywords.size() >= members.size()) refuse_keywords("unknown", unknown);
  refuse_keywords("missing", missing);
  fill_and_freeze(self, values.values());
}

// Data's `initialize` always receives keywords, however `new` was called.
Value new_data(Module& klass, const Arguments& arguments) {
  const Value object = allocate_instance(klass);
  const Array& members = members_of(object);
  const long count = std::ssize(arguments.values);
  Value keywords = arguments.has_keywords ? arguments.values.back() : Value::nil();
  if (arguments.has_keywords && count > 1) raise_argument_count(count, 0, 0);
  if (!arguments.has_keywords) {
    const auto most = static_cast<int>(members.size());
    if (count > most) raise_argument_count(count, 0, most);
    if (count == most && has_builtin_method(object, "initialize"_sym)) {
      fill_and_freeze(object, arguments.values);
      return object;
    }
    keywords = Hash::make(count);
    for (long index = 0; index < count; ++index) keywords.as<Hash>().store(members[index], arguments.values[index]);
  }
  checked(try_call(object, "initialize"_sym, {Values(&keywords, count > 0 ? 1 : 0), count > 0, arguments.block}));
  return object;
}

Value make_struct_class(Module& parent, Array& members, Value keyword_init) {
  Module& klass = make_class(parent);
  set_ivar(klass, "@__members"_sym, members);
  Hash& positions = Hash::make(members.size());
  for (long index = 0; index < members.size(); ++index) positions.store(members[index], Value::fixnum(index));
  set_ivar(klass, "@__positions"_sym, positions);
  set_ivar(klass, "@__keyword_init"_sym, keyword_init);
  Module& singleton = singleton_class(klass);
  for (const char* name : {"new", "[]"}) {
    if (inherits(klass, *classes.Struct)) {
      auto& constructor = make_internal<Method>(MethodKind::New, intern(name), singleton);
      constructor.builtin = true;
      add_method(singleton, constructor);
    } else {
      ClassBuilder(singleton).method(name, new_data);
    }
  }
  return klass;
}

long hash_members(Value object) {
  long code = hash_identity(real_class_of(object));
  for (long index = 0, count = members_of(object).size(); index < count; ++index) {
    code = combine_hashes(code, hash_element(get_ivar(object, struct_slot_name(index))));
  }
  return code;
}

template <bool (*kSame)(Value, Value), SymbolSpelling kOperation>
bool same_members(Value self, Value other) {
  if (self == other) return true;
  if (&real_class_of(self) != &real_class_of(other)) return false;
  std::optional<RecursionGuard> guard;
  for (long index = 0, count = members_of(self).size(); index < count; ++index) {
    const Value mine = get_ivar(self, struct_slot_name(index));
    if (mine.is_heap() && !guard && guard.emplace(operator""_sym<kOperation>(), self, other).recursive()) return true;
    if (!kSame(mine, get_ivar(other, struct_slot_name(index)))) return false;
  }
  return true;
}

void define_equality(ClassBuilder klass) {
  klass.method("==", same_members<elements_equal, "==">);
  klass.method("eql?", same_members<eql, "eql?">);
  klass.method("hash", [](Value self) { return hash_contents(self, hash_members); });
}

}  // namespace

Symbol struct_slot_name(long index) {
  static std::vector<Symbol> names;
  while (static_cast<long>(names.size()) <= index) names.push_back(intern(fmt::format("@__{}", names.size())));
  return names[index];
}

Array* struct_members(Module& klass) { return inherited_note(klass, "@__members"_sym).try_as<Array>(); }

Array& members_of(Value object) {
  Array* members = struct_members(class_of(object));
  if (members == nullptr) raise_error(classes.TypeError, "uninitialized struct");
  return *members;
}

std::optional<long> member_index(Value object, Symbol name) {
  constexpr long kMostToScan = 16;
  if (const Values members = members_of(object).values(); members.size() <= kMostToScan) {
    const auto found = std::ranges::find(members, Value(name));
    return found != members.end() ? std::optional(found - members.begin()) : std::nullopt;
  }
  const Value position = inherited_note(class_of(object), "@__positions"_sym).as<Hash>().find(name);
  return position.is_unset() ? std::nullopt : std::optional(position.as_fixnum());
}

Array& member_values(Value object) {
  const long count = members_of(object).size();
  Array& values = Array::make(count);
  for (long index = 0; index < count; ++index) values.push(get_ivar(object, struct_slot_name(index)));
  return values;
}

void define_struct() {
  ClassBuilder(classes.Struct).private_method("initialize", initialise_struct);
  ClassBuilder data(define_class(*classes.Object, "Data", *classes.Object));
  data.private_method("initialize", initialise_data);
  define_equality(ClassBuilder(classes.Struct));
  define_equality(data);
  define_primitive("struct_make_class", make_struct_class);
  define_member_methods(*classes.Struct, data.module());
  define_primitive("to_member_name", to_symbol);
  define_primitive("call_hook", call_hook);
  define_primitive("struct_note", inherited_note, Effects::Pure);
  define_primitive("struct_define_accessor", define_accessor);
  define_primitive("struct_members", members_of, Effects::Pure);
  define_primitive("struct_values", member_values, Effects::Pure);
}

}  // namespace rvm
