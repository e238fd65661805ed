// The state of a Date or a DateTime, and what the parts of the date library share.
#pragma once

#include "runtime/core/time/calendar.h"
#include "runtime/ext/date/calendar.h"
#include "runtime/interp/native.h"

namespace rvm::date {

// A day and a time in it, as they read in a zone that is `offset` seconds east of UTC.
struct Moment {
  Whole utc_seconds() const { return day * kSecondsPerDay + (second - offset); }  // Since day 0 began.
  Moment plus(Whole seconds, Value more_nanoseconds = Value::fixnum(0)) const;
  Moment in_zone(int new_offset) const;

  Whole day;  // A Julian Day number.
  int second = 0;
  Value nanoseconds = Value::fixnum(0);  // Less than a second: an Integer, or a Rational that is not whole.
  int offset = 0;
};

class Date : public Native {
 public:
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "Date";

  void trace(Tracer& tracer) const;

  const Moment& moment() const { return moment_; }
  Calendar calendar() const { return calendar_; }
  const Civil& civil();
  int weekday() const { return ((moment_.day + 1) % 7).to_int(); }
  int day_of_year();

  Date& place(const Moment& moment, Calendar calendar);

 private:
  Moment moment_;
  Calendar calendar_;
  Civil civil_;  // Its month is 0 until it is asked for.
};

extern Module* date_class;
extern Module* date_time_class;

Date& make_date(Module& klass, const Moment& moment, Calendar calendar);
Calendar calendar_from(std::optional<Value> start);
Moment plus_days(const Moment& moment, Value days);  // Any Numeric.
[[noreturn]] void raise_date_error(const char* message = "invalid date");
Whole existing(std::optional<Whole> day);  // Raises Date::Error if there is none.
Moment present();

Value zone_offset(std::string_view zone);  // Exact seconds, or nil if the zone is unknown.
int offset_from(Value zone_or_days);
int usable_offset(Value seconds);  // Zero, with a warning, if it is nil or out of range.

// `fields` is a Hash as Date._parse gives, or nil. A Date takes only the day from them.
Date& date_from_fields(Module& klass, Value fields, Calendar calendar);
Value read_by_template(String& text, String& format);  // Date._strptime.
Value read_timestamp(String& text, Array& order, bool loose);

void define_construction(ClassBuilder& date, ClassBuilder& date_time);
void define_formats(ClassBuilder& date, ClassBuilder& date_time);

}  // namespace rvm::date
