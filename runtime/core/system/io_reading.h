// What the ways of reading from an IO's buffer share.
#pragma once

#include "runtime/core/system/io.h"

namespace rvm {

[[noreturn]] void raise_end_of_file();

template <class Result>
Result or_end_of_file(Result result) {
  if (!result) raise_end_of_file();
  return result;
}

// Reads until the buffer has so many bytes. False if the input ends first.
bool has_input(IO& io, size_t count = 1);
String& take(IO& io, size_t count, EncodingId encoding);
// Of the character at this offset in the buffer, reading more if that is needed to tell.
size_t buffered_character_length(IO& io, size_t offset);

// Also takes the byte order mark off UTF-16 or UTF-32 that is to be converted.
IO& for_reading_text(IO& io);
bool unifies_newlines(IO& io);
// Converts to the internal encoding, and converts newlines.
String& decoded(IO& io, String& text);

}  // namespace rvm
