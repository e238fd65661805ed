// Ruby's implicit conversions, with its usual errors.
//
// Each returns its argument if that has the type already. Otherwise it runs Ruby code.
#pragma once

#include "runtime/object/upcalls.h"

namespace rvm {

class Array;
class Hash;
class Module;
class String;

// Sends `method`, and checks that the result is a kind of `target`.
Value convert(Value value, Module& target, Symbol method);
// The same, but nil if the value has no such method or that returns nil.
Value try_convert(Value value, Module& target, Symbol method);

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

}  // namespace rvm
