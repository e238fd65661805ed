// Constants and class variables, as reflection sees them. runtime/interp/semantics.h has what instructions use.
//
// Loading a constant may run its autoload, and so any Ruby code. A pointer to a Constant is stale after that.
#pragma once

#include "runtime/object/module_details.h"

namespace rvm {

class Scope;

struct ConstantSearch {
  bool inherit = true;
  bool reach_object = true;  // Also finds Object's constants, which `Foo::Bar` does not.
  bool public_only = false;
};

// Autoloads. Unset if there is none.
Value load_constant(Module& module, Symbol name, ConstantSearch search);
// The same, but ending in const_missing.
Value get_constant(Module& module, Symbol name, ConstantSearch search = {});
// The entry that counts as defined, without loading it. Valid until Ruby code runs.
Constant* find_defined_constant(Module& module, Symbol name, ConstantSearch search);
bool is_lexical_constant_defined(Scope& scope, Symbol name);
[[noreturn]] void raise_missing_constant(Module& module, Symbol name);

// Assignment, with its warnings and hook.
void assign_constant(Module& module, Symbol name, Value value);
void set_autoload(Module& module, Symbol name, Value feature);
void warn_if_deprecated(Module& module, Symbol name);
std::string qualified_name(Module& module, Symbol name);

// What autoloading needs from `require` and from threads.
struct AutoloadHooks {
  void (*load)(Value feature);
  bool (*is_pending)(Value feature);  // Neither loaded already nor being loaded by this thread.
  Value (*current_thread)();
};
extern AutoloadHooks autoload_hooks;

Value find_class_variable(Module& module, Symbol name);  // Unset if there is none.
Value get_class_variable(Module& module, Symbol name);
void set_class_variable(Module& module, Symbol name, Value value);

}  // namespace rvm
