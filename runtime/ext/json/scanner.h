// The tokens of a JSON text, and errors that say where in it they arose.
#pragma once

#include <string>

#include "runtime/ext/json/json.h"

namespace rvm::json {

class Scanner {
 public:
  struct Number {
    std::string_view text;
    bool is_integer;
    // If it has few digits and no exponent, it is `digits` over ten to the power of `decimals`.
    bool is_short;
    uint64_t digits;
    long decimals;
  };

  // The text must stay as it is for as long as this lives.
  explicit Scanner(std::string_view text) : start_(text.data()), cursor_(start_), end_(start_ + text.size()) {}

  bool at_end() const { return cursor_ == end_; }
  char peek() const { return at_end() ? '\0' : *cursor_; }
  const char* position() const { return cursor_; }
  void move_to(const char* position) { cursor_ = position; }

  bool accept(char wanted) {
    if (peek() != wanted) return false;
    ++cursor_;
    return true;
  }
  bool accept(std::string_view word) {
    if (!rest().starts_with(word)) return false;
    cursor_ += word.size();
    return true;
  }

  // Comments count as space.
  void skip_space() {
    if (static_cast<uint8_t>(peek()) <= ' ' || peek() == '/') skip_some_space();
  }

  // The contents of the string at the cursor, valid until the next one is read.
  std::string_view string() {
    const char* first = ++cursor_;
    cursor_ = find_special(first, end_);
    return accept('"') ? std::string_view(first, cursor_ - 1) : string_with_escapes(first);
  }
  // Steps over the string at the cursor if it is spelled exactly so. The text must have no quote or backslash.
  bool accept_string(std::string_view text) {
    const long size = std::ssize(text);
    if (end_ - cursor_ < size + 2 || cursor_[size + 1] != '"' || !same_bytes({cursor_ + 1, text.size()}, text))
      return false;
    cursor_ += size + 2;
    return true;
  }
  Number number();

  [[noreturn]] void fail(std::string_view complaint) const;
  [[noreturn]] void fail_quoting(std::string_view complaint) const;  // Adds the text at the cursor.

  bool allows_control_characters = false;
  bool allows_invalid_escapes = false;

 private:
  std::string_view rest() const { return {cursor_, end_}; }
  std::string_view excerpt(std::string_view stops) const;
  void skip_some_space();
  void skip_comment();
  long read_digits(uint64_t& number);
  std::string_view string_with_escapes(const char* first);
  void read_escape();
  uint32_t read_code_point();
  uint32_t read_code_unit();

  const char* start_;
  const char* cursor_;
  const char* end_;
  std::string unescaped_;
};

}  // namespace rvm::json
