#include "runtime/interp/globals.h"

#include "runtime/interp/call.h"
#include "runtime/interp/name_error.h"
#include "runtime/object/array.h"
#include "runtime/object/symbol_map.h"

namespace rvm {
namespace {

struct Global : GlobalCell {
  Global* original = nullptr;  // Of an alias.
  Array* tracers = nullptr;
  bool is_tracing = false;  // A tracer's own assignments are not traced.
  void (*untraced_setter)(GlobalCell&, Value) = nullptr;
};

SymbolMap<Global*>& globals = *new SymbolMap<Global*>;

Global& as_global(GlobalCell& cell) { return static_cast<Global&>(cell); }

Global& original_of(Symbol name) {
  Global& global = as_global(global_cell(name));
  return global.original != nullptr ? *global.original : global;
}

void store(GlobalCell& cell, void (*setter)(GlobalCell&, Value), Value value) {
  if (setter != nullptr) return setter(cell, value);
  cell.value = value;
  cell.assigned = true;
}

void store_and_trace(GlobalCell& cell, Value value) {
  store(cell, as_global(cell).untraced_setter, value);
  const Array& tracers = Array::from(as_global(cell).tracers->values());
  if (std::exchange(as_global(cell).is_tracing, true)) return;
  const Value outcome = protect([&] {
    for (long index = 0; index < tracers.size(); ++index) call(tracers[index], "call"_sym, value);
    return Value::nil();
  });
  as_global(cell).is_tracing = false;
  checked(outcome);
}

void store_through_alias(GlobalCell& cell, Value value) {
  Global& original = *as_global(cell).original;
  if (original.setter == refuse_assignment) refuse_assignment(cell, value);
  write_global(original, value);
}

}  // namespace

GlobalCell& global_cell(Symbol name) {
  Global*& global = globals[name];
  if (global == nullptr) {
    global = new Global;
    global->name = name;
    heap::add_root(&global->value);
  }
  return *global;
}

Value read_global(GlobalCell& cell) { return cell.getter != nullptr ? cell.getter(cell) : cell.value; }

void write_global(GlobalCell& cell, Value value) { store(cell, cell.setter, value); }

bool is_global_defined(Symbol name) {
  const Global& global = original_of(name);
  return global.assigned || global.getter != nullptr || !global.value.is_nil();
}

void alias_global(Symbol name, Symbol existing) {
  Global& original = original_of(existing);
  Global& alias = as_global(global_cell(name));
  if (&alias == &original) return;
  alias.original = &original;
  alias.getter = [](GlobalCell& cell) { return read_global(*as_global(cell).original); };
  alias.setter = store_through_alias;
  global_hooks_changed(alias);
}

Array& global_names() {
  Array& names = Array::make();
  for (const auto& entry : globals) names.push(entry.name);
  return names;
}

void define_global(std::string_view name, Value (*getter)(GlobalCell&), void (*setter)(GlobalCell&, Value)) {
  GlobalCell& cell = global_cell(intern(name));
  cell.getter = getter;
  cell.setter = setter;
  cell.assigned = true;
  global_hooks_changed(cell);
}

void refuse_assignment(GlobalCell& cell, Value) {
  raise_name_error(Value::nil(), cell.name, fmt::format("{} is a read-only variable", name_of(cell.name)));
}

Array& global_tracers(Symbol name) {
  Global& global = original_of(name);
  if (global.tracers == nullptr) {
    heap::pin(global.tracers = &Array::make());
    global.untraced_setter = global.setter;
    global.setter = store_and_trace;
    global_hooks_changed(global);
  }
  return *global.tracers;
}

}  // namespace rvm
