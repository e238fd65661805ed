// Finding the moment that the fields read from some text stand for. Missing larger fields come from today, and missing
// smaller ones are as early as they can be.
#include <algorithm>
#include <vector>

#include "runtime/core/numeric/exact.h"
#include "runtime/core/time/time.h"
#include "runtime/ext/date/date.h"
#include "runtime/object/hash.h"
#include "runtime/object/module.h"

namespace rvm::date {
namespace {

enum Name : uint8_t { Jd, Year, Yday, Mon, Mday, Cwyear, Cweek, Cwday, Wday, Wnum0, Wnum1, Hour, Min, Sec, kNameCount };

Symbol key_of(Name name) {
  static const Symbol kKeys[] = {"jd"_sym,     "year"_sym,  "yday"_sym,  "mon"_sym,  "mday"_sym,
                                 "cwyear"_sym, "cweek"_sym, "cwday"_sym, "wday"_sym, "wnum0"_sym,
                                 "wnum1"_sym,  "hour"_sym,  "min"_sym,   "sec"_sym};
  return kKeys[name];
}

// A way of naming a day. The one with the most fields present fills in the rest; the earlier wins a tie.
struct Scheme {
  enum class Gaps : uint8_t { Stay, Today, ThisWeek, Filled };

  Gaps gaps;
  std::vector<Name> names;
};

const std::vector<Scheme>& schemes() {
  using enum Scheme::Gaps;
  static const std::vector<Scheme> kSchemes = {
      {Today, {}},
      {Filled, {Year, Yday}},
      {Filled, {Year, Mon, Mday}},
      {Filled, {Cwyear, Cweek, Cwday}},
      {ThisWeek, {Wday}},
      {Filled, {Year, Wnum0, Wday}},
      {Filled, {Year, Wnum1, Wday}},
      {Stay, {Cwyear, Cweek, Wday}},
      {Stay, {Year, Wnum0, Cwday}},
      {Stay, {Year, Wnum1, Cwday}},
  };
  return kSchemes;
}

Whole todays(Name name) {
  const Calendar calendar;
  const Whole day = present().day;
  switch (name) {
    case Year: return calendar.civil(day).year;
    case Mon: return calendar.civil(day).month;
    case Cwyear: return calendar.commercial(day).year;
    case Cweek: return calendar.commercial(day).week;
    default: return calendar.week_number(day, name == Wnum0 ? 0 : 1);
  }
}

class Fields {
 public:
  explicit Fields(Hash& hash) {
    for (const auto entry : hash) {
      if (!entry.value.is_nil()) store(entry.key, entry.value);
    }
    if (!seconds_.is_nil()) spread_seconds();
  }

  std::optional<Whole> day(Calendar calendar, bool with_time) {
    if (!has(Jd)) complete(with_time);
    std::optional<Whole> found = values_[Jd];
    if (!found && has(Year) && has(Yday)) found = calendar.find_ordinal(*values_[Year], small(Yday));
    if (!found && has(Year) && has(Mon) && has(Mday))
      found = calendar.find_civil(*values_[Year], small(Mon), small(Mday));
    if (!found) found = commercial(calendar);
    if (!found) found = in_week(calendar, Wnum0, 0);
    return found ? found : in_week(calendar, Wnum1, 1);
  }

  Moment moment_on(Whole day) const {
    const int second = small(Sec) == 60 ? 59 : small(Sec);
    const long seconds = small(Hour) * 3600L + small(Min) * 60L + second;
    if (small(Min) > 59 || second > 59 || seconds > kSecondsPerDay) raise_date_error();
    const Moment midnight{.day = day, .offset = usable_offset(offset_)};
    return midnight.plus(seconds, exact_multiply(fraction_, Value::fixnum(kNanosecondsPerSecond)));
  }

 private:
  bool has(Name name) const { return values_[name].has_value(); }
  int small(Name name) const { return to_int32(values_[name].value_or(0).value()); }

  void store(Value key, Value value) {
    if (key == "seconds"_sym) seconds_ = to_exact_number(value);
    if (key == "sec_fraction"_sym) fraction_ = to_exact_number(value);
    if (key == "offset"_sym) offset_ = to_exact_number(value);
    for (int name = 0; name < kNameCount; ++name) {
      if (key == key_of(static_cast<Name>(name))) values_[name] = Whole(to_integer(value));
    }
  }

  void spread_seconds() {
    const Value shown = exact_add(seconds_, offset_);
    const Whole whole(exact_floor(shown));
    values_[Jd] = whole / kSecondsPerDay + kUnixEpoch;
    values_[Hour] = whole / 3600 % 24;
    values_[Min] = whole / 60 % 60;
    values_[Sec] = whole % 60;
    fraction_ = exact_subtract(shown, whole.value());
  }

  void complete(bool with_time) {
    const auto present_in = [&](const Scheme& scheme) {
      return std::ranges::count_if(scheme.names, [&](Name name) { return has(name); });
    };
    const Scheme& scheme = *std::ranges::max_element(schemes(), {}, present_in);
    if (scheme.gaps == Scheme::Gaps::Today && with_time && (has(Hour) || has(Min) || has(Sec))) {
      values_[Jd] = present().day;
    } else if (scheme.gaps == Scheme::Gaps::ThisWeek) {
      const Whole today = present().day;
      values_[Jd] = today - (today + 1) % 7 + *values_[Wday];
    } else if (scheme.gaps == Scheme::Gaps::Filled) {
      fill(scheme.names);
    }
  }

  void fill(const std::vector<Name>& names) {
    for (auto name = names.begin(); !has(*name); ++name) values_[*name] = todays(*name);
    if (names.back() == Wday && !has(Wday)) values_[Wday] = values_[Cwday].value_or(names[1] == Wnum0 ? 0 : 1);
    for (const Name name : names) {
      if (!has(name)) values_[name] = name == Wnum0 || name == Wnum1 ? 0 : 1;
    }
  }

  std::optional<Whole> commercial(Calendar calendar) const {
    if (!has(Cwyear) || !has(Cweek) || (!has(Cwday) && !has(Wday))) return std::nullopt;
    return calendar.find_commercial(*values_[Cwyear], small(Cweek),
                                    has(Cwday) ? small(Cwday) : (small(Wday) + 6) % 7 + 1);
  }

  std::optional<Whole> in_week(Calendar calendar, Name week, int first_weekday) const {
    if (!has(Year) || !has(week) || (!has(Cwday) && !has(Wday))) return std::nullopt;
    const int day = (small(has(Wday) ? Wday : Cwday) + 7 - first_weekday) % 7;
    return calendar.find_in_week(*values_[Year], small(week), day, first_weekday);
  }

  std::optional<Whole> values_[kNameCount];
  Value seconds_;  // Since 1970.
  Value fraction_ = Value::fixnum(0);
  Value offset_ = Value::fixnum(0);
};

}  // namespace

Date& date_from_fields(Module& klass, Value fields, Calendar calendar) {
  if (!fields.is<Hash>()) raise_date_error();
  const bool with_time = inherits(klass, *date_time_class);
  Fields known(fields.as<Hash>());
  const Whole day = existing(known.day(calendar, with_time));
  return make_date(klass, with_time ? known.moment_on(day) : Moment{day}, calendar);
}

}  // namespace rvm::date
