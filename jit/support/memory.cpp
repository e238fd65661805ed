#include "jit/support/memory.h"

#include <sys/mman.h>

#include <bit>
#include <utility>

#include "headers/support.h"
#include "jit/support/attempt.h"
#include "runtime/object/array.h"

namespace rvm::jit {
namespace {

constexpr size_t kReserveBytes = 16 << 20;

void* reserve = MAP_FAILED;
void (*on_exhaustion)() = nullptr;

template <class Allocate>
RvmValue allocate_surely(const Allocate& allocate) {
  const RvmValue made = attempt([&] { return value(allocate()); });
  if (made != RVM_UNSET) return made;
  munmap(std::exchange(reserve, MAP_FAILED), kReserveBytes);
  on_exhaustion();
  return allocate();
}

}  // namespace

void hold_memory_reserve(void (*cancel_all_code)()) {
  on_exhaustion = cancel_all_code;
  if (reserve == MAP_FAILED) reserve = mmap(nullptr, kReserveBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

extern "C" {

RvmValue rvm_cold_allocate(RvmValue words) {
  return allocate_surely(
      [&] { return reinterpret_cast<RvmValue>(rvm_allocate_in_new_run(static_cast<unsigned>(words))); });
}

RvmValue rvm_cold_distinct_nan(RvmValue bits) { return rvm_distinct_nan(bits); }

RvmValue rvm_cold_heap_float(RvmValue bits) {
  return allocate_surely([&] { return rvm_heap_float(std::bit_cast<double>(bits)); });
}

RvmValue rvm_cold_remember(RvmValue owner, RvmValue stored) {
  rvm_remember(owner, stored);
  return 0;
}

RvmValue rvm_cold_pop(RvmValue array, RvmValue) { return value(array).as<Array>().pop().bits(); }

RvmValue rvm_cold_reserve(RvmValue array, RvmValue length) {
  return attempt([&] { return value(array).as<Array>().reserve(static_cast<long>(length)), Value::nil(); }) !=
         RVM_UNSET;
}
}

}  // namespace rvm::jit
