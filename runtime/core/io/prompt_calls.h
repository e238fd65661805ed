// System calls that fail with EAGAIN instead of blocking, whatever O_NONBLOCK says.
//
// That flag is shared with every process that has the same open file, so it is neither set here nor relied upon.
#pragma once

#include <sys/uio.h>

#include <cstdint>
#include <functional>
#include <span>

namespace rvm {

// How a descriptor is kept from blocking. The calls below find that out when it is Unknown.
enum class Medium : uint8_t {
  Unknown,
  Storage,  // A file, which is never waited for.
  Socket,
  Stream,        // It takes RWF_NOWAIT, as a pipe does.
  PolledStream,  // It does not, as a terminal or a FIFO does not.
};

Medium medium_of(int descriptor);
long read_promptly(int descriptor, Medium& medium, std::span<char> room);
long write_promptly(int descriptor, Medium& medium, std::span<const iovec> parts);

// For a call that has no way of its own not to block. If it stalls although the descriptor was ready, as when another
// process is quicker, it is interrupted.
long call_if_ready(int descriptor, int events, const std::function<long()>& call);

}  // namespace rvm
