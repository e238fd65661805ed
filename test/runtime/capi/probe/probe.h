/* An extension for the tests. Each file defines some functions of the module Probe. */
#pragma once

#include <ruby.h>
#include <ruby/encoding.h>

extern VALUE probe;

#define EXPOSE(name, arity) rb_define_module_function(probe, #name, name, arity)

void define_contents(void);
void define_control(void);
void define_data(void);
void define_system(void);
