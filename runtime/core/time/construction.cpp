// Making a Time: of the present, of a count of seconds, or of a year, a month and so on.
#include <ctime>

#include "runtime/core/numeric/number_text.h"
#include "runtime/core/numeric/numeric.h"
#include "runtime/core/time/time.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

constexpr long kDefaultPrecision = 9;

Value now() {
  timespec moment{};
  clock_gettime(CLOCK_REALTIME, &moment);
  return Value::integer(moment.tv_sec * kNanosecondsPerSecond + moment.tv_nsec);
}

Value zone_keyword(Keywords keywords) {
  const Value zone = keywords.get("in"_sym);
  return zone.is_unset() ? Value::nil() : zone;
}

Value time_now(Module& klass, Keywords keywords) {
  keywords.allow_only({"in"_sym});
  auto& time = make<Time>(klass);
  return time.place(now(), zone_from(zone_keyword(keywords), time));
}

long nanoseconds_in(Value unit) {
  if (unit == "millisecond"_sym) return 1'000'000;
  if (unit == "usec"_sym || unit == "microsecond"_sym) return 1000;
  if (unit == "nsec"_sym || unit == "nanosecond"_sym) return 1;
  raise_error(classes.ArgumentError, "unexpected unit: {}", stringify(unit).view());
}

Value scaled(Value number, long factor) { return exact_multiply(to_exact_number(number), Value::fixnum(factor)); }

Value time_at(Module& klass, Value seconds, std::optional<Value> fraction, std::optional<Value> unit,
              Keywords keywords) {
  keywords.allow_only({"in"_sym});
  const Value zone = zone_keyword(keywords);
  const Time* model = fraction ? nullptr : seconds.try_as<Time>();
  if (model != nullptr && zone.is_nil()) return model->shifted_to(model->nanoseconds(), klass);
  Value nanoseconds = model != nullptr ? model->nanoseconds() : scaled(seconds, kNanosecondsPerSecond);
  if (fraction) nanoseconds = exact_add(nanoseconds, scaled(*fraction, nanoseconds_in(unit.value_or("usec"_sym))));
  auto& time = make<Time>(klass);
  return time.place(nanoseconds, zone_from(zone, time));
}

Value integer_field(Value value) {
  return value.is<String>() ? convert_decimal(value.as<String>()) : to_integer(value);
}
Value exact_field(Value value) { return value.is<String>() ? integer_field(value) : to_exact_number(value); }

// CRuby keeps a field in so many bits, and does not name one that would not fit.
int small_field(Value integer, int bits) {
  const int number = to_int32(integer);
  if (number < 0 || number >= 1 << bits) raise_error(classes.ArgumentError, "argument out of range");
  return number;
}

Value month_field(Value value) {
  const String* text = value.is_integer() ? nullptr : try_to_string(value);
  if (text == nullptr) return integer_field(value);
  for (size_t index = 0; index < kMonthNames.size() && text->byte_count() == 3; ++index) {
    if (starts_with_ignoring_case(kMonthNames[index], text->view())) return Value::fixnum(static_cast<long>(index) + 1);
  }
  return integer_field(text);
}

// The fields are year, month, day, hour, minute and second. Any but the first may be nil or missing.
WallClock wall_clock_from(Values fields) {
  const auto given = [&](size_t index) { return index < fields.size() && !fields[index].is_nil(); };
  WallClock clock{Whole(integer_field(fields[0]))};
  if (given(1)) clock.month = small_field(month_field(fields[1]), 4);
  if (given(2)) clock.day = small_field(integer_field(fields[2]), 5);
  if (given(3)) clock.hour = small_field(integer_field(fields[3]), 5);
  if (given(4)) clock.minute = small_field(integer_field(fields[4]), 6);
  if (given(5)) {
    const Value seconds = exact_field(fields[5]);
    clock.second = small_field(exact_floor(seconds), 6);
    clock.nanoseconds = scaled(exact_subtract(seconds, exact_floor(seconds)), kNanosecondsPerSecond);
  }
  return clock;
}

const WallClock& validated(const WallClock& clock) {
  const auto check = [](bool valid, const char* name) {
    if (!valid) raise_error(classes.ArgumentError, "{} out of range", name);
  };
  check(clock.month >= 1 && clock.month <= 12, "mon");
  check(clock.day >= 1 && clock.day <= 31, "mday");
  check(clock.hour <= 24, "hour");
  check(clock.minute <= (clock.hour == 24 ? 0 : 59), "min");
  check(clock.second <= (clock.hour == 24 ? 0 : 60), "sec");
  const Whole nanoseconds(exact_floor(clock.nanoseconds));
  check(nanoseconds >= 0 && nanoseconds < kNanosecondsPerSecond, "subsecx");
  return clock;
}

// For Time.utc and Time.local, which also take what Time#to_a gives.
Value time_from_list(Module& klass, Values fields, Zone zone) {
  if (fields.size() == 10) {
    const Value reversed[] = {fields[5], fields[4], fields[3], fields[2], fields[1], fields[0]};
    return place_wall_clock(make<Time>(klass), validated(wall_clock_from(reversed)), zone, fields[8].truthy());
  }
  if (fields.empty() || fields.size() > 8) raise_argument_count(fields.size(), 1, 8);
  WallClock clock = wall_clock_from(fields);
  if (fields.size() == 7 && !fields[6].is_nil()) clock.nanoseconds = scaled(exact_field(fields[6]), 1000);
  return place_wall_clock(make<Time>(klass), validated(clock), zone);
}

long precision_from(Keywords keywords) {
  const Value precision = keywords.get("precision"_sym);
  if (precision.is_unset()) return kDefaultPrecision;
  return precision.is_nil() ? -1 : to_long(precision);
}

Value initialise(Time& self, Values fields, Keywords keywords) {
  constexpr int kZoneField = 6;
  if (fields.size() > kZoneField + 1) raise_argument_count(fields.size(), 0, kZoneField + 1);
  keywords.allow_only({"in"_sym, "precision"_sym});
  if (self.initialised()) raise_error(classes.TypeError, "already initialized Time");
  Value zone = zone_keyword(keywords);
  if (fields.empty()) return self.place(now(), zone_from(zone, self));
  if (fields.size() > kZoneField && !fields[kZoneField].is_nil()) {
    if (!zone.is_nil())
      raise_error(classes.ArgumentError, "timezone argument given as positional and keyword arguments");
    zone = fields[kZoneField];
  }
  const bool is_text = fields.size() == 1 && fields[0].is<String>();
  const WallClock clock =
      is_text ? parse_timestamp(fields[0].as<String>(), precision_from(keywords), zone) : wall_clock_from(fields);
  const Zone meant = zone == "dst"_sym || zone == "std"_sym ? Zone{} : zone_from(zone, self);
  return place_wall_clock(self, validated(clock), meant, zone == "dst"_sym);
}

}  // namespace

Value to_exact_number(Value value) {
  if (is_exact(value)) return exact_simplified(value);
  if (value.is_float()) return exact_simplified(rational_from_double(value.as_float()));
  if (!value.is_nil() && !value.is<String>() && responds_to(value, "to_int"_sym)) {
    const Value exact = call_if_responds(value, "to_r"_sym);
    if (exact.is_unset()) return to_integer(value);
    if (is_exact(exact)) return exact_simplified(exact);
  }
  raise_error(classes.TypeError, "can't convert {} into an exact number", stringify(real_class_of(value)).view());
}

Time& current_time(Module& klass) { return make<Time>(klass).place(now(), {}); }

void define_time_construction() {
  ClassBuilder time(classes.Time);
  time.allocator([](Module& klass) -> Value { return make<Time>(klass); });
  time.private_method("initialize", initialise);
  time.private_method("initialize_copy", [](Time& self, Time& other) { return &self.copy_from(other); });
  ClassBuilder singleton = time.singleton();
  singleton.method("now", time_now);
  singleton.method("at", time_at);
  singleton.method("utc", [](Module& klass, Values fields) { return time_from_list(klass, fields, Zone::utc()); });
  singleton.method("local", [](Module& klass, Values fields) { return time_from_list(klass, fields, {}); });
  singleton.alias("gm", "utc");
  singleton.alias("mktime", "local");
}

}  // namespace rvm
