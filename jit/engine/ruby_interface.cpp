// RVM::JIT, through which a program watches and controls the JIT.
#include "jit/engine/engine.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/native.h"
#include "runtime/object/hash.h"
#include "runtime/object/module.h"

namespace rvm::jit {
namespace {

Hash& stats() {
  const Statistics counts = engine() != nullptr ? engine()->statistics() : Statistics();
  const std::pair<const char*, uint64_t> rows[] = {
      {"queued", counts.queued},     {"pending", engine() != nullptr ? engine()->pending_count() : 0},
      {"compiled", counts.compiled}, {"from_store", counts.from_store},
      {"failed", counts.failed},     {"invalidated", counts.invalidated},
      {"unloaded", counts.unloaded}, {"exits", counts.exits},
  };
  Hash& hash = Hash::make();
  for (const auto& [name, count] : rows) hash.store(intern(name), Value::integer(static_cast<long>(count)));
  return hash;
}

template <bool kPaused>
void set_paused() {
  if (engine() != nullptr) engine()->set_paused(kPaused);
}

void wait() {
  if (engine() != nullptr) engine()->wait_until_idle();
}

}  // namespace

void define_ruby_interface() {
  ClassBuilder jit(define_module(get_constant(*classes.Object, "RVM"_sym).as<Module>(), "JIT"));
  jit.singleton_function("enabled?", [] { return engine() != nullptr; });
  jit.singleton_function("stats", stats);
  jit.singleton_function("pause", set_paused<true>);
  jit.singleton_function("resume", set_paused<false>);
  jit.singleton_function("wait", wait);
}

}  // namespace rvm::jit
