// Numbers to and from C's types and text, and coercion.
#include <climits>
#include <cmath>

#include "runtime/capi/api/api.h"
#include "runtime/capi/mirror/number_mirror.h"
#include "runtime/core/numeric/complex.h"
#include "runtime/core/numeric/number_text.h"
#include "runtime/core/numeric/numeric.h"
#include "runtime/core/numeric/random.h"

namespace rvm::capi {
namespace {

bool is_fixnum(VALUE value) { return (value.bits & 1) != 0; }
long fixnum_value(VALUE value) { return rvm_fixnum_value(value.bits); }

// A number from LONG_MIN to `most`, which C code takes for signed or unsigned.
struct Word {
  unsigned long bits;
  bool is_negative;
};

Value whole_number(Value value, const char* type) {
  const bool is_long_long = std::string_view(type).ends_with("long long");
  if (value.is_nil()) {
    raise_error(classes.TypeError, "no implicit conversion {}",
                is_long_long   ? "from nil"
                : *type == 'u' ? "of nil into Integer"
                               : "from nil to integer");
  }
  if (is_long_long && value.is<String>()) raise_error(classes.TypeError, "no implicit conversion from string");
  if (is_long_long && (value.is_true() || value.is_false()))
    raise_error(classes.TypeError, "no implicit conversion from boolean");
  return to_integer(value);
}

Word to_word(Value value, const char* type) {
  const bool is_unsigned = *type == 'u';
  if (value.is_float()) {
    const double number = value.as_float();
    if (!(number >= -0x1p63 && number < (is_unsigned ? 0x1p64 : 0x1p63))) {
      const std::string shown = std::isfinite(number) ? fmt::format("{:.10g}", number)
                                : std::isnan(number)  ? "NaN"
                                : number > 0          ? "Inf"
                                                      : "-Inf";
      raise_error(classes.RangeError, "float {} out of range of {}", shown,
                  std::string_view(type).ends_with("long long") ? type : "integer");
    }
  }
  const Value whole = value.is_float() ? integer_from_double(value.as_float()) : whole_number(value, type);
  const bool is_negative = integer_sign(whole) < 0;
  if (integer_bit_length(whole) > (is_unsigned && !is_negative ? 64 : 63)) {
    if (is_unsigned && is_negative && integer_bit_length(integer_abs(whole)) <= 64) {
      raise_error(classes.RangeError, "bignum out of range of {}", type);
    }
    raise_error(classes.RangeError, "bignum too big to convert into '{}'", type);
  }
  return {integer_low_word(whole), is_negative};
}

unsigned long convert_word(VALUE value, const char* type) {
  return is_fixnum(value) ? fixnum_value(value) : quietly([&] { return to_word(value, type).bits; });
}

[[noreturn]] void refuse_narrowing(Word word, const char* type) {
  raise_from_c([&] {
    const std::string number =
        word.is_negative ? std::to_string(static_cast<long>(word.bits)) : std::to_string(word.bits);
    const auto message =
        fmt::format("integer {} too {} to convert to '{}'", number, word.is_negative ? "small" : "big", type);
    return make_exception(classes.RangeError, message);
  });
}

// An unsigned type also takes the negative numbers of its signed twin.
long convert_narrow(VALUE value, long least, unsigned long most, const char* type) {
  const Word word = is_fixnum(value) ? Word{static_cast<unsigned long>(fixnum_value(value)), fixnum_value(value) < 0}
                                     : quietly([&] { return to_word(value, *type == 'u' ? "unsigned long" : "long"); });
  if (word.is_negative ? static_cast<long>(word.bits) < least : word.bits > most) refuse_narrowing(word, type);
  return static_cast<long>(word.bits);
}

double float_of_object(Value value) {
  const char* refused = value.is_nil() ? "nil" : value.is_true() ? "true" : value.is_false() ? "false" : nullptr;
  if (value.is<String>()) refused = "string";
  if (refused != nullptr) raise_error(classes.TypeError, "no implicit conversion to float from {}", refused);
  if (value.is_integer() && has_builtin_method(value, "to_f"_sym)) return integer_to_double(value);
  return convert(value, *classes.Float, "to_f"_sym).as_float();
}

Value integer_from_text(String& text, int base, bool is_strict) {
  if (is_strict) return call(classes.Kernel, "Integer"_sym, text, integer(base));
  check_ascii_compatible(text);
  return parse_integer(text.view(), base, false);
}

double float_from_text(String& text, bool is_strict) {
  return is_strict ? convert_to_float(text) : parse_float(text.view(), false).value_or(0);
}

}  // namespace

RVM_API long rb_num2long(VALUE number) { return static_cast<long>(convert_word(number, "long")); }
RVM_API long rb_num2ll(VALUE number) { return static_cast<long>(convert_word(number, "long long")); }
RVM_API unsigned long rb_num2ulong(VALUE number) { return convert_word(number, "unsigned long"); }
RVM_API unsigned long rb_num2ull(VALUE number) { return convert_word(number, "unsigned long long"); }
RVM_API long rb_num2int(VALUE number) { return convert_narrow(number, INT_MIN, INT_MAX, "int"); }
RVM_API long rb_num2uint(VALUE number) { return convert_narrow(number, INT_MIN, UINT_MAX, "unsigned int"); }
RVM_API long rb_num2short(VALUE number) { return convert_narrow(number, SHRT_MIN, SHRT_MAX, "short"); }
RVM_API long rb_num2ushort(VALUE number) {
  return convert_narrow(number, SHRT_MIN, USHRT_MAX, "unsigned short") & USHRT_MAX;
}
RVM_ALIAS(rb_big2long, rb_num2long);
RVM_ALIAS(rb_big2ll, rb_num2ll);
RVM_ALIAS(rb_big2ulong, rb_num2ulong);
RVM_ALIAS(rb_big2ull, rb_num2ull);
RVM_ALIAS(rb_fix2int, rb_num2int);
RVM_ALIAS(rb_fix2uint, rb_num2uint);
RVM_ALIAS(rb_fix2short, rb_num2short);
RVM_ALIAS(rb_fix2ushort, rb_num2ushort);

RVM_API void rb_out_of_int(long number) { refuse_narrowing({static_cast<unsigned long>(number), number < 0}, "int"); }

RVM_API VALUE rb_int2inum(long number) {
  if (rvm_fits_fixnum(number)) return Value::fixnum(number);
  return allocating([&] { return integer(number); });
}

RVM_API VALUE rb_num2fix(VALUE number) {
  const long word = rb_num2long(number);
  if (!rvm_fits_fixnum(word)) refuse_narrowing({static_cast<unsigned long>(word), word < 0}, "fixnum");
  return Value::fixnum(word);
}

RVM_API VALUE rb_uint2inum(unsigned long number) {
  if (number <= Value::kMaxFixnum) return Value::fixnum(static_cast<long>(number));
  return allocating([&] { return integer_from_unsigned(number); });
}

RVM_ALIAS(rb_int2big, rb_int2inum);
RVM_ALIAS(rb_ll2inum, rb_int2inum);
RVM_ALIAS(rb_uint2big, rb_uint2inum);
RVM_ALIAS(rb_ull2inum, rb_uint2inum);

RVM_API VALUE rb_float_new(double number) {
  return allocating([&] { return Value::real(number); });
}
RVM_ALIAS(rb_float_new_in_heap, rb_float_new);

RVM_API double rb_num2dbl(VALUE number) {
  return quietly([&] {
    const Value value = number;
    return value.is_float() ? value.as_float() : float_of_object(value);
  });
}
RVM_ALIAS(rb_float_value, rb_num2dbl);
RVM_ALIAS(rb_big2dbl, rb_num2dbl);

RVM_API VALUE rb_dbl2big(double number) {
  return allocating([&] { return integer_from_double(number); });
}

RVM_API VALUE rb_dbl_cmp(double left, double right) {
  return std::isunordered(left, right) ? Value::nil() : Value::fixnum((left > right) - (left < right));
}

RVM_API VALUE rb_to_int(VALUE object) {
  return guarded([&] { return to_integer(object); });
}

RVM_API VALUE rb_check_to_integer(VALUE object, const char* method) {
  return guarded([&] {
    const Value converted = object.get().is_integer() ? object.get() : call_if_responds(object, intern(method));
    return converted.is_integer() ? converted : Value::nil();
  });
}

RVM_API VALUE rb_check_to_int(VALUE object) { return rb_check_to_integer(object, "to_int"); }

RVM_API VALUE rb_big2str(VALUE number, int base) {
  return guarded([&] { return builtin(classes.Integer, "to_s"_sym, number, integer(base)); });
}
RVM_ALIAS(rb_fix2str, rb_big2str);

RVM_API VALUE rb_str_to_inum(VALUE text, int base, int is_strict) {
  return guarded([&] { return integer_from_text(to_string(text), base, is_strict != 0); });
}

RVM_API VALUE rb_cstr_to_inum(const char* text, int base, int is_strict) {
  return guarded([&] { return integer_from_text(binary_string(text), base, is_strict != 0); });
}

RVM_API VALUE rb_str2inum(VALUE text, int base) { return rb_str_to_inum(text, base, base == 0); }
RVM_API VALUE rb_cstr2inum(const char* text, int base) { return rb_cstr_to_inum(text, base, base == 0); }

RVM_API double rb_str_to_dbl(VALUE text, int is_strict) {
  return guarded([&] { return float_from_text(to_string(text), is_strict != 0); });
}

RVM_API double rb_cstr_to_dbl(const char* text, int is_strict) {
  return text == nullptr ? 0 : guarded([&] { return float_from_text(binary_string(text), is_strict != 0); });
}

RVM_API VALUE rb_int_positive_pow(long base, unsigned long exponent) {
  return allocating([&] { return integer_power(integer(base), integer_from_unsigned(exponent)); });
}

RVM_API VALUE rb_rational_new(VALUE numerator, VALUE denominator) {
  return guarded([&] { return make_rational(to_integer(numerator), to_integer(denominator)); });
}

RVM_API VALUE rb_rational_raw(VALUE numerator, VALUE denominator) {
  return guarded([&] { return make_reduced_rational(to_integer(numerator), to_integer(denominator)); });
}

RVM_API VALUE rb_complex_new(VALUE real, VALUE imaginary) {
  return allocating([&] { return make_complex(real, imaginary); });
}
RVM_ALIAS(rb_complex_raw, rb_complex_new);

RVM_API VALUE rb_newobj_of(VALUE, uintptr_t flags) {
  return guarded([&] {
    const auto type = static_cast<Type>(flags & kTypeMask);
    if (type != Type::Rational && type != Type::Complex)
      raise_error(classes.NotImplementedError, "rvm's rb_newobj_of makes only a Rational or a Complex");
    return NumberMirror::make_blank(type);
  });
}

RVM_API VALUE rb_dbl_complex_new(double real, double imaginary) {
  return allocating([&] { return make_complex(Value::real(real), Value::real(imaginary)); });
}

RVM_API VALUE rb_num_coerce_bin(VALUE left, VALUE right, ID name) {
  return guarded([&] { return coerce_and_apply(left, name, right); });
}
RVM_ALIAS(rb_num_coerce_bit, rb_num_coerce_bin);

RVM_API VALUE rb_num_coerce_cmp(VALUE left, VALUE right, ID name) {
  return guarded([&] { return coerce_and_try(left, name, right); });
}

RVM_API VALUE rb_num_coerce_relop(VALUE left, VALUE right, ID name) {
  return guarded([&] { return coerce_and_relate(left, name, right); });
}

RVM_API int rb_cmpint(VALUE order, VALUE left, VALUE right) {
  return quietly([&] { return comparison_sign(order, left, right); });
}

RVM_API void rb_cmperr(VALUE left, VALUE right) {
  leave_by([&] { raise_comparison_failure(left, right); });
}

RVM_API void rb_num_zerodiv() {
  raise_from_c([] { return make_exception(classes.ZeroDivisionError, "divided by 0"); });
}

RVM_API double rb_genrand_real() { return quietly(random_float); }

RVM_API double rb_random_real(VALUE generator) {
  return guarded([&] { return to_double(call(generator, "rand"_sym)); });
}

RVM_API unsigned long rb_random_ulong_limited(VALUE generator, unsigned long most) {
  return guarded([&] {
    return integer_low_word(
        to_integer(call(generator, "rand"_sym, integer_add(integer_from_unsigned(most), integer(1)))));
  });
}

RVM_API unsigned rb_random_int32(VALUE generator) { return rb_random_ulong_limited(generator, UINT32_MAX); }

RVM_API unsigned rb_genrand_int32() {
  return quietly([] { return random_index(Value::unset(), 1L << 32); });
}

}  // namespace rvm::capi
