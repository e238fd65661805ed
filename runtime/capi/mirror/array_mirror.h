// The mirror of an Array has its elements translated, in a buffer that lies parallel to the Array's own.
//
// The Array is watched, and a refresh translates only what has changed. C code may write to the buffer while it is on
// loan. `take_back_loans` carries that over, and comes before anything that could look at the Array.
#pragma once

#include "runtime/capi/mirror/mirror.h"
#include "runtime/object/array.h"

namespace rvm::capi {

class ArrayMirror : public Mirror {
 public:
  explicit ArrayMirror(HeapObject& array) : Mirror(array, Type::Array) {}
  void trace(Tracer& tracer) const;

  Array& array() const { return object.as<Array>(); }
  void refresh();

  // Changes both sides at once, if the index is within the Array or just after it and there is room. Else false.
  bool try_store(long index, VALUE element);

  // `borrower` stands for the call from Ruby, whose end also ends the loan.
  void lend(const void* borrower);
  void end_loan();

  CArray fields = {};

 private:
  friend class ArrayBookkeeping;

  RvmArray& source() const { return *RVM_FIELDS(RvmArray, object.heap()); }
  bool is_within_window() const;
  void rebuild();
  void translate(const RvmValue* first, const RvmValue* end);
  void watch();
  void copy_back(long first, long end);

  const RvmValue* window_ = nullptr;  // The place in the Array's buffer that `translated_` starts at.
  uintptr_t* translated_ = nullptr;
  uint32_t window_size_ = 0;
  uint32_t real_capacity_ = 0;
  uint32_t noted_changes_ = 0;
  bool needs_rebuilding_ = true;
  bool grows_at_front_ = false;
  bool has_boxed_floats_ = false;
};

void start_mirroring_arrays();
void apply_element_changes();

extern bool has_loans;
void take_back_loans(const void* finished_borrower = nullptr);

}  // namespace rvm::capi
