// Starting, pausing and stopping.
#include "jit/engine/engine.h"

#include "jit/emit/header.h"
#include "runtime/interp/execution.h"
#include "runtime/packed/archive.h"

namespace rvm::jit {

Engine::Engine(const Settings& settings, std::string program_name)
    : settings_(settings),
      report_(settings_),
      service_(settings_, kUnitHeader, [] { request_poll(Poll::Jit); }),
      archive_(settings_, service_.environment(), std::move(program_name)) {
  active_jit = this;
  heap::add_roots([](Tracer& tracer) { engine()->trace(tracer); });
  set_poll_handler(Poll::Jit, [] {
    engine()->collect_finished();
    engine()->start_compiling();
  });
  if (packed::is_running()) service_.do_without_if_broken();
  if (packed::has_machine_code()) service_.do_without();
}

void Engine::after_fork(bool in_child) {
  if (!in_child) return service_.after_fork_parent();
  service_.after_fork_child();
  perf_map_.start_again();
  is_forked_ = true;
  archive_.disown_changes();
  CodeHistory::take_noted();
}

void Engine::before_exit() {
  if (std::exchange(has_ended_, true)) return;
  if (settings_.trains) train();
  is_paused_ = true;
  collect_finished();
  service_.shutdown();
  save_at_exit();
  for (Unit* unit : units_) report_.note_unit(*unit);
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
