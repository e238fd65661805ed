// Mirrors: what C code has in place of rvm's objects, and the translation of values in both directions.
//
// A VALUE that is no immediate points at the CBasic inside a mirror. An object has at most one, and each keeps the
// other alive. When Ruby changes an object, its mirror is noted as stale, and `refresh_mirrors` is the last thing that
// happens before C code runs. What C writes to a mirror's flags is adopted when the VALUE next comes to rvm.
#pragma once

#include <vector>

#include "runtime/capi/abi.h"
#include "runtime/heap/mirrors.h"
#include "runtime/object/module.h"

namespace rvm::capi {

extern Abi abi;  // The process's.
void start_mirroring(const Abi& chosen);

// A Ruby value as C has it. Both conversions are implicit, and may allocate.
struct VALUE {
  VALUE() = default;
  VALUE(Value value);
  VALUE(const HeapObject& object) : VALUE(Value(object)) {}
  VALUE(Symbol symbol) : bits(Value(symbol).bits()) {}
  static VALUE from_bits(uintptr_t bits) { return __builtin_bit_cast(VALUE, bits); }
  static VALUE nil() { return from_bits(abi.nil); }
  static VALUE undefined() { return from_bits(abi.undefined); }

  Value get() const;
  operator Value() const { return get(); }
  bool is_mirror() const { return (bits & 7) == 0 && bits > 8; }  // Ruby 3.1's nil is 8.
  bool is_nil() const { return bits == abi.nil; }
  bool is_undefined() const { return bits == abi.undefined; }
  bool truthy() const { return (bits & ~abi.nil) != 0; }

  uintptr_t bits;
};

// A name as C has it. The ID of a punctuation mark is its ASCII code.
struct ID {
  ID() = default;
  ID(Symbol symbol);  // Makes it permanent.
  operator Symbol() const { return bits >= kFirstName ? Symbol{static_cast<uint32_t>(bits - kFirstName)} : mark(); }

  static constexpr uintptr_t kFirstName = 256;
  uintptr_t bits;

 private:
  Symbol mark() const;
};

class Mirror : public Native {
 public:
  static constexpr bool kHasBarriers = true;

  Mirror(Value object, Type type) : object(object), kind_of_object(type) { publish(static_cast<uintptr_t>(type)); }
  static Mirror& at(VALUE value) { return *(reinterpret_cast<Mirror*>(value.bits + sizeof(CBasic)) - 1); }
  static Mirror& of(const HeapObject& mirrored) { return static_cast<Mirror&>(heap::mirror_of(mirrored)); }
  void trace(Tracer& tracer) const { tracer.mark(object); }

  VALUE address() const { return VALUE::from_bits(reinterpret_cast<uintptr_t>(&basic)); }
  bool needs_adopting() const { return basic.flags != known_flags; }
  void adopt_changes();
  void mark_stale();
  void refresh_class();  // And frozenness.
  void publish(uintptr_t flags) { basic.flags = known_flags = static_cast<uint32_t>(flags); }

  Value object;
  uint32_t known_flags;  // What rvm last saw in `basic`.
  Type kind_of_object;
  bool is_stale = false;
  bool is_hidden = false;  // C sees no class.
  uint8_t age = 0;         // For a data object.
  CBasic basic;            // The fields of a subclass follow at once.
};

// For a mirror of the type Data.
inline const CData& data_of(const Mirror& mirror) { return *reinterpret_cast<const CData*>(&mirror + 1); }
inline const CDataType* data_type_of(const Mirror& mirror) {  // Null if it is untyped.
  const CData& data = data_of(mirror);
  const bool is_typed = abi.typed_data_flag != 0 ? (mirror.basic.flags & abi.typed_data_flag) != 0 : data.words[1] == 1;
  return is_typed ? reinterpret_cast<const CDataType*>(data.words[abi.data_type_word]) : nullptr;
}

VALUE mirror_for(HeapObject& object);
VALUE special_to_c(Value value);
Value special_from_c(VALUE value);

inline VALUE::VALUE(Value value) : bits(value.bits()) {
  if (!value.is_fixnum()) *this = value.is_heap() ? mirror_for(*value.heap()) : special_to_c(value);
}

inline Value VALUE::get() const {
  if ((bits & 1) != 0) return Value::from_bits(bits);
  if (!is_mirror()) return special_from_c(*this);
  Mirror& mirror = Mirror::at(*this);
  if (RVM_UNLIKELY(mirror.needs_adopting())) mirror.adopt_changes();
  return mirror.object;
}

// For the result of a C function, which may really return nothing. What is no VALUE becomes nil.
Value from_doubtful(VALUE value);
void mark(Tracer& tracer, VALUE value);
Type type_of(VALUE value);

extern std::vector<Mirror*>& stale_mirrors;
void refresh_stale_mirrors();
inline void refresh_mirrors() {
  if (!stale_mirrors.empty()) refresh_stale_mirrors();
}

}  // namespace rvm::capi
