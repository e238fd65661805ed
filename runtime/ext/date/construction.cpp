// Making a Date or a DateTime from numbers.
#include <algorithm>

#include "runtime/core/encoding/encoding.h"
#include "runtime/core/numeric/numeric.h"
#include "runtime/core/numeric/operations.h"
#include "runtime/ext/date/date.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/warnings.h"
#include "runtime/object/array.h"
#include "runtime/object/module.h"

namespace rvm::date {
namespace {

constexpr long kFirstYear = -4712;

Whole whole_part(Value number, const char* name) {
  if (number.is_integer()) return Whole(number);
  if (!is_numeric(number)) raise_error(classes.TypeError, "invalid {} (not numeric)", name);
  return Whole(to_integer(call(number, "floor"_sym)));
}

int small_part(Value number, const char* name) { return to_int32(whole_part(number, name).value()); }

// One way of naming a day by a few numbers. Those that are left out name day 0.
struct Naming {
  size_t count;
  std::optional<Whole> (*find)(Values numbers, Calendar calendar);
};

Whole year_in(Values numbers) { return numbers.empty() ? kFirstYear : whole_part(numbers[0], "year"); }

int field_in(Values numbers, size_t index, const char* name) {
  return index < numbers.size() ? small_part(numbers[index], name) : 1;
}

constexpr Naming kByNumber{1, [](Values numbers, Calendar) {
                             return std::optional(numbers.empty() ? Whole() : whole_part(numbers[0], "jd"));
                           }};

constexpr Naming kCivil{3, [](Values numbers, Calendar calendar) {
                          const int day = field_in(numbers, 2, "day");
                          const int month = field_in(numbers, 1, "month");
                          return calendar.find_civil(year_in(numbers), month, day);
                        }};

constexpr Naming kOrdinal{2, [](Values numbers, Calendar calendar) {
                            const int day = field_in(numbers, 1, "yday");
                            return calendar.find_ordinal(year_in(numbers), day);
                          }};

constexpr Naming kCommercial{3, [](Values numbers, Calendar calendar) {
                               const int day = field_in(numbers, 2, "cwday");
                               const int week = field_in(numbers, 1, "cweek");
                               return calendar.find_commercial(year_in(numbers), week, day);
                             }};

std::optional<Value> argument_at(Values arguments, size_t index) {
  return index < arguments.size() ? std::optional(arguments[index]) : std::nullopt;
}

void check_count(Values arguments, size_t least, size_t most) {
  if (arguments.size() >= least && arguments.size() <= most) return;
  raise_argument_count(arguments.size(), static_cast<int>(least), static_cast<int>(most));
}

Value fraction_of(Value number) {
  return number.is_integer() ? Value::fixnum(0) : call(number, "%"_sym, Value::fixnum(1));
}

// The arguments name a day, and may end with the start of the Gregorian calendar.
Date& place_day(Date& date, const Naming& naming, Values arguments) {
  check_count(arguments, 0, naming.count + 1);
  const Calendar calendar = calendar_from(argument_at(arguments, naming.count));
  return date.place({existing(naming.find(arguments, calendar))}, calendar);
}

struct ClockUnit {
  const char* name;
  int count;
  int seconds;
};
constexpr ClockUnit kClockUnits[] = {{"hour", 24, 3600}, {"minute", 60, 60}, {"second", 60, 1}};

int seconds_on_clock(Values readings) {
  int seconds = 0;
  for (size_t index = 0; index < readings.size(); ++index) {
    const ClockUnit& unit = kClockUnits[index];
    int whole = small_part(readings[index], unit.name);
    if (whole < 0) whole += unit.count;
    if (whole < 0 || (whole >= unit.count && whole != 24)) raise_date_error();
    seconds += whole * unit.seconds;
  }
  if (seconds > kSecondsPerDay) raise_date_error();
  return seconds;
}

// `numbers` is the day and what there is of hour, minute and second. Only the last may have a fraction.
Moment plus_fraction(const Moment& moment, Values numbers) {
  for (const Value number : numbers.first(numbers.size() - 1)) {
    if (!number_is_zero(fraction_of(number))) raise_date_error("invalid fraction");
  }
  if (numbers.back().is_integer()) return moment;
  const long unit = numbers.size() == 1 ? kSecondsPerDay : kClockUnits[numbers.size() - 2].seconds;
  return plus_days(moment, number_quo(fraction_of(numbers.back()), Value::fixnum(kSecondsPerDay / unit)));
}

// After the day come hour, minute, second, offset and start.
Date& place_moment(Date& date, const Naming& naming, Values arguments) {
  const size_t offset_index = naming.count + std::size(kClockUnits);
  check_count(arguments, 0, offset_index + 2);
  const Calendar calendar = calendar_from(argument_at(arguments, offset_index + 1));
  Moment moment{existing(naming.find(arguments, calendar))};
  if (arguments.size() > offset_index) moment.offset = offset_from(arguments[offset_index]);
  if (arguments.size() < naming.count) return date.place(moment, calendar);
  const Values numbers = arguments.first(std::min(arguments.size(), offset_index)).subspan(naming.count - 1);
  return date.place(plus_fraction(moment.plus(seconds_on_clock(numbers.subspan(1))), numbers), calendar);
}

template <const Naming& kNaming>
Value new_date(Module& klass, Values arguments) {
  Date& date = place_day(make<Date>(klass), kNaming, arguments);
  if (arguments.size() < kNaming.count) return date;
  return date.place(plus_fraction(date.moment(), arguments.subspan(kNaming.count - 1, 1)), date.calendar());
}

template <const Naming& kNaming>
Value new_date_time(Module& klass, Values arguments) {
  return place_moment(make<Date>(klass), kNaming, arguments);
}

template <Date& (*kPlace)(Date&, const Naming&, Values)>
Value initialise(Date& self, Values arguments) {
  check_not_frozen(self);
  return kPlace(self, kCivil, arguments);
}

template <const Naming& kNaming>
bool is_valid(Values arguments) {
  check_count(arguments, kNaming.count, kNaming.count + 1);
  std::array<Value, 3> numbers;
  for (size_t index = 0; index < kNaming.count; ++index) {
    if (!arguments[index].is_integer() && !responds_to(arguments[index], "to_int"_sym)) return false;
    numbers[index] = to_integer(arguments[index]);
  }
  return kNaming.find(numbers, calendar_from(argument_at(arguments, kNaming.count))).has_value();
}

template <const Calendar& kCalendar>
bool is_leap_year(Value year) {
  return kCalendar.find_civil(whole_part(year, "year"), 2, 29).has_value();
}

Value initialise_copy(Date& self, Date& other) {
  check_not_frozen(self);
  return self.place(other.moment(), other.calendar());
}

String& template_text(Value value, const char* role) {
  String& text = to_string(value);
  if (is_ascii_compatible(text.encoding())) return text;
  raise_error(classes.ArgumentError, "{} should have ASCII compatible encoding", role);
}

Value fields_by_template(Module& klass, Value text, std::optional<Value> format) {
  String& source = template_text(text, "string");
  if (format) return read_by_template(source, template_text(*format, "format"));
  return read_by_template(source, make_ascii_string(inherits(klass, *date_time_class) ? "%FT%T%z" : "%F"));
}

Value strptime(Module& klass, std::optional<Value> text, std::optional<Value> format, std::optional<Value> start) {
  if (!text) return make_date(klass, {}, {});
  const Value fields = fields_by_template(klass, *text, format);
  return date_from_fields(klass, fields, calendar_from(start));
}

void define_checks(ClassBuilder& date) {
  date.singleton_function("valid_jd?", is_valid<kByNumber>);
  for (const char* name : {"valid_civil?", "valid_date?"}) date.singleton_function(name, is_valid<kCivil>);
  date.singleton_function("valid_ordinal?", is_valid<kOrdinal>);
  date.singleton_function("valid_commercial?", is_valid<kCommercial>);
  date.singleton_function("julian_leap?", is_leap_year<kJulian>);
  for (const char* name : {"gregorian_leap?", "leap?"}) date.singleton_function(name, is_leap_year<kGregorian>);
}

// For parsing.rb.
void define_primitives() {
  define_primitive("date_from_fields", [](Module& klass, Value fields, Value start) {
    return &date_from_fields(klass, fields, calendar_from(start));
  });
  define_primitive("date_zone_offset", [](String& zone) { return zone_offset(zone.view()); });
  define_primitive("date_read_timestamp", read_timestamp);
}

}  // namespace

void raise_date_error(const char* message) {
  raise_error(&get_constant(*date_class, "Error"_sym).as<Module>(), "{}", message);
}

Whole existing(std::optional<Whole> day) {
  if (!day) raise_date_error();
  return *day;
}

Calendar calendar_from(std::optional<Value> start) {
  constexpr double kEarliestReform = 2'298'874;
  constexpr double kLatestReform = 2'426'355;
  if (!start) return {};
  const double day = to_double(*start);
  if (std::isinf(day) || (day >= kEarliestReform && day <= kLatestReform)) return {day};
  warn_verbose("invalid start is ignored");
  return {};
}

int usable_offset(Value seconds) {
  if (!seconds.is_nil()) {
    const Whole whole(exact_round(seconds));
    if (whole >= -kSecondsPerDay && whole <= kSecondsPerDay) return whole.to_int();
  }
  warn_verbose("invalid offset is ignored");
  return 0;
}

int offset_from(Value zone_or_days) {
  if (zone_or_days.is<String>()) return usable_offset(zone_offset(zone_or_days.as<String>().view()));
  const Value days = is_numeric(zone_or_days) ? call(zone_or_days, "to_r"_sym) : Value::nil();
  if (!is_exact(days)) raise_error(classes.TypeError, "expected numeric");
  return usable_offset(exact_multiply(days, Value::fixnum(kSecondsPerDay)));
}

void define_construction(ClassBuilder& date, ClassBuilder& date_time) {
  date.private_method("initialize", initialise<place_day>);
  date.private_method("initialize_copy", initialise_copy);
  ClassBuilder dates = date.singleton();
  dates.method("jd", new_date<kByNumber>);
  dates.method("civil", new_date<kCivil>);
  dates.method("ordinal", new_date<kOrdinal>);
  dates.method("commercial", new_date<kCommercial>);
  dates.method("today", [](Module& klass, std::optional<Value> start) {
    return &make_date(klass, {present().day}, calendar_from(start));
  });

  date_time.private_method("initialize", initialise<place_moment>);
  ClassBuilder moments = date_time.singleton();
  moments.method("jd", new_date_time<kByNumber>);
  moments.method("civil", new_date_time<kCivil>);
  moments.method("ordinal", new_date_time<kOrdinal>);
  moments.method("commercial", new_date_time<kCommercial>);
  moments.undefine("today");
  moments.method("now", [](Module& klass, std::optional<Value> start) {
    return &make_date(klass, present(), calendar_from(start));
  });

  for (ClassBuilder* singleton : {&dates, &moments}) {
    singleton->method("_strptime", fields_by_template);
    singleton->method("strptime", strptime);
  }
  define_checks(date);
  define_primitives();
}

}  // namespace rvm::date
