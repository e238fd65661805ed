// Changing method tables as a program does: with default visibility, checks, warnings and hooks.
//
// A table is changed before its hook runs, and the hook may change it again.
#pragma once

#include "runtime/interp/env.h"
#include "runtime/object/module.h"

namespace rvm {

// The module that `def` defines in here.
Module& definee_of(Env& env);
// What `private` and its like last chose here.
DefaultVisibility default_visibility(Env& env);
void set_default_visibility(Env& env, DefaultVisibility visibility);

bool is_always_private(Symbol name);
Method& ruby_method(Module& owner, Symbol name, Code& body);

// Adds the method to its owner.
void install_method(Method& method, DefaultVisibility visibility);
void install_method(Method& method);

void alias_method(Module& module, Symbol name, Symbol existing);
void undefine_method(Module& module, Symbol name);
void remove_method(Module& module, Symbol name);
void change_visibility(Module& module, Symbol name, Visibility visibility);
void make_module_function(Module& module, Symbol name);

// Whether a file of the core library is running that was put off until now. To a program, it had run from the start:
// no hook hears of it, and nothing is frozen to it.
bool is_completing_core();

// Raises FrozenError in the words that CRuby has for classes.
void check_modifiable(Module& module);
// Calls a hook such as method_added, unless it is still the core library's, which does nothing.
void call_hook(Value receiver, Symbol hook, Value argument);

// Gives `to` its own copies of the methods, constants, class variables and mixins of `from`.
void copy_module(Module& to, Module& from);

}  // namespace rvm
