// Socket constants, which a program may give by number or by name, with or without the prefix.
#pragma once

#include "runtime/interp/native.h"

namespace rvm {

// Nil is 0 for the first three.
int to_family(Value given);
int to_socket_type(Value given);
int to_protocol(Value given);
int to_level(Value given);
int to_option(int level, Value given);

void define_socket_names(Module& socket);

}  // namespace rvm
