// Marking, and the steps of a collection.
//
// Marks are sticky: a marked object is old, and a minor collection stops at it. Old objects that were stored into
// are remembered and traced again. A major collection switches to the other mark, which unmarks everything at once.
#include "runtime/heap/collector.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "runtime/heap/external_memory.h"
#include "runtime/heap/log.h"
#include "runtime/heap/mirrors.h"
#include "runtime/heap/object.h"
#include "runtime/heap/pages.h"

RvmMachine rvm_machine;

namespace rvm {

const NativeType kUnconstructedType = {[](Native&, Tracer&) {}, nullptr, true};

class Collector {
 public:
  Collector() { heap::usage.budget = pacing.nursery_bytes(); }

  void collect(bool major);
  uint8_t current_mark() const { return tracer.current_mark_; }

  Tracer tracer;
  std::vector<HeapObject*> unscanned;
  std::vector<HeapObject*> remembered;
  std::vector<Native*> finalised;
  size_t old_finalised = 0;  // How many of those have survived a collection.

  std::vector<Value> pinned;
  std::vector<const Value*> root_variables;
  std::vector<void (*)(Tracer&)> root_tracers;
  std::vector<void (*)(Tracer&)> major_preparations;
  std::vector<void (*)(Tracer&)> ephemeron_tracers;
  std::vector<void (*)()> weak_cleaners;

  heap::Statistics statistics;
  heap::Pacing pacing;
  bool enabled = true;
  bool is_major = false;
  bool is_checking = false;
  unsigned stress = 0;
  size_t stress_polls = 0;

 private:
  void mark_roots();
  void drain();
  void check_barriers();
  void run_destructors(bool major);
};

namespace {

Collector collector;

bool lacks_barriers(const HeapObject& object) {
  return object.kind() == Kind::Native && !static_cast<const Native&>(object).type->has_barriers;
}

// It holds next to nothing but its object, so it is traced while both are in the cache.
[[gnu::noinline]] void mark_mirror(HeapObject& mirror, Tracer& tracer) {
  if (heap::is_marked(mirror)) return;
  tracer.mark(mirror);
  collector.unscanned.pop_back();
  trace_object(mirror, tracer);
}

}  // namespace

void Tracer::mark_new(HeapObject& object) {
  object.header.gc = (object.header.gc & ~RVM_GC_MARKS) | current_mark_ | RVM_GC_WATCHED;
  if ((object.header.gc & RVM_GC_LARGE) == 0) heap::Page::containing(&object).mark(&object);
  const bool is_plain_text = object.shape_id() == RVM_SHAPE_STRING && (object.header.flags & RVM_STRING_EMBEDDED) != 0;
  if (!object.is_leaf() && !is_plain_text) collector.unscanned.push_back(&object);
  if (RVM_UNLIKELY(heap::is_mirrored(object))) mark_mirror(heap::mirror_of(object), *this);
}

__attribute__((no_sanitize("address"))) void Tracer::mark_conservatively(const void* begin, const void* end) {
  // A stale word may point at a cell that has since been given to a new object, and no barrier was due for that.
  if (collector.is_checking) return;
  for (const auto* word = static_cast<const uintptr_t*>(begin); word < end; ++word) {
    if (!symbol_marks_.empty()) {
      // C++ keeps a Symbol as its bare id, in either half of a word.
      for (const uintptr_t id : {*word, *word >> 32, *word >> 8}) mark_symbol(static_cast<uint32_t>(id));
    }
    HeapObject* object = heap::find_object(*word);
    if (object == nullptr || (object->header.gc & current_mark_) != 0) continue;
    mark_new(*object);
    // The C++ compiler may have dropped the array and kept only a pointer to its elements.
    if (object->kind() == Kind::Buffer && object->header.flags == Buffer::kHoldsValues) {
      collector.unscanned.push_back(object);
    }
  }
}

void Collector::drain() {
  while (!unscanned.empty()) {
    HeapObject& object = *unscanned.back();
    unscanned.pop_back();
    if (object.kind() == Kind::Buffer) {
      // Its unused part holds stale words, but only those that look like objects need a search.
      const size_t count = (heap::size_of(object) - sizeof object) / sizeof(Value);
      for (const Value& word : std::span(static_cast<Buffer&>(object).data<Value>(), count)) {
        if (word.is_heap() || word.is_symbol()) tracer.mark_conservatively(&word, &word + 1);
      }
      continue;
    }
    trace_object(object, tracer);
    if (lacks_barriers(object)) {
      object.header.gc &= ~RVM_GC_WATCHED;
      remembered.push_back(&object);
    }
  }
}

void Collector::mark_roots() {
  tracer.mark(pinned);
  for (const Value* variable : root_variables) tracer.mark(*variable);
  drain();
  for (const auto trace : root_tracers) {
    trace(tracer);
    drain();
  }
  for (bool changed = true; changed;) {
    for (const auto trace : ephemeron_tracers) trace(tracer);
    changed = !unscanned.empty();
    drain();
  }
}

// After marking, no marked object may refer to an unmarked one.
void Collector::check_barriers() {
  is_checking = true;
  heap::each_allocated(
      [](HeapObject& object, void*) {
        if (!heap::is_marked(object) || lacks_barriers(object)) return;
        trace_object(object, collector.tracer);
        if (collector.unscanned.empty()) return;
        std::fprintf(stderr, "rvm: missed write barrier: an object of kind %d and shape %u holds one of kind %d\n",
                     object.header.kind, object.header.shape, collector.unscanned.back()->header.kind);
        std::abort();
      },
      nullptr);
  is_checking = false;
}

void Collector::run_destructors(bool major) {
  const auto first = finalised.begin() + static_cast<ptrdiff_t>(major ? 0 : old_finalised);
  const auto destroy_if_dead = [](Native* object) {
    if (heap::is_marked(object)) return false;
    if (object->type->destroy != nullptr) object->type->destroy(*object);
    return true;
  };
  finalised.erase(std::remove_if(first, finalised.end(), destroy_if_dead), finalised.end());
  old_finalised = finalised.size();
}

void Collector::collect(bool major) {
  heap::is_collecting = true;
  RVM_ASSERT(heap::NoCollection::depth == 0, "a collection happens only where a poll may be");
  const heap::NoCollection no_other;
  const double start = heap::processor_seconds();
  const size_t young_bytes = heap::usage.bytes_since_collection;
  is_major = major;
  heap::close_runs();
  const size_t bytes_before_marking = heap::usage.bytes_since_collection;
  if (major) {
    tracer.current_mark_ ^= RVM_GC_MARKS;
    heap::clear_marks();
    for (const auto prepare : major_preparations) prepare(tracer);
  } else {
    for (HeapObject* object : remembered) object->header.gc |= RVM_GC_WATCHED;
    unscanned = remembered;
  }
  remembered.clear();
  mark_roots();
  tracer.record_symbols_in({});
  if ((stress != 0 || RVM_CHECKED) && !major && statistics.minor_collections % 64 == 1) check_barriers();
  for (const auto clean : weak_cleaners) clean();
  const double end_of_marking = heap::processor_seconds();
  run_destructors(major);
  const double seconds_in_destructors = heap::processor_seconds() - end_of_marking;
  RVM_ASSERT(heap::usage.bytes_since_collection == bytes_before_marking, "tracers and cleaners do not allocate");
  const size_t kept_bytes = heap::reclaim(major, tracer.current_mark_) + heap::held_external_bytes;
  const size_t old_bytes_before = std::exchange(statistics.old_bytes, kept_bytes);

  const heap::CollectionRecord record{.is_major = major,
                                      .start = start,
                                      .end = heap::processor_seconds(),
                                      .young_bytes = young_bytes,
                                      .old_bytes_before = old_bytes_before,
                                      .old_bytes = statistics.old_bytes,
                                      .objects_without_barriers = remembered.size(),
                                      .seconds_in_destructors = seconds_in_destructors};
  pacing.learn_from(record);
  heap::usage.budget = pacing.nursery_bytes();
  ++(major ? statistics.major_collections : statistics.minor_collections);
  statistics.seconds += record.end - start;
  heap::log_collection(record, heap::usage.budget);
  heap::is_collecting = false;
}

void HeapObject::write_barrier_for_all() const {
  if ((header.gc & RVM_GC_WATCHED) == 0) return;
  auto* self = const_cast<HeapObject*>(this);
  self->header.gc &= ~RVM_GC_WATCHED;
  collector.remembered.push_back(self);
}

Buffer& Buffer::make(size_t bytes, unsigned flags) {
  return *static_cast<Buffer*>(heap::allocate(sizeof(Buffer) + bytes, RVM_SHAPE_INTERNAL, kKind, flags));
}

extern "C" void rvm_remember(RvmValue owner, RvmValue stored) {
  if (!heap::is_marked(Value::from_bits(stored))) Value::from_bits(owner).heap()->write_barrier_for_all();
}

namespace heap {

void* allocate_finalised(size_t bytes, RvmValue header) {
  void* cell = allocate_uncommon_size(bytes, header);
  collector.finalised.push_back(static_cast<Native*>(cell));
  return cell;
}

void pin(Value value) { collector.pinned.push_back(value); }
void add_root(const Value* variable) { collector.root_variables.push_back(variable); }
void add_roots(void (*trace)(Tracer&)) { collector.root_tracers.push_back(trace); }
void before_major_marking(void (*prepare)(Tracer&)) { collector.major_preparations.push_back(prepare); }
void add_weak_cleaner(void (*clean)()) { collector.weak_cleaners.push_back(clean); }
void add_ephemeron_tracer(void (*trace)(Tracer&)) { collector.ephemeron_tracers.push_back(trace); }

bool is_marked(Value value) { return !value.is_heap() || (value.heap()->header.gc & collector.current_mark()) != 0; }

bool is_major_collection() { return collector.is_major; }

void collect(Collection collection) { collector.collect(collection == Collection::Major); }

void collect_as_needed() {
  constexpr size_t kStressCollectionsPerMajor = 256;
  if (!collector.enabled) return;
  bool major = collector.pacing.needs_major(usage.bytes_since_collection);
  if (usage.bytes_since_collection < usage.budget) {
    if (collector.stress == 0 || ++collector.stress_polls % collector.stress != 0) return;
    major = major || collector.stress_polls / collector.stress % kStressCollectionsPerMajor == 0;
  }
  collector.collect(major);
}

bool set_enabled(bool enabled) { return std::exchange(collector.enabled, enabled); }

void set_stress(unsigned every_nth_poll) {
  close_runs();
  collector.stress = every_nth_poll;
  usage.single_cell_runs = every_nth_poll != 0;
}

unsigned stress() { return collector.stress; }

void each_object(void (*visit)(HeapObject&, void* context), void* context) {
  const NoCollection while_walking;
  close_runs();
  each_allocated(visit, context);
}

Statistics statistics() {
  close_runs();
  Statistics result = collector.statistics;
  result.allocated_bytes = usage.total_bytes;
  result.allocated_objects = usage.total_objects;
  result.pages = usage.pages;
  return result;
}

}  // namespace heap
}  // namespace rvm
