// Descriptors are armed in epoll for one event at a time. So one that is closed or replaced unseen causes at most one
// needless wake-up, which every wait allows for. A program with a single thread needs no epoll, and only polls.
#include "runtime/core/concurrency/pending_waits.h"

#include <sys/epoll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "runtime/core/concurrency/thread.h"
#include "runtime/object/error.h"

namespace rvm {
namespace {

constexpr double kLongestSleep = 86'400;
constexpr double kRetrySeconds = 0.01;
constexpr int kEventsAtOnce = 256;

struct Watch {
  struct Watcher {
    Thread* thread;
    uint32_t events;
  };

  std::vector<Watcher> watchers;
  uint32_t armed = 0;
  bool registered = false;
};

int epoll_descriptor = -1;
std::vector<Watch>& watches = *new std::vector<Watch>;  // By descriptor.
size_t watcher_count = 0;
auto& deadlines = *new std::set<std::pair<double, Thread*>>;
std::span<pollfd> lone_descriptors;  // Those of a thread that is the only one.

// A signal clears this, so that one that comes just before the sleep ends it too.
volatile timespec sleep_limit;

void wake_watchers(const Watch& watch) {
  for (const Watch::Watcher& watcher : watch.watchers) make_runnable(*watcher.thread);
}

bool control(int operation, int descriptor, uint32_t events) {
  epoll_event request = {events | EPOLLONESHOT, {.fd = descriptor}};
  return epoll_ctl(epoll_descriptor, operation, descriptor, &request) == 0;
}

// False if the descriptor cannot be watched, as a regular file or a closed one cannot.
bool arm(int descriptor, uint32_t events) {
  Watch& watch = watches[descriptor];
  const auto [likely, unlikely] =
      watch.registered ? std::pair(EPOLL_CTL_MOD, EPOLL_CTL_ADD) : std::pair(EPOLL_CTL_ADD, EPOLL_CTL_MOD);
  watch.registered = control(likely, descriptor, events) || control(unlikely, descriptor, events);
  watch.armed = watch.registered ? events : 0;
  return watch.registered;
}

// Arming a long list again and again would be slow, and its descriptors are IOs, which tell of their changes.
void watch_descriptors(Thread& thread) {
  const bool trusts_arming = thread.wait.descriptors.size() > 1;
  for (const pollfd& request : thread.wait.descriptors) {
    if (request.fd >= std::ssize(watches)) watches.resize(request.fd + 1);
    Watch& watch = watches[request.fd];
    const auto events = static_cast<uint32_t>(request.events);
    const uint32_t wanted = events | (watch.watchers.empty() ? 0 : watch.armed);
    watch.watchers.push_back({&thread, events});
    ++watcher_count;
    if ((trusts_arming && (watch.armed & events) == events) || arm(request.fd, wanted)) continue;
    thread.wait.deadline = std::min(thread.wait.deadline, monotonic_time() + kRetrySeconds);
  }
}

void handle_event(const epoll_event& event) {
  Watch& watch = watches[event.data.fd];
  watch.armed = 0;
  uint32_t still_wanted = 0;
  for (const auto& [thread, events] : watch.watchers) {
    if ((event.events & (events | EPOLLERR | EPOLLHUP)) != 0) make_runnable(*thread);
    if (thread->state == Thread::State::Waiting) still_wanted |= events;
  }
  if (still_wanted != 0 && !arm(event.data.fd, still_wanted)) wake_watchers(watch);
}

bool handle_events() {
  epoll_event events[kEventsAtOnce];
  const int count = watcher_count > 0 ? epoll_wait(epoll_descriptor, events, kEventsAtOnce, 0) : 0;
  for (int index = 0; index < count; ++index) handle_event(events[index]);
  return count > 0;
}

// The C library's ppoll would work on a copy of the limit.
long sleep_on(std::span<pollfd> descriptors, double seconds) {
  seconds = std::clamp(seconds, 0.0, kLongestSleep);
  sleep_limit.tv_sec = static_cast<time_t>(seconds);
  sleep_limit.tv_nsec = static_cast<long>(std::fmod(seconds, 1) * 1e9);
  if (has_pending_signals()) return 0;
  return syscall(SYS_ppoll, descriptors.data(), descriptors.size(), &sleep_limit, nullptr, 0);
}

void sleep_until_event() {
  const double seconds = deadlines.empty() ? kNever : deadlines.begin()->first - monotonic_time();
  pollfd any_event = {epoll_descriptor, POLLIN, 0};
  const long ready = sleep_on(watcher_count > 0 ? std::span(&any_event, 1) : lone_descriptors, seconds);
  // The list is longer than the limit on open files, or memory is short. The waiters will look for themselves.
  if (ready < 0 && errno != EINTR) sleep_on({}, std::min(seconds, kRetrySeconds));
  if (!lone_descriptors.empty()) make_runnable(main_thread());
}

void wake_overdue_threads() {
  const double now = deadlines.empty() ? 0 : monotonic_time();
  while (!deadlines.empty() && deadlines.begin()->first <= now) {
    make_runnable(*deadlines.begin()->second);
    deadlines.erase(deadlines.begin());
  }
}

}  // namespace

void prepare_for_several_waits() {
  if (epoll_descriptor < 0) epoll_descriptor = epoll_create1(EPOLL_CLOEXEC);
  if (epoll_descriptor < 0) raise_errno(errno, "epoll_create1");
}

bool is_reserved_descriptor(int descriptor) { return descriptor >= 0 && descriptor == epoll_descriptor; }

void begin_wait(Thread& thread) {
  if (living_threads().size() == 1) {
    lone_descriptors = thread.wait.descriptors;
  } else {
    watch_descriptors(thread);
  }
  if (thread.wait.deadline != kNever) deadlines.emplace(thread.wait.deadline, &thread);
}

void end_wait(Thread& thread) {
  if (thread.wait.deadline != kNever) deadlines.erase({thread.wait.deadline, &thread});
  if (!std::exchange(lone_descriptors, {}).empty()) return;
  for (const pollfd& request : thread.wait.descriptors) {
    watcher_count -= std::erase_if(watches[request.fd].watchers,
                                   [&](const Watch::Watcher& watcher) { return watcher.thread == &thread; });
  }
}

void wake_finished_waits(bool may_block) {
  // Whether an event was waiting last time is a good guess at whether sleeping is needless now.
  static bool was_busy = false;
  if (may_block && !was_busy) sleep_until_event();
  const bool had_events = handle_events();
  if (may_block) was_busy = had_events;
  wake_overdue_threads();
  if (has_pending_signals()) make_runnable(main_thread());
}

void cut_sleep_short() {
  sleep_limit.tv_sec = 0;
  sleep_limit.tv_nsec = 0;
}

void renew_waits_for(int descriptor) {
  if (descriptor >= std::ssize(watches)) return;
  Watch& watch = watches[descriptor];
  watch.armed = 0;
  watch.registered = false;
  wake_watchers(watch);
}

void cancel_waits_for(int descriptor) {
  if (descriptor >= std::ssize(watches)) return;
  for (const Watch::Watcher& watcher : watches[descriptor].watchers) watcher.thread->wait.is_cancelled = true;
  renew_waits_for(descriptor);
}

// The parent goes on using the same epoll instance, so the child must not touch it.
void forget_all_waits() {
  if (epoll_descriptor >= 0) close(std::exchange(epoll_descriptor, -1));
  watches.clear();
  watcher_count = 0;
  deadlines.clear();
}

}  // namespace rvm
