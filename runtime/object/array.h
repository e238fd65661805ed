// The storage of an Array. Nothing here checks frozenness or runs Ruby code.
#pragma once

#include "runtime/heap/heap.h"

namespace rvm {

class Module;

class Array : public HeapObject, private RvmArray {
 public:
  static constexpr Kind kKind = Kind::Array;
  static constexpr long kMaxLength = (1L << 31) - 1;
  static constexpr long kMaxEmbedded = RVM_MAX_INLINE_WORDS - 3;

  static Array& make(long capacity = 0);  // Empty.
  static Array& make(Module& klass);
  static Array& from(Values values);
  template <class... Parameters>
  static Array& of(const Parameters&... values) {
    const Value list[] = {Value(values)...};
    return from(list);
  }

  long size() const { return length; }
  bool empty() const { return length == 0; }
  // Valid until the array is resized, so not across a call of Ruby code.
  Values values() const { return {reinterpret_cast<const Value*>(elements), length}; }
  Value operator[](long index) const { return Value::from_bits(elements[index]); }
  // Counts from the end if negative; nil outside the array.
  Value at(long index) const {
    if (index < 0) index += length;
    return static_cast<unsigned long>(index) < length ? (*this)[index] : Value::nil();
  }

  // The index is within the array.
  void set(long index, Value value) {
    if (capacity == 0) make_writable(index, index + 1);
    elements[index] = value.bits();
    write_barrier(value);
  }
  void push(Value value) {
    if (length >= capacity) reserve(length + 1L);
    elements[length++] = value.bits();
    write_barrier(value);
  }
  Value pop() {
    if (RVM_UNLIKELY(header.flags & RVM_ARRAY_WATCHED)) announce_shrinking();
    return length == 0 ? Value::nil() : (*this)[--length];
  }

  // Makes the contents this array's own, with room for at least this many; grows geometrically.
  void reserve(long wanted);
  // For changing elements in place. The barrier holds until Ruby code next runs.
  std::span<Value> writable_values();
  void resize(long new_length);  // Fills with nil.
  void append(Values values);
  void drop_front(long count);   // In constant time.
  void push_front(Value value);  // In amortised constant time.
  // Replaces `count` elements at `start`, both within the array. `values` may be part of it.
  void splice(long start, long count, Values values);
  Array& slice(long start, long count);  // Within the array. A long slice shares the buffer.
  void replace(Array& other);

  void trace(Tracer& tracer) const {
    if ((header.flags & RVM_ARRAY_EMBEDDED) == 0) tracer.mark(Value::from_bits(storage));
    tracer.mark(values());
  }

 private:
  void make_writable(long first, long end);
  void announce_shrinking();
};

}  // namespace rvm
