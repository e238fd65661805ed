// Converting between positions in characters and offsets in bytes.
//
// For a long UTF-8 String, the place that was last asked for and the length are remembered until the String changes, so
// that walking along it by index takes linear time.
#include <array>

#include "runtime/core/encoding/text.h"

namespace rvm {
namespace {

constexpr long kShortestRemembered = 128;
constexpr long kBlock = 32;

struct Place {
  long offset = 0;
  long position = 0;
};

struct Bookmarks {
  const String* string = nullptr;  // Only compared: it may be dead.
  Place last;
  Place end;  // Where it ended when it was last measured.
};

Bookmarks& bookmarks_of(String& string) {
  static std::array<Bookmarks, 31> table;
  Bookmarks& entry = table[reinterpret_cast<uintptr_t>(&string) % table.size()];
  if (entry.string != &string || !string.bookmarked()) entry = {&string, {}, {}};
  string.set_bookmarked();
  return entry;
}

Place nearest(const Bookmarks& bookmarks, long Place::*measure, long wanted) {
  Place best;
  for (const Place& place : {bookmarks.last, bookmarks.end}) {
    if (std::abs(place.*measure - wanted) < std::abs(best.*measure - wanted)) best = place;
  }
  return best;
}

// The fixed length lets the compiler use vector instructions.
long count_in_block(const char* bytes) {
  uint8_t count = 0;
  for (long index = 0; index < kBlock; ++index) count += static_cast<signed char>(bytes[index]) >= -0x40 ? 1 : 0;
  return count;
}

long count_utf8(std::string_view text) {
  long count = 0;
  for (; text.size() >= kBlock; text.remove_prefix(kBlock)) count += count_in_block(text.data());
  for (const char byte : text) count += is_continuation(byte) ? 0 : 1;
  return count;
}

long skip_utf8(std::string_view text, long from, long count) {
  const long size = std::ssize(text);
  for (; count >= kBlock && from + kBlock <= size; from += kBlock) count -= count_in_block(text.data() + from);
  for (; from < size; ++from) {
    if (!is_continuation(text[from]) && count-- == 0) return from;
  }
  return count > 0 ? -1 : from;
}

long skip_utf8_backwards(std::string_view text, long from, long count) {
  for (; count > kBlock && from >= kBlock; from -= kBlock) count -= count_in_block(text.data() + from - kBlock);
  while (count > 0 && from > 0) count -= is_continuation(text[--from]) ? 0 : 1;
  return count > 0 ? -1 : from;
}

// -1 if the position is outside the String. A negative one counts from the end.
long offset_of(String& string, long position) {
  if (is_single_byte(string) || !is_valid_utf8(string)) {
    if (position < 0) position += character_count(string);
    return position < 0 ? -1 : skip_characters(string, 0, position);
  }
  const std::string_view text = string.view();
  if (position < -string.byte_count()) return -1;
  if (position < 0) return skip_utf8_backwards(text, string.byte_count(), -position);
  if (string.byte_count() < kShortestRemembered) return skip_utf8(text, 0, position);
  Bookmarks& bookmarks = bookmarks_of(string);
  const Place from = nearest(bookmarks, &Place::position, position);
  const long offset = position >= from.position ? skip_utf8(text, from.offset, position - from.position)
                                                : skip_utf8_backwards(text, from.offset, from.position - position);
  if (offset >= 0) bookmarks.last = {offset, position};
  return offset;
}

}  // namespace

long characters_before(String& string, long offset) {
  if (is_single_byte(string)) return offset;
  std::string_view text = string.view();
  if (!is_valid_utf8(string)) {
    long count = 0;
    for (text = text.substr(0, offset); !text.empty(); ++count) {
      text.remove_prefix(character_length(text, string.encoding()));
    }
    return count;
  }
  if (offset < kShortestRemembered || !is_character_boundary(string, offset)) return count_utf8(text.substr(0, offset));
  Bookmarks& bookmarks = bookmarks_of(string);
  const Place from = nearest(bookmarks, &Place::offset, offset);
  const long between = count_utf8(text.substr(std::min(offset, from.offset), std::abs(offset - from.offset)));
  const Place place{offset, from.position + (offset < from.offset ? -between : between)};
  (offset == string.byte_count() ? bookmarks.end : bookmarks.last) = place;
  return place.position;
}

long character_count(String& string) { return characters_before(string, string.byte_count()); }

long skip_characters(String& string, long from, long count) {
  const long size = string.byte_count();
  if (count > size - from) return -1;
  if (is_single_byte(string)) return from + count;
  const std::string_view text = string.view();
  if (is_valid_utf8(string)) return skip_utf8(text, from, count);
  for (; count > 0 && from < size; --count) from += character_length(text.substr(from), string.encoding());
  return count > 0 ? -1 : from;
}

std::optional<Span> character_span(String& string, long start, long count) {
  const long first = count < 0 ? -1 : offset_of(string, start);
  if (first < 0) return std::nullopt;
  const long last = skip_characters(string, first, count);
  return Span{first, (last < 0 ? string.byte_count() : last) - first};
}

}  // namespace rvm
