// headers/unit.h as the build minimised it.
#pragma once

#include <string_view>

namespace rvm::jit {

extern const std::string_view kUnitHeader;

}  // namespace rvm::jit
