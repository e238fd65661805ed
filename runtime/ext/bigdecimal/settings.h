// BigDecimal's settings, which each fiber has its own of: how to round, what raises, and a limit on digits.
#pragma once

#include "runtime/ext/bigdecimal/decimal.h"
#include "runtime/interp/native.h"

namespace rvm::decimal {

// What a program can ask to raise. The numbers are those of BigDecimal's constants.
enum class Event : uint8_t { Infinity = 1, NaN = 2, Underflow = 4, ZeroDivide = 16 };

void report(Event event, std::string_view message);  // Raises FloatDomainError if that was asked for.
Rounding current_rounding();
long current_limit();                // 0 if there is none.
Rounding rounding_from(Value mode);  // A number, a name, or a Hash with `half:`.

void define_settings(ClassBuilder& big_decimal);

}  // namespace rvm::decimal
