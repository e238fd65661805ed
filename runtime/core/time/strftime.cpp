// The directives of strftime, for Time and Date.
#include <algorithm>
#include <array>

#include "runtime/core/numeric/numeric.h"
#include "runtime/core/text/encoding.h"
#include "runtime/core/time/calendar.h"
#include "runtime/object/array.h"

namespace rvm {
namespace {

constexpr std::array<std::string_view, 7> kDayNames = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                                       "Thursday", "Friday", "Saturday"};
constexpr std::array<std::string_view, 12> kMonthNames = {"January",   "February", "March",    "April",
                                                          "May",       "June",     "July",     "August",
                                                          "September", "October",  "November", "December"};
constexpr long kWidest = 1 << 20;

struct Directive {
  char padding = 0;  // '0' or ' ', if it was chosen.
  bool unpadded = false;
  bool upper_case = false;
  bool other_case = false;
  long width = 0;
  int colons = 0;
  char letter = 0;
};

// Reads what follows a percent sign. The letter is 0 if it is not a directive.
Directive read_directive(std::string_view& format) {
  Directive directive;
  const auto take = [&](std::string_view choices) {
    const char next = !format.empty() && choices.find(format[0]) != std::string_view::npos ? format[0] : '\0';
    if (next != 0) format.remove_prefix(1);
    return next;
  };
  while (const char flag = take("-0_^#")) {
    directive.unpadded |= flag == '-';
    directive.upper_case |= flag == '^';
    directive.other_case |= flag == '#';
    if (flag == '0' || flag == '_') directive.padding = flag == '0' ? '0' : ' ';
  }
  while (const char digit = take("0123456789")) {
    directive.width = directive.width * 10 + digit - '0';
    if (directive.width > kWidest) raise_errno(ERANGE, "strftime width");
  }
  while (take(":") != 0) ++directive.colons;
  const char modifier = directive.colons == 0 ? take("EO") : '\0';
  if (directive.colons > 0) {
    directive.letter = directive.colons <= 3 ? take("z") : '\0';
  } else if (modifier != 0) {
    directive.letter = take(modifier == 'E' ? "cCxXyY" : "deHkIlmMSuUVwWy");
  } else {
    directive.letter = take("aAbBcCdDeFgGhHIjklLmMnNpPQrRsStTuUvVwWxXyYzZ+%");
  }
  return directive;
}

std::string_view expansion_of(char letter) {
  switch (letter) {
    case 'c': return "%a %b %e %H:%M:%S %Y";
    case 'D':
    case 'x': return "%m/%d/%y";
    case 'F': return "%Y-%m-%d";
    case 'r': return "%I:%M:%S %p";
    case 'R': return "%H:%M";
    case 'T':
    case 'X': return "%H:%M:%S";
    case 'v': return "%e-%^b-%Y";
    case '+': return "%a %b %e %H:%M:%S %Z %Y";
    default: return {};
  }
}

class Formatter {
 public:
  Formatter(const FormattedTime& time, bool for_date) : time_(time), calendar_(time.calendar), for_date_(for_date) {}

  std::string run(std::string_view format) const {
    std::string text;
    for (size_t percent = 0; (percent = format.find('%')) != std::string_view::npos;) {
      text += format.substr(0, percent);
      const std::string_view start = format.substr(percent);
      format.remove_prefix(percent + 1);
      const Directive directive = read_directive(format);
      const bool known = directive.letter != 0 && (for_date_ || (directive.letter != 'Q' && directive.letter != '+'));
      text += known ? render(directive) : start.substr(0, start.size() - format.size());
    }
    return text += format;
  }

 private:
  struct Number {
    Value value;
    long width;
    char padding = '0';
  };

  std::string render(const Directive& directive) const {
    if (directive.letter == 'z') return offset(directive);
    if (directive.letter == 'L' || directive.letter == 'N') return fraction(directive);
    if (const std::optional<Number> found = number(directive.letter)) return padded(*found, directive);
    std::string text = words(directive.letter);
    const bool lower = directive.other_case && (directive.letter == 'p' || directive.letter == 'Z');
    const bool upper = directive.upper_case || (directive.other_case && expansion_of(directive.letter).empty());
    if (lower || upper) std::ranges::transform(text, text.begin(), lower ? ::tolower : ::toupper);
    const long missing = directive.unpadded || text.empty() ? 0 : directive.width - std::ssize(text);
    return text.insert(0, std::max(missing, 0L), directive.padding == '0' ? '0' : ' ');
  }

  std::string words(char letter) const {
    switch (letter) {
      case 'A': return std::string(kDayNames[calendar_.day_of_week]);
      case 'a': return words('A').substr(0, 3);
      case 'B': return std::string(kMonthNames[calendar_.month - 1]);
      case 'b':
      case 'h': return words('B').substr(0, 3);
      case 'p': return calendar_.hour < 12 ? "AM" : "PM";
      case 'P': return calendar_.hour < 12 ? "am" : "pm";
      case 'Z': return time_.zone;
      case 'n': return "\n";
      case 't': return "\t";
      case '%': return "%";
      default: return run(expansion_of(letter));
    }
  }

  std::optional<Number> number(char letter) const {
    const auto small = [](long value, long width, char padding = '0') {
      return Number{Value::fixnum(value), width, padding};
    };
    const auto year = [](Value value) { return Number{value, integer_sign(value) < 0 ? 5 : 4}; };
    const Value hundred = Value::fixnum(100);
    const int days_since_monday = (calendar_.day_of_week + 6) % 7;
    switch (letter) {
      case 'Y': return year(calendar_.year);
      case 'C': return Number{integer_divide(calendar_.year, hundred), 2};
      case 'y': return Number{integer_modulo(calendar_.year, hundred), 2};
      case 'm': return small(calendar_.month, 2);
      case 'd': return small(calendar_.day, 2);
      case 'e': return small(calendar_.day, 2, ' ');
      case 'j': return small(calendar_.day_of_year, 3);
      case 'H': return small(calendar_.hour, 2);
      case 'k': return small(calendar_.hour, 2, ' ');
      case 'I': return small((calendar_.hour + 11) % 12 + 1, 2);
      case 'l': return small((calendar_.hour + 11) % 12 + 1, 2, ' ');
      case 'M': return small(calendar_.minute, 2);
      case 'S': return small(calendar_.second, 2);
      case 's': return Number{in_units(0), 1};
      case 'Q': return Number{in_units(3), 1};
      case 'u': return small(days_since_monday + 1, 1);
      case 'w': return small(calendar_.day_of_week, 1);
      case 'U': return small((calendar_.day_of_year + 6 - calendar_.day_of_week) / 7, 2);
      case 'W': return small((calendar_.day_of_year + 6 - days_since_monday) / 7, 2);
      case 'G': return year(iso_week().first);
      case 'g': return Number{integer_modulo(iso_week().first, hundred), 2};
      case 'V': return small(iso_week().second, 2);
      default: return std::nullopt;
    }
  }

  static std::string padded(const Number& number, const Directive& directive) {
    std::string text = integer_to_text(number.value);
    const char padding = directive.padding != 0 ? directive.padding : number.padding;
    const long width = directive.unpadded ? 0 : (directive.width != 0 ? directive.width : number.width);
    return text.insert(padding == '0' && text[0] == '-' ? 1 : 0, std::max(width - std::ssize(text), 0L), padding);
  }

  // A week belongs to the year that its Thursday is in.
  std::pair<Value, int> iso_week() const {
    const auto days_in = [](Value year) {
      const long rest = integer_modulo(year, Value::fixnum(400)).as_fixnum();
      return rest % 4 == 0 && (rest % 100 != 0 || rest == 0) ? 366 : 365;
    };
    const int thursday = calendar_.day_of_year - (calendar_.day_of_week + 6) % 7 + 3;
    if (thursday > days_in(calendar_.year)) return {integer_add(calendar_.year, Value::fixnum(1)), 1};
    if (thursday >= 1) return {calendar_.year, (thursday + 6) / 7};
    const Value earlier = integer_subtract(calendar_.year, Value::fixnum(1));
    return {earlier, (thursday + days_in(earlier) + 6) / 7};
  }

  static Value power_of_ten(long exponent) { return integer_power(Value::fixnum(10), Value::fixnum(exponent)); }

  // The time since 1970, in seconds with so many decimal places.
  Value in_units(long places) const {
    const Value moment = time_.nanoseconds;
    const bool whole = moment.is_integer();
    return integer_divide(integer_multiply(whole ? moment : rational_numerator(moment), power_of_ten(places)),
                          integer_multiply(whole ? Value::fixnum(1) : rational_denominator(moment), power_of_ten(9)));
  }

  std::string fraction(const Directive& directive) const {
    const long places = directive.width != 0 ? directive.width : (directive.letter == 'L' ? 3 : 9);
    return padded({integer_modulo(in_units(places), power_of_ten(places)), places}, {});
  }

  std::string offset(const Directive& directive) const {
    const long seconds = std::abs(time_.offset);
    int colons = directive.colons;
    std::string rest = fmt::format("{}{:02}", colons == 0 ? "" : ":", seconds / 60 % 60);
    if (colons == 2 || (colons == 3 && seconds % 60 != 0)) rest += fmt::format(":{:02}", seconds % 60);
    if (colons == 3 && seconds % 3600 == 0) rest.clear();
    const bool negative = time_.offset < 0 || (time_.utc && directive.unpadded);
    const std::string hours = fmt::format("{}{}", negative ? '-' : '+', seconds / 3600);
    const long missing = std::max(std::max(directive.width - std::ssize(rest), 3L) - std::ssize(hours), 0L);
    const bool spaces = directive.padding == ' ';
    const bool bare = directive.unpadded && spaces && directive.width == 0;
    return std::string(hours).insert(spaces ? 0 : 1, bare ? 0 : missing, spaces ? ' ' : '0') + rest;
  }

  const FormattedTime& time_;
  const CalendarTime& calendar_;
  bool for_date_;
};

String& run_format(String& format, const FormattedTime& time, bool for_date) {
  if (!is_ascii_compatible(format.encoding())) {
    raise_error(classes.ArgumentError, "format should have ASCII compatible encoding");
  }
  return String::make(Formatter(time, for_date).run(std::string(format.view())), format.encoding());
}

// `fields` has those of a CalendarTime, in order.
Value format_date(String& format, Array& fields, Value nanoseconds, long offset, String& zone) {
  const auto at = [&](long index) { return to_int32(fields.at(index)); };
  const CalendarTime calendar{fields.at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)};
  return run_format(format, {calendar, nanoseconds, offset, false, std::string(zone.view())}, true);
}

}  // namespace

String& format_time(String& format, const FormattedTime& time) { return run_format(format, time, false); }

void define_time_format() { define_primitive("format_date", format_date); }

}  // namespace rvm
