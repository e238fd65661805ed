// Making the objects that literals and destructuring stand for, for the interpreter and compiled code.
#pragma once

#include "runtime/interp/semantics.h"
#include "runtime/object/array.h"
#include "runtime/object/string.h"

namespace rvm {

String& copy_string_literal(String& model);
Hash* make_hash_literal(Values keys_and_values);
// These may run Ruby code.
String& stringify_in(const Code& code, Value value);
Array& wrap_in_array(Value value);

}  // namespace rvm
