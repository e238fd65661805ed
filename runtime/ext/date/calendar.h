// Julian Day numbers to and from the ways of naming a day.
#pragma once

#include <cmath>
#include <optional>

#include "runtime/core/numeric/whole.h"

namespace rvm::date {

constexpr long kItaly = 2'299'161;
constexpr long kUnixEpoch = 2'440'588;

struct Civil {
  Whole year;
  int month = 0;
  int day = 0;
};

struct Commercial {
  Whole year;
  int week;
};

// The Julian calendar up to `start`, and the Gregorian from that day on. The `find_` functions count from the end for
// negative fields, and give nothing for a day that does not exist.
struct Calendar {
  bool is_julian(Whole day) const;
  Civil civil(Whole day) const;
  Commercial commercial(Whole day) const;
  Whole first_of_year(Whole year) const;
  // Week 1 starts on the year's first Sunday if `first_weekday` is 0, and on its first Monday if that is 1.
  int week_number(Whole day, int first_weekday) const;

  std::optional<Whole> find_civil(Whole year, int month, int day) const;
  std::optional<Whole> find_ordinal(Whole year, int day) const;
  std::optional<Whole> find_commercial(Whole year, int week, int day) const;
  std::optional<Whole> find_in_week(Whole year, int week, int day, int first_weekday) const;

  double start = kItaly;
};

constexpr Calendar kGregorian{-HUGE_VAL};
constexpr Calendar kJulian{HUGE_VAL};

}  // namespace rvm::date
