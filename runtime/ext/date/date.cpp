// Reading, comparing and shifting Dates and DateTimes.
#include "runtime/ext/date/date.h"

#include "runtime/core/numeric/numeric.h"
#include "runtime/core/numeric/operations.h"
#include "runtime/core/time/time.h"
#include "runtime/object/array.h"
#include "runtime/object/hash.h"
#include "runtime/object/module.h"

namespace rvm {
namespace date {
namespace {

constexpr long kEngland = 2'361'222;
constexpr long kModifiedEpoch = 2'400'001;
constexpr long kNanosecondsPerDay = kSecondsPerDay * kNanosecondsPerSecond;

Date& like(Date& self, const Moment& moment) { return make_date(real_class_of(self), moment, self.calendar()); }

Value in_days(Whole seconds, Value nanoseconds) {
  const Value whole = make_rational(seconds.value(), Value::fixnum(kSecondsPerDay));
  if (nanoseconds == Value::fixnum(0)) return whole;
  return exact_add(whole, exact_quotient(nanoseconds, Value::fixnum(kNanosecondsPerDay)));
}

Value days_since(Date& self, long seconds) {
  return in_days(self.moment().utc_seconds() - seconds, self.moment().nanoseconds);
}

Value astronomical_day(Date& self) { return days_since(self, kSecondsPerDay / 2); }

Value day_fraction(Date& self) {
  const Moment& moment = self.moment();
  const Value fraction = in_days(moment.second, moment.nanoseconds);
  return is_kind_of(self, *date_time_class) ? fraction : exact_simplified(fraction);
}

bool is_julian(Date& self) { return self.calendar().is_julian(self.moment().day); }

bool is_leap(Date& self) {
  const Calendar calendar = is_julian(self) ? self.calendar() : kGregorian;
  return calendar.find_civil(self.civil().year, 2, 29).has_value();
}

template <int kDay>
bool is_day(Date& self) {
  return self.weekday() == kDay;
}

Value numeric(Value value) {
  if (!is_numeric(value)) raise_error(classes.TypeError, "expected numeric");
  return value;
}

Value plus(Date& self, Value days) { return like(self, plus_days(self.moment(), days)); }
Value successor(Date& self) { return plus(self, Value::fixnum(1)); }

Value minus(Date& self, Value other) {
  if (!other.is<Date>()) return plus(self, number_negate(numeric(other)));
  const Moment& earlier = other.as<Date>().moment();
  return in_days(self.moment().utc_seconds() - earlier.utc_seconds(),
                 exact_subtract(self.moment().nanoseconds, earlier.nanoseconds));
}

// A day that the month lacks becomes its last.
Value plus_months(Date& self, Value count) {
  const Civil civil = self.civil();
  const Value sum = number_add((civil.year * 12 + (civil.month - 1)).value(), count);
  const Whole months(sum.is_integer() ? sum : to_integer(call(sum, "floor"_sym)));
  std::optional<Whole> found;
  for (int day = civil.day; !found && day > 0; --day) {
    found = self.calendar().find_civil(months / 12, (months % 12).to_int() + 1, day);
  }
  Moment moment = self.moment();
  moment.day = existing(found);
  return like(self, moment);
}

Value minus_months(Date& self, Value count) { return plus_months(self, number_negate(numeric(count))); }

template <Value (*kShift)(Date&, Value), long kFactor>
Value step(Date& self, std::optional<Value> count) {
  if (!count) return kShift(self, Value::fixnum(kFactor));
  return kShift(self, kFactor == 1 ? *count : number_multiply(*count, Value::fixnum(kFactor)));
}

Value compare(Date& self, Value other) {
  if (!other.is<Date>()) {
    return is_numeric(other) ? call(astronomical_day(self), "<=>"_sym, other) : coerce_and_compare(self, other);
  }
  const Moment& left = self.moment();
  const Moment& right = other.as<Date>().moment();
  const auto order = left.utc_seconds() <=> right.utc_seconds();
  if (std::is_eq(order)) return Value::fixnum(exact_compare(left.nanoseconds, right.nanoseconds));
  return Value::fixnum(std::is_lt(order) ? -1 : 1);
}

Value is_same_day(Date& self, Value other) {
  if (other.is<Date>()) return Value::boolean(self.moment().day == other.as<Date>().moment().day);
  if (is_numeric(other)) return Value::boolean(number_equal(self.moment().day.value(), other));
  const Value order = coerce_and_compare(self, other);
  return order.is_nil() ? order : Value::boolean(number_is_zero(order));
}

long hash_date(Date& self) {
  return combine_hashes(hash_of(self.moment().utc_seconds().value()), hash_of(self.moment().nanoseconds));
}

Value in_calendar(Date& self, Calendar calendar) { return make_date(real_class_of(self), self.moment(), calendar); }

Value new_offset(Date& self, std::optional<Value> offset) {
  return like(self, self.moment().in_zone(offset ? offset_from(*offset) : 0));
}

Value midnight_as(Module& klass, Date& self) { return make_date(klass, {self.moment().day}, self.calendar()); }

Value time_at(const Moment& moment, Value offset) {
  const Civil civil = kGregorian.civil(moment.day);
  const WallClock clock{civil.year,         civil.month,       civil.day, moment.second / 3600, moment.second / 60 % 60,
                        moment.second % 60, moment.nanoseconds};
  auto& time = make<Time>(*classes.Time);
  return place_wall_clock(time, clock, zone_from(offset, time));
}

Moment moment_of(Time& time) {
  const CalendarTime& calendar = time.calendar();
  return {existing(kGregorian.find_civil(Whole(calendar.year), calendar.month, calendar.day)),
          calendar.hour * 3600 + calendar.minute * 60 + std::min(calendar.second, 59),
          (Whole(exact_floor(time.nanoseconds())) % kNanosecondsPerSecond).value(),
          static_cast<int>(exact_round(time.zone().offset).as_fixnum())};
}

void define_fields(ClassBuilder& date) {
  date.method("jd", [](Date& self) { return self.moment().day.value(); });
  date.method("mjd", [](Date& self) { return (self.moment().day - kModifiedEpoch).value(); });
  date.method("ld", [](Date& self) { return (self.moment().day - (kItaly - 1)).value(); });
  date.method("ajd", astronomical_day);
  date.method("amjd", [](Date& self) { return days_since(self, kModifiedEpoch * kSecondsPerDay); });
  date.method("year", [](Date& self) { return self.civil().year.value(); });
  for (const char* name : {"month", "mon"}) date.method(name, [](Date& self) { return self.civil().month; });
  for (const char* name : {"day", "mday"}) date.method(name, [](Date& self) { return self.civil().day; });
  date.method("yday", [](Date& self) { return self.day_of_year(); });
  date.method("wday", [](Date& self) { return self.weekday(); });
  date.method("cwyear", [](Date& self) { return self.calendar().commercial(self.moment().day).year.value(); });
  date.method("cweek", [](Date& self) { return self.calendar().commercial(self.moment().day).week; });
  date.method("cwday", [](Date& self) { return (self.moment().day % 7 + 1).value(); });
  date.method("day_fraction", day_fraction);
  date.method("start", [](Date& self) { return self.calendar().start; });
  date.method("julian?", is_julian);
  date.method("gregorian?", [](Date& self) { return !is_julian(self); });
  date.method("leap?", is_leap);
  date.method("sunday?", is_day<0>);
  date.method("monday?", is_day<1>);
  date.method("tuesday?", is_day<2>);
  date.method("wednesday?", is_day<3>);
  date.method("thursday?", is_day<4>);
  date.method("friday?", is_day<5>);
  date.method("saturday?", is_day<6>);
}

void define_clock(ClassBuilder& date, ClassBuilder& date_time) {
  constexpr auto kMinute = +[](Date& self) { return self.moment().second / 60 % 60; };
  constexpr auto kSecond = +[](Date& self) { return self.moment().second % 60; };
  const std::pair<const char*, int (*)(Date&)> readers[] = {
      {"hour", [](Date& self) { return self.moment().second / 3600; }},
      {"min", kMinute},
      {"minute", kMinute},
      {"sec", kSecond},
      {"second", kSecond},
  };
  for (const auto& [name, reader] : readers) {
    date.private_method(name, reader);
    date_time.method(name, reader);
  }
  for (const char* name : {"sec_fraction", "second_fraction"}) {
    date_time.method(name, [](Date& self) {
      return exact_quotient(self.moment().nanoseconds, Value::fixnum(kNanosecondsPerSecond));
    });
  }
  date_time.method("offset", [](Date& self) { return in_days(self.moment().offset, Value::fixnum(0)); });
  date_time.method("new_offset", new_offset);
}

void define_arithmetic(ClassBuilder& date) {
  date.method("+", plus);
  date.method("-", minus);
  date.method(">>", plus_months);
  date.method("<<", minus_months);
  for (const char* name : {"succ", "next"}) date.method(name, successor);
  date.method("next_day", step<plus, 1>);
  date.method("prev_day", step<minus, 1>);
  date.method("next_month", step<plus_months, 1>);
  date.method("prev_month", step<minus_months, 1>);
  date.method("next_year", step<plus_months, 12>);
  date.method("prev_year", step<minus_months, 12>);
  date.method("<=>", compare);
  date.method("===", is_same_day);
  date.method("eql?", [](Date& self, Value other) { return other.is<Date>() && number_is_zero(compare(self, other)); });
  date.method("hash", hash_date);
}

void define_conversions(ClassBuilder& date, ClassBuilder& date_time) {
  date.method("new_start",
              [](Date& self, std::optional<Value> start) { return in_calendar(self, calendar_from(start)); });
  date.method("italy", [](Date& self) { return in_calendar(self, {kItaly}); });
  date.method("england", [](Date& self) { return in_calendar(self, {kEngland}); });
  date.method("julian", [](Date& self) { return in_calendar(self, kJulian); });
  date.method("gregorian", [](Date& self) { return in_calendar(self, kGregorian); });
  date.method("to_date", [](Value self) { return self; });
  date.method("to_datetime", [](Date& self) { return midnight_as(*date_time_class, self); });
  date.method("to_time", [](Date& self) { return time_at({self.moment().day}, Value::nil()); });
  date_time.method("to_date", [](Date& self) { return midnight_as(*date_class, self); });
  date_time.method("to_datetime", [](Value self) { return self; });
  date_time.method("to_time", [](Date& self) { return time_at(self.moment(), Value::fixnum(self.moment().offset)); });

  ClassBuilder time(classes.Time);
  time.method("to_time", [](Value self) { return self; });
  time.method("to_date", [](Time& self) { return &make_date(*date_class, {moment_of(self).day}, {}); });
  time.method("to_datetime", [](Time& self) { return &make_date(*date_time_class, moment_of(self), {}); });
}

// Marshal and `inspect` count in UTC: day, second, nanoseconds, and then the offset.
Value utc_parts(Date& self) {
  const Moment moment = self.moment().in_zone(0);
  return Array::of(moment.day.value(), Value::fixnum(moment.second), moment.nanoseconds,
                   Value::fixnum(self.moment().offset));
}

Value restore(Date& self, Value seconds, Value nanoseconds, Value offset, Value start) {
  check_not_frozen(self);
  const Moment moment = Moment{}.plus(Whole(to_integer(seconds)), to_exact_number(nanoseconds));
  return self.place(moment.in_zone(usable_offset(to_integer(offset))), calendar_from(start));
}

}  // namespace

Module* date_class = nullptr;
Module* date_time_class = nullptr;

Moment Moment::plus(Whole seconds, Value more_nanoseconds) const {
  const Value sum = exact_add(nanoseconds, more_nanoseconds);
  const Whole carried = Whole(exact_floor(sum)) / kNanosecondsPerSecond;
  seconds = seconds + carried + second;
  return {day + seconds / kSecondsPerDay, (seconds % kSecondsPerDay).to_int(),
          exact_simplified(exact_subtract(sum, (carried * kNanosecondsPerSecond).value())), offset};
}

Moment Moment::in_zone(int new_offset) const {
  Moment moved = plus(new_offset - offset);
  moved.offset = new_offset;
  return moved;
}

void Date::trace(Tracer& tracer) const {
  for (const Value value : {moment_.day.value(), moment_.nanoseconds, civil_.year.value()}) tracer.mark(value);
}

const Civil& Date::civil() {
  if (civil_.month == 0) {
    civil_ = calendar_.civil(moment_.day);
    write_barrier(civil_.year.value());
  }
  return civil_;
}

int Date::day_of_year() { return (moment_.day - calendar_.first_of_year(civil().year)).to_int() + 1; }

Date& Date::place(const Moment& moment, Calendar calendar) {
  moment_ = moment;
  calendar_ = calendar;
  civil_.month = 0;
  write_barrier(moment.day.value());
  write_barrier(moment.nanoseconds);
  return *this;
}

Date& make_date(Module& klass, const Moment& moment, Calendar calendar) {
  return make<Date>(klass).place(moment, calendar);
}

Moment plus_days(const Moment& moment, Value days) {
  if (days.is_integer()) return {moment.day + Whole(days), moment.second, moment.nanoseconds, moment.offset};
  const Value exact = is_rational(days) ? days : call(numeric(days), "to_r"_sym);
  if (!is_rational(exact)) raise_error(classes.TypeError, "expected numeric");
  const Value nanoseconds = exact_multiply(exact, Value::fixnum(kNanosecondsPerDay));
  return moment.plus(0, days.is_float() ? exact_round(nanoseconds) : nanoseconds);
}

Moment present() { return moment_of(current_time(*classes.Time)); }

}  // namespace date

void define_date() {
  using namespace date;
  date_class = &define_class(*classes.Object, "Date", *classes.Object);
  ClassBuilder date(date_class);
  date.allocator([](Module& klass) -> Value { return make<Date>(klass); });
  date_time_class = &define_class(*classes.Object, "DateTime", *date_class);
  ClassBuilder date_time(date_time_class);
  heap::pin(date_class);
  heap::pin(date_time_class);
  date.include(classes.Comparable);
  date.constant("ITALY", Value::fixnum(kItaly));
  date.constant("ENGLAND", Value::fixnum(kEngland));
  date.constant("JULIAN", Value::real(kJulian.start));
  date.constant("GREGORIAN", Value::real(kGregorian.start));
  define_construction(date, date_time);
  define_fields(date);
  define_clock(date, date_time);
  define_arithmetic(date);
  define_conversions(date, date_time);
  define_formats(date, date_time);
  define_primitive("date_utc_parts", utc_parts);
  define_primitive("date_restore", restore);
}

}  // namespace rvm
