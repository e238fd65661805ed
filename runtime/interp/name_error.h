// NameError and NoMethodError, and the checks of names that raise them.
//
// Making a message may call a `name` or `inspect` that the program has defined.
#pragma once

#include <string>

#include "runtime/interp/semantics.h"

namespace rvm {

Value make_name_error(Module* klass, Value receiver, Value name, std::string_view message);
[[noreturn]] void raise_name_error(Value receiver, Value name, std::string_view message);
// "undefined method 'name' for class 'Foo'"
[[noreturn]] void raise_undefined_in(Module& module, Symbol name);
Value make_missing_method_error(Value receiver, Symbol name, Values arguments, MissingReason reason);

// What the module's own `name` method says, if that is a String.
std::string displayed_name(Module& module);

// Whether the text, after its sigil if any, is an identifier.
bool is_identifier(std::string_view text);
bool is_constant_name(Symbol name);
bool is_local_name(Symbol name);

}  // namespace rvm
