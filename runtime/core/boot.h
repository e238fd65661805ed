// Bringing up the core library.
#pragma once

#include <string_view>

#include "runtime/heap/value.h"

namespace rvm {

class Module;

// Defines the native half of every core class, then runs the Ruby half.
void boot_core_library();

// Runs an embedded file that is not run at boot, unless it has run already. False if there is none with this path.
bool load_embedded(std::string_view path);
bool is_loading_embedded();
// Has that happen when the constant is first named.
void autoload_embedded(Module& outer, std::string_view constant, std::string_view path);

// Each area defines its classes' native methods and its primitives.
void define_kernel_area();
void define_reflection_area();
void define_loading_area();
void define_gc_area();
void define_numeric_area();
void define_collection_area();
void define_encoding_area();
void define_string_area();
void define_regexp_area();
void define_io_area();
void define_file_area();
void define_process_area();
void define_time_area();
void define_marshal_area();
void define_concurrency_area();
void define_late_constants();

}  // namespace rvm
