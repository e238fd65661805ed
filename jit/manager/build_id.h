// What tells this build of rvm from every other, wherever its file is copied to.
#pragma once

#include <string_view>

namespace rvm::jit {

// The bytes of the executable's build id, which the linker derives from its contents.
std::string_view build_id();

}  // namespace rvm::jit
