#include "runtime/capi/boundary/faults.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "runtime/capi/boundary/boundary.h"
#include "runtime/capi/mirror/written_pages.h"
#include "runtime/core/concurrency/blocking_calls.h"
#include "runtime/core/io/io.h"
#include "runtime/core/io/open_streams.h"
#include "runtime/interp/backtrace.h"
#include "runtime/interp/semantics.h"

namespace rvm::capi {
namespace {

constexpr int kFatalSignals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
constexpr long kMostFrames = 200;
constexpr unsigned kSecondsForReport = 10;
// One large frame may step this far past the end of the stack.
constexpr ptrdiff_t kOverflowReach = 256 << 10;

std::vector<std::string>& extensions = *new std::vector<std::string>;

// The innermost that the native stack passes through. A tail call leaves none there, but its method is still known.
std::string extension_to_blame() {
  std::vector<void*> places(kMostFrames);
  places.resize(backtrace(places.data(), kMostFrames));
  for (ActivationWalker walker; walker.next();) {
    if (walker->native != nullptr) places.push_back(reinterpret_cast<void*>(walker->native->native.function));
  }
  for (void* place : places) {
    Dl_info info = {};
    if (dladdr(place, &info) != 0 && std::ranges::count(extensions, info.dli_fname) != 0) return info.dli_fname;
  }
  return "";
}

// The process is lost anyway, so this takes risks. A second fault, or a deadlock, ends it.
void describe_crash(std::string_view reason) {
  for (const int number : kFatalSignals) std::signal(number, SIG_DFL);
  std::signal(SIGALRM, SIG_DFL);
  alarm(kSecondsForReport);
  const bool has_turn = is_carrier() && !is_in_blocking_call();
  if (has_turn) std::ranges::for_each(buffering_streams(), &IO::flush_promptly);
  const std::string culprit = extension_to_blame();
  fmt::print(stderr, "rvm: [BUG] {}{}\n", reason, culprit.empty() ? "" : " in the C extension " + culprit);
  RvmLink* top = has_turn ? rvm_machine.frame : frame_of_blocking_call();
  if (top == nullptr) return;
  for (const BacktraceFrame& frame : resolve_backtrace(capture_backtrace(top, kMostFrames))) {
    fmt::print(stderr, "\tfrom {}\n", frame.text());
  }
}

bool is_overflow_in_c(const char* address) {
  if (!is_carrier() || is_in_blocking_call() || current_thread().foreign_calls == 0) return false;
  const ExecutionStacks& stacks = running_stacks();
  const auto* boundary = reinterpret_cast<const char*>(innermost_boundary);
  return std::abs(address - stacks.native_low) < kOverflowReach && boundary > stacks.native_low &&
         boundary < stacks.native_high && innermost_boundary->frame == rvm_machine.frame;
}

void on_fault(int number, siginfo_t* details, void*) {
  if (number == SIGSEGV && allow_tracked_write(details->si_addr)) return;
  if (number == SIGSEGV && is_overflow_in_c(static_cast<const char*>(details->si_addr))) {
    protect([]() -> Value { raise_stack_overflow(); });
    jump_to(innermost_boundary);
  }
  describe_crash(number == SIGABRT ? "Aborted" : fmt::format("{} at {}", strsignal(number), details->si_addr));
  raise(number);
}

}  // namespace

void start_catching_faults() {
  give_thread_a_signal_stack();
  // The main stack has no guard page until now.
  mprotect(main_thread().root->stacks->native_low, getpagesize(), PROT_NONE);
  struct sigaction action = {};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int number : kFatalSignals) sigaction(number, &action, nullptr);
}

void report_crash(const std::string& reason) {
  describe_crash(reason);
  std::abort();
}

void note_extension(const std::string& path) { extensions.push_back(path); }

}  // namespace rvm::capi
