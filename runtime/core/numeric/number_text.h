// Numbers to and from text, by Ruby's rules.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/heap/value.h"

namespace rvm {

class String;

// As String#to_i, or as Kernel#Integer if `strict`, when malformed text gives nil. With a base of 0 the prefix decides.
// Raises ArgumentError for a base that does not exist.
Value parse_integer(std::string_view text, int base, bool strict);

// As String#to_f, or as Kernel#Float if `strict`, when malformed text gives nothing.
std::optional<double> parse_float(std::string_view text, bool strict);

// As String#to_r and String#to_c, or as Kernel#Rational and Kernel#Complex if `strict`, when malformed text gives nil.
Value parse_rational(std::string_view text, bool strict);
Value parse_complex(std::string_view text, bool strict);

std::string float_to_text(double number);  // As Float#to_s.

// Kernel#Integer and Kernel#Float.
Value convert_to_integer(Value value);
Value convert_decimal(String& string);  // Integer(string, 10)
double convert_to_float(Value value);

}  // namespace rvm
