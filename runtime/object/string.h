// The storage of a String: bytes, an encoding and a cached code range. Nothing here checks frozenness.
#pragma once

#include <string_view>

#include "runtime/heap/heap.h"
#include "runtime/object/symbol.h"

namespace rvm {

class Module;

enum class CodeRange : uint16_t {
  Unknown = 0,
  Ascii = RVM_STRING_ASCII,
  Valid = RVM_STRING_VALID,
  Broken = RVM_STRING_BROKEN,
  WellFormed = RVM_STRING_VALID | RVM_STRING_BROKEN,  // Only ever cached: either Ascii or Valid.
};

class String : public HeapObject, private RvmString {
 public:
  static constexpr Kind kKind = Kind::String;
  static constexpr long kMaxLength = (1L << 31) - 1;

  static String& make(std::string_view text, EncodingId encoding = EncodingId::Utf8);
  static String& with_capacity(long bytes, EncodingId encoding = EncodingId::Utf8);
  static String& make(Module& klass);

  long byte_count() const { return length; }
  bool empty() const { return length == 0; }
  // Valid until the string changes, and not terminated.
  std::string_view view() const { return {bytes, length}; }

  EncodingId encoding() const { return static_cast<EncodingId>(header.flags & RVM_STRING_ENCODING); }
  void set_encoding(EncodingId encoding) {
    will_change();
    header.flags = (header.flags & ~(RVM_STRING_ENCODING | kCachedBits)) | static_cast<uint16_t>(encoding);
  }
  CodeRange cached_code_range() const { return static_cast<CodeRange>(header.flags & kCodeRangeBits); }
  void cache_code_range(CodeRange range) {
    header.flags = (header.flags & ~kCachedBits) | static_cast<uint16_t>(range);
  }
  // Whether what was noted about its characters' offsets still holds. Setting the code range clears this.
  bool bookmarked() const { return (header.flags & RVM_STRING_BOOKMARKED) != 0; }
  void set_bookmarked() { header.flags |= RVM_STRING_BOOKMARKED; }
  bool chilled() const { return (header.flags & RVM_STRING_CHILLED) != 0; }
  void set_chilled(bool chilled) {
    header.flags = (header.flags & ~RVM_STRING_CHILLED) | (chilled ? RVM_STRING_CHILLED : 0);
  }

  // All of these forget the code range, but `reserve`.
  void reserve(long wanted);  // Makes the bytes this string's own, with room for at least this many.
  char* writable_bytes();
  void resize(long new_length);        // New bytes are not cleared.
  void append(std::string_view text);  // `text` may be part of this string, here and below.
  void splice(long start, long count, std::string_view text);

  // Plain unfrozen Strings in the same encoding. Long ones share the buffer.
  String& slice(long start, long count);
  String& copy() { return slice(0, length); }
  CodeRange code_range_of_part(long start, long count) const;  // As far as it is known without a scan.
  void replace(String& other);                                 // Takes its bytes and encoding.

  // For its mirror. The first change after `watch` is announced.
  void watch() { header.flags |= RVM_STRING_WATCHED; }
  long room() const { return capacity; }  // 0 while it shares its bytes.
  // Whether this many NULs follow the bytes, or could be put there without moving them.
  bool terminate_in_place(int count);

  void trace(Tracer& tracer) const {
    if ((header.flags & RVM_STRING_EMBEDDED) == 0) tracer.mark(Value::from_bits(storage));
  }

 private:
  static constexpr uint16_t kCodeRangeBits = RVM_STRING_ASCII | RVM_STRING_VALID | RVM_STRING_BROKEN;
  static constexpr uint16_t kCachedBits = kCodeRangeBits | RVM_STRING_BOOKMARKED;
  static String& allocate(long capacity, ShapeId shape, unsigned flags);

  void will_change() {
    if (RVM_UNLIKELY(header.flags & RVM_STRING_WATCHED)) announce_change();
  }
  void announce_change();
};

// Most strings that are compared are short or differ at once, and a call of memcmp would cost more than the answer.
inline bool same_bytes(std::string_view left, std::string_view right) {
  constexpr size_t kShort = 8;
  if (left.size() != right.size()) return false;
  if (left.size() > kShort) return left[0] == right[0] && left == right;
  for (size_t index = 0; index < left.size(); ++index) {
    if (left[index] != right[index]) return false;
  }
  return true;
}

}  // namespace rvm
