// Reading text by a strptime template.
#include "runtime/core/numeric/exact.h"
#include "runtime/ext/date/date.h"
#include "runtime/ext/date/text_cursor.h"
#include "runtime/object/hash.h"

namespace rvm::date {
namespace {

constexpr size_t kAnyLength = std::string_view::npos;

struct BoundedNumber {
  std::string_view letters;
  const char* field;
  size_t width;
  int least;
  int most;
  bool spaced = false;  // Whether a space may stand for a zero.
};

constexpr BoundedNumber kNumbers[] = {
    {"de", "mday", 2, 1, 31, true}, {"m", "mon", 2, 1, 12},         {"Hk", "hour", 2, 0, 24, true},
    {"M", "min", 2, 0, 59},         {"S", "sec", 2, 0, 60},         {"Il", "hour", 2, 1, 12, true},
    {"y", "year", 2, 0, 99},        {"g", "cwyear", 2, 0, 99},      {"j", "yday", 3, 1, 366},
    {"U", "wnum0", 2, 0, 53, true}, {"W", "wnum1", 2, 0, 53, true}, {"u", "cwday", 1, 1, 7},
    {"V", "cweek", 2, 1, 53},       {"w", "wday", 1, 0, 6},
};

bool is_among(char letter, std::string_view letters) { return letters.find(letter) != std::string_view::npos; }

// Skips the flags and modifiers after a percent sign, which change nothing in reading.
void skip_modifiers(TextCursor& format) {
  if (is_among(format.peek(), "-_0^#") && format.rest.size() > 1) format.rest.remove_prefix(1);
  if (format.peek() == 'E' && is_among(format.peek(1), "cCxXyY")) format.take('E');
  if (format.peek() == 'O' && is_among(format.peek(1), "deHImMSuUVwWy")) format.take('O');
  TextCursor after_colons = format;
  after_colons.take_while([](char character) { return character == ':'; }, 3);
  if (after_colons.peek() == 'z') format = after_colons;
}

bool starts_with_digits(TextCursor format) {
  if (!format.take('%')) return is_digit(format.peek());
  if (!format.take('E')) format.take('O');
  return is_among(format.peek(), "CDdeFGgHIjkLlMmNQRrSsTUuVvWwXxYy");
}

bool take_numeric_zone(TextCursor& cursor) {
  if (!cursor.take_word("gmt") && cursor.take_word("ut")) cursor.take_word("c");
  if (!(cursor.take('+') || cursor.take('-')) || cursor.take_digits().empty()) return false;
  for (const std::string_view separators : {",.:", ":"}) {
    if (!is_among(cursor.peek(), separators) || !is_digit(cursor.peek(1))) break;
    cursor.rest.remove_prefix(1);
    cursor.take_digits();
  }
  return true;
}

bool at_word_end(const TextCursor& cursor) {
  return !is_letter(cursor.peek()) && !is_digit(cursor.peek()) && cursor.peek() != '_';
}

// As in "E. Africa Standard Time".
bool take_long_zone(TextCursor& cursor) {
  const std::string_view start = cursor.rest;
  const auto is_part = [](char character) { return is_letter(character) || is_space(character) || character == '.'; };
  for (size_t length = cursor.take_while(is_part).size(); length > 0; --length) {
    cursor.rest = start.substr(length);
    if (!cursor.take_word("standard") && !cursor.take_word("daylight")) continue;
    if (!cursor.take_while(is_space).empty() && cursor.take_word("time") && at_word_end(cursor)) return true;
  }
  return false;
}

bool take_short_zone(TextCursor& cursor) {
  if (cursor.take_while(is_letter).empty()) return false;
  TextCursor longer = cursor;
  if (!longer.take_while(is_space, 1).empty() && longer.take_word("dst") && at_word_end(longer)) cursor = longer;
  return at_word_end(cursor);
}

class TemplateReader {
 public:
  explicit TemplateReader(String& source) : source_(source), text_{source.view()} {}

  Value read(std::string_view format) {
    if (!follow({format})) return Value::nil();
    if (!text_.rest.empty()) fields_.store("leftover"_sym, piece(text_.rest));
    for (const Symbol name : {"cwyear"_sym, "year"_sym}) {
      const Value year = fields_.find(name);
      if (century_ && !year.is_unset()) set(name, Whole(year) + *century_ * 100);
    }
    if (const Value hour = fields_.find("hour"_sym); afternoon_ && !hour.is_unset()) {
      set("hour"_sym, Whole(hour) % 12 + (*afternoon_ ? 12 : 0));
    }
    return fields_;
  }

 private:
  String& piece(std::string_view part) const { return String::make(part, source_.encoding()); }

  bool set(Symbol name, std::optional<Whole> number) {
    if (number) fields_.store(name, number->value());
    return number.has_value();
  }

  bool follow(TextCursor format) {
    while (!format.rest.empty()) {
      const bool is_directive = format.rest.size() > 1 && format.take('%');
      if (is_directive) skip_modifiers(format);
      const char letter = format.peek();
      format.rest.remove_prefix(1);
      if (!(is_directive ? directive(letter, starts_with_digits(format)) : literal(letter))) return false;
    }
    return true;
  }

  bool literal(char character) {
    if (!is_space(character)) return text_.take(character);
    text_.skip_spaces();
    return true;
  }

  // `crowded` says that more digits follow at once, so that a field of any length has to take its usual one.
  bool directive(char letter, bool crowded) {
    const auto width = [crowded](size_t usual) { return crowded ? usual : kAnyLength; };
    switch (letter) {
      case 'A':
      case 'a': return set("wday"_sym, take_name(kDayNames, 0));
      case 'B':
      case 'b':
      case 'h': return set("mon"_sym, take_name(kMonthNames, 1));
      case 'C': return (century_ = take_signed(width(2))).has_value();
      case 'Y':
      case 'G': century_.reset(); return set(letter == 'Y' ? "year"_sym : "cwyear"_sym, take_signed(width(4)));
      case 'L':
      case 'N': return fraction(width(letter == 'L' ? 3 : 9));
      case 'P':
      case 'p': return meridiem();
      case 's':
      case 'Q': return seconds(letter == 'Q');
      case 'Z':
      case 'z': return zone();
      case 'n':
      case 't': return literal(' ');
      case '%': return literal('%');
      default: return tabled(letter);
    }
  }

  bool tabled(char letter) {
    if (const std::string_view expansion = expansion_of(letter); !expansion.empty()) return follow({expansion});
    for (const BoundedNumber& number : kNumbers) {
      if (is_among(letter, number.letters)) return bounded(number, letter == 'y' || letter == 'g');
    }
    return text_.take('%') && text_.take(letter);
  }

  bool bounded(const BoundedNumber& rule, bool is_year) {
    const std::string_view digits = text_.take_digits(rule.spaced && text_.take(' ') ? 1 : rule.width);
    const Whole number = number_from(digits);
    if (digits.empty() || number < rule.least || number > rule.most) return false;
    if (is_year && !century_) century_ = number >= 69 ? 19 : 20;
    return set(intern(rule.field), number);
  }

  std::optional<Whole> take_name(std::span<const std::string_view> names, long first_number) {
    for (const size_t length : {kAnyLength, size_t{3}}) {
      for (long index = 0; index < std::ssize(names); ++index) {
        if (text_.take_word(names[index].substr(0, length))) return first_number + index;
      }
    }
    return std::nullopt;
  }

  std::optional<Whole> take_signed(size_t most) {
    const bool negative = !text_.take('+') && text_.take('-');
    const std::string_view digits = text_.take_digits(most);
    if (digits.empty()) return std::nullopt;
    return negative ? -number_from(digits) : number_from(digits);
  }

  bool fraction(size_t most) {
    const size_t before = text_.rest.size() - (is_digit(text_.peek()) ? 0 : 1);
    const std::optional<Whole> number = take_signed(most);
    if (!number) return false;
    const Value scale = power_of_ten(static_cast<long>(before - text_.rest.size()));
    fields_.store("sec_fraction"_sym, make_rational(number->value(), scale));
    return true;
  }

  bool seconds(bool in_thousandths) {
    const std::optional<Whole> count = text_.peek() == '+' ? std::nullopt : take_signed(kAnyLength);
    if (!count) return false;
    fields_.store("seconds"_sym, in_thousandths ? make_rational(count->value(), Value::fixnum(1000)) : count->value());
    return true;
  }

  bool meridiem() {
    afternoon_ = text_.take_word("p");
    return (*afternoon_ || text_.take_word("a")) && (text_.take_word("m") || text_.take_word(".m."));
  }

  bool zone() {
    for (const auto take : {take_numeric_zone, take_long_zone, take_short_zone}) {
      TextCursor after = text_;
      if (!take(after)) continue;
      const std::string_view name = text_.rest.substr(0, text_.rest.size() - after.rest.size());
      fields_.store("zone"_sym, piece(name));
      fields_.store("offset"_sym, zone_offset(name));
      text_ = after;
      return true;
    }
    return false;
  }

  String& source_;
  TextCursor text_;
  Hash& fields_ = Hash::make(8);
  std::optional<Whole> century_;
  std::optional<bool> afternoon_;
};

}  // namespace

Value read_by_template(String& text, String& format) { return TemplateReader(text).read(format.view()); }

}  // namespace rvm::date
