// Catching signals. The handler only counts them: the main thread runs Ruby's handlers at its next poll or wait.
#include <array>
#include <atomic>
#include <csignal>

#include "runtime/core/concurrency/pending_waits.h"
#include "runtime/core/concurrency/thread.h"
#include "runtime/core/kernel/kernel.h"

namespace rvm {
namespace {

std::array<std::atomic<unsigned>, NSIG> pending_counts;
std::atomic<unsigned> pending_total;
bool handling = false;

void note_signal(int number) {
  ++pending_counts[number];
  ++pending_total;
  request_poll(Poll::Signal);
  cut_sleep_short();
}

void discard_signal(int) {}

using Handler = void (*)(int);

Handler install(int number, Handler handler) {
  struct sigaction action = {};
  struct sigaction previous = {};
  action.sa_handler = handler;
  if (sigaction(number, &action, &previous) != 0) return SIG_ERR;
  return previous.sa_handler;
}

// Returns what it was before, in the same terms; nil if the system refuses.
Value set_disposition(int number, Symbol disposition) {
  const std::pair<Symbol, Handler> choices[] = {
      {"catch"_sym, note_signal}, {"discard"_sym, discard_signal}, {"ignore"_sym, SIG_IGN}, {"system"_sym, SIG_DFL}};
  Handler previous = SIG_ERR;
  for (const auto& [name, handler] : choices) {
    if (name == disposition) previous = install(number, handler);
  }
  for (const auto& [name, handler] : choices) {
    if (handler == previous) return name;
  }
  return previous == SIG_ERR ? Value::nil() : Value("system"_sym);
}

void handle_at_poll() {
  if (!has_pending_signals()) return;
  if (!is_preemptible()) return request_poll(Poll::Signal);
  if (&current_thread() == &main_thread()) return take_interrupts(false);
  pass();
}

// The handler is called from here, so that its backtrace leads straight to the code that it interrupted.
Value deliver(int number) {
  const Value signal = Value::fixnum(number);
  const Value action = call(internal_module("Signals"_sym), "action_for"_sym, signal);
  if (is_kind_of(action, *classes.Exception)) {
    interrupt_thread(main_thread(), action);
  } else if (!action.is_nil()) {
    call(action, "call"_sym, signal);
  }
  return Value::nil();
}

void die_of(int number) {
  install(number, SIG_DFL);
  raise(number);
}

}  // namespace

bool has_pending_signals() { return pending_total != 0 && !handling; }
bool is_handling_signal() { return handling && &current_thread() == &main_thread(); }

void forget_pending_signals() {
  for (auto& count : pending_counts) pending_total -= count.exchange(0);
}

void run_signal_handlers() {
  for (int number = 1; has_pending_signals(); number = (number + 1) % NSIG) {
    if (pending_counts[number] == 0) continue;
    --pending_counts[number];
    --pending_total;
    handling = true;
    const Value result = protect([&] { return deliver(number); });
    handling = false;
    if (result.is_unwind() && has_pending_signals()) request_poll(Poll::Signal);
    checked(result);
  }
}

void define_signals() {
  // A signal that the parent ignores stays ignored, as nohup expects.
  for (const int number : {SIGINT, SIGHUP, SIGTERM, SIGQUIT, SIGALRM, SIGUSR1, SIGUSR2}) {
    if (install(number, note_signal) == SIG_IGN) install(number, SIG_IGN);
  }
  install(SIGPIPE, discard_signal);
  set_poll_handler(Poll::Signal, handle_at_poll);
  define_primitive("set_signal_disposition", set_disposition);
  define_primitive("die_of_signal", die_of);
}

}  // namespace rvm
