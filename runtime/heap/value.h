// A Ruby value, and the base of everything in the heap. headers/value.h has the encoding.
//
// A Value is one word and is copied freely. `unset` and `unwind` are the runtime's own, and never reach a program.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "headers/invariant.h"
#include "headers/machine.h"

namespace rvm {

class Value;
using ShapeId = uint32_t;

enum class Kind : uint8_t {
  Buffer = RVM_KIND_BUFFER,
  Float = RVM_KIND_FLOAT,
  Bignum = RVM_KIND_BIGNUM,
  String = RVM_KIND_STRING,
  Array = RVM_KIND_ARRAY,
  Env = RVM_KIND_ENV,
  Object = RVM_KIND_OBJECT,
  Range = RVM_KIND_RANGE,
  Native = RVM_KIND_NATIVE,
};

// The allocator writes the header before any constructor runs.
class HeapObject {
 public:
  HeapObject() {}  // NOLINT(modernize-use-equals-default): `= default` would let `T()` clear the header.
  HeapObject(const HeapObject&) = delete;
  HeapObject& operator=(const HeapObject&) = delete;

  Kind kind() const { return static_cast<Kind>(header.kind); }
  ShapeId shape_id() const { return header.shape; }
  // Numbers and buffers refer to nothing, and can have no variables and no singleton class.
  bool is_leaf() const { return kind() == Kind::Buffer || kind() == Kind::Float || kind() == Kind::Bignum; }
  // Whether its fields start with RvmObject.
  bool has_slots() const { return kind() == Kind::Object || kind() == Kind::Range || kind() == Kind::Native; }

  // Call after storing a value into this object, or into a buffer that it owns.
  inline void write_barrier(Value stored) const;
  // The same after storing many.
  void write_barrier_for_all() const;

  RvmHeader header;
};

// An interned name. runtime/object/symbol.h says how long one lives.
struct Symbol {
  uint32_t id = 0;  // 0 is no symbol.

  explicit operator bool() const { return id != 0; }
  bool operator==(const Symbol&) const = default;
};

class Value {
 public:
  static constexpr long kMaxFixnum = (1L << 62) - 1;
  static constexpr long kMinFixnum = -(1L << 62);

  constexpr Value() = default;
  Value(const HeapObject* object) : bits_(reinterpret_cast<RvmValue>(object)) {}  // Null is false.
  Value(const HeapObject& object) : Value(&object) {}
  constexpr Value(Symbol symbol) : bits_(RvmValue{symbol.id} << 8 | RVM_SYMBOL_TAG) {}

  static constexpr Value from_bits(RvmValue bits) {
    Value value;
    value.bits_ = bits;
    return value;
  }
  static constexpr Value nil() { return {}; }
  static constexpr Value unset() { return from_bits(RVM_UNSET); }
  static constexpr Value unwind() { return from_bits(RVM_UNWIND); }
  static constexpr Value boolean(bool condition) { return from_bits(condition ? RVM_TRUE : RVM_FALSE); }
  static Value fixnum(long number) {
    RVM_ASSERT(number >= kMinFixnum && number <= kMaxFixnum, "a fixnum has 63 bits");
    return from_bits(rvm_fixnum(number));
  }
  static Value integer(long number) { return from_bits(rvm_box_integer(number)); }  // It may become a Bignum.
  static Value real(double number) { return from_bits(rvm_box_float(rvm_new_float(number))); }
  static Value or_nil(const HeapObject* object) { return object != nullptr ? Value(object) : nil(); }

  constexpr RvmValue bits() const { return bits_; }
  bool operator==(const Value&) const = default;  // Identity.

  bool truthy() const { return rvm_is_truthy(bits_); }
  bool is_nil() const { return bits_ == RVM_NIL; }
  bool is_true() const { return bits_ == RVM_TRUE; }
  bool is_false() const { return bits_ == RVM_FALSE; }
  bool is_unset() const { return bits_ == RVM_UNSET; }
  bool is_unwind() const { return bits_ == RVM_UNWIND; }
  bool is_fixnum() const { return rvm_is_fixnum(bits_); }
  bool is_flonum() const { return rvm_is_flonum(bits_); }
  bool is_float() const { return rvm_is_float(bits_); }
  bool is_integer() const { return is_fixnum() || has_kind(Kind::Bignum); }
  bool is_symbol() const { return rvm_is_symbol(bits_); }
  bool is_heap() const { return rvm_is_heap(bits_); }
  bool can_have_state() const { return is_heap() && !heap()->is_leaf(); }  // Variables, or a singleton class.
  bool has_kind(Kind kind) const { return is_heap() && heap()->kind() == kind; }

  long as_fixnum() const { return rvm_fixnum_value(bits_); }
  double as_float() const { return rvm_float_value(bits_); }
  Symbol as_symbol() const { return {static_cast<uint32_t>(bits_ >> 8)}; }
  HeapObject* heap() const { return reinterpret_cast<HeapObject*>(bits_); }
  ShapeId shape_id() const { return rvm_shape_of(bits_); }

  // Whether this has the C++ type T, as instances of subclasses do too.
  template <class T>
  bool is() const {
    if constexpr (requires { T::kKind; }) {
      return has_kind(T::kKind);
    } else {
      return has_kind(Kind::Native) && static_cast<const T*>(heap())->template has_type<T>();
    }
  }
  template <class T>
  T& as() const {
    RVM_ASSERT(is<T>(), "a value is used as the type that it has");
    return *static_cast<T*>(heap());
  }
  template <class T>
  T* try_as() const {
    return is<T>() ? &as<T>() : nullptr;
  }

 private:
  RvmValue bits_ = RVM_NIL;
};

using Values = std::span<const Value>;

inline void HeapObject::write_barrier(Value stored) const { rvm_write_barrier(Value(this).bits(), stored.bits()); }

// A value inside a heap object. Constructing one needs no barrier, since its owner is new.
class Field {
 public:
  Field() = default;
  explicit Field(Value initial) : value_(initial) {}

  Value get() const { return value_; }
  operator Value() const { return value_; }
  void set(const HeapObject& owner, Value value) {
    value_ = value;
    owner.write_barrier(value);
  }

 private:
  Value value_;
};

}  // namespace rvm
