#include "runtime/core/library.h"

#include "runtime/interp/constants.h"
#include "runtime/interp/name_error.h"

namespace rvm {

Value internal_module(Symbol name) { return get_scoped_constant(get_constant(*classes.Object, "RVM"_sym), name); }

Env& calling_env() {
  bool was_relayed = false;  // Then a core method may have called it too, as `map(&method(:eval))` does.
  for (ActivationWalker walker; walker.next();) {
    was_relayed = was_relayed || (walker->native != nullptr && walker->native->native.effects == Effects::Relay);
    if (was_relayed && walker->code != nullptr && walker->code->is_core()) continue;
    if (Env* env = inspect_env(*walker)) return *env;
  }
  raise_error(classes.RuntimeError, "no Ruby code is calling this method");
}

Symbol expect_name(Value name, Value receiver, std::string_view sigil) {
  const Symbol symbol = to_symbol(name);
  const std::string_view text = name_of(symbol);
  if (text.starts_with(sigil) && is_identifier(text.substr(sigil.size()))) return symbol;
  raise_name_error(
      receiver, name,
      fmt::format("'{}' is not allowed as {} variable name", text, sigil.size() == 1 ? "an instance" : "a class"));
}

Array& source_location(const Script& script, int line) {
  return Array::of(String::make(script.path), Value::fixnum(line));
}

}  // namespace rvm
