// Which warnings are wanted, and where they go. Giving one runs Ruby code.
#pragma once

#include <string_view>

#include "runtime/heap/value.h"

namespace rvm {

bool is_verbose();  // $VERBOSE is true.
bool is_silent();   // $VERBOSE is nil.

// Warning[category]. Raises ArgumentError for an unknown category.
bool& warning_category(Symbol category);

// Through Warning.warn, with the caller's file and line in front.
void warn(std::string_view message, Symbol category = {});
void warn_verbose(std::string_view message);
void warn_deprecated(std::string_view message);
void warn_at(std::string_view path, int line, std::string_view message, Symbol category = {});
// On the first change to a chilled string.
void warn_of_chilled_string(Value string);
// Passes a whole message to Warning.warn. The category is a Symbol or nil.
void send_warning(Value message, Value category);

}  // namespace rvm
