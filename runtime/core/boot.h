// Bringing up the core library.
#pragma once

#include <string_view>

#include "runtime/heap/value.h"

namespace rvm {

// Defines the native half of every core class, then runs the Ruby half.
void boot_core_library();

Value main_object();

// Runs an embedded file that is not run at boot, unless it has run already. False if there is none with this path.
bool load_embedded(std::string_view path);
bool is_loading_embedded();

// Each area defines its classes' native methods and its primitives.
void define_kernel_area();
void define_numeric_area();
void define_collection_area();
void define_text_area();
void define_concurrency_area();
void define_system_area();
void define_time_area();
void define_marshal_area();

}  // namespace rvm
