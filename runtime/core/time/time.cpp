// The state of a Time, and the arithmetic of the Gregorian calendar. Its methods are mostly in time.rb.
#include <chrono>
#include <cstdlib>
#include <ctime>

#include "runtime/core/boot.h"
#include "runtime/core/numeric/numeric.h"
#include "runtime/core/text/encoding.h"
#include "runtime/core/time/calendar.h"
#include "runtime/object/array.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

namespace chrono = std::chrono;

constexpr long kNanosecondsPerSecond = 1'000'000'000;
constexpr long kSecondsPerDay = 86'400;
// The calendar repeats every 400 years, weekdays included, which lets machine words serve for any year.
constexpr long kYearsPerCycle = 400;
constexpr long kSecondsPerCycle = 146'097 * kSecondsPerDay;

Value whole_seconds(Value nanoseconds) {
  const Value whole = nanoseconds.is_integer() ? nanoseconds : call(nanoseconds, "floor"_sym);
  return integer_divide(whole, Value::fixnum(kNanosecondsPerSecond));
}

CalendarTime calendar_at(Value seconds) {
  const Value cycles = integer_divide(seconds, Value::fixnum(kSecondsPerCycle));
  const long rest = integer_modulo(seconds, Value::fixnum(kSecondsPerCycle)).as_fixnum();
  const chrono::sys_days day{chrono::days(rest / kSecondsPerDay)};
  const chrono::year_month_day date(day);
  const auto clock = static_cast<int>(rest % kSecondsPerDay);
  return {
      .year = integer_add(integer_multiply(cycles, Value::fixnum(kYearsPerCycle)),
                          Value::fixnum(static_cast<int>(date.year()))),
      .month = static_cast<int>(static_cast<unsigned>(date.month())),
      .day = static_cast<int>(static_cast<unsigned>(date.day())),
      .hour = clock / 3600,
      .minute = clock / 60 % 60,
      .second = clock % 60,
      .day_of_week = static_cast<int>(chrono::weekday(day).c_encoding()),
      .day_of_year = static_cast<int>((day - chrono::sys_days(date.year() / 1 / 1)).count()) + 1,
  };
}

// Seconds since 1970 at the start of a day in UTC. A day beyond the month's end runs on into the next.
Value seconds_at_midnight(Value year, int month, int day) {
  const Value cycles = integer_divide(year, Value::fixnum(kYearsPerCycle));
  const chrono::year rest(static_cast<int>(integer_modulo(year, Value::fixnum(kYearsPerCycle)).as_fixnum()));
  const long days = chrono::sys_days(rest / month / 1).time_since_epoch().count() + day - 1;
  return integer_add(integer_multiply(cycles, Value::fixnum(kSecondsPerCycle)), Value::fixnum(days * kSecondsPerDay));
}

// The C library would look at the zone's file each time it is asked to read TZ.
void follow_zone_variable() {
  static std::optional<std::string> known;
  const char* variable = std::getenv("TZ");
  const std::string current = variable != nullptr ? fmt::format("={}", variable) : "";
  if (known == current) return;
  known = current;
  tzset();
}

tm local_rules_at(Value seconds) {
  constexpr long kFarthest = 1000 * kSecondsPerCycle;
  time_t moment = seconds.is_fixnum() ? seconds.as_fixnum() : kFarthest;
  if (std::abs(moment) >= kFarthest) {
    moment = integer_modulo(seconds, Value::fixnum(kSecondsPerCycle)).as_fixnum() + integer_sign(seconds) * kFarthest;
  }
  follow_zone_variable();
  tm rules{};
  localtime_r(&moment, &rules);
  return rules;
}

class Time : public Native {
 public:
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "time";

  void trace(Tracer& tracer) const {
    for (const Value value : {nanoseconds.get(), offset.get(), zone.get(), calendar_.year}) tracer.mark(value);
  }

  Time& checked() {
    if (nanoseconds.get().is_nil()) raise_error(classes.TypeError, "uninitialized {}", class_name_of(*this));
    return *this;
  }

  void set(Value new_nanoseconds, Value new_offset, Value new_zone) {
    check_not_frozen(*this);
    nanoseconds.set(*this, new_nanoseconds);
    offset.set(*this, new_offset);
    zone.set(*this, new_zone);
    calendar_.year = Value::nil();
  }

  const CalendarTime& calendar() {
    if (calendar_.year.is_nil()) {
      const Value shift = checked().offset;
      const Value moment = nanoseconds;
      calendar_ = calendar_at(
          shift.is_fixnum()
              ? integer_add(whole_seconds(moment), shift)
              : whole_seconds(call(moment, "+"_sym, call(shift, "*"_sym, Value::fixnum(kNanosecondsPerSecond)))));
      write_barrier(calendar_.year);
    }
    return calendar_;
  }

  Field nanoseconds;  // Since 1970: an Integer, or a Rational that is not whole.
  Field offset;       // Seconds east of UTC, likewise.
  Field zone;         // The abbreviation as a Symbol, a timezone object, or nil.
  Symbol mode;        // :utc, :local, :fixed or :object.
  bool daylight_saving = false;

 private:
  CalendarTime calendar_;
};

Value set_state(Time& self, Value nanoseconds, Symbol mode, Value offset, Value zone) {
  const tm rules = mode == "local"_sym ? local_rules_at(whole_seconds(nanoseconds)) : tm{};
  if (mode == "local"_sym) {
    offset = Value::fixnum(rules.tm_gmtoff);
    zone = intern(rules.tm_zone != nullptr ? rules.tm_zone : "");
  }
  self.set(nanoseconds, offset, zone);
  self.mode = mode;
  self.daylight_saving = rules.tm_isdst > 0;
  return self;
}

Value initialise_copy(Time& self, Time& other) {
  if (&self == &other) return self;
  self.set(other.nanoseconds, other.offset, other.zone);
  self.mode = other.mode;
  self.daylight_saving = other.daylight_saving;
  return self;
}

Value now() {
  timespec moment{};
  clock_gettime(CLOCK_REALTIME, &moment);
  return Value::integer(moment.tv_sec * kNanosecondsPerSecond + moment.tv_nsec);
}

Value strftime(Time& self, String& format) {
  const Value zone = self.checked().zone;
  const bool wants_zone = format.view().find('Z') != std::string_view::npos && !zone.is_nil();
  const Value name = wants_zone && !zone.is_symbol() ? call(self, "zone_abbreviation"_sym) : zone;
  const Value offset = self.offset.get().is_fixnum() ? self.offset.get() : call(self.offset, "round"_sym);
  return format_time(format, {self.calendar(), self.nanoseconds, offset.as_fixnum(), self.mode == "utc"_sym,
                              std::string(wants_zone ? stringify(name).view() : "")});
}

template <int CalendarTime::*kField>
int field(Time& self) {
  return self.calendar().*kField;
}

}  // namespace

void define_time_area() {
  define_time_format();
  ClassBuilder time(classes.Time);
  time.include(classes.Comparable);
  time.allocator([](Module& klass) -> Value { return make<Time>(klass); });
  time.private_method("initialize_copy", initialise_copy);
  time.method("year", [](Time& self) { return self.calendar().year; });
  time.method("month", field<&CalendarTime::month>);
  time.method("day", field<&CalendarTime::day>);
  time.method("hour", field<&CalendarTime::hour>);
  time.method("min", field<&CalendarTime::minute>);
  time.method("sec", field<&CalendarTime::second>);
  time.method("wday", field<&CalendarTime::day_of_week>);
  time.method("yday", field<&CalendarTime::day_of_year>);
  time.method("to_i", [](Time& self) { return whole_seconds(self.checked().nanoseconds); });
  time.method("utc_offset", [](Time& self) { return self.checked().offset.get(); });
  time.method("strftime", strftime);

  define_primitive("time_allocate", [](Module& klass) -> Value { return make<Time>(klass); });
  define_primitive("time_set", set_state);
  define_primitive("time_now", now);
  define_primitive("time_initialised?", [](Time& self) { return !self.nanoseconds.get().is_nil(); });
  define_primitive("time_nanoseconds", [](Time& self) { return self.checked().nanoseconds.get(); });
  define_primitive("time_mode", [](Time& self) { return self.checked().mode; });
  define_primitive("time_zone", [](Time& self) { return self.checked().zone.get(); });
  define_primitive("time_daylight_saving?", [](Time& self) { return self.checked().daylight_saving; });
  define_primitive("time_local_offset", [](Value seconds) { return local_rules_at(seconds).tm_gmtoff; });
  define_primitive("time_seconds_at_midnight", seconds_at_midnight);
}

}  // namespace rvm
