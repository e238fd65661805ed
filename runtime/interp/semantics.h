// What the interpreter and compiled code leave to the object model and the core classes. All may raise.
#pragma once

#include <string_view>

#include "runtime/interp/env.h"
#include "runtime/object/symbol.h"

namespace rvm {

class Array;
class Hash;
class Scope;
class String;

// Constants. The `find_` forms run no Ruby code: they give unset unless the constant is loaded, visible and not
// deprecated, and their result may be cached until constant_changed. The `get_` forms do all the rest.
Value find_lexical_constant(Scope& scope, Symbol name);
Value get_lexical_constant(Scope& scope, Symbol name);
Value find_scoped_constant(Value module, Symbol name);
Value get_scoped_constant(Value module, Symbol name);

// A global variable. Cells live for ever, and are roots. Aliasing a global makes its cell forward through the hooks.
struct GlobalCell {
  Value value;
  // Without these, the variable is just `value`.
  Value (*getter)(GlobalCell& cell) = nullptr;
  void (*setter)(GlobalCell& cell, Value value) = nullptr;
  Symbol name;
  bool assigned = false;
  void* context = nullptr;  // The hooks' own.
};
GlobalCell& global_cell(Symbol name);
void global_hooks_changed(GlobalCell& cell);  // The interpreter's: call it after giving a cell that is in use a hook.

// `def`, with its visibility, warnings and hooks. `body` is new, and has no method yet.
void define_method_in(Env& env, Symbol name, Code& body);
void define_singleton_method_on(Value object, Symbol name, Code& body);

enum class MissingReason : uint8_t { Method, Function, Variable, Private, Protected, Super };
extern MissingReason missing_reason;  // The interpreter sets this before it calls method_missing.

// `reason` is "break", "return" or "noreason".
[[noreturn]] void raise_local_jump(std::string_view message, Symbol reason, Value value);
[[noreturn]] void raise_stack_overflow();

// Literals.
Value make_rational_literal(Value numerator, Value denominator);
Value make_imaginary_literal(Value imaginary);
Value make_regexp_literal(String& source, long options);
EncodingId encoding_named(std::string_view name);
Value encoding_object(EncodingId encoding);
String& interned_string(std::string_view text, EncodingId encoding);  // Frozen, and the same for equal text.
Symbol string_to_symbol(String& string);                              // Raises EncodingError if it is broken.
String& interpolate(Values strings);

}  // namespace rvm
