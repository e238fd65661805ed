// Lets the dynamic loader open "/proc/self/fd/N" where /proc is not mounted, as in a plain chroot.
//
// The loader takes a library only by a path, and that is the only one that a file in memory has. So for a moment the
// kernel hands this thread's system calls to a signal handler, which answers such an `openat` with a copy of the
// descriptor and passes on the rest. x86-64 has this since Linux 5.11.
#pragma once

namespace rvm::packed {

// Lasts until so many such paths have been opened. False if the kernel cannot do it.
bool serve_descriptor_paths(int count);

}  // namespace rvm::packed
