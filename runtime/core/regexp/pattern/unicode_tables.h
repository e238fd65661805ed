// Oniguruma's tables of Unicode's properties and case folding. The library is loaded when a pattern first needs them.
#pragma once

#include <oniguruma.h>

namespace rvm::pattern {

constexpr char kUnicodeLibrary[] = "libonig.so.5";

OnigEncoding unicode_tables();  // Raises LoadError if the library is missing.

}  // namespace rvm::pattern
