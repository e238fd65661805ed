// Ruby's implicit conversions, with its usual errors.
#pragma once

#include "runtime/heap/value.h"

namespace rvm {

class Array;
class Hash;
class Module;
class String;

// Sends `method`, and checks that the result is a kind of `target`.
Value convert(Value value, Module& target, Symbol method);
// The same, but nil if the value has no such method or that returns nil.
Value try_convert(Value value, Module& target, Symbol method);

Value to_integer(Value value);  // to_int
long to_long_slowly(Value value);
inline long to_long(Value value) { return value.is_fixnum() ? value.as_fixnum() : to_long_slowly(value); }
int to_int32(Value value);
double to_double(Value value);  // Any Numeric.
Symbol to_symbol(Value value);  // A Symbol, or a String by to_str.

String& to_string(Value value);  // to_str
Array& to_array(Value value);    // to_ary
Hash& to_hash(Value value);      // to_hash
String* try_to_string(Value value);
Array* try_to_array(Value value);
Hash* try_to_hash(Value value);

String& stringify(Value value);     // As interpolation does: to_s, or else the default description.
String& default_to_s(Value value);  // #<Foo:0x...>

}  // namespace rvm
