// `rvm --store` and `rvm --store=clear`.
#pragma once

#include "jit/options.h"

namespace rvm::jit {

// Each returns the exit status.
int show_store(const JitOptions& options);
int clear_store(const JitOptions& options);

}  // namespace rvm::jit
