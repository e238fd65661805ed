// Which warnings are wanted, and where they go. error.h has the common ways to give one.
#pragma once

#include <string_view>

#include "runtime/heap/value.h"

namespace rvm {

bool is_verbose();  // $VERBOSE is true.
bool is_silent();   // $VERBOSE is nil.

// Warning[category]. Raises ArgumentError for an unknown category.
bool& warning_category(Symbol category);

void warn_at(std::string_view path, int line, std::string_view message, Symbol category = {});
// On the first change to a chilled string.
void warn_of_chilled_string(Value string);
// Passes a whole message to Warning.warn. The category is a Symbol or nil.
void send_warning(Value message, Value category);

}  // namespace rvm
