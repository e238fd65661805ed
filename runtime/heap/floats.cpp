#include "runtime/heap/floats.h"

#include <cmath>

#include "runtime/heap/heap.h"

namespace rvm {
namespace {

constexpr uint64_t kPayload = (uint64_t{1} << 51) - 1;
constexpr uint64_t kSerialNumber = (uint64_t{1} << 40) - 1;
constexpr uint64_t kNumberedMark = uint64_t{0x2a5} << 40;  // An arbitrary pattern for the rest of the payload.

bool is_numbered(uint64_t nan) { return (nan & kPayload & ~kSerialNumber) == kNumberedMark; }

}  // namespace

double without_serial_number(double number) {
  const uint64_t bits = rvm_bits(number);
  return std::isnan(number) && is_numbered(bits) ? rvm_double(bits & ~kPayload) : number;
}

extern "C" RvmValue rvm_distinct_nan(RvmValue bits) {
  static uint64_t count = 0;
  if ((bits & kPayload) != 0 && !is_numbered(bits)) return bits;
  return (bits & ~kPayload) | kNumberedMark | (++count & kSerialNumber);
}

extern "C" RvmValue rvm_heap_float(double number) {
  void* cell = heap::allocate(sizeof(HeapObject) + sizeof number, RVM_SHAPE_FLOAT, Kind::Float);
  *RVM_FIELDS(double, cell) = number;
  return reinterpret_cast<RvmValue>(cell);
}

}  // namespace rvm
