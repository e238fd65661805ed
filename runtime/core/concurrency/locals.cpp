// Values that belong to one thread or fiber: Thread#[], thread variables and Fiber[]. Each table is made when it is
// first written to.
#include "runtime/core/concurrency/thread.h"
#include "runtime/core/library.h"
#include "runtime/object/hash.h"

namespace rvm {
namespace {

Value find(const Field& table, Symbol key) {
  return table.get().is_nil() ? Value::nil() : table.get().as<Hash>().get(key);
}

// Nil takes the key out.
Value store(HeapObject& owner, Field& table, Symbol key, Value value) {
  if (table.get().is_nil()) table.set(owner, Hash::make());
  if (value.is_nil()) {
    table.get().as<Hash>().erase(key);
  } else {
    table.get().as<Hash>().store(key, value);
  }
  return value;
}

Array& keys_of(const Field& table) {
  Array& keys = Array::make();
  if (table.get().is_nil()) return keys;
  for (const Hash::Entry entry : table.get().as<Hash>()) keys.push(entry.key);
  return keys;
}

Thread& unfrozen(Thread& thread) {
  if (is_frozen(thread)) raise_error(classes.FrozenError, "can't modify frozen thread locals");
  return thread;
}

void check_owner(Fiber& fiber) {
  if (&fiber == running_fiber) return;
  raise_error(classes.ArgumentError, "Fiber storage can only be accessed from the Fiber it belongs to");
}

}  // namespace

Value inherited_storage() {
  auto* storage = current_fiber().storage.get().try_as<Hash>();
  return storage != nullptr ? storage->copy() : Value::nil();
}

Value checked_storage(Value given) {
  if (given.is_nil()) return given;
  if (!given.is<Hash>()) raise_error(classes.TypeError, "storage must be a hash");
  if (is_frozen(given)) raise_error(classes.FrozenError, "storage must not be frozen");
  Hash& storage = Hash::make();
  for (const Hash::Entry entry : given.as<Hash>()) {
    if (!entry.key.is_symbol()) raise_wrong_type(entry.key, "Symbol");
    if (!entry.value.is_nil()) storage.store(entry.key, entry.value);
  }
  return storage;
}

void define_locals() {
  ClassBuilder thread(classes.Thread);
  thread.method("[]", [](Thread& self, Symbol key) { return find(self.fiber->locals, key); });
  thread.method("[]=", [](Thread& self, Symbol key, Value value) {
    return store(*unfrozen(self).fiber, self.fiber->locals, key, value);
  });
  thread.method("key?", [](Thread& self, Symbol key) { return !find(self.fiber->locals, key).is_nil(); });
  thread.method("keys", [](Thread& self) -> Array& { return keys_of(self.fiber->locals); });
  thread.method("thread_variable_get", [](Thread& self, Symbol key) { return find(self.variables, key); });
  thread.method("thread_variable_set", [](Thread& self, Symbol key, Value value) {
    return store(unfrozen(self), self.variables, key, value);
  });
  thread.method("thread_variable?", [](Thread& self, Symbol key) { return !find(self.variables, key).is_nil(); });
  thread.method("thread_variables", [](Thread& self) -> Array& { return keys_of(self.variables); });

  ClassBuilder fiber(classes.Fiber);
  fiber.singleton_function("[]", [](Symbol key) { return find(current_fiber().storage, key); });
  fiber.singleton_function(
      "[]=", [](Symbol key, Value value) { return store(current_fiber(), current_fiber().storage, key, value); });
  fiber.method("storage", [](Fiber& self) -> Value {
    check_owner(self);
    return self.storage.get().is_nil() ? Hash::make() : inherited_storage();
  });
  fiber.method("storage=", [](Fiber& self, Value storage) {
    check_owner(self);
    self.storage.set(self, checked_storage(storage));
    return storage;
  });
}

}  // namespace rvm
