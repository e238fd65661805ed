// Starting, pausing and stopping.
#include "jit/engine/engine.h"

#include "jit/emit/header.h"
#include "runtime/interp/execution.h"

namespace rvm::jit {

Engine::Engine(const Settings& settings)
    : settings_(settings), report_(settings_), service_(settings_, kUnitHeader, [] { request_poll(Poll::Jit); }) {
  active_jit = this;
  heap::add_roots([](Tracer& tracer) { engine()->trace(tracer); });
  set_poll_handler(Poll::Jit, [] {
    engine()->collect_finished();
    engine()->start_compiling();
  });
}

void Engine::after_fork(bool in_child) {
  if (!in_child) return service_.after_fork_parent();
  service_.after_fork_child();
  perf_map_.start_again();
}

void Engine::before_exit() {
  is_paused_ = true;
  service_.shutdown();
  for (const Unit* unit : units_) report_.note_unit(*unit);
  report_.print_profile();
}

void Engine::set_paused(bool paused) {
  is_paused_ = paused;
  start_compiling();
}

void Engine::wait_until_idle() {
  for (start_compiling(); !batches_.empty(); start_compiling()) wait_for_oldest_batch();
}

}  // namespace rvm::jit
