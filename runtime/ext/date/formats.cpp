// Writing a Date or a DateTime as text.
#include <algorithm>

#include "runtime/core/encoding/encoding.h"
#include "runtime/core/numeric/exact.h"
#include "runtime/ext/date/date.h"
#include "runtime/object/module.h"

namespace rvm::date {
namespace {

std::string zone_text(int offset) {
  const int minutes = std::abs(offset) / 60;
  return fmt::format("{}{:02}:{:02}", offset < 0 ? '-' : '+', minutes / 60, minutes % 60);
}

// It works out only what the format may ask for.
FormattedTime formatted(Date& self, std::string_view format) {
  const auto mentions = [&](std::string_view letters) {
    return std::find_first_of(format.begin(), format.end(), letters.begin(), letters.end()) != format.end();
  };
  const Moment& moment = self.moment();
  const Civil& civil = self.civil();
  const CalendarTime calendar{
      civil.year.value(),      civil.month,        civil.day,      moment.second / 3600,
      moment.second / 60 % 60, moment.second % 60, self.weekday(), mentions("jUWGgV") ? self.day_of_year() : 0};
  const Whole seconds = mentions("sQ") ? moment.utc_seconds() - kUnixEpoch * kSecondsPerDay : 0;
  return {.calendar = calendar,
          .nanoseconds = exact_add((seconds * kNanosecondsPerSecond).value(), moment.nanoseconds),
          .offset = moment.offset,
          .is_date = true,
          .zone = mentions("Z+") ? zone_text(moment.offset) : ""};
}

Value text_of(Date& self, std::string_view format) {
  return make_ascii_string(format_time(format, formatted(self, format)));
}

template <SymbolSpelling kFormat>
Value fixed(Date& self) {
  return text_of(self, kFormat.text);
}

template <SymbolSpelling kDefault>
Value strftime(Date& self, String* format) {
  return format != nullptr ? format_time(*format, formatted(self, format->view())) : fixed<kDefault>(self);
}

Value httpdate(Date& self) {
  return text_of(make_date(*date_class, self.moment().in_zone(0), self.calendar()), "%a, %d %b %Y %T GMT");
}

struct Era {
  char letter;
  long first_day;
  long year_before;
};
constexpr Era kEras[] = {{'R', 2'458'605, 2018},
                         {'H', 2'447'535, 1988},
                         {'S', 2'424'875, 1925},
                         {'T', 2'419'614, 1911},
                         {'M', 2'405'160, 1867}};

std::string japanese_format(Date& self) {
  const auto* era = std::ranges::find_if(kEras, [&](const Era& each) { return self.moment().day >= each.first_day; });
  if (era == std::end(kEras)) return "%F";
  return fmt::format("{}{:0>2}.%m.%d", era->letter, integer_to_text((self.civil().year - era->year_before).value()));
}

// A letter that names no era stands for Heisei.
long year_before_era(int letter) {
  const auto* era = std::ranges::find(kEras, std::toupper(letter), &Era::letter);
  return era != std::end(kEras) ? era->year_before : year_before_era('H');
}

std::string clock_format(std::optional<long> digits) {
  return digits > 0 ? fmt::format("T%T.%{}N%:z", *digits) : "T%T%:z";
}

}  // namespace

void define_formats(ClassBuilder& date, ClassBuilder& date_time) {
  date.method("strftime", strftime<"%F">);
  for (const char* name : {"to_s", "iso8601", "xmlschema"}) date.method(name, fixed<"%F">);
  for (const char* name : {"rfc2822", "rfc822"}) date.method(name, fixed<"%a, %-d %b %Y %T %z">);
  for (const char* name : {"ctime", "asctime"}) date.method(name, fixed<"%c">);
  date.method("rfc3339", fixed<"%FT%T%:z">);
  date.method("httpdate", httpdate);
  date.method("jisx0301", [](Date& self) { return text_of(self, japanese_format(self)); });

  date_time.method("strftime", strftime<"%FT%T%:z">);
  date_time.method("to_s", fixed<"%FT%T%:z">);
  date_time.method("zone", fixed<"%Z">);
  for (const char* name : {"iso8601", "xmlschema", "rfc3339"}) {
    date_time.method(name,
                     [](Date& self, std::optional<long> digits) { return text_of(self, "%F" + clock_format(digits)); });
  }
  date_time.method("jisx0301", [](Date& self, std::optional<long> digits) {
    return text_of(self, japanese_format(self) + clock_format(digits));
  });
  define_primitive("date_year_before_era", year_before_era);
}

}  // namespace rvm::date
