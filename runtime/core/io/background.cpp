// The thread tells of its end through an eventfd, which the scheduler can wait for.
#include "runtime/core/io/background.h"

#include <sys/eventfd.h>
#include <unistd.h>

#include <csignal>
#include <memory>
#include <system_error>
#include <thread>

#include "runtime/core/io/system.h"

namespace rvm {
namespace {

struct Bell {
  ~Bell() {
    if (descriptor >= 0) close(descriptor);
  }
  int descriptor = eventfd(0, EFD_CLOEXEC);
};

// Gives errno, or 0. The new thread inherits a full mask, which leaves signals to the thread that runs Ruby.
int start_thread(std::function<void()> work, const std::shared_ptr<Bell>& bell) {
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  int error = 0;
  try {
    std::thread([work = std::move(work), bell] {
      work();
      eventfd_write(bell->descriptor, 1);
    }).detach();
  } catch (const std::system_error& failure) {
    error = failure.code().value();
  }
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  return error;
}

}  // namespace

bool run_in_background(std::function<void()> work, Timeout timeout) {
  const auto bell = std::make_shared<Bell>();
  check_call(bell->descriptor, "eventfd");
  if (const int error = start_thread(std::move(work), bell); error != 0) raise_errno(error, "pthread_create");
  return wait_for_descriptor(bell->descriptor, POLLIN, timeout) != 0;
}

}  // namespace rvm
