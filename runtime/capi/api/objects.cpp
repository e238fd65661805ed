// What any object can be asked: its class, type, state and instance variables, and conversions.
#include "runtime/capi/api/api.h"
#include "runtime/core/collection/recursion.h"
#include "runtime/core/gc/object_space.h"
#include "runtime/core/reflection/callables.h"
#include "runtime/interp/name_error.h"
#include "runtime/object/ivar_names.h"

namespace rvm::capi {
namespace {

const char* name_of_type(Type type) {
  constexpr const char* kNames[] = {"none",   "Object",    "Class",   "Module",   "Float",   "String",
                                    "Regexp", "Array",     "Hash",    "Struct",   "Integer", "File",
                                    "Data",   "MatchData", "Complex", "Rational", "unknown", "nil",
                                    "true",   "false",     "Symbol",  "Integer",  "undef"};
  return kNames[std::min(static_cast<size_t>(type), std::size(kNames) - 1)];
}

// CRuby's names for an exception's message and cause lack the @, as those of any variable hidden from Ruby do.
Symbol stored_name(Value object, Symbol name) {
  if (name == "mesg"_sym && is_kind_of(object, *classes.Exception)) return "@__message"_sym;
  return name_of(name).starts_with("@@") || name_of(name).starts_with("@__") ? stored_ivar_name(name) : name;
}

// Those that a program or an extension has set.
Array& visible_names(Value object) {
  Array& names = Array::make();
  for (const Symbol stored : ivar_names(object)) {
    const Symbol name = name_of(stored).starts_with('@') ? spelled_ivar_name(stored) : stored;
    if (name && (name_of(name).starts_with('@') || is_identifier(name_of(name)))) names.push(name);
  }
  return names;
}

Value convert_to_type(VALUE object, Type type, const char* type_name, const char* method, bool is_required) {
  if (type_of(object) == type && type != Type::Data) return object;
  const Value result = call_if_responds(object, intern(method));
  if (!is_required && (result.is_unset() || result.is_nil())) return Value::nil();
  const bool is_constant = object.get().is_nil() || object.get().is_true() || object.get().is_false();
  const std::string source = is_constant ? inspect(object) : class_name_of(object);
  if (result.is_unset()) {
    const std::string_view kImplicit[] = {"to_int", "to_ary", "to_str", "to_sym", "to_hash", "to_proc", "to_io"};
    const char* complaint = std::ranges::count(kImplicit, method) != 0 ? "no implicit conversion of" : "can't convert";
    raise_error(classes.TypeError, "{} {} into {}", complaint, source, type_name);
  }
  if (type_of(result) == type) return result;
  raise_error(classes.TypeError, "can't convert {0} to {1} ({0}#{2} gives {3})", class_name_of(object), type_name,
              method, class_name_of(result));
}

using RecursiveFunction = VALUE (*)(VALUE object, VALUE data, int is_recursive);

}  // namespace

void raise_unexpected_type(Value value, Type expected) { raise_wrong_type(value, name_of_type(expected)); }

RVM_API void rb_unexpected_type(VALUE object, int type) {
  leave_by([&] { raise_unexpected_type(object, Type(type)); });
}

RVM_API void rb_check_type(VALUE object, int type) {
  const bool is_typed_data = type_of(object) == Type::Data && data_type_of(Mirror::at(object)) != nullptr;
  if (type_of(object) != Type(type) || is_typed_data) rb_unexpected_type(object, type);
}

RVM_API VALUE rb_convert_type(VALUE object, int type, const char* type_name, const char* method) {
  return guarded([&] { return convert_to_type(object, Type(type), type_name, method, true); });
}

RVM_API VALUE rb_check_convert_type(VALUE object, int type, const char* type_name, const char* method) {
  return guarded([&] { return convert_to_type(object, Type(type), type_name, method, false); });
}

RVM_API VALUE rb_obj_class(VALUE object) {
  return quietly([&] { return &real_class_of(object); });
}

RVM_API const char* rb_class2name(VALUE klass) {
  return quietly([&] {
    Module* real = &module_of(klass);
    while (real->is_singleton()) real = real->superclass;
    // An anonymous class's text is kept only while C points at it.
    const std::string name = module_name(*real);
    return name.starts_with('#') ? name_of(intern_weakly(name)).data() : lasting_text(name);
  });
}

RVM_API const char* rb_obj_classname(VALUE object) { return rb_class2name(rb_obj_class(object)); }

RVM_API VALUE rb_obj_is_kind_of(VALUE object, VALUE module) {
  return quietly([&] {
    const auto* wanted = module.get().try_as<Module>();
    if (wanted == nullptr) raise_error(classes.TypeError, "class or module required");
    return Value::boolean(is_kind_of(object, *wanted));
  });
}

RVM_API VALUE rb_obj_is_proc(VALUE object) { return Value::boolean(object.get().is<Proc>()); }
RVM_API VALUE rb_obj_is_method(VALUE object) { return Value::boolean(object.get().is<MethodObject>()); }
RVM_API VALUE rb_obj_is_fiber(VALUE object) { return Value::boolean(is_kind_of(object, *classes.Fiber)); }

RVM_API VALUE rb_obj_alloc(VALUE klass) {
  return guarded([&] { return allocate_instance(module_of(klass)); });
}

RVM_API VALUE rb_obj_id(VALUE object) {
  return quietly([&] { return object_id(object); });
}
RVM_ALIAS(rb_memory_id, rb_obj_id);

RVM_API VALUE rb_equal(VALUE left, VALUE right) {
  return quietly([&] { return Value::boolean(equal(left, right)); });
}

RVM_API int rb_eql(VALUE left, VALUE right) {
  return quietly([&] { return eql(left, right); });
}

RVM_API VALUE rb_inspect(VALUE object) {
  return guarded([&] { return &inspect_to_string(object); });
}

RVM_API VALUE rb_obj_as_string(VALUE object) {
  return guarded([&] { return &stringify(object); });
}

RVM_API VALUE rb_any_to_s(VALUE object) {
  return guarded([&] { return &default_to_s(object); });
}

RVM_API VALUE rb_obj_freeze(VALUE object) {
  quietly([&] { freeze(object); });
  return object;
}

RVM_ALIAS(rb_str_freeze, rb_obj_freeze);
RVM_ALIAS(rb_obj_freeze_inline, rb_obj_freeze);
// The headers of Ruby 3.1 set the flag themselves, and then call this with the object.
RVM_ALIAS(rb_freeze_singleton_class, rb_obj_freeze);

RVM_API void rb_error_frozen_object(VALUE object) {
  leave_by([&] { raise_frozen(object); });
}

RVM_API void rb_check_frozen(VALUE object) {
  quietly([&] { check_not_frozen(object); });
}

RVM_API void rb_check_copyable(VALUE object, VALUE) { rb_check_frozen(object); }

RVM_API VALUE rb_obj_hide(VALUE object) {
  if (!object.is_mirror()) return object;
  Mirror::at(object).is_hidden = true;
  Mirror::at(object).basic.klass = 0;
  return object;
}

RVM_API VALUE rb_obj_reveal(VALUE object, VALUE klass) {
  if (!object.is_mirror()) return object;
  quietly([&] {
    Mirror::at(object).is_hidden = false;
    Mirror::at(object).mark_stale();
    if (&class_of(object) != &module_of(klass)) set_class(*object.get().heap(), module_of(klass));
  });
  return object;
}

RVM_API VALUE rb_ivar_get(VALUE object, ID name) {
  return quietly([&] { return get_ivar(object, stored_name(object, name)); });
}
RVM_ALIAS(rb_attr_get, rb_ivar_get);

RVM_API VALUE rb_ivar_set(VALUE object, ID name, VALUE value) {
  quietly([&] { set_ivar(object, stored_name(object, name), value); });
  return value;
}

RVM_API VALUE rb_ivar_defined(VALUE object, ID name) {
  return quietly([&] { return Value::boolean(!find_ivar(object, stored_name(object, name)).is_unset()); });
}

RVM_API VALUE rb_iv_get(VALUE object, const char* name) { return rb_ivar_get(object, intern(name)); }
RVM_API VALUE rb_iv_set(VALUE object, const char* name, VALUE value) {
  return rb_ivar_set(object, intern(name), value);
}

RVM_API size_t rb_ivar_count(VALUE object) {
  return guarded([&] { return visible_names(object).size(); });
}

RVM_API void rb_ivar_foreach(VALUE object, int (*visit)(ID name, VALUE value, uintptr_t data), uintptr_t data) {
  const Array* names = nullptr;
  quietly([&] { names = &visible_names(object); });
  for (long index = 0; index < names->size(); ++index) {
    const ID name = (*names)[index].as_symbol();
    if (visit(name, rb_ivar_get(object, name), data) == kStop) break;
  }
}

RVM_API void rb_copy_generic_ivar(VALUE copy, VALUE original) {
  guarded([&] {
    check_not_frozen(copy);
    if (!copy.get().is<Object>()) copy_ivars(copy, original);
  });
}

RVM_API void rb_free_generic_ivar(VALUE object) {
  guarded([&] {
    for (const Value name : visible_names(object).values()) remove_ivar(object, stored_name(object, name.as_symbol()));
  });
}

// What counts as the same operation is told by the method that is running.
RVM_API VALUE rb_exec_recursive_paired(RecursiveFunction function, VALUE object, VALUE other, VALUE data) {
  const Call& call = current_call();
  return guarded([&] {
    const RecursionGuard guard(call.method != nullptr ? call.method->original_name : "recursion"_sym, object, other);
    return enter_c(call, [&] { return function(object, data, guard.recursive()); });
  });
}

RVM_API VALUE rb_exec_recursive(RecursiveFunction function, VALUE object, VALUE data) {
  return rb_exec_recursive_paired(function, object, VALUE::nil(), data);
}

}  // namespace rvm::capi
