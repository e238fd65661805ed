// Starting the collector and reading its counters, for GC.
#include "runtime/core/gc/gc_area.h"
#include "runtime/core/gc/object_space.h"
#include "runtime/core/library.h"
#include "runtime/heap/pages.h"
#include "runtime/object/hash.h"

namespace rvm {
namespace {

size_t majors_before_latest = 0;
size_t collections_at_latest_request = 0;

size_t collection_count(const heap::Statistics& counts) { return counts.minor_collections + counts.major_collections; }

Hash& statistics(long measured_milliseconds) {
  const heap::Statistics counts = heap::statistics();
  const size_t live = counts.allocated_objects - heap::usage.freed_objects;
  const size_t slots = heap::count_cells();
  const std::pair<Symbol, size_t> entries[] = {
      {"count"_sym, collection_count(counts)},
      {"time"_sym, static_cast<size_t>(measured_milliseconds)},
      {"heap_allocated_pages"_sym, counts.pages},
      {"heap_available_slots"_sym, slots},
      {"heap_live_slots"_sym, live},
      {"heap_free_slots"_sym, slots - live},
      {"heap_marked_slots"_sym, heap::usage.old_objects},
      {"total_allocated_objects"_sym, counts.allocated_objects},
      {"total_freed_objects"_sym, heap::usage.freed_objects},
      {"minor_gc_count"_sym, counts.minor_collections},
      {"major_gc_count"_sym, counts.major_collections},
      {"compact_count"_sym, 0},
      {"old_objects"_sym, heap::usage.old_objects},
      {"total_allocated_bytes"_sym, counts.allocated_bytes},
      {"old_bytes"_sym, counts.old_bytes},
  };
  Hash& table = Hash::make(std::ssize(entries));
  for (const auto& [name, count] : entries) table.store(name, Value::integer(static_cast<long>(count)));
  return table;
}

// What started the latest collection, or nil if there has been none.
Value latest_cause() {
  const size_t count = collection_count(heap::statistics());
  if (count == 0) return Value::nil();
  return count == collections_at_latest_request ? "method"_sym : "newobj"_sym;
}

void collect(bool major) {
  heap::collect(major ? heap::Collection::Major : heap::Collection::Minor);
  collections_at_latest_request = collection_count(heap::statistics());
  run_due_finalizers();
}

}  // namespace

void define_gc() {
  heap::add_weak_cleaner([] { majors_before_latest = heap::statistics().major_collections; });
  define_primitive("gc_collect", collect);
  define_primitive("gc_set_enabled", heap::set_enabled);
  define_primitive("gc_stress", heap::stress);
  define_primitive("gc_set_stress", [](int interval) { heap::set_stress(interval); });
  define_primitive("gc_statistics", statistics);
  define_primitive("gc_count", [] { return static_cast<long>(collection_count(heap::statistics())); });
  define_primitive("gc_seconds", [] { return heap::statistics().seconds; });
  define_primitive("gc_latest_cause", latest_cause);
  define_primitive("gc_latest_was_major?", [] { return heap::statistics().major_collections > majors_before_latest; });
}

}  // namespace rvm
