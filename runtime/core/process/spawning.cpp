// Starting another program, in a child or in place of this one, as RVM::Launch has planned it.
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <vector>

#include "runtime/core/io/open_streams.h"
#include "runtime/core/io/system.h"
#include "runtime/core/process/process_area.h"
#include "runtime/object/bignum.h"
#include "runtime/object/hash.h"

namespace rvm {
namespace {

class Words {
 public:
  explicit Words(Value list) {
    for (const Value word : list.as<Array>().values()) words_.emplace_back(word.as<String>().view());
    for (std::string& word : words_) pointers_.push_back(word.data());
    pointers_.push_back(nullptr);
  }
  char* const* get() const { return pointers_.data(); }

 private:
  std::vector<std::string> words_;
  std::vector<char*> pointers_;
};

struct Failure {
  int error;
  bool is_of_directory;
};

// Everything is prepared beforehand, because a child of vfork may not allocate.
class Launch {
 public:
  explicit Launch(Hash& plan)
      : path_(plan.get("path"_sym)),
        arguments_(plan.get("arguments"_sym)),
        script_arguments_(plan.get("script_arguments"_sym)),
        environment_(plan.get("environment"_sym)),
        directory_(plan.get("chdir"_sym).is_nil() ? "" : Path(plan.get("chdir"_sym)).text()),
        group_(number(plan, "pgroup"_sym)),
        terminal_(number(plan, "terminal"_sym)),
        mask_(number(plan, "umask"_sym)),
        user_id_(number(plan, "uid"_sym)),
        group_id_(number(plan, "gid"_sym)),
        closes_others_(plan.get("close_others"_sym).truthy()) {
    for (const Value entry : plan.get("limits"_sym).as<Array>().values()) {
      auto& row = entry.as<Array>();
      limits_.push_back({to_int32(row[0]), {integer_low_word(row[1]), integer_low_word(row[2])}});
    }
    for (const Value entry : plan.get("redirections"_sym).as<Array>().values()) {
      auto& row = entry.as<Array>();
      redirections_.push_back({to_int32(row[0]), row[1].is_nil() ? -1 : to_int32(row[1]), row[2].truthy()});
      first_spare_ = std::max({first_spare_, redirections_.back().target + 1, redirections_.back().source + 1});
    }
  }

  // Returns only if it fails.
  Failure run() {
    try_to_run();
    return {errno, failed_in_directory_};
  }

  [[noreturn]] void fail(Failure failure) const {
    raise_errno(failure.error, failure.is_of_directory ? directory_ : path_.text());
  }

  // Gives the descriptor a number that no redirection names, if there is one.
  void move_out_of_the_way(int& descriptor) const {
    const int moved = descriptor < first_spare_ ? fcntl(descriptor, F_DUPFD_CLOEXEC, first_spare_) : -1;
    if (moved >= 0) close(std::exchange(descriptor, moved));
  }

 private:
  void try_to_run() {
    if (terminal_ >= 0) {
      if (setsid() < 0 || ioctl(static_cast<int>(terminal_), TIOCSCTTY, 0) < 0) return;
    } else if (group_ >= 0 && setpgid(0, static_cast<pid_t>(group_)) < 0) {
      return;
    }
    for (const auto& [resource, limit] : limits_) {
      if (setrlimit(resource, &limit) < 0) return;
    }
    if (mask_ >= 0) umask(mask_);
    if (closes_others_) close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
    if (!redirect()) return;
    failed_in_directory_ = !directory_.empty() && chdir(directory_.c_str()) < 0;
    if (failed_in_directory_) return;
    // The C library's wrappers would signal the parent's threads.
    if (group_id_ >= 0 && syscall(SYS_setgid, group_id_) < 0) return;
    if (user_id_ >= 0 && syscall(SYS_setuid, user_id_) < 0) return;
    execve(path_, arguments_.get(), environment_.get());
    if (errno == ENOEXEC) execve("/bin/sh", script_arguments_.get(), environment_.get());
  }

  struct Redirection {
    int target;
    int source;     // -1 closes the target.
    bool of_child;  // The source is meant as it is after the other redirections.
  };

  static long number(Hash& plan, Symbol key) { return plan.get(key).is_nil() ? -1 : to_long(plan.get(key)); }

  // The sources are moved out of the way first, so that descriptors can be swapped.
  bool redirect() {
    for (Redirection& entry : redirections_) {
      if (entry.source < 0 || entry.of_child) continue;
      if ((entry.source = fcntl(entry.source, F_DUPFD_CLOEXEC, first_spare_)) < 0) return false;
    }
    for (const bool of_child : {false, true}) {
      for (const Redirection& entry : redirections_) {
        if (entry.of_child != of_child) continue;
        if (entry.source < 0) close(entry.target);
        if (entry.source >= 0 && dup2(entry.source, entry.target) < 0) return false;
      }
    }
    for (int standard = 0; standard <= STDERR_FILENO; ++standard) {
      fcntl(standard, F_SETFL, fcntl(standard, F_GETFL) & ~O_NONBLOCK);
    }
    return true;
  }

  Path path_;
  Words arguments_;
  Words script_arguments_;  // For a script that has no #! line.
  Words environment_;
  std::string directory_;
  long group_;
  long terminal_;
  long mask_;
  long user_id_;
  long group_id_;
  bool closes_others_;
  std::vector<std::pair<int, rlimit>> limits_;
  std::vector<Redirection> redirections_;
  int first_spare_ = STDERR_FILENO + 1;
  bool failed_in_directory_ = false;
};

// The child shares this process's memory until it runs the program, so none of our handlers may run in it.
void forget_signal_handlers() {
  for (int number = 1; number < NSIG; ++number) {
    struct sigaction action {};
    if (sigaction(number, nullptr, &action) == 0 && action.sa_handler != SIG_IGN && action.sa_handler != SIG_DFL) {
      signal(number, SIG_DFL);
    }
  }
}

[[gnu::noinline]] pid_t start_child(Launch& launch, const sigset_t& mask, int report) {
  const pid_t child =
      vfork();  // NOLINT(clang-analyzer-security.insecureAPI.vfork): fork copies the heap's page tables.
  if (child != 0) return child;
  forget_signal_handlers();
  pthread_sigmask(SIG_SETMASK, &mask, nullptr);
  const Failure failure = launch.run();
  std::ignore = write(report, &failure, sizeof failure);
  _exit(127);
}

// The child reports through a pipe, since under qemu-user vfork neither shares memory nor waits.
long spawn(Hash& plan) {
  Launch launch(plan);
  flush_before_child();
  int report[2];
  if (with_descriptors([&] { return pipe2(report, O_CLOEXEC); }) < 0) launch.fail({errno, false});
  for (int& end : report) launch.move_out_of_the_way(end);
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  const pid_t child = start_child(launch, previous, report[1]);
  Failure failure = {errno, false};
  close(report[1]);
  const bool has_failed = child < 0 || read(report[0], &failure, sizeof failure) > 0;
  close(report[0]);
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  if (!has_failed) return child;
  if (child > 0) waitpid(child, nullptr, 0);
  launch.fail(failure);
}

void replace_process(Hash& plan) {
  Launch launch(plan);
  finish_all_output();
  launch.fail(launch.run());
}

}  // namespace

void define_spawning() {
  define_primitive("spawn_process", spawn);
  define_primitive("replace_process", replace_process);
}

}  // namespace rvm
