// A moment as the Gregorian calendar and a clock show it, and writing one out by a strftime format.
#pragma once

#include <array>
#include <string>

#include "runtime/core/numeric/whole.h"
#include "runtime/object/string.h"

namespace rvm {

constexpr long kNanosecondsPerSecond = 1'000'000'000;
constexpr long kSecondsPerDay = 86'400;
// The calendar repeats every 400 years, weekdays included, which lets machine words serve for any year.
constexpr long kYearsPerCycle = 400;
constexpr long kSecondsPerCycle = 146'097 * kSecondsPerDay;

inline constexpr std::array<std::string_view, 7> kDayNames = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                                              "Thursday", "Friday", "Saturday"};
inline constexpr std::array<std::string_view, 12> kMonthNames = {"January",   "February", "March",    "April",
                                                                 "May",       "June",     "July",     "August",
                                                                 "September", "October",  "November", "December"};

bool starts_with_ignoring_case(std::string_view text, std::string_view prefix);

struct CalendarTime {
  Value year;  // An Integer of any size.
  int month = 1;
  int day = 1;
  int hour = 0;
  int minute = 0;
  int second = 0;
  int day_of_week = 0;  // From 0 for Sunday.
  int day_of_year = 1;
};

// These count seconds since 1970 as if no day had a leap second. A day beyond the month's end runs on into the next.
CalendarTime calendar_at(Whole seconds);
Whole seconds_at_midnight(Whole year, int month, int day);

struct FormattedTime {
  CalendarTime calendar;
  Value nanoseconds;  // Since 1970: an Integer or a Rational.
  long offset = 0;    // Seconds east of UTC.
  bool utc = false;
  bool is_date = false;  // Date has two more directives, and pads offsets in its own way.
  std::string zone = {};
};

std::string_view expansion_of(char letter);  // Empty unless the directive stands for several others.
std::string format_time(std::string_view format, const FormattedTime& time);
String& format_time(String& format, const FormattedTime& time);

}  // namespace rvm
