#include "runtime/capi/mirror/string_mirror.h"

#include <cstring>

#include "runtime/core/encoding/encoding.h"

namespace rvm::capi {
namespace {

// C code often writes to a buffer without saying so. CRuby may not have shared or scanned it where rvm has, so up to
// these lengths, where that is cheap, the String gets its own bytes and forgets its code range.
constexpr long kLongestUnshared = 64 << 10;
constexpr long kLongestRescanned = 1024;

uintptr_t flags_for(CodeRange range) {
  if (range == CodeRange::Ascii) return kStringIsAscii;
  if (range == CodeRange::Valid) return kStringIsValid;
  return range == CodeRange::Broken ? kCodeRangeMask : 0;
}

int terminator_length(const String& string) {
  return is_basic(string.encoding()) ? 1 : min_character_length(string.encoding());
}

}  // namespace

StringMirror& StringMirror::make(String& string) {
  if (string.room() == 0 && string.byte_count() <= kLongestUnshared && !is_frozen(string)) {
    string.reserve(string.byte_count() + terminator_length(string));
  }
  auto& mirror = make_internal<StringMirror>(string);
  heap::attach_mirror(string, mirror);
  mirror.refresh_class();
  mirror.refresh();
  mirror.present();
  return mirror;
}

// Native code may be looking at a frozen String's bytes, so those must not move.
void StringMirror::point_at_copy(int terminator) {
  if (!terminated_copy_.is_nil() && std::string_view(fields.bytes, fields.length) == string().view()) return;
  Buffer& copy = Buffer::make(string().byte_count() + terminator);
  fields = {string().byte_count(), copy.data<char>()};
  string().view().copy(fields.bytes, fields.length);
  std::memset(fields.bytes + fields.length, 0, terminator);
  write_barrier(terminated_copy_ = copy);
}

void StringMirror::refresh() {
  String& text = string();
  const int terminator = terminator_length(text);
  bool is_terminated = text.terminate_in_place(terminator);
  if (!is_terminated && !is_frozen(text)) {
    is_stale = true;  // It need not be noted again.
    text.reserve(text.byte_count() + terminator);
    is_stale = false;
    is_terminated = text.terminate_in_place(terminator);
  }
  if (is_terminated) {
    fields = {text.byte_count(), const_cast<char*>(text.view().data())};
  } else {
    point_at_copy(terminator);
  }
  publish_text_flags();
  text.watch();
}

void StringMirror::present() {
  String& text = string();
  if (text.cached_code_range() == CodeRange::Unknown) return;
  if (needs_adopting()) adopt_changes();
  publish_text_flags();
  if (text.byte_count() <= kLongestRescanned && (basic.flags & kFrozenFlag) == 0) {
    text.cache_code_range(CodeRange::Unknown);
  }
}

void StringMirror::publish_text_flags() {
  const auto encoding = static_cast<uintptr_t>(string().encoding()) << kEncodingShift;
  publish((basic.flags & ~(kEncodingMask | kCodeRangeMask)) | kStringIsNotEmbedded | encoding |
          flags_for(string().cached_code_range()));
}

void StringMirror::adopt(uintptr_t changed_flags) {
  const auto index = static_cast<int>((basic.flags & kEncodingMask) >> kEncodingShift);
  if ((changed_flags & kEncodingMask) != 0 && index < kEncodingCount) string().set_encoding(EncodingId(index));
  if ((changed_flags & kCodeRangeMask) != 0) string().cache_code_range(CodeRange::Unknown);
}

}  // namespace rvm::capi
