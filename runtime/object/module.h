// Classes and modules: their ancestors, methods and constants.
//
// Each module holds its whole list of ancestors. Any change to what a lookup would find is announced through upcalls.h
// before more Ruby code runs.
#pragma once

#include <string>
#include <vector>

#include "runtime/object/builtin_classes.h"
#include "runtime/object/method.h"
#include "runtime/object/shape.h"
#include "runtime/object/symbol.h"

namespace rvm {

class String;
struct ModuleDetails;  // Constants, class variables, names, mixins: see module_details.h.

class Module : public Native {
 public:
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "Module";
  using Allocator = Value (*)(Module& klass);

  enum class Role : uint8_t { Module, Class, SingletonClass };
  enum class TableState : uint8_t { Unseen, Filling, Complete };  // See plans.h.

  Module(Role role, Module* superclass);
  ~Module();
  void trace(Tracer& tracer);

  bool is_class() const { return role != Role::Module; }
  bool is_singleton() const { return role == Role::SingletonClass; }
  void take_allocator_of(const Module& other) {
    allocator = other.allocator;
    foreign_allocator = other.foreign_allocator;
  }

  SymbolMap<Method*>& methods() {
    if (RVM_UNLIKELY(table_state == TableState::Unseen)) carry_out_plans();
    return methods_;
  }

  Role role;
  TableState table_state = TableState::Unseen;
  const uint32_t number;  // No other module ever has it.
  uint32_t rank = 1;      // How many of its ancestors are left from itself on.
  Module* superclass;
  std::vector<Module*> ancestors;         // In the order of method lookup, this module among them.
  Value attached;                         // Of a singleton class.
  Allocator allocator = nullptr;          // Inherited when the class is made. Null if instances cannot be allocated.
  void (*foreign_allocator)() = nullptr;  // Inherited likewise: the function of a C extension that `allocator` calls.

  std::vector<Shape*> root_shapes;
  uint32_t shape_count = 0;
  Shape* instance_shape = nullptr;  // What `allocate_object` starts from.

  ModuleDetails* details;

 private:
  void carry_out_plans();

  SymbolMap<Method*> methods_;
};

Value allocate_plain_object(Module& klass);  // BasicObject's allocator.
Value allocate_instance(Module& klass);      // Raises TypeError if the class has no allocator.

// A class has its singleton class from the start. These call no hooks.
Module& make_class(Module& superclass);
Module& make_module();
Module& define_class(Module& outer, std::string_view name, Module& superclass);
Module& define_module(Module& outer, std::string_view name);
void include_module(Module& target, Module& mixin);
void prepend_module(Module& target, Module& mixin);

Module& singleton_class(Value object);  // Made on demand; raises TypeError for numbers and symbols.
Module& real_class_of(Value object);
bool inherits(const Module& module, const Module& ancestor);
bool is_kind_of(Value object, const Module& module);

std::string module_name(Module& module);  // As Module#to_s has it; runs no Ruby code.
// For messages. These call a `to_s` that the module has been given.
std::string shown_name_of(Module& module);
std::string class_name_of(Value object);
String& default_to_s(Value value);  // #<Foo:0x...>

// Lookup, from this index into the ancestors. It runs no Ruby code, and leaves no trace in any cache. It gives null for
// a missing or undefined method, and never one of kind Inherited: that becomes a copy of its target with the new
// visibility.
Method* search_method(Module& klass, Symbol name, size_t start = 0);
// For calls that the core library makes on File, ENV and their like, which tests often stub, and on plain Arrays,
// Hashes and Strings: the method that the class started with. Null where the program's own is meant.
Method* find_unstubbed_method(Module& klass, Symbol name);
// For the core library's calls of `raise`, `format` and their like, whose names a program may use for its own methods.
// Null unless Kernel's function is the nearest built-in method of this name.
Method* find_shadowed_function(Module& klass, Symbol name);
Module& class_defining(const Method& method);     // Its owner, or what that refines.
void add_method(Module& module, Method& method);  // Under its name; calls no hooks.

Value find_own_constant(Module& module, Symbol name);  // Unset if there is none. Loads nothing.
void define_constant(Module& module, std::string_view name, Value value);

}  // namespace rvm
