// Offsets from UTC: the system's, a fixed one, or one that a timezone object gives.
#include <algorithm>
#include <cstdlib>
#include <ctime>

#include "runtime/core/encoding/encoding.h"
#include "runtime/core/numeric/numeric.h"
#include "runtime/core/time/time.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

// In the zones under "right/", the system's count of seconds includes the leap seconds.
bool counts_leap_seconds = false;

// The C library would look at the zone's file each time it is asked to read TZ.
void follow_zone_variable() {
  static std::optional<std::string> known = "\n";
  const char* variable = std::getenv("TZ");
  if (variable == nullptr ? !known : known == variable) return;
  known = variable != nullptr ? std::optional<std::string>(variable) : std::nullopt;
  tzset();
  const time_t midnight = seconds_at_midnight(2020, 1, 1).small();
  tm fields{};
  counts_leap_seconds = gmtime_r(&midnight, &fields)->tm_sec != 0;
}

// The C library's years have to fit an int, so a far moment is moved by whole cycles of the calendar.
time_t within_reach(Whole seconds) {
  constexpr long kFarthest = 1000 * kSecondsPerCycle;
  if (seconds > -kFarthest && seconds < kFarthest) return seconds.small();
  return (seconds % kSecondsPerCycle).small() + (seconds < 0 ? -kFarthest : kFarthest);
}

tm local_rules_at(Whole seconds) {
  const time_t moment = within_reach(seconds);
  tm rules{};
  localtime_r(&moment, &rules);
  return rules;
}

struct LeapSeconds {
  long count;  // Up to this moment, and including it.
  bool under_way;
};

LeapSeconds leap_seconds_at(Whole seconds) {
  const time_t moment = within_reach(seconds);
  tm fields{};
  gmtime_r(&moment, &fields);
  const long clock = fields.tm_hour * 3600L + fields.tm_min * 60L + std::min(fields.tm_sec, 59);
  const Whole plain = seconds_at_midnight(fields.tm_year + 1900L, fields.tm_mon + 1, fields.tm_mday) + clock;
  return {moment - plain.small(), fields.tm_sec == 60};
}

// `plain` is a count without leap seconds. The sixtieth second of a minute may be one.
long leap_seconds_before(Whole plain, bool sixtieth) {
  const Whole moment = plain - (sixtieth ? 1 : 0);
  const LeapSeconds leaps = leap_seconds_at(moment + leap_seconds_at(moment).count);
  return leaps.count;
}

Value checked_offset(Value offset) {
  const Value day = Value::fixnum(kSecondsPerDay);
  if (exact_compare(offset, day) >= 0 || exact_compare(offset, exact_negate(day)) <= 0) {
    raise_error(classes.ArgumentError, "utc_offset out of range");
  }
  return offset;
}

Zone fixed_zone(Value offset) { return {Zone::Kind::Fixed, checked_offset(offset)}; }

// The forms are +HH, +HHMM, +HHMMSS, +HH:MM and +HH:MM:SS.
std::optional<long> parse_offset(std::string_view text) {
  if (text.size() < 3 || (text[0] != '+' && text[0] != '-')) return std::nullopt;
  const bool colons = text.size() > 3 && text[3] == ':';
  long total = 0;
  size_t position = 1;
  for (const long unit : {3600, 60, 1}) {
    if (position == text.size()) break;
    if (colons && unit != 3600 && text[position++] != ':') return std::nullopt;
    const std::string_view pair = text.substr(position, 2);
    if (pair.size() < 2 || pair.find_first_not_of("0123456789") != std::string_view::npos) return std::nullopt;
    const long number = (pair[0] - '0') * 10L + (pair[1] - '0');
    if (unit != 3600 && number > 59) return std::nullopt;
    total += number * unit;
    position += 2;
  }
  if (position != text.size()) return std::nullopt;
  return text[0] == '-' ? -total : total;
}

std::optional<Zone> zone_written_as(std::string_view text) {
  constexpr std::string_view kMilitary = "YXWVUTSRQPONZABCDEFGHIKLM";
  if (text == "Z" || (text.size() == 3 && starts_with_ignoring_case(text, "UTC"))) return Zone::utc();
  if (const size_t index = text.size() == 1 ? kMilitary.find(text) : kMilitary.npos; index != kMilitary.npos) {
    return fixed_zone(Value::fixnum((static_cast<long>(index) - 12) * 3600));
  }
  const std::optional<long> offset = parse_offset(text);
  if (!offset) return std::nullopt;
  return *offset == 0 && text[0] == '-' ? Zone::utc() : fixed_zone(Value::fixnum(*offset));
}

Zone named_zone(String& name, Time& time) {
  if (is_ascii_compatible(name.encoding())) {
    if (const std::optional<Zone> zone = zone_written_as(name.view())) return *zone;
  }
  const Value argument = name;
  const Value found = call_if_responds(real_class_of(time), "find_timezone"_sym, {&argument, 1});
  if (!found.is_unset() && found.truthy()) return {Zone::Kind::Object, Value::nil(), found};
  raise_error(classes.ArgumentError, R"("+HH:MM", "-HH:MM", "UTC" or "A".."I","K".."Z" expected for utc_offset: {})",
              name.view());
}

// What a timezone object is given: a Time in UTC that reads as the clock in question does.
Value reading_of(Whole seconds) {
  return make<Time>(*classes.Time).place((seconds * kNanosecondsPerSecond).value(), Zone::utc());
}

Value ask_zone(Value zone, Symbol conversion, Whole seconds) {
  const Value reading = reading_of(seconds);
  const Value answer = call_if_responds(zone, conversion, {&reading, 1});
  if (answer.is_unset()) raise_error(classes.TypeError, "can't convert {} into an exact number", class_name_of(zone));
  return answer;
}

Whole seconds_of(Value reading) { return Whole(to_integer(call(reading, "to_i"_sym))); }

Whole seconds_shown(Value reading) {
  if (auto* time = reading.try_as<Time>()) return time->seconds() + Whole(exact_floor(time->zone().offset));
  if (!responds_to(reading, "year"_sym)) return seconds_of(reading);
  const Value fields[] = {call(reading, "year"_sym), call(reading, "mon"_sym), call(reading, "mday"_sym),
                          call(reading, "hour"_sym), call(reading, "min"_sym), call(reading, "sec"_sym)};
  return seconds_of(checked(try_call(classes.Time, "utc"_sym, {fields})));
}

// A reading that the clocks skipped is taken by the offset from before they did.
long local_offset_for(Whole shown, bool daylight) {
  const auto offset_at = [](Whole seconds) { return local_rules_at(seconds).tm_gmtoff; };
  const long before = offset_at(shown - kSecondsPerDay);
  const long after = offset_at(shown + kSecondsPerDay);
  if (before == after) return before;
  std::optional<long> chosen;
  for (const long offset : {before, offset_at(shown), after}) {
    if (offset_at(shown - offset) == offset && (!chosen || (offset > *chosen) == daylight)) chosen = offset;
  }
  return chosen.value_or(before);
}

Value in_nanoseconds(Value seconds) { return exact_multiply(seconds, Value::fixnum(kNanosecondsPerSecond)); }

}  // namespace

Zone Zone::utc() { return {Kind::Utc, Value::fixnum(0), "UTC"_sym}; }

Zone zone_from(Value argument, Time& time) {
  if (argument.is_nil()) return {};
  if (argument.is_integer()) return fixed_zone(argument);
  if (String* name = try_to_string(argument)) return named_zone(*name, time);
  if (responds_to(argument, "utc_to_local"_sym) || responds_to(argument, "local_to_utc"_sym)) {
    return {Zone::Kind::Object, Value::nil(), argument};
  }
  return fixed_zone(to_exact_number(argument));
}

Zone zone_at(Zone zone, Whole seconds) {
  if (zone.kind == Zone::Kind::Object) {
    zone.offset = checked_offset((seconds_shown(ask_zone(zone.name, "utc_to_local"_sym, seconds)) - seconds).value());
    return zone;
  }
  follow_zone_variable();
  const tm rules = local_rules_at(seconds);
  return {zone.kind, Value::fixnum(rules.tm_gmtoff), intern(rules.tm_zone != nullptr ? rules.tm_zone : ""),
          rules.tm_isdst > 0};
}

CalendarTime calendar_in(const Zone& zone, Value nanoseconds) {
  const Whole shown = Whole(exact_floor(exact_add(nanoseconds, in_nanoseconds(zone.offset)))) / kNanosecondsPerSecond;
  if (counts_leap_seconds) follow_zone_variable();
  if (!counts_leap_seconds) return calendar_at(shown);
  const LeapSeconds leaps = leap_seconds_at(Whole(exact_floor(nanoseconds)) / kNanosecondsPerSecond);
  CalendarTime calendar = calendar_at(shown - leaps.count);
  if (leaps.under_way) ++calendar.second;
  return calendar;
}

std::string zone_abbreviation(Time& time) {
  const Value zone = time.zone().name;
  if (zone.is_nil() || zone.is_symbol()) return zone.is_nil() ? "" : std::string(name_of(zone.as_symbol()));
  const Value arguments[] = {make_ascii_string("%Z"), reading_of(time.seconds())};
  Value name = zone.is<String>() ? zone : call_if_responds(zone, "abbr"_sym, Values(arguments).last(1));
  if (name.is_unset()) name = call_if_responds(zone, "strftime"_sym, arguments);
  if (name.is_unset()) name = call_if_responds(zone, "name"_sym);
  return name.is_unset() ? "" : std::string(stringify(name).view());
}

bool is_daylight_saving(Time& time) {
  if (time.zone().kind != Zone::Kind::Object) return time.zone().daylight_saving;
  const Value reading = reading_of(time.seconds());
  const Value answer = call_if_responds(time.zone().name, "dst?"_sym, {&reading, 1});
  return !answer.is_unset() && answer.truthy();
}

Time& place_wall_clock(Time& time, const WallClock& clock, Zone zone, bool daylight) {
  const Whole shown = seconds_at_midnight(clock.year, clock.month, clock.day) +
                      (clock.hour * 3600L + clock.minute * 60L + clock.second);
  const bool sixtieth = clock.second == 60;
  // Reading TZ for every moment in UTC would cost more than the rest of the work.
  if (zone.kind == Zone::Kind::Local || sixtieth || counts_leap_seconds) follow_zone_variable();
  if (zone.kind == Zone::Kind::Object) {
    zone.offset = checked_offset((shown - seconds_of(ask_zone(zone.name, "local_to_utc"_sym, shown))).value());
  }
  const Value offset = zone.kind == Zone::Kind::Local ? Value::fixnum(local_offset_for(shown, daylight)) : zone.offset;
  const long leaps = counts_leap_seconds ? leap_seconds_before(shown - Whole(exact_floor(offset)), sixtieth) : 0;
  time.place(exact_add(in_nanoseconds(exact_subtract((shown + leaps).value(), offset)), clock.nanoseconds), zone);
  time.zone();
  return time;
}

}  // namespace rvm
