// What ObjectSpace, the weak maps and finalizers need from the collector.
#include "runtime/core/kernel/object_space.h"

#include <algorithm>
#include <unordered_map>

#include "runtime/core/kernel/kernel.h"
#include "runtime/interp/execution.h"
#include "runtime/interp/jit_interface.h"

namespace rvm {
namespace {

// Holds a value without keeping it alive.
struct WeakBox : Native {
  static constexpr bool kHasBarriers = true;

  Value content;  // Unset once it has died.
};

std::vector<WeakBox*>& boxes = *new std::vector<WeakBox*>;

// For each object, an Array of its id and then its finalizers. Those of dead objects wait in `due`.
auto& finalizers = *new std::unordered_map<HeapObject*, Array*>;
std::vector<Array*>& due = *new std::vector<Array*>;

bool is_dead(Value value) { return value.is_heap() && !heap::is_marked(value); }

void clean_up() {
  std::erase_if(boxes, [](WeakBox* box) {
    if (!is_dead(box) && is_dead(box->content)) box->content = Value::unset();
    return is_dead(box) || box->content.is_unset();
  });
  std::erase_if(finalizers, [](const auto& entry) {
    if (is_dead(entry.first)) due.push_back(entry.second);
    return is_dead(entry.first);
  });
  if (!due.empty()) request_poll(Poll::Finalise);
}

void mark_finalizers(Tracer& tracer) {
  for (const auto& entry : finalizers) tracer.mark(entry.second);
  for (Array* record : due) tracer.mark(record);
}

void run_all_finalizers() {
  while (!finalizers.empty() || !due.empty()) {
    for (const auto& entry : std::exchange(finalizers, {})) due.push_back(entry.second);
    protect([] { return run_due_finalizers(), Value::nil(); });
  }
}

Array& finalizer_record(Value object) {
  note_visible_lifetime();
  Array*& record = finalizers[object.heap()];
  if (record == nullptr) record = &Array::make();
  return *record;
}

WeakBox& make_weak_box(Value content) {
  note_visible_lifetime();
  auto& box = make<WeakBox>(*classes.BasicObject);
  box.content = content.is_symbol() ? make_permanent(content.as_symbol()) : content;
  if (content.is_heap()) boxes.push_back(&box);
  return box;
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
    if (!heap::is_marked(object) || shape_of(object).klass == nullptr || Value(object).is<WeakBox>()) return;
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
  if (finalizers.empty() || !finalizers.contains(original.heap())) return;
  Array& record = Array::from(finalizers[original.heap()]->values());
  record.set(0, object_id(copy));
  finalizers[copy.heap()] = &record;
}

void define_object_space() {
  heap::add_weak_cleaner(clean_up);
  heap::add_roots(mark_finalizers);
  set_poll_handler(Poll::Finalise, run_due_finalizers);
  define_primitive("weak_box", make_weak_box);
  define_primitive("weak_box_alive?", [](WeakBox& box) { return !box.content.is_unset(); });
  define_primitive("weak_box_content",
                   [](WeakBox& box) { return box.content.is_unset() ? Value::nil() : box.content; });
  define_primitive("finalizer_record", finalizer_record);
  define_primitive("forget_finalizers", [](Value object) { finalizers.erase(object.heap()); });
  define_primitive("run_all_finalizers", run_all_finalizers);
  define_primitive("live_objects", live_objects);
}

}  // namespace rvm
