// The collected heap: generational, non-moving, and collected only at polls.
//
// Allocation never collects, and native stacks are scanned conservatively, interior pointers included. So C++ locals
// need no handles. What the collector cannot see is malloc memory: a std::vector<Value> must not be the only holder of
// a value while Ruby code runs. Use an Array for that.
#pragma once

#include "runtime/heap/value.h"

namespace rvm {

// Handed to `trace` methods, which name every value that their object holds.
class Tracer {
 public:
  void mark(Value value) {
    if (value.is_heap()) {
      if ((value.heap()->header.gc & current_mark_) == 0) mark_new(*value.heap());
    } else if (value.is_symbol()) {
      mark_symbol(value.as_symbol().id);
    }
  }
  void mark(Values values) {
    for (const Value value : values) mark(value);
  }
  // Marks whatever the words between the two addresses may point into.
  void mark_conservatively(const void* begin, const void* end);

  // Until the collection ends, sets `marks[id]` for each Symbol that is met.
  void record_symbols_in(std::span<uint8_t> marks) { symbol_marks_ = marks; }

 private:
  friend class Collector;
  void mark_new(HeapObject& object);
  void mark_symbol(uint32_t id) {
    if (id < symbol_marks_.size()) symbol_marks_[id] = 1;
  }

  std::span<uint8_t> symbol_marks_;
  uint8_t current_mark_ = 1;
};

// Raw memory in the heap. The collector does not look inside: its owner marks both it and the values in it.
class Buffer : public HeapObject {
 public:
  static constexpr Kind kKind = Kind::Buffer;
  static constexpr unsigned kHoldsValues = 1;
  static Buffer& make(size_t bytes, unsigned flags = 0);  // Not cleared. Raises NoMemoryError.

  template <class T>
  T* data() {
    return reinterpret_cast<T*>(this + 1);
  }
};

namespace heap {

void* allocate_uncommon_size(size_t bytes, RvmValue header);
// For objects whose destructor has to run.
void* allocate_finalised(size_t bytes, RvmValue header);

// Only the header is initialised.
inline void* allocate(size_t bytes, ShapeId shape, Kind kind, unsigned flags = 0) {
  const RvmValue header = rvm_header_word(shape, static_cast<unsigned>(kind), flags);
  const size_t words = bytes <= 16 ? 2 : (bytes + 7) / 8;
  if (words > RVM_MAX_INLINE_WORDS) return allocate_uncommon_size(bytes, header);
  void* cell = rvm_allocate_words(static_cast<unsigned>(words));
  *static_cast<RvmValue*>(cell) = header;
  return cell;
}

// How much of an allocation of this size is usable.
size_t rounded_size(size_t bytes);

// Counts malloc memory that a heap object took on towards the next collection.
void note_external_growth(size_t bytes);

// Keeps a value for ever, or whatever a variable with a fixed address holds, or whatever a function marks.
void pin(Value value);
void add_root(const Value* variable);
void add_roots(void (*trace)(Tracer&));

void before_major_marking(void (*prepare)(Tracer&));
// Runs after marking, to drop references to objects that are not `is_marked`. It may not allocate or run Ruby code.
void add_weak_cleaner(void (*clean)());
// Runs until nothing new is marked, for tables whose values live as long as their keys.
void add_ephemeron_tracer(void (*trace)(Tracer&));
bool is_marked(Value value);
bool is_major_collection();  // In any other, only objects made since the last one can die.

// Declares that no poll is reached while it lives, as code that holds values in malloc memory needs. It prevents
// nothing: a checked build stops if it is wrong.
struct NoCollection {
  NoCollection() { depth += RVM_CHECKED; }
  NoCollection(const NoCollection&) = delete;
  ~NoCollection() { depth -= RVM_CHECKED; }
  static inline int depth = 0;
};

enum class Collection : uint8_t { Minor, Major };
void collect(Collection collection);  // Only where a poll could be.
void collect_as_needed();
bool set_enabled(bool enabled);  // Returns the earlier setting.
void set_stress(unsigned every_nth_poll);
unsigned stress();

// Visits every object that may be live, internal ones too. The visitor may not allocate.
void each_object(void (*visit)(HeapObject&, void* context), void* context);

struct Statistics {
  size_t minor_collections = 0;
  size_t major_collections = 0;
  size_t allocated_bytes = 0;
  size_t allocated_objects = 0;
  size_t old_bytes = 0;
  size_t pages = 0;
  double seconds = 0;
};
Statistics statistics();

}  // namespace heap
}  // namespace rvm
