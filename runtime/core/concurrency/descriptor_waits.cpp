// Waiting for descriptors, as a thread or through a fiber scheduler.
#include "runtime/core/concurrency/thread.h"
#include "runtime/core/concurrency/waiters.h"
#include "runtime/core/library.h"

namespace rvm {

int count_ready(std::span<pollfd> descriptors) {
  while (true) {
    const int ready = ::poll(descriptors.data(), descriptors.size(), 0);
    if (ready >= 0) return ready;
    if (errno == EINTR) continue;
    if (errno != EINVAL || descriptors.size() < 2) raise_errno(errno, "poll");
    // The list is longer than the limit on open files.
    const size_t half = descriptors.size() / 2;
    return count_ready(descriptors.first(half)) + count_ready(descriptors.subspan(half));
  }
}

int wait_for_descriptors(std::span<pollfd> descriptors, Timeout timeout) {
  const double deadline = deadline_after(timeout);
  while (true) {
    if (const int ready = count_ready(descriptors); ready > 0) return ready;
    if (monotonic_time() >= deadline) return 0;
    park({deadline, descriptors});
  }
}

void pause_for_descriptor(int descriptor, int events, double deadline, Value stream) {
  pollfd request = {descriptor, static_cast<short>(events), 0};
  if (current_fiber_scheduler().is_nil()) return park({deadline, {&request, 1}});
  call(internal_module("FiberScheduling"_sym), "wait_for"_sym, stream, Value::fixnum(descriptor), Value::fixnum(events),
       time_left(deadline));
}

int wait_for_descriptor(int descriptor, int events, Timeout timeout, Value stream) {
  const double deadline = deadline_after(timeout);
  pollfd request = {descriptor, static_cast<short>(events), 0};
  while (count_ready({&request, 1}) == 0) {
    if (monotonic_time() >= deadline) return 0;
    pause_for_descriptor(descriptor, events, deadline, stream);
  }
  return request.revents;
}

}  // namespace rvm
