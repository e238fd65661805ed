#include "runtime/interp/convert.h"

#include <cmath>

#include "runtime/heap/floats.h"
#include "runtime/interp/call.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/array.h"
#include "runtime/object/bignum.h"
#include "runtime/object/hash.h"
#include "runtime/object/module.h"
#include "runtime/object/string.h"

namespace rvm {
namespace {

// nil, true and false are named themselves, and anything else by its class.
std::string describe(Value value) {
  if (value.is_nil()) return "nil";
  if (value.is_true() || value.is_false()) return value.is_true() ? "true" : "false";
  return class_name_of(value);
}

bool is_implicit(Symbol method) {
  return method == "to_int"_sym || method == "to_ary"_sym || method == "to_str"_sym || method == "to_sym"_sym ||
         method == "to_hash"_sym || method == "to_proc"_sym || method == "to_io"_sym;
}

Value check_result(Value value, Value result, Module& target, Symbol method) {
  if (is_kind_of(result, target)) return result;
  raise_error(classes.TypeError, "can't convert {0} to {1} ({0}#{2} gives {3})", class_name_of(value),
              module_name(target), name_of(method), result.is_nil() ? "nil" : class_name_of(result));
}

long float_to_long(Value value) {
  const double number = value.as_float();
  if (number >= -0x1p63 && number < 0x1p63) return static_cast<long>(number);
  std::string text = fmt::format("{:.10g}", number);
  if (std::isinf(number)) text = number < 0 ? "-Inf" : "Inf";
  raise_error(classes.RangeError, "float {} out of range of integer", std::isnan(number) ? "NaN" : text);
}

template <class T>
T* try_as_kind(Value value, Module* klass, Symbol method) {
  return (value.is<T>() ? value : try_convert(value, *klass, method)).template try_as<T>();
}

}  // namespace

Value convert(Value value, Module& target, Symbol method) {
  if (is_kind_of(value, target)) return value;
  const Value result = call_if_responds(value, method);
  if (result.is_unset()) {
    raise_error(classes.TypeError, "{} {} into {}", is_implicit(method) ? "no implicit conversion of" : "can't convert",
                describe(value), module_name(target));
  }
  return check_result(value, result, target, method);
}

Value try_convert(Value value, Module& target, Symbol method) {
  if (is_kind_of(value, target)) return value;
  const Value result = call_if_responds(value, method);
  return result.is_unset() || result.is_nil() ? Value::nil() : check_result(value, result, target, method);
}

Value to_integer(Value value) { return value.is_integer() ? value : convert(value, *classes.Integer, "to_int"_sym); }

long to_long_slowly(Value value) {
  if (value.is_nil()) raise_error(classes.TypeError, "no implicit conversion from nil to integer");
  if (value.is_float()) return float_to_long(value);
  const std::optional<long> number = integer_as_long(to_integer(value));
  if (!number) raise_error(classes.RangeError, "bignum too big to convert into 'long'");
  return *number;
}

int to_int32(Value value) {
  const long number = to_long(value);
  if (number == static_cast<int>(number)) return static_cast<int>(number);
  raise_error(classes.RangeError, "integer {} too {} to convert to 'int'", number, number < 0 ? "small" : "big");
}

double to_double(Value value) {
  if (value.is_float()) return without_serial_number(value.as_float());
  if (value.is_fixnum()) return static_cast<double>(value.as_fixnum());
  if (value.is_integer()) return integer_to_double(value);
  if (!is_kind_of(value, *classes.Numeric))
    raise_error(classes.TypeError, "can't convert {} into Float", describe(value));
  return to_double(convert(value, *classes.Float, "to_f"_sym));
}

Symbol to_symbol(Value value) {
  if (value.is_symbol()) return value.as_symbol();
  String* name = try_to_string(value);
  if (name == nullptr) raise_error(classes.TypeError, "{} is not a symbol nor a string", inspect(value));
  return string_to_symbol(*name);
}

String& to_string(Value value) {
  return (value.is<String>() ? value : convert(value, *classes.String, "to_str"_sym)).as<String>();
}

Array& to_array(Value value) {
  return (value.is<Array>() ? value : convert(value, *classes.Array, "to_ary"_sym)).as<Array>();
}

Hash& to_hash(Value value) {
  return (value.is<Hash>() ? value : convert(value, *classes.Hash, "to_hash"_sym)).as<Hash>();
}

String* try_to_string(Value value) { return try_as_kind<String>(value, classes.String, "to_str"_sym); }
Array* try_to_array(Value value) { return try_as_kind<Array>(value, classes.Array, "to_ary"_sym); }
Hash* try_to_hash(Value value) { return try_as_kind<Hash>(value, classes.Hash, "to_hash"_sym); }

String& stringify(Value value) {
  if (value.is<String>()) return value.as<String>();
  const Value text = call(value, "to_s"_sym);
  return text.is<String>() ? text.as<String>() : default_to_s(value);
}

}  // namespace rvm
