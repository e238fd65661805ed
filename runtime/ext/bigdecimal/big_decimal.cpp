// BigDecimal's arithmetic, comparison and rounding. Sums and products are exact unless digits are asked for; a quotient
// has 16 more digits than its wider operand, and at least 32.
#include "runtime/ext/bigdecimal/big_decimal.h"

#include "runtime/core/numeric/arithmetic.h"
#include "runtime/object/array.h"
#include "runtime/object/hash.h"
#include "runtime/object/module.h"

namespace rvm::decimal {
namespace {

using Operation = Decimal (*)(const Decimal& left, const Decimal& right, long digits);

// An operation that is given NaN or an infinity words its complaint in its own way.
Decimal noticing_specials(const Decimal& result) {
  if (!result.is_finite()) {
    report(result.is_nan() ? Event::NaN : Event::Infinity, fmt::format("Computation results to '{}'", to_text(result)));
  }
  return result;
}

Decimal sum(const Decimal& left, const Decimal& right, long digits) {
  if (left.is_nan() || right.is_nan()) return Decimal::special_value(NAN);
  return noticing_specials(add(left, right, precision_for(digits)));
}

Decimal difference(const Decimal& left, const Decimal& right, long digits) { return sum(left, negate(right), digits); }

Decimal product(const Decimal& left, const Decimal& right, long digits) {
  return noticing_specials(multiply(left, right, precision_for(digits)));
}

long digits_wanted(long digits) {
  if (digits < 0) raise_error(classes.ArgumentError, "negative precision");
  return digits;
}

Decimal required_operand(BigDecimal& self, Value other, long digits) {
  const std::optional<Decimal> operand = operand_beside(self.number, other, digits);
  if (!operand) raise_not_coercible(self, other);
  return *operand;
}

template <SymbolSpelling kName, Operation kOperation>
Value operate(BigDecimal& self, Value other) {
  const std::optional<Decimal> operand = operand_beside(self.number, other);
  if (!operand) return coerce_and_apply(self, operator""_sym<kName>(), other);
  return make_result(kOperation(self.number, *operand, 0));
}

template <Operation kOperation>
Value operate_to_digits(BigDecimal& self, Value other, long digits) {
  return make_result(kOperation(self.number, required_operand(self, other, digits_wanted(digits)), digits));
}

Value integer_of(const Decimal& number) {
  check_finite(number);
  return truncate_to_integer(number);
}

Value whole_part(const Division& division) { return integer_of(division.quotient); }
Value rest_of(const Division& division) { return make_result(division.rest); }
Value both_parts(const Division& division) {
  const Value whole = whole_part(division);
  return Array::of(whole, rest_of(division));
}

template <SymbolSpelling kName, Value (*kAnswer)(const Division&), Rounding kDirection = Rounding::Floor>
Value divide_wholly(BigDecimal& self, Value other) {
  const std::optional<Decimal> operand = operand_beside(self.number, other);
  if (!operand) return coerce_and_apply(self, operator""_sym<kName>(), other);
  return kAnswer(divide_whole(self.number, *operand, kDirection));
}

Value div(BigDecimal& self, Value other, std::optional<Value> digits) {
  if (!digits || digits->is_nil()) return divide_wholly<"div", whole_part>(self, other);
  return operate_to_digits<quotient>(self, other, to_long(*digits));
}

Value quo(BigDecimal& self, Value other, std::optional<long> digits) {
  if (digits.value_or(0) == 0) return operate<"/", quotient>(self, other);
  return operate_to_digits<quotient>(self, other, *digits);
}

Value sqrt(BigDecimal& self, long digits) {
  const Decimal& number = self.number;
  if (digits < 0) raise_error(classes.ArgumentError, "Negative precision for sqrt");
  if (number.is_nan()) raise_error(classes.FloatDomainError, "sqrt of 'NaN'(Not a Number)");
  if (number.is_negative() && !number.is_zero()) raise_error(classes.FloatDomainError, "sqrt of negative value");
  if (number.is_special()) return make_result(number);
  if (digits == 0) {
    digits = number.digit_count() + kFloatDigits;
    if (current_limit() != 0) digits = std::min(digits, current_limit());
  }
  return make_result(square_root(number, precision_for(digits)));
}

Value compare(BigDecimal& self, Value other) {
  const std::optional<Decimal> operand = operand_beside(self.number, other);
  return operand ? order_to_value(order(self.number, *operand)) : coerce_and_compare(self, other);
}

bool equals(BigDecimal& self, Value other) {
  if (const std::optional<Decimal> operand = operand_beside(self.number, other))
    return order(self.number, *operand) == 0;
  return coerce_and_try(self, "=="_sym, other).truthy();
}

template <SymbolSpelling kName, class Relation>
Value relate(BigDecimal& self, Value other) {
  const std::optional<Decimal> operand = operand_beside(self.number, other);
  if (!operand) return coerce_and_relate(self, operator""_sym<kName>(), other);
  return Value::boolean(Relation{}(order(self.number, *operand), 0));
}

Value coerce(BigDecimal& self, Value other) {
  return Array::of(other.is<BigDecimal>() ? other : make_result(required_operand(self, other, 0)), self);
}

Value round(BigDecimal& self, std::optional<Value> first, std::optional<Value> mode) {
  const bool has_only_mode = first && first->is<Hash>() && !mode;
  if (has_only_mode) mode = first;
  const int places = first && !has_only_mode ? to_int32(*first) : 0;
  const Decimal rounded = round_to_places(self.number, places, mode ? rounding_from(*mode) : current_rounding());
  return !mode && places < 1 ? integer_of(rounded) : make_result(rounded);
}

template <Rounding kRounding>
Value round_towards(BigDecimal& self, std::optional<int> places) {
  const Decimal rounded = round_to_places(self.number, places.value_or(0), kRounding);
  return places ? make_result(rounded) : integer_of(rounded);
}

Value fraction(BigDecimal& self) {
  const Decimal& number = self.number;
  if (number.is_special()) return make_result(number);
  if (number.power >= 0) return make_result(Decimal::special_value(number.is_negative() ? -0.0 : 0.0));
  return make_result(add(number, negate(round_to_places(number, 0, Rounding::Down))));
}

// As BigDecimal's SIGN constants have it.
long sign(BigDecimal& self) {
  const Decimal& number = self.number;
  if (number.is_nan()) return 0;
  const long kind = number.is_special() ? (number.is_zero() ? 1 : 3) : 2;
  return number.is_negative() ? -kind : kind;
}

long hash_decimal(BigDecimal& self) {
  return combine_hashes(combine_hashes(hash_of(self.number.coefficient), self.number.power), sign(self));
}

Value shift(BigDecimal& self, long places) {
  const Decimal& number = self.number;
  return make_result(number.is_special() ? number : Decimal::of(number.coefficient, __int128{number.power} + places));
}

void define_readers(ClassBuilder& klass) {
  klass.method("nan?", [](BigDecimal& self) { return self.number.is_nan(); });
  klass.method("finite?", [](BigDecimal& self) { return self.number.is_finite(); });
  klass.method("infinite?", [](BigDecimal& self) {
    return std::isinf(self.number.special) ? Value::fixnum(self.number.is_negative() ? -1 : 1) : Value::nil();
  });
  klass.method("zero?", [](BigDecimal& self) { return self.number.is_zero(); });
  klass.method("nonzero?", [](BigDecimal& self) { return self.number.is_zero() ? nullptr : &self; });
  klass.method("sign", sign);
  klass.method("n_significant_digits", [](BigDecimal& self) { return self.number.digit_count(); });
  klass.method("exponent", [](BigDecimal& self) { return self.number.exponent(); });
  klass.method("precision", [](BigDecimal& self) { return self.number.precision(); });
  klass.method("scale", [](BigDecimal& self) { return self.number.scale(); });
  klass.method("hash", hash_decimal);
  for (const char* name : {"+@", "dup", "clone"}) klass.method(name, [](Value self) { return self; });
}

void define_arithmetic(ClassBuilder& klass) {
  klass.method("+", operate<"+", sum>);
  klass.method("-", operate<"-", difference>);
  klass.method("*", operate<"*", product>);
  klass.method("/", operate<"/", quotient>);
  klass.method("add", operate_to_digits<sum>);
  klass.method("sub", operate_to_digits<difference>);
  klass.method("mult", operate_to_digits<product>);
  klass.method("div", div);
  klass.method("quo", quo);
  for (const char* name : {"%", "modulo"}) klass.method(name, divide_wholly<"%", rest_of>);
  klass.method("remainder", divide_wholly<"remainder", rest_of, Rounding::Down>);
  klass.method("divmod", divide_wholly<"divmod", both_parts>);
  klass.method("sqrt", sqrt);
  klass.method("-@", [](BigDecimal& self) { return make_result(negate(self.number)); });
  klass.method("abs", [](BigDecimal& self) {
    return make_result(self.number.is_negative() ? negate(self.number) : self.number);
  });
  klass.method("_decimal_shift", shift);
  define_primitive("decimal_whole_power",
                   [](BigDecimal& base, Value count) { return make_result(whole_power(base.number, count)); });
}

void define_methods() {
  ClassBuilder klass(define_class(*classes.Object, "BigDecimal", *classes.Numeric));
  klass.allocator(nullptr);
  klass.singleton().undefine("new");
  klass.singleton_function("double_fig", [] { return kFloatDigits; });
  define_settings(klass);
  define_conversions(klass);
  define_readers(klass);
  define_arithmetic(klass);
  klass.method("<=>", compare);
  for (const char* name : {"==", "===", "eql?"}) klass.method(name, equals);
  klass.method("<", relate<"<", std::less<>>);
  klass.method("<=", relate<"<=", std::less_equal<>>);
  klass.method(">", relate<">", std::greater<>>);
  klass.method(">=", relate<">=", std::greater_equal<>>);
  klass.method("coerce", coerce);
  klass.method("round", round);
  klass.method("floor", round_towards<Rounding::Floor>);
  klass.method("ceil", round_towards<Rounding::Ceiling>);
  klass.method("truncate", round_towards<Rounding::Down>);
  klass.method("fix", [](BigDecimal& self) { return round_towards<Rounding::Down>(self, 0); });
  klass.method("frac", fraction);
}

}  // namespace

Precision precision_for(long digits) {
  if (digits == 0) digits = current_limit();
  return digits == 0 ? Precision{} : Precision{digits, current_rounding()};
}

Decimal quotient(const Decimal& left, const Decimal& right, long digits) {
  if (digits == 0) {
    digits = std::max({left.precision(), right.precision(), kFloatDigits}) + kFloatDigits;
    if (current_limit() != 0) digits = std::min(digits, current_limit());
  }
  const Decimal result = divide(left, right, precision_for(digits));
  if (!right.is_zero() || left.is_special()) return noticing_specials(result);
  report(Event::ZeroDivide, "Divide by zero");
  return result;
}

}  // namespace rvm::decimal

namespace rvm {

void define_bigdecimal() { decimal::define_methods(); }

}  // namespace rvm
