#include "runtime/core/io/prompt_calls.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <ctime>

#include "runtime/core/concurrency/carriers.h"

namespace rvm {
namespace {

// Interrupts any system call that blocks while it is in scope.
class Watchdog {
 public:
  Watchdog() {
    constexpr long kPeriodNanoseconds = 1'000'000;
    timer_ = start_timer(CLOCK_MONOTONIC, interrupting_signal(), kPeriodNanoseconds);
  }
  Watchdog(const Watchdog&) = delete;
  ~Watchdog() {
    const int error = errno;
    if (timer_) timer_delete(*timer_);
    errno = error;
  }

 private:
  std::optional<timer_t> timer_;
};

// Notes it if the call was refused for its flag.
bool is_outcome(long result, Medium& medium) {
  if (result < 0 && errno == EOPNOTSUPP) medium = Medium::PolledStream;
  return medium != Medium::PolledStream;
}

}  // namespace

Medium medium_of(int descriptor) {
  struct stat status = {};
  if (fstat(descriptor, &status) < 0) return Medium::Storage;  // The call itself will fail.
  if (S_ISSOCK(status.st_mode)) return Medium::Socket;
  return S_ISREG(status.st_mode) || S_ISBLK(status.st_mode) || S_ISDIR(status.st_mode) ? Medium::Storage
                                                                                       : Medium::Stream;
}

long read_promptly(int descriptor, Medium& medium, std::span<char> room) {
  if (medium == Medium::Unknown) medium = medium_of(descriptor);
  if (medium == Medium::Socket) return recv(descriptor, room.data(), room.size(), MSG_DONTWAIT);
  if (medium == Medium::Stream) {
    const iovec part = {room.data(), room.size()};
    if (const long count = preadv2(descriptor, &part, 1, -1, RWF_NOWAIT); is_outcome(count, medium)) return count;
  }
  const auto call = [&] { return read(descriptor, room.data(), room.size()); };
  return medium == Medium::Storage ? call() : call_if_ready(descriptor, POLLIN, call);
}

long write_promptly(int descriptor, Medium& medium, std::span<const iovec> parts) {
  if (medium == Medium::Unknown) medium = medium_of(descriptor);
  const auto part_count = static_cast<int>(parts.size());
  if (medium == Medium::Socket) {
    if (part_count == 1) return send(descriptor, parts[0].iov_base, parts[0].iov_len, MSG_DONTWAIT);
    const msghdr message = {nullptr, 0, const_cast<iovec*>(parts.data()), parts.size(), nullptr, 0, 0};
    return sendmsg(descriptor, &message, MSG_DONTWAIT);
  }
  if (medium == Medium::Stream) {
    const long count = pwritev2(descriptor, parts.data(), part_count, -1, RWF_NOWAIT);
    if (is_outcome(count, medium)) return count;
  }
  const auto call = [&] { return writev(descriptor, parts.data(), part_count); };
  return medium == Medium::Storage ? call() : call_if_ready(descriptor, POLLOUT, call);
}

long call_if_ready(int descriptor, int events, const std::function<long()>& call) {
  if ((fcntl(descriptor, F_GETFL) & O_NONBLOCK) != 0) return call();
  pollfd request = {descriptor, static_cast<short>(events), 0};
  const int ready = poll(&request, 1, 0);
  if (ready == 0) errno = EAGAIN;
  if (ready <= 0) return -1;
  const Watchdog watchdog;
  return call();
}

}  // namespace rvm
