// Objects that keep instance variables in themselves: plain ones, and those with C++ state.
//
// An object is young until it survives a collection. Storing a value into one that may be old needs its write barrier,
// unless its type does without them.
#pragma once

#include <new>
#include <type_traits>
#include <utility>

#include "runtime/heap/heap.h"

namespace rvm {

class Module;

class Object : public HeapObject, public RvmObject {
 public:
  static constexpr Kind kKind = Kind::Object;

  Value* inline_slots() { return reinterpret_cast<Value*>(this + 1); }
};

class Native;

// What the collector knows of a C++ type.
struct NativeType {
  void (*trace)(Native&, Tracer&);
  void (*destroy)(Native&);  // Null if trivial.
  bool has_barriers;
};

// The base of a C++ type T that lives in the heap. T has no virtual functions, and may define:
//   void trace(Tracer&)                      to mark its values;
//   static constexpr bool kHasBarriers       true if every store after construction calls the write barrier, as a Field
//                                            does. Otherwise an old T is traced again at every collection;
//   static constexpr const char* kName       for "wrong argument type X (expected kName)";
//   a destructor                             which runs during a collection, so may touch no other heap object.
class Native : public HeapObject, public RvmObject {
 public:
  static constexpr bool kHasBarriers = false;
  void trace(Tracer&) {}

  template <class T>
  static constexpr NativeType kTypeOf = {
      [](Native& self, Tracer& tracer) { static_cast<T&>(self).trace(tracer); },
      std::is_trivially_destructible_v<T> ? nullptr : +[](Native& self) { static_cast<T&>(self).~T(); },
      T::kHasBarriers,
  };

  template <class T>
  bool has_type() const {
    return type == &kTypeOf<T>;
  }

  const NativeType* type;
};

// The type of a cell whose constructor has not finished.
extern const NativeType kUnconstructedType;

// The shape of a class's instances before they have any instance variable.
ShapeId initial_shape(Module& klass);

template <class T, class... Parameters>
T& make_with_shape(ShapeId shape, Parameters&&... parameters) {
  void* cell = std::is_trivially_destructible_v<T>
                   ? heap::allocate(sizeof(T), shape, Kind::Native)
                   : heap::allocate_finalised(sizeof(T), rvm_header_word(shape, RVM_KIND_NATIVE, 0));
  static_cast<Native*>(cell)->overflow = nullptr;
  static_cast<Native*>(cell)->type = &kUnconstructedType;
  const RvmHeader header = static_cast<Native*>(cell)->header;
  // The compiler may drop stores that precede a constructor, and these matter if it raises.
  asm volatile("" ::: "memory");
  T* object;
  if constexpr (sizeof...(Parameters) == 0) {
    object = new (cell) T;
  } else {
    object = new (cell) T(std::forward<Parameters>(parameters)...);
  }
  object->header = header;
  object->overflow = nullptr;
  object->type = &Native::kTypeOf<T>;
  return *object;
}

// The constructor may not run Ruby code, nor use the new object as a value.
template <class T, class... Parameters>
T& make(Module& klass, Parameters&&... parameters) {
  return make_with_shape<T>(initial_shape(klass), std::forward<Parameters>(parameters)...);
}

// An object of no class, which programs never see.
template <class T, class... Parameters>
T& make_internal(Parameters&&... parameters) {
  return make_with_shape<T>(RVM_SHAPE_INTERNAL, std::forward<Parameters>(parameters)...);
}

}  // namespace rvm
