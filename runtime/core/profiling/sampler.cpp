#include "runtime/core/profiling/sampler.h"

#include <ucontext.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <ctime>

#include "runtime/core/profiling/machine_code.h"
#include "runtime/heap/log.h"
#include "runtime/interp/execution.h"
#include "runtime/interp/frame.h"

namespace rvm::profiling {
namespace {

constexpr long kPeriodNanoseconds = 1'000'000;  // The kernel rounds it up to its tick.
constexpr size_t kMostSamples = 4096;
constexpr size_t kMostWords = 1 << 18;
constexpr size_t kDeepestStack = 1024;
constexpr size_t kLargestUnitFrame = 1024;  // In words.

struct Buffer {
  Sample samples[kMostSamples];
  uintptr_t words[kMostWords];
  size_t sample_count = 0;
  size_t word_count = 0;
};

Buffer* buffer = nullptr;
std::atomic<bool> is_being_read = false;
long last_time = 0;

long processor_time() {
  timespec time = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

bool lies_within(const void* object, size_t size, const char* low, const char* high) {
  const auto address = reinterpret_cast<uintptr_t>(object);
  return address % sizeof(uintptr_t) == 0 && address >= reinterpret_cast<uintptr_t>(low) &&
         address <= reinterpret_cast<uintptr_t>(high) - size;
}

bool is_on_native_stack(const void* link) {
  return lies_within(link, sizeof(RvmLink), running_stacks().native_low, running_stacks().native_high);
}

[[gnu::no_sanitize("address", "undefined")]] size_t copy_links(uintptr_t* words) {
  const ExecutionStacks& stacks = running_stacks();
  size_t count = 0;
  for (const RvmLink* link = rvm_machine.frame; count < kDeepestStack; link = link->caller) {
    if (lies_within(link, sizeof(Frame), stacks.registers_low, stacks.registers_high)) {
      words[count++] = reinterpret_cast<uintptr_t>(&static_cast<const Frame*>(link)->env.code());
    } else if (is_on_native_stack(link)) {
      words[count++] = link->site;
    } else {
      break;
    }
  }
  return count;
}

// A unit does not say where it is when it calls the runtime's helpers, but its return address lies just below its
// frame.
[[gnu::no_sanitize("address")]] uintptr_t return_address_below(const RvmLink* link, const uintptr_t* stack_pointer) {
  if (!is_on_native_stack(link) || (link->site & RVM_SITE_TAG) != RVM_SITE_COMPILED) return 0;
  if (!is_on_native_stack(stack_pointer)) return 0;
  const auto* word = reinterpret_cast<const uintptr_t*>(link);
  for (size_t count = 0; count < kLargestUnitFrame && --word >= stack_pointer; ++count) {
    if (UnitMap::at(*word - 1).unit != nullptr) return *word - 1;
  }
  return 0;
}

Activity current_activity() {
  if (heap::is_collecting) return Activity::Collecting;
  return optimiser_depth > 0 ? Activity::Optimising : Activity::Running;
}

void take_sample(const mcontext_t& machine) {
  const long now = processor_time();
  const long elapsed = now - std::exchange(last_time, now);
  if (is_being_read) return;
  if (buffer->sample_count == kMostSamples || buffer->word_count + kDeepestStack > kMostWords) {
    // No poll has come for long, so one native method is still running.
    buffer->samples[buffer->sample_count - 1].nanoseconds += elapsed;
    return;
  }
  uintptr_t* words = buffer->words + buffer->word_count;
  const size_t depth = copy_links(words);
  const auto address = static_cast<uintptr_t>(machine.gregs[REG_RIP]);
  const auto* stack_pointer = reinterpret_cast<const uintptr_t*>(machine.gregs[REG_RSP]);
  const bool is_in_unit = UnitMap::at(address).unit != nullptr;
  buffer->samples[buffer->sample_count++] = {
      .nanoseconds = elapsed,
      .activity = current_activity(),
      .is_in_unit = is_in_unit,
      .is_cut_short = depth == kDeepestStack,
      .address = is_in_unit ? address : return_address_below(rvm_machine.frame, stack_pointer),
      .links = {words, depth},
  };
  buffer->word_count += depth;
  if (buffer->sample_count > kMostSamples / 16 || buffer->word_count > kMostWords / 16) request_poll(Poll::Collect);
}

}  // namespace

volatile sig_atomic_t optimiser_depth = 0;

// The timer counts processor time, so it never disturbs a system call that blocks. SIGPROF is left to the program.
void start_sampling() {
  if (buffer == nullptr) buffer = static_cast<Buffer*>(calloc(1, sizeof(Buffer)));
  if (buffer == nullptr) return;
  sigevent event = {};
  event.sigev_notify = SIGEV_THREAD_ID;
  event._sigev_un._tid = gettid();
  event.sigev_signo = SIGRTMAX - 2;

  struct sigaction action = {};
  action.sa_sigaction = [](int, siginfo_t*, void* context) {
    const int error = errno;
    take_sample(static_cast<ucontext_t*>(context)->uc_mcontext);
    errno = error;
  };
  action.sa_flags = SA_RESTART | SA_SIGINFO;
  sigaction(event.sigev_signo, &action, nullptr);

  last_time = processor_time();
  timer_t timer = {};
  const itimerspec period = {{0, kPeriodNanoseconds}, {0, kPeriodNanoseconds}};
  if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0) timer_settime(timer, 0, &period, nullptr);
}

void take_samples(void (*visit)(const Sample&)) {
  if (buffer == nullptr) return;
  is_being_read = true;
  for (const Sample& sample : std::span(buffer->samples, buffer->sample_count)) visit(sample);
  buffer->sample_count = buffer->word_count = 0;
  is_being_read = false;
}

}  // namespace rvm::profiling
