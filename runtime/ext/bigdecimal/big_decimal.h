// The Ruby object that holds a Decimal, and making one from other values.
#pragma once

#include "runtime/ext/bigdecimal/settings.h"

namespace rvm::decimal {

// Always frozen.
struct BigDecimal : Native {
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "BigDecimal";

  explicit BigDecimal(const Decimal& number) : number(number) {}
  void trace(Tracer& tracer) const { tracer.mark(number.coefficient); }

  Decimal number;
};

// Raises for NaN and the infinities if the program has asked for that.
Value make_result(const Decimal& number);
void check_finite(const Decimal& number);  // Raises FloatDomainError whatever it has asked for.

Precision precision_for(long digits);                                      // 0 stands for the program's limit.
Decimal quotient(const Decimal& left, const Decimal& right, long digits);  // With 0, the operands decide.

// Empty unless `other` is a core real number. The digits wanted of the result, or else the size of `self`, decide how
// many a Rational gets.
std::optional<Decimal> operand_beside(const Decimal& self, Value other, long digits = 0);

void define_conversions(ClassBuilder& big_decimal);

}  // namespace rvm::decimal
