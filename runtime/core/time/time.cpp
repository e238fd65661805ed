// Reading, comparing and shifting Times.
#include "runtime/core/time/time.h"

#include "runtime/core/boot.h"
#include "runtime/core/collection/recursion.h"
#include "runtime/core/encoding/encoding.h"
#include "runtime/core/numeric/numeric.h"
#include "runtime/interp/warnings.h"
#include "runtime/object/array.h"
#include "runtime/object/hash.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

const Value kSecond = Value::fixnum(kNanosecondsPerSecond);

template <int CalendarTime::*kField>
int field(Time& self) {
  return self.calendar().*kField;
}

template <int kDay>
bool is_day(Time& self) {
  return self.calendar().day_of_week == kDay;
}

long nsec(Time& self) { return (Whole(exact_floor(self.nanoseconds())) % kNanosecondsPerSecond).small(); }
Value to_r(Time& self) { return exact_quotient(self.nanoseconds(), kSecond); }
Value subsec(Time& self) { return exact_simplified(exact_subtract(to_r(self), self.seconds().value())); }
bool is_utc(Time& self) { return !self.nanoseconds().is_nil() && self.zone_kind() == Zone::Kind::Utc; }

// Rounds twice, as CRuby does.
double float_seconds(Value nanoseconds) {
  if (!nanoseconds.is_fixnum()) return exact_to_double(exact_quotient(nanoseconds, kSecond));
  const std::ldiv_t parts = std::div(nanoseconds.as_fixnum(), kNanosecondsPerSecond);
  return parts.rem == 0 ? static_cast<double>(parts.quot)
                        : static_cast<double>(nanoseconds.as_fixnum()) / kNanosecondsPerSecond;
}

Value zone_name(Time& self) {
  const Value name = self.zone().name;
  return name.is_symbol() ? symbol_to_string(name.as_symbol()) : name;
}

Value to_a(Time& self) {
  const CalendarTime calendar = self.calendar();
  const auto number = Value::fixnum;
  return Array::of(number(calendar.second), number(calendar.minute), number(calendar.hour), number(calendar.day),
                   number(calendar.month), calendar.year, number(calendar.day_of_week), number(calendar.day_of_year),
                   Value::boolean(is_daylight_saving(self)), zone_name(self));
}

Value nanoseconds_in(Value seconds) { return exact_multiply(to_exact_number(seconds), kSecond); }

Value plus(Time& self, Value other) {
  if (other.is<Time>()) raise_error(classes.TypeError, "time + time?");
  return self.shifted_to(exact_add(self.nanoseconds(), nanoseconds_in(other)), *classes.Time);
}

Value minus(Time& self, Value other) {
  if (const auto* earlier = other.try_as<Time>()) {
    return Value::real(float_seconds(exact_subtract(self.nanoseconds(), earlier->nanoseconds())));
  }
  return self.shifted_to(exact_subtract(self.nanoseconds(), nanoseconds_in(other)), *classes.Time);
}

Value compare(Time& self, Value other) {
  if (const auto* time = other.try_as<Time>()) {
    return Value::fixnum(exact_compare(self.nanoseconds(), time->nanoseconds()));
  }
  const RecursionGuard guard("<=>"_sym, self);
  const Value order = guard.recursive() ? Value::nil() : call(other, "<=>"_sym, self);
  return order.is_nil() ? order : Value::fixnum(-comparison_sign(order, self, other));
}

bool is_eql(Time& self, Value other) { return other.is<Time>() && compare(self, other) == Value::fixnum(0); }

Value nearest(Value number) {
  return exact_floor(exact_add(number, make_rational(Value::fixnum(1), Value::fixnum(2))));
}
Value ceiling(Value number) { return exact_negate(exact_floor(exact_negate(number))); }

template <Value (*kRound)(Value)>
Value rounded(Time& self, std::optional<Value> digits) {
  const long count = !digits || digits->is_nil() ? 0 : to_long(*digits);
  if (count < 0) raise_error(classes.ArgumentError, "negative ndigits given");
  const Value unit = exact_simplified(make_rational(kSecond, power_of_ten(count)));
  return self.shifted_to(exact_multiply(kRound(exact_quotient(self.nanoseconds(), unit)), unit), *classes.Time);
}

Time& copy_of(Time& self) { return make<Time>(real_class_of(self)).copy_from(self); }
Value in_utc(Time& self) { return is_utc(self) ? self : self.place(self.nanoseconds(), Zone::utc()); }

Value in_zone(Time& self, std::optional<Value> zone) {
  const bool is_local = self.zone_kind() == Zone::Kind::Local || self.zone_kind() == Zone::Kind::Object;
  const Value argument = zone.value_or(Value::nil());
  if (!is_local || !argument.is_nil()) self.place(self.nanoseconds(), zone_from(argument, self));
  self.zone();
  return self;
}

FormattedTime formatted(Time& self) {
  return {self.calendar(), self.nanoseconds(), exact_round(self.zone().offset).as_fixnum(), is_utc(self)};
}

Value strftime(Time& self, String& format) {
  FormattedTime time = formatted(self);
  if (format.view().find('Z') != std::string_view::npos) time.zone = zone_abbreviation(self);
  if (format.empty()) warn_verbose("strftime called with empty format string");
  return format_time(format, time);
}

Value to_s(Time& self) {
  return make_ascii_string(format_time(is_utc(self) ? "%F %T UTC" : "%F %T %z", formatted(self)));
}

Value inspect_time(Time& self) {
  const FormattedTime time = formatted(self);
  const bool has_fraction = time.nanoseconds.is_integer() && nsec(self) != 0;
  std::string text = format_time(has_fraction ? "%F %T.%N" : "%F %T", time);
  if (has_fraction) text.erase(text.find_last_not_of('0') + 1);
  if (!time.nanoseconds.is_integer()) text.append(" ").append(stringify(subsec(self)).view());
  text += time.utc ? " UTC" : format_time(" %z", time);
  if (time.offset % 60 != 0) text += fmt::format("{:02}", std::abs(time.offset) % 60);
  return make_ascii_string(text);
}

Value xmlschema(Time& self, std::optional<long> digits) {
  if (!digits) return make_ascii_string(format_time(is_utc(self) ? "%FT%TZ" : "%FT%T%:z", formatted(self)));
  std::string format = "%FT%T";
  if (digits > 0) format += fmt::format(".%{}N", *digits);
  return make_ascii_string(format_time(format += is_utc(self) ? "Z" : "%:z", formatted(self)));
}

template <class Function>
void define_each(ClassBuilder& klass, std::initializer_list<const char*> names, Function function) {
  for (const char* name : names) klass.method(name, function);
}

void define_readers(ClassBuilder& time) {
  time.method("year", [](Time& self) { return self.calendar().year; });
  define_each(time, {"month", "mon"}, field<&CalendarTime::month>);
  define_each(time, {"day", "mday"}, field<&CalendarTime::day>);
  time.method("hour", field<&CalendarTime::hour>);
  time.method("min", field<&CalendarTime::minute>);
  time.method("sec", field<&CalendarTime::second>);
  time.method("wday", field<&CalendarTime::day_of_week>);
  time.method("yday", field<&CalendarTime::day_of_year>);
  time.method("sunday?", is_day<0>);
  time.method("monday?", is_day<1>);
  time.method("tuesday?", is_day<2>);
  time.method("wednesday?", is_day<3>);
  time.method("thursday?", is_day<4>);
  time.method("friday?", is_day<5>);
  time.method("saturday?", is_day<6>);
  define_each(time, {"to_i", "tv_sec"}, [](Time& self) { return self.seconds().value(); });
  define_each(time, {"nsec", "tv_nsec"}, nsec);
  define_each(time, {"usec", "tv_usec"}, [](Time& self) { return nsec(self) / 1000; });
  time.method("subsec", subsec);
  time.method("to_r", to_r);
  time.method("to_f", [](Time& self) { return float_seconds(self.nanoseconds()); });
  time.method("to_a", to_a);
  define_each(time, {"utc_offset", "gmt_offset", "gmtoff"}, [](Time& self) { return self.zone().offset; });
  define_each(time, {"utc?", "gmt?"}, is_utc);
  define_each(time, {"isdst", "dst?"}, is_daylight_saving);
  time.method("zone", zone_name);
}

// For packed.rb.
void define_primitives() {
  define_primitive("time_nanoseconds", [](Time& self) { return self.nanoseconds(); });
  define_primitive("time_place", [](Module& klass, Value nanoseconds, Value zone) {
    auto& time = make<Time>(klass);
    return &time.place(nanoseconds, zone_from(zone, time));
  });
  define_primitive("time_place_named", [](Module& klass, Value nanoseconds, Value offset, Value name) {
    return &make<Time>(klass).place(nanoseconds, {Zone::Kind::Fixed, to_exact_number(offset), name});
  });
  define_primitive("time_seconds_at_midnight", [](Value year, int month, int day) {
    return seconds_at_midnight(Whole(to_integer(year)), month, day).value();
  });
}

}  // namespace

void Time::trace(Tracer& tracer) const {
  for (const Value value : {nanoseconds_, zone_.offset, zone_.name, calendar_.year}) tracer.mark(value);
}

Value Time::nanoseconds() const {
  if (!initialised()) raise_error(classes.TypeError, "uninitialized {}", class_name_of(*this));
  return nanoseconds_;
}

Whole Time::seconds() const { return Whole(exact_floor(nanoseconds())) / kNanosecondsPerSecond; }

const Zone& Time::zone() {
  if (zone_.offset.is_nil()) zone_ = zone_at(zone_, seconds());
  return zone_;
}

const CalendarTime& Time::calendar() {
  if (calendar_.year.is_nil()) {
    calendar_ = calendar_in(zone(), nanoseconds());
    write_barrier(calendar_.year);
  }
  return calendar_;
}

Time& Time::place(Value nanoseconds, Zone zone) {
  check_not_frozen(*this);
  if (zone.kind == Zone::Kind::Object && zone.offset.is_nil()) {
    zone = zone_at(zone, Whole(exact_floor(nanoseconds)) / kNanosecondsPerSecond);
  }
  nanoseconds_ = exact_simplified(nanoseconds);
  zone_ = zone;
  calendar_.year = Value::nil();
  for (const Value value : {nanoseconds_, zone.offset, zone.name}) write_barrier(value);
  return *this;
}

Time& Time::copy_from(const Time& other) { return this == &other ? *this : place(other.nanoseconds(), other.zone_); }

Time& Time::shifted_to(Value nanoseconds, Module& klass) const {
  Zone zone = zone_;
  if (zone.kind == Zone::Kind::Local || zone.kind == Zone::Kind::Object) zone.offset = Value::nil();
  return make<Time>(klass).place(nanoseconds, zone);
}

void define_time_area() {
  define_time_construction();
  define_primitives();
  ClassBuilder time(classes.Time);
  time.include(classes.Comparable);
  define_readers(time);
  time.method("+", plus);
  time.method("-", minus);
  time.method("<=>", compare);
  time.method("eql?", is_eql);
  time.method("hash", [](Time& self) { return hash_of(self.nanoseconds()); });
  time.method("round", rounded<nearest>);
  time.method("floor", rounded<exact_floor>);
  time.method("ceil", rounded<ceiling>);
  define_each(time, {"utc", "gmtime"}, in_utc);
  define_each(time, {"getutc", "getgm"}, [](Time& self) { return in_utc(copy_of(self)); });
  time.method("localtime", in_zone);
  time.method("getlocal", [](Time& self, std::optional<Value> zone) { return in_zone(copy_of(self), zone); });
  time.method("strftime", strftime);
  time.method("to_s", to_s);
  time.method("inspect", inspect_time);
  define_each(time, {"ctime", "asctime"},
              [](Time& self) { return &make_ascii_string(format_time("%c", formatted(self))); });
  time.method("xmlschema", xmlschema);
}

}  // namespace rvm
