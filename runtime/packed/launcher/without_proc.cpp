#include "runtime/packed/launcher/without_proc.h"

#include <fcntl.h>
#include <linux/prctl.h>
#include <sys/syscall.h>

#include <csignal>

#include "runtime/packed/launcher/kernel.h"
#include "runtime/packed/launcher/text.h"

// The linker's names for the ends of the launcher's code, whose own calls are not handed over.
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[], __etext[];  // NOLINT(bugprone-reserved-identifier)

namespace rvm::packed {
namespace {

int paths_left;
SignalAction earlier_action;
SignalSet earlier_mask;

// The number that a path below /proc ends in, or -1.
int descriptor_in(const char* path) {
  if (after(path, "/proc/") == nullptr) return -1;
  int number = -1;
  for (; *path != '\0'; ++path)
    number = *path >= '0' && *path <= '9' ? (number < 0 ? 0 : number * 10) + *path - '0' : -1;
  return number;
}

void stop_serving(ucontext_t& context) {
  system_call(SYS_prctl, PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_OFF);
  set_action(SIGSYS, &earlier_action, nullptr);
  *reinterpret_cast<SignalSet*>(&context.uc_sigmask) = earlier_mask;
}

void on_system_call(int, siginfo_t* details, void* untyped_context) {
  auto& context = *static_cast<ucontext_t*>(untyped_context);
  const processor::Registers registers(context);
  const auto argument = [&](int index) { return registers.system_call_argument(index); };
  const bool is_open = details->si_syscall == SYS_openat;
  const int descriptor = is_open ? descriptor_in(reinterpret_cast<const char*>(argument(1))) : -1;
  if (descriptor < 0) {
    return registers.answer_system_call(
        system_call(details->si_syscall, argument(0), argument(1), argument(2), argument(3), argument(4), argument(5)));
  }
  system_call(SYS_lseek, descriptor, 0, SEEK_SET);
  registers.answer_system_call(system_call(SYS_fcntl, descriptor, F_DUPFD_CLOEXEC, 0));
  if (--paths_left == 0) stop_serving(context);
}

}  // namespace

bool serve_descriptor_paths(int count) {
  if (count == 0) return true;
  paths_left = count;
  if (system_call(SYS_prctl, PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_ON, address_of(__ehdr_start),
                  __etext - __ehdr_start) != 0) {
    return false;
  }
  // No other handler may run meanwhile, since returning from one is a system call too.
  const SignalSet all_others = ~(SignalSet{1} << (SIGSYS - 1));
  system_call(SYS_rt_sigprocmask, SIG_SETMASK, address_of(&all_others), address_of(&earlier_mask), sizeof(SignalSet));
  const SignalAction action = {on_system_call, SA_SIGINFO | SignalAction::kHasRestorer, return_from_handler, 0};
  set_action(SIGSYS, &action, &earlier_action);
  return true;
}

}  // namespace rvm::packed
