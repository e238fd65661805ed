// Asking for a Symbol without making it.
#pragma once

#include "runtime/object/symbol.h"

namespace rvm {

Symbol find_symbol(std::string_view name, EncodingId encoding);  // None if there is no such Symbol yet.

}  // namespace rvm
