// Shared objects inside a packed executable, where the system's loader cannot find them.
#pragma once

namespace rvm::capi {

// To be called before dlopen. If that path or name is packed, this loads it from memory, after the packed libraries
// that it needs, so that dlopen finds it loaded. False if that fails, and dlerror then says why.
bool load_if_packed(const char* name);

}  // namespace rvm::capi
