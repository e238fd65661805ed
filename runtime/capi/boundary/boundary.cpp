#include "runtime/capi/boundary/boundary.h"

#include <deque>

#include "runtime/core/concurrency/carriers.h"
#include "runtime/heap/external_memory.h"
#include "runtime/interp/invoke.h"
#include "runtime/interp/polls.h"

namespace rvm::capi {
namespace {

const Call no_call;
Boundary no_boundary = {&no_call, nullptr, {}};

struct Work {
  void (*function)(void*);
  void* argument;
};
std::deque<Work>& deferred = *new std::deque<Work>;

// The growth since the last major collection counts as part of the old generation, so that its owners are found.
void report_allocated_bytes() {
  static long held = 0;
  [[maybe_unused]] static const bool is_registered = [] {
    heap::before_major_marking([](Tracer&) { heap::release_external(std::exchange(held, 0)); });
    return true;
  }();
  const long growth = std::max(unreported_bytes.exchange(0), -held);
  held += growth;
  growth > 0 ? heap::hold_external(growth) : heap::release_external(-growth);
}

}  // namespace

Boundary* innermost_boundary = &no_boundary;
std::atomic<long> unreported_bytes = 0;
bool has_deferred_work = false;

[[gnu::noinline]] std::optional<VALUE> enter_c(const Call& call, VALUE (*run)(const void*), const void* closure) {
  refresh_mirrors();
  Boundary boundary;
  boundary.call = &call;
  boundary.frame = rvm_machine.frame;
  Boundary* const volatile outer = std::exchange(innermost_boundary, &boundary);
  if (__builtin_setjmp(boundary.landing) != 0) {
    innermost_boundary = outer;
    if (has_loans) take_back_loans();
    return std::nullopt;
  }
  const VALUE result = run(closure);
  innermost_boundary = outer;
  if (has_loans) take_back_loans();
  return result;
}

Value call_from_ruby(const Call& call, VALUE (*run)(const void*), const void* closure) {
  check_stack_depth();
  const ForeignCall binding;
  if (has_deferred_work) run_deferred_work();
  const std::optional<VALUE> result = enter_c(call, run, closure);
  if (has_loans) take_back_loans(&call);
  if (unreported_bytes > kBytesWorthReporting) report_allocated_bytes();
  return result ? from_doubtful(*result) : Value::unwind();
}

[[gnu::noinline]] void jump_to(Boundary* boundary) {
  if (boundary != &no_boundary) __builtin_longjmp(boundary->landing, 1);
  fmt::print(stderr, "rvm: a C extension raised an exception where no Ruby code had called it\n");
  std::abort();
}

void note_exception() { unwind_from_exception(); }

void poll_for_c() {
  if (unreported_bytes > kBytesWorthReporting) report_allocated_bytes();
  if (rvm_machine.polls != 0) poll_without_ruby_code();
}

void defer(void (*function)(void*), void* argument) {
  deferred.push_back({function, argument});
  has_deferred_work = true;
  request_poll(Poll::Extension);
}

// An exception has nowhere to go from here, and is dropped, as in CRuby.
void run_deferred_work() {
  const ForeignCall binding;
  has_deferred_work = false;
  while (!deferred.empty()) {
    const Work work = deferred.front();
    deferred.pop_front();
    enter_c(Call{}, [&] { work.function(work.argument); });
  }
}

}  // namespace rvm::capi
