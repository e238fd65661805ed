#include "runtime/object/string.h"

#include <algorithm>
#include <cstring>

#include "runtime/heap/mirrors.h"
#include "runtime/heap/object.h"
#include "runtime/object/error.h"
#include "runtime/object/mirror_hooks.h"

namespace rvm {
namespace {

constexpr long kFixedBytes = sizeof(String) - sizeof(RvmValue);
constexpr long kMaxEmbedded = RVM_MAX_INLINE_WORDS * 8L - kFixedBytes;
// Below this, copying costs less than unsharing later does.
constexpr long kShortestSharedSlice = 256;

template <class Word>
void copy_both_ends(char* to, const char* from, size_t count) {
  std::memcpy(to, from, sizeof(Word));
  std::memcpy(to + count - sizeof(Word), from + count - sizeof(Word), sizeof(Word));
}

// Most strings are too short to be worth a call of memcpy.
inline unsigned copy_bytes(char* to, std::string_view from) {
  const size_t count = from.size();
  if (count > 16) {
    std::memcpy(to, from.data(), count);
  } else if (count >= 8) {
    copy_both_ends<uint64_t>(to, from.data(), count);
  } else if (count >= 4) {
    copy_both_ends<uint32_t>(to, from.data(), count);
  } else if (count >= 2) {
    copy_both_ends<uint16_t>(to, from.data(), count);
  } else if (count == 1) {
    to[0] = from[0];
  }
  return static_cast<unsigned>(count);
}

}  // namespace

inline String& String::allocate(long capacity, ShapeId shape, unsigned flags) {
  const bool embedded = capacity <= kMaxEmbedded;
  const size_t size = std::max<size_t>((kFixedBytes + (embedded ? capacity : 0) + 7) & ~7UL, sizeof(String));
  auto& string = *static_cast<String*>(heap::allocate(size, shape, kKind, flags | RVM_STRING_EMBEDDED));
  string.bytes = reinterpret_cast<char*>(&string.storage);
  string.length = 0;
  string.capacity = static_cast<unsigned>(size - kFixedBytes);
  if (!embedded) string.reserve(capacity);
  return string;
}

String& String::with_capacity(long bytes, EncodingId encoding) {
  return allocate(bytes, RVM_SHAPE_STRING, static_cast<unsigned>(encoding));
}

String& String::make(std::string_view text, EncodingId encoding) {
  String& string = with_capacity(static_cast<long>(text.size()), encoding);
  string.length = copy_bytes(string.bytes, text);
  return string;
}

String& String::make(Module& klass) {
  return allocate(16, initial_shape(klass), static_cast<unsigned>(EncodingId::Binary));
}

void String::announce_change() {
  header.flags &= ~RVM_STRING_WATCHED;
  mirror_hooks.changed(*this);
}

bool String::terminate_in_place(int count) {
  if (capacity != 0) {
    if (capacity - length < static_cast<unsigned>(count)) return false;
    std::memset(bytes + length, 0, count);
    return true;
  }
  const HeapObject& buffer = *Value::from_bits(storage).heap();
  const char* buffer_end = reinterpret_cast<const char*>(&buffer) + heap::size_of(buffer);
  return buffer_end - (bytes + length) >= count && std::count(bytes + length, bytes + length + count, 0) == count;
}

void String::reserve(long wanted) {
  will_change();
  wanted = std::max<long>(wanted, length);
  if (capacity != 0 && wanted <= capacity) return;
  if (wanted > kMaxLength) raise_no_memory();
  const long grown = wanted > length ? std::min(2L * length, kMaxLength) : 0;
  const size_t room = heap::rounded_size(sizeof(Buffer) + std::max({wanted, grown, 24L})) - sizeof(Buffer);
  Buffer& buffer = Buffer::make(room);
  std::memcpy(buffer.data<char>(), bytes, length);
  bytes = buffer.data<char>();
  capacity = static_cast<unsigned>(room);
  // Embedded bytes that a caller still views are overwritten here; `splice` allows for that.
  storage = Value(buffer).bits();
  header.flags &= ~RVM_STRING_EMBEDDED;
  write_barrier(buffer);
}

char* String::writable_bytes() {
  will_change();
  if (capacity == 0) reserve(length);
  cache_code_range(CodeRange::Unknown);
  return bytes;
}

void String::resize(long new_length) {
  will_change();
  if (new_length > length) reserve(new_length);
  length = static_cast<unsigned>(new_length);
  cache_code_range(CodeRange::Unknown);
}

void String::append(std::string_view text) {
  if (length + text.size() > capacity) return splice(length, 0, text);
  will_change();
  length += copy_bytes(bytes + length, text);
  cache_code_range(CodeRange::Unknown);
}

void String::splice(long start, long count, std::string_view text) {
  if (text.data() >= bytes && text.data() < bytes + length) text = make(text).view();
  const auto inserted = static_cast<long>(text.size());
  const long new_length = length - count + inserted;
  reserve(new_length);
  std::memmove(bytes + start + inserted, bytes + start + count, length - start - count);
  text.copy(bytes + start, text.size());
  length = static_cast<unsigned>(new_length);
  cache_code_range(CodeRange::Unknown);
}

CodeRange String::code_range_of_part(long start, long count) const {
  const CodeRange whole = cached_code_range();
  if (whole == CodeRange::Ascii || count == length) return whole;
  const auto is_boundary = [&](long offset) { return offset == length || (bytes[offset] & 0xc0) != 0x80; };
  const bool well_formed = (header.flags & RVM_STRING_VALID) != 0 && encoding() == EncodingId::Utf8;
  return well_formed && is_boundary(start) && is_boundary(start + count) ? CodeRange::WellFormed : CodeRange::Unknown;
}

String& String::slice(long start, long count) {
  const unsigned flags = (header.flags & RVM_STRING_ENCODING) | static_cast<unsigned>(code_range_of_part(start, count));
  // A small part would keep the whole buffer alive, and make the next write copy all of it.
  // C code may write to the bytes of a mirrored String, and counts on CRuby's copying all parts but the tail.
  const bool shares = count >= kShortestSharedSlice && (count >= length / 4 || capacity == 0) &&
                      (start + count == length || !heap::is_mirrored(*this));
  String& part = allocate(shares ? 0 : count, RVM_SHAPE_STRING, flags);
  part.length = static_cast<unsigned>(count);
  if (!shares) {
    copy_bytes(part.bytes, {bytes + start, static_cast<size_t>(count)});
    return part;
  }
  part.header.flags &= ~RVM_STRING_EMBEDDED;
  part.bytes = bytes + start;
  part.storage = storage;
  part.capacity = capacity = 0;
  return part;
}

void String::replace(String& other) {
  if (&other == this) return;
  if (other.length < kShortestSharedSlice) {
    length = 0;
    append(other.view());
  } else {
    header.flags &= ~RVM_STRING_EMBEDDED;
    bytes = other.bytes;
    length = other.length;
    storage = other.storage;
    capacity = other.capacity = 0;
    write_barrier(Value::from_bits(storage));
  }
  set_encoding(other.encoding());
  cache_code_range(other.cached_code_range());
}

}  // namespace rvm
