// Reading one line, for the readers that are built on IO.
#pragma once

#include "runtime/core/io/io.h"

namespace rvm {

// `separator` is a String or nil, and a negative limit is none. It sets $. but not $_.
String* read_line(IO& self, Value separator, long limit, bool chomp);
void set_last_line_number(long number);  // $.
Value argf();

void define_argf();

}  // namespace rvm
