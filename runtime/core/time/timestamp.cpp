// Reading the String that Time.new takes, such as "2024-05-06 07:08:09.5 +09:00".
#include "runtime/core/encoding/encoding.h"
#include "runtime/core/numeric/numeric.h"
#include "runtime/core/time/time.h"

namespace rvm {
namespace {

constexpr std::string_view kSpaces = " \t\n\v\f\r";

class TimestampReader {
 public:
  explicit TimestampReader(String& string) : string_(string), text_(string.view()) {}

  WallClock read(long precision, Value& zone) {
    if (text_.empty() || is_space(text_.front()) || is_space(text_.back())) refuse();
    WallClock clock{read_year()};
    const bool has_month = take('-');
    if (has_month) clock.month = read_pair("mon");
    const bool has_day = has_month && take('-');
    if (has_day) clock.day = read_pair("mday");
    const bool has_clock = has_day && take_clock_separator();
    if (has_clock) read_clock(clock, precision);
    if (!read_zone(zone) && has_month && !has_clock) raise_error(classes.ArgumentError, "no time information");
    return clock;
  }

 private:
  static bool is_space(char character) { return kSpaces.find(character) != std::string_view::npos; }
  static bool is_digit(char character) { return character >= '0' && character <= '9'; }

  [[noreturn]] void refuse() const { raise_error(classes.ArgumentError, "can't parse: {}", inspect(string_)); }
  char peek() const { return position_ < text_.size() ? text_[position_] : '\0'; }

  bool take(char wanted) {
    if (peek() != wanted) return false;
    ++position_;
    return true;
  }

  std::string_view take_digits() {
    const size_t start = position_;
    while (is_digit(peek())) ++position_;
    return text_.substr(start, position_ - start);
  }

  void skip_spaces() { position_ = std::min(text_.find_first_not_of(kSpaces, position_), text_.size()); }

  Whole read_year() {
    const bool negative = !take('+') && take('-');
    const std::string_view digits = take_digits();
    if (digits.empty()) refuse();
    if (digits.size() < 4) {
      raise_error(classes.ArgumentError, "year must be 4 or more digits: {}", text_.substr(0, position_));
    }
    const Whole year(integer_from_digits(digits, 10));
    return negative ? -year : year;
  }

  int read_pair(std::string_view name) {
    const std::string_view context = text_.substr(position_ - 1, 11);
    const std::string_view digits = take_digits();
    if (digits.size() == 2) return (digits[0] - '0') * 10 + (digits[1] - '0');
    const std::string place = name == "hour" ? "" : fmt::format(" after '{}'", context[0]);
    raise_error(classes.ArgumentError, "two digits {} is expected{}: {}", name, place, context);
  }

  bool take_clock_separator() {
    const size_t start = position_;
    if (!take('T')) skip_spaces();
    if (position_ != start && is_digit(peek())) return true;
    position_ = start;
    return false;
  }

  void read_clock(WallClock& clock, long precision) {
    const size_t start = position_;
    const auto so_far = [&] { return text_.substr(start, position_ + 1 - start); };
    const auto expect_colon = [&](const char* last, const char* next) {
      if (peek() == '.') raise_error(classes.ArgumentError, "fraction {} is not supported: {}", last, so_far());
      if (!take(':')) raise_error(classes.ArgumentError, "missing {} part: {}", next, so_far());
    };
    clock.hour = read_pair("hour");
    expect_colon("hour", "min");
    clock.minute = read_pair("min");
    expect_colon("min", "sec");
    clock.second = read_pair("sec");
    if (!take('.')) return;
    const std::string_view digits = take_digits().substr(0, precision < 0 ? std::string_view::npos : precision);
    if (digits.empty()) raise_error(classes.ArgumentError, "subsecond expected after dot: {}", so_far());
    const Whole scaled = Whole(integer_from_digits(digits, 10)) * kNanosecondsPerSecond;
    clock.nanoseconds = make_rational(scaled.value(), power_of_ten(std::ssize(digits)));
  }

  bool read_zone(Value& zone) {
    skip_spaces();
    const std::string_view name = text_.substr(position_, text_.find_first_of(kSpaces, position_) - position_);
    position_ += name.size();
    skip_spaces();
    if (position_ < text_.size()) raise_error(classes.ArgumentError, "can't parse at: {}", text_.substr(position_));
    if (!name.empty()) zone = String::make(name, string_.encoding());
    return !name.empty();
  }

  String& string_;
  std::string_view text_;
  size_t position_ = 0;
};

}  // namespace

WallClock parse_timestamp(String& text, long precision, Value& zone) {
  if (!is_ascii_compatible(text.encoding())) {
    raise_error(classes.ArgumentError, "time string should have ASCII compatible encoding");
  }
  return TimestampReader(text).read(precision, zone);
}

}  // namespace rvm
