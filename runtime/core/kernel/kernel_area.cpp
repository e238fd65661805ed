#include "runtime/core/boot.h"
#include "runtime/core/kernel/kernel.h"
#include "runtime/core/kernel/version.h"
#include "runtime/object/name_error.h"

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

void define_kernel_area() {
  define_module(*classes.Object, "RVM");
  define_constant(*classes.Object, "ARGV", Array::make());
  define_primitive("engine_version", [] { return &String::make(RVM_VERSION, EncodingId::UsAscii); });
  define_expression_primitives();
  define_definition_primitives();
  define_objects();
  define_copying();
  define_classes();
  define_module_methods();
  define_module_constants();
  define_method_lists();
  define_refinements();
  define_exceptions();
  define_control();
  define_procs();
  define_method_objects();
  define_bindings();
  define_evals();
  define_features();
  define_special_globals();
  define_gc();
  define_object_space();
}

}  // namespace rvm
