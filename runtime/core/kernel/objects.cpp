// What every object can do: identity, type tests, instance variables, and asking what it responds to.
#include "runtime/core/encoding/encoding.h"
#include "runtime/core/gc/object_space.h"
#include "runtime/core/kernel/kernel_area.h"
#include "runtime/core/library.h"
#include "runtime/core/reflection/classes.h"
#include "runtime/core/reflection/refinements.h"
#include "runtime/interp/lookup.h"
#include "runtime/interp/name_error.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/hash.h"
#include "runtime/object/ivar_names.h"

namespace rvm {
namespace {

Module& expect_type(Value type) {
  if (!type.is<Module>()) raise_error(classes.TypeError, "class or module required");
  return type.as<Module>();
}

Value method_missing(Value self, Values arguments) {
  if (arguments.empty() || !arguments[0].is_symbol()) raise_error(classes.ArgumentError, "no method name given");
  const MissingReason reason = std::exchange(missing_reason, MissingReason::Method);
  return begin_raise(make_missing_method_error(self, arguments[0].as_symbol(), arguments.subspan(1), reason));
}

bool respond_to(Value self, Symbol name, std::optional<bool> all) {
  const bool include_private = all.value_or(false);
  const Method* method = find_cached(self.shape_id(), name).method;
  if (method != nullptr && (include_private || method->visibility == Visibility::Public)) return true;
  if (find_method_refined_for_caller(class_of(self), name) != nullptr) return true;
  const Method* hook = find_cached(self.shape_id(), "respond_to_missing?"_sym).method;
  if (hook == nullptr || (hook->builtin && hook->owner == classes.Kernel)) return false;
  return call(self, "respond_to_missing?"_sym, name, Value::boolean(include_private)).truthy();
}

Value public_send(Value self, const Arguments& arguments) {
  if (arguments.values.empty()) raise_error(classes.ArgumentError, "no method name given");
  const Symbol name = to_symbol(arguments.values[0]);
  const Arguments rest = {arguments.values.subspan(1), arguments.has_keywords, arguments.block};
  Method* refined = find_method_refined_for_caller(class_of(self), name);
  if (refined == nullptr) return try_call_public(self, name, rest);
  if (refined->visibility == Visibility::Public) return try_invoke(*refined, self, rest);
  const bool is_private = refined->visibility == Visibility::Private;
  return begin_raise(make_missing_method_error(self, name, rest.values,
                                               is_private ? MissingReason::Private : MissingReason::Protected));
}

Array& instance_variables(Value self) {
  Array& names = Array::make();
  for (const Symbol name : ivar_names(self)) {
    if (const Symbol spelled = spelled_ivar_name(name)) names.push(spelled);
  }
  return names;
}

void check_ivars_writable(Value self) {
  check_not_frozen(self);
  if (auto* string = self.try_as<String>()) check_writable(*string);
}

// A name that the object has as a variable needs no checking.
Symbol expect_ivar_name(Value self, Value name) {
  if (name.is_symbol() && shape_of(self).index_of(name.as_symbol()) < Shape::kAskTable) {
    const std::string_view text = name_of(name.as_symbol());
    if (text[0] == '@' && text[1] != '_' && text[1] != '@') return name.as_symbol();
  }
  return stored_ivar_name(expect_name(name, self, "@"));
}

Value instance_variable_get(Value self, Value name) { return get_ivar(self, expect_ivar_name(self, name)); }
bool has_instance_variable(Value self, Value name) { return !find_ivar(self, expect_ivar_name(self, name)).is_unset(); }

Value instance_variable_set(Value self, Value name, Value value) {
  const Symbol symbol = expect_ivar_name(self, name);
  check_ivars_writable(self);
  set_ivar(self, symbol, value);
  return value;
}

Value remove_instance_variable(Value self, Value name) {
  const Symbol symbol = expect_name(name, self, "@");
  check_ivars_writable(self);
  const Value removed = remove_ivar(self, stored_ivar_name(symbol));
  if (!removed.is_unset()) return removed;
  raise_name_error(self, symbol,
                   fmt::format("instance variable {} not defined for {}", name_of(symbol), default_to_s(self).view()));
}

Value freeze_object(Value self) {
  if (is_frozen(self)) return self;
  freeze(self);
  if (Module* singleton = existing_singleton_class(self)) freeze(singleton);
  return self;
}

void define_instance_variables(ClassBuilder& kernel) {
  kernel.method("instance_variables", instance_variables);
  kernel.method("instance_variable_get", instance_variable_get);
  kernel.method("instance_variable_set", instance_variable_set);
  kernel.method("instance_variable_defined?", has_instance_variable);
  kernel.method("remove_instance_variable", remove_instance_variable);
  define_primitive("instance_variables", instance_variables);
  define_primitive("instance_variable_get", instance_variable_get);
  define_primitive("get_ivar", get_ivar);
  define_primitive("set_ivar", set_ivar_even_if_frozen);
}

String& literal_to_s(Value self) {
  if (self.is_nil()) return interned_string("", EncodingId::UsAscii);
  return interned_string(self.is_true() ? "true" : "false", EncodingId::UsAscii);
}

void define_literal_class(ClassBuilder literal) {
  literal.allocator(nullptr);
  literal.singleton().undefine("new");
  literal.method("to_s", literal_to_s);
  literal.alias("inspect", "to_s");
  literal.method("===", equal);
}

}  // namespace

void define_objects() {
  ClassBuilder basic(classes.BasicObject);
  basic.private_method(
      "initialize", [](Value) {}, Effects::Pure);
  basic.private_method("method_missing", method_missing);
  basic.method("__id__", object_id);
  for (const char* hook : {"singleton_method_added", "singleton_method_removed", "singleton_method_undefined"}) {
    basic.private_method(hook, [](Value, Value) {});
  }

  ClassBuilder kernel(classes.Kernel);
  kernel.method("class", real_class_of, Effects::Pure);
  kernel.method("singleton_class", visible_singleton_class);
  kernel.method(
      "is_a?", [](Value self, Value type) { return is_kind_of(self, expect_type(type)); }, Effects::Pure);
  kernel.alias("kind_of?", "is_a?");
  kernel.method(
      "instance_of?", [](Value self, Value type) { return &real_class_of(self) == &expect_type(type); }, Effects::Pure);
  kernel.method("object_id", object_id);
  kernel.method("hash", hash_identity, Effects::Pure);
  kernel.method(
      "eql?", [](Value self, Value other) { return self == other; }, Effects::Pure);
  kernel.method("===", equal);
  kernel.method(
      "itself", [](Value self) { return self; }, Effects::Pure);
  kernel.method("to_s", default_to_s);
  kernel.method("freeze", freeze_object);
  kernel.method("frozen?", is_frozen, Effects::Pure);
  kernel.method("respond_to?", respond_to);
  kernel.private_method("respond_to_missing?", [](Value, Value, Value) { return false; });
  kernel.method("public_send", public_send, Effects::Relay);
  define_instance_variables(kernel);
  define_primitive("default_to_s", default_to_s);
  define_primitive("object_id", object_id);
  define_primitive("object_with_id", object_with_id);
  define_primitive("responds_privately?", [](Value object, Symbol name) { return responds_to(object, name, true); });
  define_primitive("to_symbol", to_symbol);

  define_literal_class(ClassBuilder(classes.NilClass));
  define_literal_class(ClassBuilder(classes.TrueClass));
  define_literal_class(ClassBuilder(classes.FalseClass));
  ClassBuilder(classes.NilClass).method("inspect", [](Value) { return &make_ascii_string("nil"); });
}

}  // namespace rvm
