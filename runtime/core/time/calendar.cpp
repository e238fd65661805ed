#include "runtime/core/time/calendar.h"

#include <strings.h>

#include <chrono>

namespace rvm {

namespace chrono = std::chrono;

bool starts_with_ignoring_case(std::string_view text, std::string_view prefix) {
  return text.size() >= prefix.size() && strncasecmp(text.data(), prefix.data(), prefix.size()) == 0;
}

CalendarTime calendar_at(Whole seconds) {
  const long rest = (seconds % kSecondsPerCycle).small();
  const chrono::sys_days day{chrono::days(rest / kSecondsPerDay)};
  const chrono::year_month_day date(day);
  const auto clock = static_cast<int>(rest % kSecondsPerDay);
  return {
      .year = (seconds / kSecondsPerCycle * kYearsPerCycle + static_cast<int>(date.year())).value(),
      .month = static_cast<int>(static_cast<unsigned>(date.month())),
      .day = static_cast<int>(static_cast<unsigned>(date.day())),
      .hour = clock / 3600,
      .minute = clock / 60 % 60,
      .second = clock % 60,
      .day_of_week = static_cast<int>(chrono::weekday(day).c_encoding()),
      .day_of_year = static_cast<int>((day - chrono::sys_days(date.year() / 1 / 1)).count()) + 1,
  };
}

Whole seconds_at_midnight(Whole year, int month, int day) {
  const chrono::year rest((year % kYearsPerCycle).to_int());
  const long days = chrono::sys_days(rest / month / 1).time_since_epoch().count() + day - 1;
  return year / kYearsPerCycle * kSecondsPerCycle + days * kSecondsPerDay;
}

}  // namespace rvm
