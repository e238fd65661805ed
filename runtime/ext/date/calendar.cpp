// Years are counted from March in the formulas, so that a leap day ends one.
#include "runtime/ext/date/calendar.h"

namespace rvm::date {
namespace {

constexpr int kLongestMonth = 31;

Whole day_number(const Calendar& calendar, Whole year, int month, int day) {
  const Whole years = year + (month <= 2 ? 4799 : 4800);
  const Whole julian = years * 365 + years / 4 + (day + (153 * ((month + 9) % 12) + 2) / 5 - 32'083);
  const Whole gregorian = julian - years / 100 + years / 400 + 38;
  return calendar.is_julian(gregorian) ? julian : gregorian;
}

// A change of calendar may have skipped the first days.
Whole first_of_month(const Calendar& calendar, Whole year, int month) {
  for (int day = 1; day < kLongestMonth; ++day) {
    if (const std::optional<Whole> found = calendar.find_civil(year, month, day)) return *found;
  }
  return day_number(calendar, year, month, kLongestMonth);
}

// The Monday of the week that has January 4.
Whole first_of_commercial_year(const Calendar& calendar, Whole year) {
  const Whole fourth = calendar.first_of_year(year) + 3;
  return fourth - fourth % 7;
}

Whole first_of_week_one(const Calendar& calendar, Whole year, int first_weekday) {
  const Whole seventh = calendar.first_of_year(year) + 6;
  return seventh - (seventh + (1 - first_weekday)) % 7;
}

}  // namespace

bool Calendar::is_julian(Whole day) const {
  if (day.is_small()) return static_cast<double>(day.small()) < start;
  return std::isinf(start) ? start > 0 : day < 0;
}

Civil Calendar::civil(Whole day) const {
  Whole centuries = 0;
  Whole days = day + 32'082;
  if (!is_julian(day)) {
    centuries = ((day + 32'044) * 4 + 3) / 146'097;
    days = day + 32'044 - centuries * 146'097 / 4;
  }
  const Whole years = (days * 4 + 3) / 1461;
  const int rest = (days - years * 1461 / 4).to_int();
  const int months = (5 * rest + 2) / 153;
  return {centuries * 100 + years + (months / 10 - 4800), (months + 2) % 12 + 1, rest - (153 * months + 2) / 5 + 1};
}

Commercial Calendar::commercial(Whole day) const {
  Whole year = civil(day - 3).year + 1;
  Whole first = first_of_commercial_year(*this, year);
  if (day < first) {
    year = year - 1;
    first = first_of_commercial_year(*this, year);
  }
  return {year, ((day - first) / 7).to_int() + 1};
}

Whole Calendar::first_of_year(Whole year) const { return first_of_month(*this, year, 1); }

int Calendar::week_number(Whole day, int first_weekday) const {
  return ((day - first_of_week_one(*this, civil(day).year, first_weekday)) / 7).to_int() + 1;
}

std::optional<Whole> Calendar::find_civil(Whole year, int month, int day) const {
  if (month < 0) month += 13;
  if (month < 1 || month > 12 || day < -kLongestMonth || day > kLongestMonth) return std::nullopt;
  const Whole found =
      day < 0 ? first_of_month(*this, year + month / 12, month % 12 + 1) + day : day_number(*this, year, month, day);
  const Civil named = civil(found);
  if (named.year != year || named.month != month || (day >= 0 && named.day != day)) return std::nullopt;
  return found;
}

std::optional<Whole> Calendar::find_ordinal(Whole year, int day) const {
  const Whole found = day < 0 ? first_of_year(year + 1) + day : first_of_year(year) + day - 1;
  return civil(found).year == year ? std::optional(found) : std::nullopt;
}

std::optional<Whole> Calendar::find_commercial(Whole year, int week, int day) const {
  if (day < 0) day += 8;
  const Whole monday = first_of_commercial_year(*this, week < 0 ? year + 1 : year) + 7L * (week < 0 ? week : week - 1);
  if (day < 1 || day > 7 || commercial(monday).year != year) return std::nullopt;
  return monday + (day - 1);
}

std::optional<Whole> Calendar::find_in_week(Whole year, int week, int day, int first_weekday) const {
  const Whole found = first_of_week_one(*this, year, first_weekday) + (7L * (week - 1) + day);
  return civil(found).year == year ? std::optional(found) : std::nullopt;
}

}  // namespace rvm::date
