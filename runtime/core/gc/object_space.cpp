// What ObjectSpace needs from the collector: finalizers, and walking the heap.
#include "runtime/core/gc/object_space.h"

#include <algorithm>

#include "runtime/core/gc/gc_area.h"
#include "runtime/core/library.h"
#include "runtime/heap/side_table.h"
#include "runtime/interp/execution.h"
#include "runtime/interp/jit_interface.h"

namespace rvm {
namespace {

// For each object, an Array of its id and then its finalizers. Those of dead objects wait in `due`.
auto& finalizers = *new SideTable<Array*>;
std::vector<Array*>& due = *new std::vector<Array*>;

std::vector<Array*>& new_records = *new std::vector<Array*>;  // All others have survived a collection.

void clean_up() {
  finalizers.sweep([](Array* record) { due.push_back(record); });
  new_records.clear();
  if (!due.empty()) request_poll(Poll::Finalise);
}

void mark_finalizers(Tracer& tracer) {
  if (heap::is_major_collection()) {
    for (const auto& entry : finalizers.entries) tracer.mark(entry.second);
  }
  for (Array* record : new_records) tracer.mark(record);
  for (Array* record : due) tracer.mark(record);
}

void run_all_finalizers() {
  while (!finalizers.entries.empty() || !due.empty()) {
    for (const auto& entry : std::exchange(finalizers.entries, {})) due.push_back(entry.second);
    protect([] { return run_due_finalizers(), Value::nil(); });
  }
  if (after_finalizers != nullptr) after_finalizers();
}

Array& finalizer_record(Value object) {
  note_visible_lifetime();
  Array*& record = finalizers[object.heap()];
  if (record == nullptr) record = new_records.emplace_back(&Array::make());
  return *record;
}

Array& live_objects(Module& type) {
  struct Search {
    Module& type;
    std::vector<Value> found = {};
  } search = {type};
  heap::collect(heap::Collection::Major);
  if (inherits(type, *classes.Module)) {
    note_visible_lifetime();
    std::ranges::copy_if(all_modules(), std::back_inserter(search.found),
                         [&](Module* module) { return is_kind_of(module, type); });
    return Array::from(search.found);
  }
  if (active_jit != nullptr) active_jit->heap_will_be_walked();
  const auto visit = [](HeapObject& object, void* context) {
    auto& state = *static_cast<Search*>(context);
    if (!heap::is_marked(object) || shape_of(object).klass == nullptr) return;
    // Arrays are also the runtime's own containers, which hold things that no program may see.
    const auto is_internal = [](Value value) { return value.is_unset() || shape_of(value).klass == nullptr; };
    if (Value(object).is<Array>() && std::ranges::any_of(Value(object).as<Array>().values(), is_internal)) return;
    if (is_kind_of(object, state.type)) state.found.emplace_back(object);
  };
  heap::each_object(visit, &search);
  return Array::from(search.found);
}

}  // namespace

void run_due_finalizers() {
  static bool running = false;
  if (std::exchange(running, true)) return;
  Value outcome;
  while (!due.empty() && !outcome.is_unwind()) {
    Array* record = due.back();
    due.pop_back();
    outcome = protect([&] { return call(internal_module("Finalizers"_sym), "run"_sym, record); });
  }
  running = false;
  if (!due.empty()) request_poll(Poll::Finalise);
  checked(outcome);
}

void copy_finalizers(Value copy, Value original) {
  Array** originals = finalizers.entries.empty() ? nullptr : finalizers.find(original.heap());
  if (originals == nullptr) return;
  const Values contents = (*originals)->values();
  Array& record = finalizer_record(copy);
  record.append(contents);
  record.set(0, object_id(copy));
}

void define_object_space() {
  heap::add_weak_cleaner(clean_up);
  heap::add_roots(mark_finalizers);
  set_poll_handler(Poll::Finalise, run_due_finalizers);
  define_primitive("define_weak_maps", define_weak_maps);
  define_primitive("finalizer_record", finalizer_record);
  define_primitive("forget_finalizers", [](Value object) { finalizers.entries.erase(object.heap()); });
  define_primitive("run_all_finalizers", run_all_finalizers);
  define_primitive("live_objects", live_objects);
}

}  // namespace rvm
