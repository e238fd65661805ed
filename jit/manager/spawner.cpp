// Starting the spawner process unseen, and talking to it.
#include "jit/manager/spawner.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sched.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "jit/manager/fault.h"
#include "jit/manager/spawner_process.h"

// glibc's clone under the name that sanitizers leave alone: they take every clone for a fork.
extern "C" int __clone(int (*function)(void*), void* stack, int flags, void* argument, ...);

namespace rvm::jit {
namespace {

// The Ruby thread shares no descriptor with a worker and so cannot wake it from poll; the worker looks up this often.
constexpr int kTickMilliseconds = 4;
constexpr int kStartMilliseconds = 10'000;
constexpr int kKillMilliseconds = 100;

struct Launch {
  posix_spawn_file_actions_t descriptors;
  posix_spawnattr_t attributes;
  std::vector<char*> arguments;
  std::vector<char*> environment;
  int error = 0;
};

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

[[gnu::no_sanitize_address, gnu::no_sanitize_thread]] int spawn_and_exit(void* argument) {
  Launch& launch = *static_cast<Launch*>(argument);
  pid_t spawner;
  launch.error = posix_spawn(&spawner, "/proc/self/exe", &launch.descriptors, &launch.attributes,
                             launch.arguments.data(), launch.environment.data());
  return 0;
}

// A go-between starts the spawner and exits, which orphans it. The go-between has no exit signal, so it raises no
// SIGCHLD and an ordinary wait does not see it; it borrows our memory, so the size of the heap does not matter.
// Returns an errno.
int launch_detached(const std::vector<std::string>& arguments, const std::vector<std::string>& environment,
                    const Descriptor& socket) {
  Launch launch{{}, {}, pointers_to(arguments), pointers_to(environment)};
  posix_spawn_file_actions_init(&launch.descriptors);
  posix_spawn_file_actions_adddup2(&launch.descriptors, socket.get(), STDIN_FILENO);
  posix_spawn_file_actions_addopen(&launch.descriptors, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&launch.descriptors, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&launch.descriptors, STDERR_FILENO + 1);
  posix_spawnattr_init(&launch.attributes);
  posix_spawnattr_setflags(&launch.attributes, POSIX_SPAWN_SETPGROUP);  // To survive a kill of rvm's group.

  alignas(16) char stack[64 * 1024];
  const auto start = [&](int exit_signal) {
    return __clone(spawn_and_exit, stack + sizeof stack, CLONE_VM | CLONE_VFORK | exit_signal, &launch);
  };
  pid_t go_between = start(0);
  if (go_between < 0 && errno == EINVAL) go_between = start(SIGCHLD);  // qemu-user makes only ordinary children.
  const int error = go_between < 0 ? errno : launch.error;
  if (go_between > 0) waitpid(go_between, nullptr, __WALL);

  posix_spawnattr_destroy(&launch.attributes);
  posix_spawn_file_actions_destroy(&launch.descriptors);
  return error;
}

}  // namespace

bool Spawner::is_running() const {
  pollfd hang_up = {socket_.get(), POLLIN, 0};
  return socket_ && poll(&hang_up, 1, 0) == 0;
}

void Spawner::start(const std::string& folder, bool keep, const std::vector<std::string>& environment) {
  stop();
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
    throw system_fault("cannot start", kSpawnerName);
  Descriptor ours(ends[0]);
  const int error = launch_detached({kSpawnerName, folder, keep ? "keep" : "remove"}, environment, Descriptor(ends[1]));
  if (error != 0) throw system_fault("cannot start", kSpawnerName, error);

  socket_ = std::move(ours);
  const int folder_error = receive(kStartMilliseconds).value_or(ETIMEDOUT);
  if (folder_error == 0) return;
  stop();
  throw system_fault("cannot create", folder, folder_error);
}

int Spawner::run(const Command& command, const std::string& log, unsigned timeout_seconds,
                 const std::atomic<bool>& abandoned) {
  std::string request = log + '\0';
  for (const std::string& word : command) request += word + '\0';
  send(socket_.get(), request.data(), request.size(), MSG_NOSIGNAL);

  // Counting ticks rather than reading a clock leaves out any time for which rvm was suspended.
  for (uint64_t waited = 0; !abandoned && waited < timeout_seconds * uint64_t{1000}; waited += kTickMilliseconds) {
    if (const std::optional<int> status = receive(kTickMilliseconds)) return *status;
  }
  send(socket_.get(), "", 1, MSG_NOSIGNAL);
  if (!receive(kKillMilliseconds)) socket_ = Descriptor();
  if (abandoned) throw Fault("cancelled");
  throw TimedOut(fmt::format("{} did not finish in {} s", command[1], timeout_seconds));
}

std::optional<int> Spawner::receive(int milliseconds) {
  pollfd event = {socket_.get(), POLLIN, 0};
  if (poll(&event, 1, milliseconds) <= 0) return std::nullopt;
  int value;
  if (recv(socket_.get(), &value, sizeof value, 0) == sizeof value) return value;
  socket_ = Descriptor();
  throw Fault(fmt::format("{} was killed", kSpawnerName));
}

// Gives the process a moment to tidy up, so that it is gone by the time rvm is.
void Spawner::stop() {
  if (!socket_) return;
  shutdown(socket_.get(), SHUT_WR);
  pollfd hang_up = {socket_.get(), 0, 0};
  poll(&hang_up, 1, kKillMilliseconds);
  socket_ = Descriptor();
}

}  // namespace rvm::jit
