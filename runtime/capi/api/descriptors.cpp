// Waiting for descriptors, and opening them.
#include <fcntl.h>
#include <sys/select.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "runtime/capi/api/api.h"
#include "runtime/core/concurrency/pending_waits.h"
#include "runtime/core/concurrency/thread.h"
#include "runtime/core/io/system.h"

namespace rvm::capi {
namespace {

// An fd_set that grows.
struct DescriptorSet {
  static constexpr int kWordBits = 8 * sizeof(unsigned long);
  static size_t bytes_for(int limit) {
    return std::max((limit + kWordBits - 1) / kWordBits * sizeof(long), sizeof(fd_set));
  }
  static unsigned long bit_of(int descriptor) { return 1UL << (descriptor % kWordBits); }

  bool contains(int descriptor) const {
    return descriptor < limit && (words[descriptor / kWordBits] & bit_of(descriptor)) != 0;
  }

  void grow_to(int new_limit) {
    if (bytes_for(new_limit) > bytes_for(limit)) {
      words = static_cast<unsigned long*>(std::realloc(words, bytes_for(new_limit)));
      std::memset(reinterpret_cast<char*>(words) + bytes_for(limit), 0, bytes_for(new_limit) - bytes_for(limit));
    }
    limit = std::max(limit, new_limit);
  }

  int limit;
  unsigned long* words;
};

Timeout timeout_of(const timeval* time) { return time != nullptr ? Timeout(seconds_of(*time)) : Timeout(); }

bool would_block(int error) { return error == EAGAIN; }

// An error or a hang-up counts as readiness for all that was asked.
int wait_for(int descriptor, int events, Timeout timeout, Value stream = {}) {
  if (descriptor < 0) raise_error(classes.IOError, "closed stream");
  const int ready = wait_for_descriptor(descriptor, events, timeout, stream);
  return (ready & (POLLERR | POLLHUP | POLLNVAL)) != 0 ? events : ready & events;
}

// Nil, or no timeout at all, means the IO's own.
int wait_for_io(VALUE stream, int events, VALUE timeout) {
  IO& io = to_io(stream);
  const int descriptor = io.open_descriptor();
  return wait_for(descriptor, events, timeout.is_nil() || timeout.is_undefined() ? io.timeout : to_interval(timeout),
                  io);
}

int retry_after(int descriptor, int events) {
  const int error = errno;
  return guarded([&] {
    if (descriptor < 0) raise_error(classes.IOError, "closed stream");
    if (error == EINTR) take_interrupts(false);
    return error == EINTR || (would_block(error) && wait_for(descriptor, events, {}) != 0);
  });
}

int select_among(int limit, std::span<DescriptorSet* const, 3> sets, Timeout timeout) {
  constexpr short kEvents[] = {POLLIN, POLLOUT, POLLPRI};
  constexpr short kOutcomes[] = {POLLIN | POLLHUP | POLLERR, POLLOUT | POLLERR, POLLPRI};
  std::vector<pollfd> requests;
  for (int descriptor = 0; descriptor < limit; ++descriptor) {
    short events = 0;
    for (size_t kind = 0; kind < 3; ++kind) {
      if (sets[kind] != nullptr && sets[kind]->contains(descriptor)) events |= kEvents[kind];
    }
    if (events != 0) requests.push_back({descriptor, events, 0});
  }
  requests.empty() ? void(sleep_until_woken({deadline_after(timeout)})) : void(wait_for_descriptors(requests, timeout));
  int count = 0;
  for (const pollfd& request : requests) {
    if ((request.revents & POLLNVAL) != 0) return -1;
    for (size_t kind = 0; kind < 3; ++kind) {
      if ((request.events & kEvents[kind]) == 0) continue;
      const bool is_ready = (request.revents & kOutcomes[kind]) != 0;
      count += is_ready ? 1 : 0;
      if (!is_ready) sets[kind]->words[request.fd / DescriptorSet::kWordBits] &= ~DescriptorSet::bit_of(request.fd);
    }
  }
  return count;
}

}  // namespace

RVM_API VALUE rb_io_wait(VALUE io, VALUE events, VALUE timeout) {
  return guarded([&] {
    const int ready = wait_for_io(io, to_int32(events), timeout);
    return ready != 0 ? integer(ready) : Value::boolean(false);
  });
}

// Nil if the error does not call for waiting.
RVM_API VALUE rb_io_maybe_wait(int error, VALUE io, VALUE events, VALUE timeout) {
  quietly([&] { to_io(io).open_descriptor(); });
  if (error == EINTR) return events;
  if (would_block(error)) return rb_io_wait(io, events, timeout);
  return abi.series >= "3.4" ? VALUE::nil() : VALUE(Value::boolean(false));
}

static int wait_if_needed(int error, VALUE io, int events, VALUE timeout) {
  const VALUE ready = rb_io_maybe_wait(error, io, integer(events), timeout);
  if (ready.truthy()) return static_cast<int>(ready.get().as_fixnum());
  if (ready.is_nil() || abi.series < "3.4") return 0;
  raise_from_c([&] {
    const char* wanted = events == POLLIN ? "readable" : "writable";
    return make_exception(&module_at("IO::TimeoutError"),
                          fmt::format("Timed out waiting for IO to become {}!", wanted));
  });
}

RVM_API int rb_io_maybe_wait_readable(int error, VALUE io, VALUE timeout) {
  return wait_if_needed(error, io, POLLIN, timeout);
}
RVM_API int rb_io_maybe_wait_writable(int error, VALUE io, VALUE timeout) {
  return wait_if_needed(error, io, POLLOUT, timeout);
}
RVM_API int rb_io_wait_readable(int descriptor) { return retry_after(descriptor, POLLIN); }
RVM_API int rb_io_wait_writable(int descriptor) { return retry_after(descriptor, POLLOUT); }

RVM_API int rb_wait_for_single_fd(int descriptor, int events, timeval* timeout) {
  return guarded([&] { return wait_for(descriptor, events, timeout_of(timeout)); });
}
RVM_ALIAS(rb_thread_wait_for_single_fd, rb_wait_for_single_fd);

RVM_API int rb_thread_wait_fd(int descriptor) { return rb_wait_for_single_fd(descriptor, POLLIN, nullptr); }
RVM_API int rb_thread_fd_writable(int descriptor) { return rb_wait_for_single_fd(descriptor, POLLOUT, nullptr); }
RVM_API void rb_thread_fd_close(int descriptor) { cancel_waits_for(descriptor); }

RVM_API int rb_thread_fd_select(int limit, DescriptorSet* reading, DescriptorSet* writing, DescriptorSet* urgent,
                                timeval* timeout) {
  DescriptorSet* const sets[] = {reading, writing, urgent};
  const int count = guarded([&] { return select_among(limit, sets, timeout_of(timeout)); });
  if (count < 0) errno = EBADF;
  return count;
}

RVM_API void rb_fd_init(DescriptorSet* set) { *set = {0, static_cast<unsigned long*>(std::calloc(1, sizeof(fd_set)))}; }
RVM_API void rb_fd_zero(DescriptorSet* set) { std::memset(set->words, 0, DescriptorSet::bytes_for(set->limit)); }
RVM_API int rb_fd_isset(int descriptor, const DescriptorSet* set) { return set->contains(descriptor); }

RVM_API void rb_fd_term(DescriptorSet* set) {
  std::free(set->words);
  *set = {};
}

RVM_API void rb_fd_set(int descriptor, DescriptorSet* set) {
  set->grow_to(descriptor + 1);
  set->words[descriptor / DescriptorSet::kWordBits] |= DescriptorSet::bit_of(descriptor);
}

RVM_API void rb_fd_clr(int descriptor, DescriptorSet* set) {
  if (set->contains(descriptor))
    set->words[descriptor / DescriptorSet::kWordBits] &= ~DescriptorSet::bit_of(descriptor);
}

RVM_API void rb_fd_copy(DescriptorSet* set, const void* source, int limit) {
  set->grow_to(limit);
  rb_fd_zero(set);
  std::memcpy(set->words, source, DescriptorSet::bytes_for(limit));
}

RVM_API void rb_fd_dup(DescriptorSet* set, const DescriptorSet* source) {
  rb_fd_copy(set, source->words, source->limit);
}

RVM_API int rb_fd_select(int limit, DescriptorSet* reading, DescriptorSet* writing, DescriptorSet* urgent,
                         timeval* timeout) {
  const auto bits = [&](DescriptorSet* set) {
    return set != nullptr ? (set->grow_to(limit), reinterpret_cast<fd_set*>(set->words)) : nullptr;
  };
  return select(limit, bits(reading), bits(writing), bits(urgent), timeout);
}

// The standard descriptors stay open in a child.
RVM_API void rb_fd_fix_cloexec(int descriptor) {
  fcntl(descriptor, F_SETFD, descriptor > STDERR_FILENO ? FD_CLOEXEC : 0);
}
RVM_API int rb_cloexec_open(const char* path, int flags, mode_t permissions) {
  return open(path, flags | O_CLOEXEC, permissions);
}
RVM_API int rb_cloexec_fcntl_dupfd(int descriptor, int least) {
  return fcntl(descriptor, F_DUPFD_CLOEXEC, std::max(least, STDERR_FILENO + 1));
}
RVM_API int rb_cloexec_dup(int descriptor) { return rb_cloexec_fcntl_dupfd(descriptor, 0); }
RVM_API int rb_cloexec_pipe(int* ends) { return pipe2(ends, O_CLOEXEC | O_NONBLOCK); }
RVM_ALIAS(rb_pipe, rb_cloexec_pipe);

RVM_API int rb_cloexec_dup2(int descriptor, int target) {
  const int result = dup2(descriptor, target);
  if (result >= 0) rb_fd_fix_cloexec(result);
  return result;
}

RVM_API int rb_reserved_fd_p(int descriptor) { return is_reserved_descriptor(descriptor); }
// The number may have stood for another file, which epoll still knows.
RVM_API void rb_update_max_fd(int descriptor) { renew_waits_for(descriptor); }

}  // namespace rvm::capi
