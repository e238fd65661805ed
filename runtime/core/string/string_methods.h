// The methods of String that Symbol, IO and the libraries call directly. Those that change a String do not check that
// it is writable.
#pragma once

#include "runtime/core/encoding/text.h"

namespace rvm {

class Range;

// The positions that a Range selects among `length`. Empty if it starts outside them.
std::optional<Span> resolve_range(Range& range, long length);
// The byte offset of `needle` at a character boundary, or -1. Raises if the encodings are incompatible.
long find_string(String& haystack, String& needle, long from);
long find_string_backwards(String& haystack, String& needle, long from);
bool starts_with(String& self, Values prefixes);
bool ends_with(String& self, Values suffixes);
void store_byte(String& string, long index, char byte);   // Within the String. Keeps the code range where it can.
String& format_string(String& format, Values arguments);  // Kernel#format.
String& successor(String& string);                        // String#succ.

}  // namespace rvm
