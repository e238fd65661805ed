// Catching signals. The handler only counts them: the main thread runs Ruby's handlers at its next poll or wait.
#include "runtime/core/concurrency/signals.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>

#include "runtime/core/concurrency/carriers.h"
#include "runtime/core/concurrency/pending_waits.h"
#include "runtime/core/concurrency/thread.h"
#include "runtime/core/library.h"
#include "runtime/interp/jit_interface.h"

namespace rvm {
namespace {

std::array<std::atomic<unsigned>, NSIG> pending_counts;
std::atomic<unsigned> pending_total;
bool handling = false;
bool are_held = false;

void note_signal(int number) {
  ++pending_counts[number];
  ++pending_total;
  request_poll(Poll::Signal);
  cut_sleep_short();
  nudge_running_carrier();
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

// By default these raise an exception in the main thread.
constexpr int kRaisingSignals[] = {SIGINT, SIGHUP, SIGTERM, SIGQUIT, SIGALRM, SIGUSR1, SIGUSR2};

void handle_at_poll() {
  if (!has_pending_signals()) return;
  if (!is_preemptible()) return request_poll(Poll::Signal);
  if (&current_thread() == &main_thread()) return take_interrupts(false);
  pass();
}

void die_of(int number) {
  install(number, SIG_DFL);
  raise(number);
}

}  // namespace

std::optional<Disposition> set_disposition(int number, Disposition disposition) {
  const Handler by_disposition[] = {note_signal, discard_signal, SIG_IGN, SIG_DFL};
  const Handler previous = install(number, by_disposition[static_cast<size_t>(disposition)]);
  if (previous == SIG_ERR) return std::nullopt;
  return std::min(static_cast<Disposition>(std::ranges::find(by_disposition, previous) - by_disposition),
                  Disposition::System);
}

Disposition default_disposition(int number) {
  if (number == SIGPIPE) return Disposition::Discard;
  return std::ranges::count(kRaisingSignals, number) > 0 ? Disposition::Catch : Disposition::System;
}

bool has_pending_signals() { return pending_total != 0 && !handling && !are_held; }
bool is_handling_signal() { return handling && &current_thread() == &main_thread(); }

void hold_signals(bool held) {
  are_held = held;
  if (has_pending_signals()) request_poll(Poll::Signal);
}

void forget_pending_signals() {
  are_held = false;
  for (auto& count : pending_counts) pending_total -= count.exchange(0);
}

void run_signal_handlers() {
  for (int number = 1; has_pending_signals(); number = (number + 1) % NSIG) {
    if (pending_counts[number] == 0) continue;
    --pending_counts[number];
    --pending_total;
    handling = true;
    const Value result = protect([&] { return deliver_signal(number), Value::nil(); });
    handling = false;
    if (result.is_unwind() && has_pending_signals()) request_poll(Poll::Signal);
    checked(result);
  }
}

void define_signals() {
  // A signal that the parent ignores stays ignored, as nohup expects.
  for (const int number : kRaisingSignals) {
    if (install(number, note_signal) == SIG_IGN) install(number, SIG_IGN);
  }
  install(SIGPIPE, discard_signal);
  set_poll_handler(Poll::Signal, handle_at_poll);
  define_signal_handlers();
  define_primitive("die_of_signal", [](int number) {
    if (active_jit != nullptr) active_jit->before_exit();
    die_of(number);
  });
}

}  // namespace rvm
