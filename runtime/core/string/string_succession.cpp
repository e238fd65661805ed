// String#succ: counting in letters and digits, or failing those in characters.
#include "runtime/core/encoding/text.h"
#include "runtime/core/regexp/pattern/properties.h"
#include "runtime/core/string/string_area.h"
#include "runtime/core/string/string_methods.h"

namespace rvm {
namespace {

enum class Sort : uint8_t { Other, Digit, Letter };

Sort sort_of(uint32_t code, EncodingId encoding) {
  if (is_digit(code)) return Sort::Digit;
  if (code < 0x80) return is_letter(code) ? Sort::Letter : Sort::Other;
  if (pattern::bracket_set("digit", encoding).contains(code)) return Sort::Digit;
  return pattern::bracket_set("alpha", encoding).contains(code) ? Sort::Letter : Sort::Other;
}

class Counter {
 public:
  explicit Counter(String& string) : text_(string.copy()), encoding_(string.encoding()) {}

  String& next() {
    if (!text_.empty() && !count_alphanumerics()) count_characters();
    return text_;
  }

 private:
  Character at(long offset) const { return decode_character(text_.view().substr(offset), encoding_); }
  long before(long offset) const { return offset == 0 ? -1 : character_start(text_, offset - 1); }
  std::string bytes_of(uint32_t code) const { return encode_code_point(code, encoding_); }
  bool fits(uint32_t code, long offset) const { return static_cast<int>(bytes_of(code).size()) == at(offset).length; }
  void put(long offset, uint32_t code) { text_.splice(offset, at(offset).length, bytes_of(code)); }

  bool count_alphanumerics() {
    long last = -1;
    Sort last_sort = Sort::Other;
    bool after_gap = false;
    for (long offset = before(text_.byte_count()); offset >= 0; offset = before(offset)) {
      const Character character = at(offset);
      if (!character.valid) continue;
      const Sort sort = sort_of(character.code, encoding_);
      if (after_gap && last >= 0 && sort != Sort::Other && sort != last_sort) break;
      after_gap = sort == Sort::Other;
      if (after_gap) continue;
      const auto belongs = [&](uint32_t code) { return fits(code, offset) && sort_of(code, encoding_) == sort; };
      for (uint32_t step = 1; step <= (sort == Sort::Letter ? 2 : 1); ++step) {
        if (!belongs(character.code + step)) continue;
        put(offset, character.code + step);
        return true;
      }
      uint32_t first = character.code < 0x80 ? character.code - (sort == Sort::Digit ? 9 : 25) : character.code;
      while (belongs(first - 1)) --first;
      after_gap = first == character.code;  // A letter with no neighbours, such as ª, does not count.
      if (after_gap) continue;
      put(offset, first);
      last = offset;
      last_sort = sort;
    }
    if (last >= 0) text_.splice(last, 0, bytes_of(at(last).code + (last_sort == Sort::Digit ? 1 : 0)));
    return last >= 0;
  }

  void count_characters() {
    constexpr uint32_t kWidestGap = 0x801;
    for (long offset = before(text_.byte_count()); offset >= 0; offset = before(offset)) {
      const Character character = at(offset);
      if (!character.valid) continue;
      for (uint32_t step = 1; step <= (character.length == 1 ? 1 : kWidestGap); ++step) {
        if (fits(character.code + step, offset)) return put(offset, character.code + step);
      }
      uint32_t first = 0;
      while (!fits(first, offset)) ++first;
      put(offset, first);
    }
    text_.splice(0, 0, bytes_of(1));
  }

  String& text_;
  EncodingId encoding_;
};

// These two give the Strings for String#upto, and then null. `beyond` is the successor of `last`.
String* sequence_start(String& first, String& last, String& beyond, bool exclusive) {
  const bool is_empty = compare_strings(first, last) >= (exclusive ? 0 : 1) || strings_equal(first, beyond);
  return is_empty ? nullptr : &first.copy();
}

String* sequence_next(String& current, String& last, String& beyond, bool exclusive) {
  if (!exclusive && strings_equal(current, last)) return nullptr;
  String& next = successor(current);
  const bool is_too_long = next.byte_count() > last.byte_count() || next.empty();
  return is_too_long || strings_equal(next, beyond) || (exclusive && strings_equal(next, last)) ? nullptr : &next;
}

}  // namespace

String& successor(String& string) {
  const auto carries = [](char byte) { return byte == '9' || byte == 'z' || byte == 'Z'; };
  const std::string_view text = string.view();
  size_t end = text.size();
  while (end > 0 && carries(text[end - 1])) --end;
  if (end == 0 || !is_alphanumeric(text[end - 1]) || !is_ascii_only(string)) return Counter(string).next();
  String& next = String::make(text, string.encoding());
  char* bytes = next.writable_bytes();
  ++bytes[end - 1];
  for (; end < text.size(); ++end) bytes[end] = static_cast<char>(bytes[end] - (bytes[end] == '9' ? 9 : 25));
  next.cache_code_range(CodeRange::Ascii);
  return next;
}

void define_string_succession(ClassBuilder& string) {
  string.method("succ", successor, Effects::Pure);
  string.alias("next", "succ");
  string.method(
      "succ!",
      [](String& self) -> String& {
        check_writable(self);
        self.replace(successor(self));
        return self;
      },
      Effects::WritesReceiver);
  string.alias("next!", "succ!");
  define_primitive("string_sequence_start", sequence_start, Effects::Pure);
  define_primitive("string_sequence_next", sequence_next, Effects::Pure);
}

}  // namespace rvm
