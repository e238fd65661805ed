// What blocking operations need from the scheduler of green threads.
//
// While one thread waits, the others run, and so do signal handlers. Every wait may therefore run Ruby code and raise.
// A timeout is in seconds; none means for ever.
//
// Core Ruby files have the primitive `sleep_for(seconds)`, and `RVM::Shutdown.exit_after { ... }`, which runs its block
// as a whole program, at_exit included, and ends the process.
#pragma once

#include <poll.h>

#include <ctime>
#include <limits>
#include <optional>
#include <span>

#include "runtime/heap/value.h"

namespace rvm {

using Timeout = std::optional<double>;

// Deadlines are on the clock of `monotonic_time`.
constexpr double kNever = std::numeric_limits<double>::infinity();
double monotonic_time();
inline double deadline_after(Timeout timeout) { return timeout ? monotonic_time() + *timeout : kNever; }
// A length of time as `sleep` takes it. Nil is none.
Timeout to_interval(Value duration);
double deadline_for_timeout(Value seconds);  // As Queue#pop takes it: nil, or any number.

// A timer that keeps sending the signal to the system's thread that calls this. The period is under a second.
std::optional<timer_t> start_timer(clockid_t clock, int signal, long period_nanoseconds);

// As poll(2) with no wait, for a list of any length.
int count_ready(std::span<pollfd> descriptors);
// As poll(2), but parks only this thread, whatever its fiber scheduler. Returns how many have `revents` set; 0 once the
// timeout has passed.
int wait_for_descriptors(std::span<pollfd> descriptors, Timeout timeout = {});
// The events that are ready, or 0. `stream` is the descriptor's IO, if it has one.
int wait_for_descriptor(int descriptor, int events, Timeout timeout = {}, Value stream = {});
// For a descriptor that was just found not to be ready. May return early.
void pause_for_descriptor(int descriptor, int events, double deadline, Value stream);
void sleep_for(double seconds);
// What a call that may block does first, whether or not it then has to wait.
void take_blocking_interrupts();

// False if a system call that blocks would hold up no other thread or fiber. Signals interrupt such a call with EINTR:
// call poll() and try again.
bool other_threads_exist();

// Before closing a descriptor: the threads that wait for it raise IOError.
void cancel_waits_for(int descriptor);
// When the number has come to stand for another file: the threads that wait for it look again.
void renew_waits_for(int descriptor);
bool is_reserved_descriptor(int descriptor);  // The scheduler's own.

// In the child of a fork, before any Ruby code: the calling thread becomes the only one.
void after_fork();

// The running Thread, for state that belongs to it, such as $?.
Value current_thread_object();

}  // namespace rvm
