// The spawner process: the compiler's parent, and the one who tidies up however rvm ends.
//
// It is a fresh image of the running executable, so it holds none of rvm's heap, threads or descriptors. It keeps
// every signal blocked and lives until its socket closes.
#include "jit/manager/spawner_process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <vector>

#include "jit/manager/files.h"

namespace rvm::jit {

const char kSpawnerName[] = "rvm-spawner";

namespace {

constexpr int kSocket = STDIN_FILENO;
constexpr int kCannotRun = 127;

void answer(int value) { send(kSocket, &value, sizeof value, MSG_NOSIGNAL); }

void limit(int resource, rlim_t most) {
  const rlimit bounds = {most, most};
  setrlimit(resource, &bounds);
}

[[noreturn]] void become_compiler(const char* folder, char** request) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  limit(RLIMIT_FSIZE, kLargestFile);
  limit(RLIMIT_CORE, 0);
  if (chdir(folder) != 0) _exit(kCannotRun);

  const int log = open(request[0], O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(log, STDOUT_FILENO);
  dup2(log, STDERR_FILENO);

  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  execv(request[1], request + 2);
  _exit(kCannotRun);
}

// Returns when the compiler has ended, or when the worker has something to say: that can only be "kill" or hang-up.
void await(pid_t compiler, int child_signals) {
  for (;;) {
    pollfd events[] = {{kSocket, POLLIN, 0}, {child_signals, POLLIN, 0}};
    if (poll(events, 2, -1) < 0 || events[0].revents) return;
    signalfd_siginfo signal;
    if (read(child_signals, &signal, sizeof signal) < 0) return;
    siginfo_t ended = {};
    if (waitid(P_PID, compiler, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid != 0) return;
  }
}

int run(const char* folder, char** request, int child_signals) {
  const pid_t compiler = fork();
  if (compiler < 0) return W_EXITCODE(kCannotRun, 0);
  if (compiler == 0) become_compiler(folder, request);
  setpgid(compiler, compiler);
  await(compiler, child_signals);

  // The whole group goes, even after a success: nothing the compiler started may outlive it.
  kill(-compiler, SIGKILL);
  int status = 0;
  waitpid(compiler, &status, 0);
  while (waitpid(-compiler, nullptr, 0) > 0) continue;
  return status;
}

[[noreturn]] void serve(const char* folder, bool keep) {
  prctl(PR_SET_NAME, kSpawnerName);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  umask(077);
  std::signal(SIGCHLD, SIG_DFL);
  sigset_t child_ended;
  sigemptyset(&child_ended);
  sigaddset(&child_ended, SIGCHLD);
  const int child_signals = signalfd(-1, &child_ended, SFD_CLOEXEC);
  answer(mkdir(folder, 0700) == 0 || errno == EEXIST ? 0 : errno);

  char packet[kLargestRequest + 1] = {};
  for (ssize_t size; (size = recv(kSocket, packet, kLargestRequest, 0)) > 0;) {
    std::vector<char*> request;
    for (char* word = packet; word < packet + size; word += std::strlen(word) + 1) request.push_back(word);
    if (request.size() < 3) continue;
    request.push_back(nullptr);
    answer(run(folder, request.data(), child_signals));
  }
  if (!keep) remove_folder(folder);
  _exit(0);
}

// Runs before main and other initialisers, so that any executable that links the JIT can be its own spawner.
[[gnu::constructor(101)]] void serve_if_spawner(int argc, char** argv) {
  if (argc == 3 && std::strcmp(argv[0], kSpawnerName) == 0) serve(argv[1], std::strcmp(argv[2], "keep") == 0);
}

}  // namespace
}  // namespace rvm::jit
