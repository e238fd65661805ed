// What blocking operations need from the scheduler of green threads.
//
// While one thread waits, the others run, and so do signal handlers. Every wait may therefore run Ruby code and raise.
// A timeout is in seconds; none means for ever.
//
// Core Ruby files have these primitives:
//
//   wait_for_descriptor(descriptor, events, timeout)   the poll(2) events that are ready, or 0; timeout may be nil
//   sleep_for(seconds)
//   after_fork                                         in the child
//
// and `RVM::Shutdown.exit_after { ... }`, which runs its block as a whole program, at_exit included, and ends the
// process.
#pragma once

#include <poll.h>

#include <optional>
#include <span>

#include "runtime/heap/value.h"

namespace rvm {

using Timeout = std::optional<double>;

// As poll(2), but parks only this thread, whatever its fiber scheduler. Returns how many have `revents` set; 0 once the
// timeout has passed.
int wait_for_descriptors(std::span<pollfd> descriptors, Timeout timeout = {});
// The events that are ready, or 0. `stream` is the descriptor's IO, if it has one.
int wait_for_descriptor(int descriptor, int events, Timeout timeout = {}, Value stream = {});
void sleep_for(double seconds);

// False if a system call that blocks would hold up no other thread or fiber. Signals interrupt such a call with EINTR:
// call poll() and try again.
bool other_threads_exist();

// Before closing a descriptor: the threads that wait for it raise IOError.
void cancel_waits_for(int descriptor);

// In the child of a fork, before any Ruby code: the calling thread becomes the only one.
void after_fork();

// The running Thread, for state that belongs to it, such as $?.
Value current_thread_object();

}  // namespace rvm
