// A fiber may go on in another thread of the system than it stopped in, and each thread has its own errno. The C
// library lets the compiler keep errno's address across calls, and this takes that leave back.
//
// The build includes it ahead of every file of the runtime.
#pragma once

#include <cerrno>

extern "C" int* rvm_errno_location() noexcept asm("__errno_location");

#undef errno
#define errno (*rvm_errno_location())
