#include "runtime/core/profiling/sampler.h"

#include <unistd.h>

#include <cerrno>
#include <ctime>
#include <mutex>
#include <optional>

#include "headers/processor.h"
#include "runtime/core/profiling/machine_code.h"
#include "runtime/core/profiling/sample_lock.h"
#include "runtime/heap/log.h"
#include "runtime/interp/execution.h"
#include "runtime/interp/frame.h"
#include "runtime/interp/own_signals.h"

namespace rvm::profiling {
namespace {

constexpr long kPeriodNanoseconds = 1'000'000;  // The kernel rounds it up to its tick.
constexpr size_t kMostSamples = 4096;
constexpr size_t kMostWords = 1 << 18;
constexpr size_t kDeepestStack = 1024;

struct Buffer {
  Sample samples[kMostSamples];
  uintptr_t words[kMostWords];
  size_t sample_count = 0;
  size_t word_count = 0;
};

Buffer* buffer = nullptr;
FindBlockedFrame blocked_frame = nullptr;
thread_local bool has_timer = false;
thread_local long last_time = 0;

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

bool is_on_native_stack(const void* link, const ExecutionStacks& stacks) {
  return lies_within(link, sizeof(RvmLink), stacks.native_low, stacks.native_high);
}

uintptr_t code_of(const RvmLink* link) {
  return reinterpret_cast<uintptr_t>(&static_cast<const Frame*>(link)->env.code());
}

[[gnu::no_sanitize("address", "undefined")]] size_t copy_links(uintptr_t* words, const ExecutionStacks& stacks) {
  size_t count = 0;
  for (const RvmLink* link = rvm_machine.frame; count < kDeepestStack; link = link->caller) {
    if (lies_within(link, sizeof(Frame), stacks.registers_low, stacks.registers_high)) {
      words[count++] = code_of(link);
    } else if (is_on_native_stack(link, stacks)) {
      words[count++] = link->site;
    } else {
      break;
    }
  }
  return count;
}

// A unit does not say where it is when it calls a helper, but the call leaves a return address.
uintptr_t calling_address(const processor::Registers& registers, const ExecutionStacks& stacks) {
  const RvmLink* link = rvm_machine.frame;
  if (!is_on_native_stack(link, stacks) || (link->site & RVM_SITE_TAG) != RVM_SITE_COMPILED) return 0;
  const auto follows_unit_code = [](uintptr_t address) { return UnitMap::at(address - 1).unit != nullptr; };
  const uintptr_t address = registers.return_address(link, follows_unit_code);
  return address != 0 ? address - 1 : 0;
}

Activity current_activity() {
  if (heap::is_collecting) return Activity::Collecting;
  return optimiser_depth > 0 ? Activity::Optimising : Activity::Running;
}

// Its frames are whole and stay as they are, whatever the thread that runs Ruby does meanwhile.
Sample sample_blocked(uintptr_t* words, const RvmLink* link) {
  size_t count = 0;
  for (; link != nullptr && count < kDeepestStack; link = link->caller)
    words[count++] = (link->site & RVM_SITE_TAG) == RVM_SITE_INTERPRETED ? code_of(link) : link->site;
  return {.links = {words, count}};
}

// Nothing while the thread is between two fibers, or waiting for its turn.
std::optional<Sample> sample_running(uintptr_t* words, const processor::Registers& registers) {
  const ExecutionStacks stacks = running_stacks();
  if (!is_on_native_stack(registers.stack_pointer(), stacks)) return std::nullopt;
  const uintptr_t address = registers.program_counter();
  const bool is_in_unit = UnitMap::at(address).unit != nullptr;
  return Sample{.activity = current_activity(),
                .is_in_unit = is_in_unit,
                .address = is_in_unit ? address : calling_address(registers, stacks),
                .links = {words, copy_links(words, stacks)}};
}

void take_sample(const processor::Registers& registers) {
  const std::unique_lock lock(sample_lock, std::try_to_lock);
  if (!lock) return;
  // Otherwise no poll has come for long, so one native method is still running and its sample grows.
  if (buffer->sample_count < kMostSamples && buffer->word_count + kDeepestStack <= kMostWords) {
    uintptr_t* words = buffer->words + buffer->word_count;
    const RvmLink* blocked = blocked_frame();
    std::optional<Sample> sample =
        blocked != nullptr ? sample_blocked(words, blocked) : sample_running(words, registers);
    if (!sample) return;
    sample->is_cut_short = sample->links.size() == kDeepestStack;
    buffer->samples[buffer->sample_count++] = *sample;
    buffer->word_count += sample->links.size();
  }
  const long now = processor_time();
  buffer->samples[buffer->sample_count - 1].nanoseconds += now - std::exchange(last_time, now);
  if (buffer->sample_count > kMostSamples / 16 || buffer->word_count > kMostWords / 16) request_poll(Poll::Collect);
}

}  // namespace

volatile sig_atomic_t optimiser_depth = 0;

void start_sampling(FindBlockedFrame find_blocked_frame) {
  blocked_frame = find_blocked_frame;
  buffer = static_cast<Buffer*>(calloc(1, sizeof(Buffer)));  // Only the pages that are used take memory.
  struct sigaction action = {};
  action.sa_sigaction = [](int, siginfo_t*, void* context) {
    const int error = errno;
    take_sample(processor::Registers(*static_cast<ucontext_t*>(context)));
    errno = error;
  };
  action.sa_flags = SA_RESTART | SA_SIGINFO;
  sigaction(own_signal(OwnSignal::Sampling), &action, nullptr);
  sample_this_thread();
}

void start_sampling_again() {
  sample_lock.unlock();  // Another thread of the parent may have had it.
  take_samples([](const Sample&) {});
  has_timer = false;
  sample_this_thread();
}

// The timer counts processor time, so it never disturbs a system call that blocks.
void sample_this_thread() {
  if (buffer == nullptr || std::exchange(has_timer, true)) return;
  sigevent event = {};
  event.sigev_notify = SIGEV_THREAD_ID;
  event._sigev_un._tid = gettid();
  event.sigev_signo = own_signal(OwnSignal::Sampling);
  last_time = processor_time();
  timer_t timer = {};
  const itimerspec period = {{0, kPeriodNanoseconds}, {0, kPeriodNanoseconds}};
  if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0) timer_settime(timer, 0, &period, nullptr);
}

void take_samples(void (*visit)(const Sample&)) {
  if (buffer == nullptr) return;
  const std::lock_guard lock(sample_lock);
  for (const Sample& sample : std::span(buffer->samples, buffer->sample_count)) visit(sample);
  buffer->sample_count = buffer->word_count = 0;
}

}  // namespace rvm::profiling
