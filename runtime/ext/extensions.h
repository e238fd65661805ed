// The built-in libraries that have a native half.
#pragma once

namespace rvm {

// Tells `require` about each of them. Nothing is defined until a program asks for it.
void register_extensions();

}  // namespace rvm
