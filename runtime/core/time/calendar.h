// A moment as a calendar and a clock show it, and writing one out by a strftime format.
#pragma once

#include "runtime/object/string.h"

namespace rvm {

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

struct FormattedTime {
  CalendarTime calendar;
  Value nanoseconds;  // Since 1970: an Integer or a Rational.
  long offset = 0;    // Seconds east of UTC.
  bool utc = false;
  std::string zone;
};

String& format_time(String& format, const FormattedTime& time);

void define_time_format();

}  // namespace rvm
