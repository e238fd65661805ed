#include "runtime/packed/launcher/check.h"

#include <sys/wait.h>

#include <cerrno>

#include "runtime/packed/format.h"
#include "runtime/packed/launcher/kernel.h"

namespace rvm::packed {
namespace {

constexpr int kCrashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
constexpr size_t kCrashCount = sizeof kCrashes / sizeof *kCrashes;

alignas(64) char block[kChecksumBlock];
SignalAction earlier_actions[kCrashCount];
// The child's signal may come at any time, so these two never hold anything that is not yet true.
volatile bool is_checking = false;
volatile int verdict = 0;

// Reading is quicker than mapping, and leaves nothing resident.
bool has_checksum(long file, size_t end, size_t place_of_checksum) {
  Checksum found = 0;
  for (size_t offset = 0; offset < end; offset += kChecksumBlock) {
    const size_t size = end - offset < kChecksumBlock ? end - offset : kChecksumBlock;
    if (!read_at(file, block, size, offset)) return false;
    found = add_block(found, block, size);
  }
  Checksum expected = 0;
  return read_at(file, &expected, sizeof expected, place_of_checksum) && found == expected;
}

void on_crash(int number, siginfo_t*, void*) {
  finish_check();
  system_call(SYS_kill, system_call(SYS_getpid, 0), number);
}

void catch_crashes() {
  const SignalAction action = {on_crash, SA_SIGINFO | SignalAction::kHasRestorer, return_from_handler, 0};
  for (size_t index = 0; index < kCrashCount; ++index) set_action(kCrashes[index], &action, &earlier_actions[index]);
}

void stop_catching_crashes() {
  for (size_t index = 0; index < kCrashCount; ++index) set_action(kCrashes[index], &earlier_actions[index], nullptr);
}

}  // namespace

void start_check(long file, size_t size, void (*report_damage)()) {
  const size_t trailer = size - sizeof(Trailer);
  const size_t end = trailer + offsetof(Trailer, of_all);
  const long parent = system_call(SYS_getpid, 0);
  const bool has_sound_head = has_checksum(file, kHeadSize, trailer + offsetof(Trailer, of_head));
  catch_crashes();
  is_checking = true;
  // With no flags, it is a fork whose end sends no signal, and which an ordinary `wait` does not see.
  const long child = has_sound_head ? system_call(SYS_clone, 0) : -1;
  if (child > 0) return;

  const bool is_child = child == 0;
  if (has_sound_head && has_checksum(file, end, end)) return is_child ? end_process(0) : void();
  report_damage();
  // The damage may have sent the runtime into an endless loop.
  if (is_child && system_call(SYS_getppid, 0) == parent) system_call(SYS_kill, parent, kCrashes[0]);
  end_process(kCannotRun);
}

void finish_check() {
  if (!is_checking) return;
  while (system_call(SYS_wait4, -1, address_of(const_cast<int*>(&verdict)), __WCLONE) == -EINTR) continue;
  if (verdict != 0) end_process(kCannotRun);
  stop_catching_crashes();
  is_checking = false;
}

}  // namespace rvm::packed
