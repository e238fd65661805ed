#include "runtime/core/concurrency/stacks.h"

#include <sys/mman.h>

#include <vector>

#include "headers/processor.h"
#include "runtime/interp/sanitizer.h"

namespace rvm {
namespace {

constexpr size_t kGuardBytes = processor::kLargestPageSize;
constexpr size_t kMostPooled = 64;
constexpr size_t kTypicallyTouchedBytes = 16 << 10;

// One mapping holds a guard page, the native stack and then the registers.
struct Pool {
  size_t native_bytes;
  size_t register_bytes;
  std::vector<char*> idle = {};

  size_t total_bytes() const { return kGuardBytes + native_bytes + register_bytes; }
};

Pool& pool_for(StackSize size) {
  static auto* pools =
      new Pool[]{{448 << 10, 192 << 10}, {1280 << 10, 192 << 10}, {4 << 20, 2 << 20}, {16 << 20, 64 << 10}};
  return pools[static_cast<size_t>(size)];
}

char* map_stacks(const Pool& pool) {
  void* memory = mmap(nullptr, pool.total_bytes(), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED) return nullptr;
  if (mprotect(memory, kGuardBytes, PROT_NONE) != 0) {
    munmap(memory, pool.total_bytes());
    return nullptr;
  }
  heap::note_external_growth(kTypicallyTouchedBytes);
  return static_cast<char*>(memory);
}

}  // namespace

bool acquire_stacks(ExecutionStacks& stacks, StackSize size) {
  Pool& pool = pool_for(size);
  char* memory = pool.idle.empty() ? map_stacks(pool) : pool.idle.back();
  if (memory == nullptr) return false;
  if (!pool.idle.empty()) pool.idle.pop_back();
  stacks = {};
  stacks.native_low = memory + kGuardBytes;
  stacks.native_top = stacks.native_high = stacks.native_low + pool.native_bytes;
  stacks.registers_top = stacks.registers_low = stacks.native_high;
  stacks.registers_high = stacks.registers_low + pool.register_bytes;
  return true;
}

void release_stacks(ExecutionStacks& stacks, StackSize size) {
  if (stacks.native_low == nullptr) return;
  Pool& pool = pool_for(size);
  char* memory = stacks.native_low - kGuardBytes;
  sanitizer::note_abandoned({memory, pool.total_bytes()});
  stacks = {};
  if (pool.idle.size() < kMostPooled) return pool.idle.push_back(memory);
  munmap(memory, pool.total_bytes());
}

}  // namespace rvm
