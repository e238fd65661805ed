// The parts of a module that only the object model and reflection need.
//
// They are in malloc memory, so a store of a value here needs the write barrier of its module.
#pragma once

#include <forward_list>

#include "runtime/object/module.h"

namespace rvm {

class Array;
class Script;
class String;
struct Plan;

struct Constant {
  Value value = Value::unset();  // Unset until an autoload has defined it.
  Value autoload;                // The feature to require, or a Symbol naming an embedded file.
  Value loader;                  // The thread that is running the autoload.
  Script* script = nullptr;      // Where it was defined, unless that was in the core library.
  int line = 0;
  bool is_private = false;
  bool deprecated = false;
};

// A place on a ring of modules, or the ring's head. Modules die in any order, so either kind can leave.
struct ModuleLink {
  ModuleLink() = default;
  ModuleLink(const ModuleLink&) = delete;
  ModuleLink& operator=(const ModuleLink&) = delete;
  ~ModuleLink() {
    previous->next = next;
    next->previous = previous;
  }

  void join(ModuleLink& head, Module& member) {
    module = &member;
    previous = head.previous;
    next = &head;
    previous->next = head.previous = this;
  }

  Module* module = nullptr;
  ModuleLink* previous = this;
  ModuleLink* next = this;
};

struct ModuleDetails {
  std::vector<Module*> segment;  // Its own part of the ancestors: prepended modules, itself, included modules.
  SymbolMap<Constant> constants;
  SymbolMap<Value> class_variables;
  SymbolMap<Method*> replaced_methods;  // The built-in ones that core code still calls.
  Plan* latest_plan = nullptr;

  String* name = nullptr;
  bool name_is_permanent = false;
  bool name_was_chosen = false;  // By set_temporary_name.
  bool initialised = true;
  bool has_dependents = false;  // It has been subclassed or mixed in.
  bool was_searched = false;    // Some cache may hold the result of a lookup in it.

  Array* refinements = nullptr;         // Those that it defines.
  Array* active_refinements = nullptr;  // In its `refine` blocks.
  Module* refined = nullptr;            // Of a Refinement: its target, and the module that defines it.
  Module* refiner = nullptr;

  // Each ring has the oldest first.
  ModuleLink among_all;
  ModuleLink among_siblings;
  ModuleLink subclasses;  // Without singleton classes.
  ModuleLink dependents;  // Its subclasses of either kind, and the modules that have it in their segments.
  std::forward_list<ModuleLink> among_dependents;
};

// No collection may happen while the result is in use.
std::vector<Module*> all_modules();

void add_dependent(Module& module, Module& dependent);
void set_superclass(Module& klass, Module& superclass);  // For a class that was allocated without one.
void rebuild_ancestors(Module& module);
Module* existing_singleton_class(Value object);

// Names a module after the constant that it was assigned to, unless it has a permanent name.
void name_module(Module& module, Module& outer, Symbol name);

// Without warnings or hooks. A running autoload goes on, so that other threads wait until it is complete.
Constant& store_constant(Module& module, Symbol name, Value value);

Method& duplicate_entry(const Method& method);  // It shares the Code.
void remove_method_entry(Module& module, Symbol name);
void keep_if_needed(Module& module, Symbol name);  // Before the method of this name is replaced or removed.

}  // namespace rvm
