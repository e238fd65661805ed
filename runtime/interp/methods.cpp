// The methods and primitives whose meaning the interpreter and the JIT know.
#include "runtime/heap/floats.h"
#include "runtime/interp/activations.h"
#include "runtime/interp/interpreter.h"
#include "runtime/interp/native.h"
#include "runtime/object/array.h"
#include "runtime/object/hash.h"
#include "runtime/object/plans.h"
#include "runtime/object/range.h"

namespace rvm {
namespace {

constexpr Effects kPure = Effects::Pure;

void define_dispatching(Module* owner, const char* name, MethodKind kind) {
  plan(*owner, [=](Module& module) {
    Method& method = make_internal<Method>(kind, intern(name), module);
    method.builtin = true;
    add_method(module, method);
  });
}

void define_basic_methods() {
  define_dispatching(classes.Class, "new", MethodKind::New);
  define_dispatching(classes.BasicObject, "__send__", MethodKind::Send);
  define_dispatching(classes.Kernel, "send", MethodKind::Send);
  for (const char* name : {"call", "[]", "yield", "==="}) define_dispatching(classes.Proc, name, MethodKind::ProcCall);

  ClassBuilder basic_object(classes.BasicObject);
  basic_object.method("==", is_same_object, kPure);
  basic_object.method("equal?", is_same_object, kPure);
  basic_object.method(
      "!", [](Value self) { return !self.truthy(); }, kPure);
  basic_object.method("!=", [](Value self, Value other) { return !call(self, "=="_sym, other).truthy(); });

  ClassBuilder(classes.Kernel)
      .method(
          "nil?", [](Value) { return false; }, kPure);
  ClassBuilder(classes.NilClass)
      .method(
          "nil?", [](Value) { return true; }, kPure);
  ClassBuilder(classes.Kernel)
      .module_function(
          "block_given?",
          [] {
            Env* env = inspect_env(caller_activation());
            return env != nullptr && env->home().block();
          },
          Effects::CallerFrame);
}

Value store_in_array(Array& array, long index, Value value) {
  check_not_frozen(array);
  if (index < -array.size()) {
    raise_error(classes.IndexError, "index {} too small for array; minimum: -{}", index, array.size());
  }
  if (index >= Array::kMaxLength) raise_error(classes.IndexError, "index {} too big", index);
  if (index >= array.size()) array.resize(index + 1);
  array.set(index < 0 ? index + array.size() : index, value);
  return value;
}

Array& push_onto_array(Array& array, Value value) {
  check_not_frozen(array);
  array.push(value);
  return array;
}

void define_storage_primitives() {
  define_primitive(
      "block_as_proc", [] { return current_activation().env->home().block().to_proc(); }, Effects::CallerFrame);
  define_primitive(
      "array_length", [](Array& array) { return array.size(); }, kPure);
  define_primitive(
      "array_at", [](Array& array, long index) { return array.at(index); }, kPure);
  define_primitive("array_push", push_onto_array, Effects::WritesReceiver);
  define_primitive("array_store", store_in_array, Effects::WritesReceiver);
  define_primitive(
      "new_array", [](long capacity) { return &Array::make(capacity); }, kPure);
  define_primitive("check_frozen", [](Value value) { check_not_frozen(value); });
  define_primitive(
      "range_begin", [](Range& range) { return range.first(); }, kPure);
  define_primitive(
      "range_end", [](Range& range) { return range.last(); }, kPure);
  define_primitive(
      "range_excludes_end?", [](Range& range) { return range.exclusive(); }, kPure);
}

void define_type_primitives() {
  define_primitive(
      "same?", [](Value left, Value right) { return left == right; }, kPure);
  define_primitive(
      "fixnum?", [](Value value) { return value.is_fixnum(); }, kPure);
  define_primitive(
      "integer?", [](Value value) { return value.is_integer(); }, kPure);
  define_primitive(
      "float?", [](Value value) { return value.is_float(); }, kPure);
  define_primitive(
      "symbol?", [](Value value) { return value.is_symbol(); }, kPure);
  define_primitive(
      "array?", [](Value value) { return value.is<Array>(); }, kPure);
  define_primitive(
      "string?", [](Value value) { return value.is<String>(); }, kPure);
  define_primitive(
      "hash?", [](Value value) { return value.is<Hash>(); }, kPure);
  define_primitive(
      "range?", [](Value value) { return value.is<Range>(); }, kPure);
  define_primitive(
      "class_of", [](Value value) { return &real_class_of(value); }, kPure);
  define_primitive(
      "kind_of?", [](Value value, Module& module) { return is_kind_of(value, module); }, kPure);
}

void define_conversion_primitives() {
  define_primitive("to_int", to_integer);
  define_primitive("to_long", [](long number) { return number; });
  define_primitive("to_float", [](double number) { return number; });
  define_primitive("to_str", [](String& string) { return &string; });
  define_primitive("to_ary", [](Array& array) { return &array; });
  define_primitive("try_to_ary", try_to_array);
  define_primitive("try_to_str", try_to_string);
  define_primitive("responds_to?", [](Value value, Symbol name) { return responds_to(value, name); });
  define_primitive("inspect", [](Value value) { return &stringify(call(value, "inspect"_sym)); });
}

}  // namespace

void define_interpreter_methods() {
  define_basic_methods();
  define_storage_primitives();
  define_type_primitives();
  define_conversion_primitives();
}

}  // namespace rvm
