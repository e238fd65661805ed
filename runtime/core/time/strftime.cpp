// The directives of strftime, for Time and Date.
#include <algorithm>

#include "runtime/core/encoding/encoding.h"
#include "runtime/core/numeric/numeric.h"
#include "runtime/core/time/calendar.h"

namespace rvm {
namespace {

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

constexpr std::string_view kLetters = "aAbBcCdDeFgGhHIjklLmMnNpPQrRsStTuUvVwWxXyYzZ+%";

bool is_directive_letter(char character) {
  static constexpr auto kTable = [] {
    std::array<bool, 256> table{};
    for (const char letter : kLetters) table[letter] = true;
    return table;
  }();
  return kTable[static_cast<unsigned char>(character)];
}

// Reads what follows a percent sign. The letter is 0 if it is not a directive.
Directive read_directive(std::string_view& format) {
  Directive directive;
  if (!format.empty() && is_directive_letter(format[0])) {
    directive.letter = format[0];
    format.remove_prefix(1);
    return directive;
  }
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
    directive.letter = take(kLetters);
  }
  return directive;
}

class Formatter {
 public:
  explicit Formatter(const FormattedTime& time) : time_(time), calendar_(time.calendar) {}

  void add(std::string_view format) {
    while (!format.empty()) {
      const std::string_view start = format;
      format.remove_prefix(1);
      const Directive directive = start[0] == '%' ? read_directive(format) : Directive{};
      if (directive.letter != 0 && (time_.is_date || (directive.letter != 'Q' && directive.letter != '+'))) {
        add_directive(directive);
      } else {
        for (const char character : start.substr(0, start.size() - format.size())) text += character;
      }
    }
  }

  std::string text;

 private:
  struct Number {
    Value value;
    long width;
    char padding = '0';
  };

  void add_directive(const Directive& directive) {
    if (directive.letter == 'z') return add_offset(directive);
    if (directive.width == 0 && add_common_expansion(directive.letter)) return;
    if (directive.letter == 'L' || directive.letter == 'N') return add_fraction(directive);
    if (const std::optional<Number> found = number(directive.letter)) return add_number(*found, directive);
    const long start = std::ssize(text);
    const std::string_view expansion = expansion_of(directive.letter);
    text += words(directive.letter);
    add(expansion);
    const bool lower = directive.other_case && (directive.letter == 'p' || directive.letter == 'Z');
    const bool upper = directive.upper_case || (directive.other_case && expansion.empty());
    if (lower || upper) std::transform(&text[start], &text[text.size()], &text[start], lower ? ::tolower : ::toupper);
    const long length = std::ssize(text) - start;
    if (!directive.unpadded && length > 0) pad(start, directive.width - length, directive.padding == '0' ? '0' : ' ');
  }

  // Timestamps are made of these two, so they are written without reading their expansions.
  bool add_common_expansion(char letter) {
    const auto add_pair = [&](long number, char then) {
      text += static_cast<char>('0' + number / 10);
      text += static_cast<char>('0' + number % 10);
      if (then != 0) text += then;
    };
    const Whole year(calendar_.year);
    if (letter == 'F' && year >= 0 && year <= 9999) {
      add_pair(year.small() / 100, 0);
      add_pair(year.small() % 100, '-');
      add_pair(calendar_.month, '-');
      add_pair(calendar_.day, 0);
      return true;
    }
    if (letter != 'T') return false;
    add_pair(calendar_.hour, ':');
    add_pair(calendar_.minute, ':');
    add_pair(calendar_.second, 0);
    return true;
  }

  void pad(size_t position, long count, char padding) {
    if (count > 0) text.insert(position, count, padding);
  }

  std::string_view words(char letter) const {
    switch (letter) {
      case 'A': return kDayNames[calendar_.day_of_week];
      case 'a': return words('A').substr(0, 3);
      case 'B': return kMonthNames[calendar_.month - 1];
      case 'b':
      case 'h': return words('B').substr(0, 3);
      case 'p': return calendar_.hour < 12 ? "AM" : "PM";
      case 'P': return calendar_.hour < 12 ? "am" : "pm";
      case 'Z': return time_.zone;
      case 'n': return "\n";
      case 't': return "\t";
      case '%': return "%";
      default: return "";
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

  void add_number(const Number& number, const Directive& directive) {
    const char padding = directive.padding != 0 ? directive.padding : number.padding;
    const long width = directive.unpadded ? 0 : (directive.width != 0 ? directive.width : number.width);
    if (const Whole value(number.value); width == 2 && value >= 0 && value < 100) {
      text += value < 10 ? padding : static_cast<char>('0' + value.small() / 10);
      text += static_cast<char>('0' + value.small() % 10);
      return;
    }
    const std::string digits = integer_to_text(number.value);
    const size_t sign = padding == '0' && digits[0] == '-' ? 1 : 0;
    text += digits;
    pad(text.size() - digits.size() + sign, width - std::ssize(digits), padding);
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

  // The time since 1970, in seconds with so many decimal places.
  Value in_units(long places) const {
    const Value moment = time_.nanoseconds;
    if (places <= 9) return integer_divide(exact_floor(moment), power_of_ten(9 - places));
    return exact_floor(exact_multiply(moment, power_of_ten(places - 9)));
  }

  void add_fraction(const Directive& directive) {
    const long places = directive.width != 0 ? directive.width : (directive.letter == 'L' ? 3 : 9);
    add_number({integer_modulo(in_units(places), power_of_ten(places)), places}, {});
  }

  void add_offset(const Directive& directive) {
    const long seconds = std::abs(time_.offset);
    const int colons = directive.colons;
    const size_t start = text.size();
    text += time_.offset < 0 || (time_.utc && directive.unpadded) ? '-' : '+';
    add_number({Value::fixnum(seconds / 3600), 1}, {});
    const auto hours_length = static_cast<long>(text.size() - start);
    const auto add_pair = [&](long number) {
      if (colons != 0) text += ':';
      add_number({Value::fixnum(number), 2}, {});
    };
    if (colons != 3 || seconds % 3600 != 0) add_pair(seconds / 60 % 60);
    if (colons == 2 || (colons == 3 && seconds % 60 != 0)) add_pair(seconds % 60);
    const bool spaces = directive.padding == ' ';
    const bool bare = directive.unpadded && (time_.is_date || (spaces && directive.width == 0));
    const long missing =
        std::max(directive.width - static_cast<long>(text.size() - start), bare ? 0 : 3 - hours_length);
    pad(spaces ? start : start + 1, missing, spaces ? ' ' : '0');
  }

  const FormattedTime& time_;
  const CalendarTime& calendar_;
};

}  // namespace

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

std::string format_time(std::string_view format, const FormattedTime& time) {
  constexpr size_t kUsualLength = 40;
  Formatter formatter(time);
  formatter.text.reserve(kUsualLength);
  formatter.add(format);
  return std::move(formatter.text);
}

String& format_time(String& format, const FormattedTime& time) {
  if (!is_ascii_compatible(format.encoding())) {
    raise_error(classes.ArgumentError, "format should have ASCII compatible encoding");
  }
  return String::make(format_time(format.view(), time), format.encoding());
}

}  // namespace rvm
