// The parts of the kernel area, and what they share.
#pragma once

#include "runtime/interp/activations.h"
#include "runtime/interp/code.h"
#include "runtime/interp/native.h"
#include "runtime/object/array.h"
#include "runtime/object/module_details.h"

namespace rvm {

void define_expression_primitives();
void define_definition_primitives();
void define_objects();
void define_copying();
void define_classes();
void define_module_methods();
void define_module_constants();
void define_method_lists();
void define_refinements();
void define_exceptions();
void define_control();
void define_procs();
void define_method_objects();
void define_bindings();
void define_evals();
void define_features();
void define_special_globals();
void define_gc();
void define_object_space();

// A module of the core library's own, such as RVM::Features.
Value internal_module(Symbol name);

// The variables of the Ruby code that called a method declared with Effects::CallerFrame.
Env& calling_env();

// What the refinements of the calling code put in place of ordinary lookup, or null.
Method* find_method_refined_for_caller(Module& klass, Symbol name);

// Such a scope adds to the lookup of constants, but not to that of class variables.
bool is_scope_of_instance_eval(Scope& scope);

void copy_finalizers(Value copy, Value original);
Value object_id(Value object);

Symbol expect_name(Value name, Value receiver, std::string_view sigil);  // Of an instance or class variable.
Array& source_location(const Script& script, int line);

}  // namespace rvm
