// Signal: the names of signals, and the handlers that a program gives them.
#include <algorithm>
#include <array>
#include <csignal>

#include "runtime/core/concurrency/signals.h"
#include "runtime/core/concurrency/thread.h"
#include "runtime/core/encoding/encoding.h"
#include "runtime/core/library.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/hash.h"

namespace rvm {
namespace {

constexpr int kExit = 0;

// Where two names have one number, the earlier is the one that is shown.
constexpr std::pair<std::string_view, int> kNames[] = {
    {"EXIT", kExit},   {"HUP", SIGHUP},   {"INT", SIGINT},       {"QUIT", SIGQUIT}, {"ILL", SIGILL},
    {"TRAP", SIGTRAP}, {"ABRT", SIGABRT}, {"IOT", SIGIOT},       {"FPE", SIGFPE},   {"KILL", SIGKILL},
    {"BUS", SIGBUS},   {"SEGV", SIGSEGV}, {"SYS", SIGSYS},       {"PIPE", SIGPIPE}, {"ALRM", SIGALRM},
    {"TERM", SIGTERM}, {"URG", SIGURG},   {"STOP", SIGSTOP},     {"TSTP", SIGTSTP}, {"CONT", SIGCONT},
    {"CHLD", SIGCHLD}, {"CLD", SIGCLD},   {"TTIN", SIGTTIN},     {"TTOU", SIGTTOU}, {"IO", SIGIO},
    {"XCPU", SIGXCPU}, {"XFSZ", SIGXFSZ}, {"VTALRM", SIGVTALRM}, {"PROF", SIGPROF}, {"WINCH", SIGWINCH},
    {"USR1", SIGUSR1}, {"USR2", SIGUSR2}, {"PWR", SIGPWR},       {"POLL", SIGPOLL}};
constexpr int kReserved[] = {SIGILL, SIGBUS, SIGFPE, SIGSEGV, SIGVTALRM};

// Each is a command in a String, something to call, or nil. Empty until the program sets it.
std::array<std::optional<Value>, NSIG> handlers;

String* name_of_signal(long number) {
  const auto* found = std::ranges::find(kNames, number, &std::pair<std::string_view, int>::second);
  return found != std::end(kNames) ? &make_ascii_string(found->first) : nullptr;
}

std::string label_of(int number) {
  String* name = name_of_signal(number);
  return name != nullptr ? fmt::format("SIG{}", name->view()) : fmt::format("SIG{}", number);
}

// A name may have a minus sign in front.
int number_named(Value signal, bool may_be_negative) {
  String* text = signal.is_symbol() ? &symbol_to_string(signal.as_symbol()) : try_to_string(signal);
  if (text == nullptr) raise_error(classes.ArgumentError, "bad signal type {}", class_name_of(signal));
  std::string_view name = text->view();
  const bool is_negative = name.starts_with('-');
  if (is_negative && !may_be_negative) raise_error(classes.ArgumentError, "negative signal name: {}", name);
  name.remove_prefix(is_negative ? 1 : 0);
  name.remove_prefix(name.starts_with("SIG") ? 3 : 0);
  const auto* found = std::ranges::find(kNames, name, &std::pair<std::string_view, int>::first);
  if (found == std::end(kNames)) raise_error(classes.ArgumentError, "unsupported signal 'SIG{}'", name);
  return is_negative ? -found->second : found->second;
}

int to_signal(Value signal) {
  if (!signal.is_integer()) return number_named(signal, false);
  if (signal.is_fixnum() && signal.as_fixnum() >= 0 && signal.as_fixnum() < NSIG) return to_int32(signal);
  raise_error(classes.ArgumentError, "invalid signal number ({})", inspect(signal));
}

bool is_command(Value handler, std::string_view command) {
  return handler.is<String>() && handler.as<String>().view() == command;
}

Value normalised(Value handler) {
  if (handler.is_symbol()) handler = symbol_to_string(handler.as_symbol());
  if (is_command(handler, "") || is_command(handler, "SIG_IGN")) return String::make("IGNORE");
  if (is_command(handler, "SIG_DFL")) return String::make("DEFAULT");
  return handler.is<String>() ? handler.as<String>().copy() : handler;
}

Disposition disposition_for(int number, Value handler) {
  if (handler.is_nil() || is_command(handler, "IGNORE")) return Disposition::Ignore;
  if (is_command(handler, "SYSTEM_DEFAULT")) return Disposition::System;
  return is_command(handler, "DEFAULT") ? default_disposition(number) : Disposition::Catch;
}

Value initial_handler(Disposition disposition) {
  if (disposition == Disposition::Discard) return Value::nil();
  if (disposition == Disposition::Catch) return String::make("DEFAULT");
  return String::make(disposition == Disposition::Ignore ? "IGNORE" : "SYSTEM_DEFAULT");
}

Value trap(Value signal, std::optional<Value> given, Block block) {
  const int number = to_signal(signal);
  if (!given && !block) raise_error(classes.ArgumentError, "tried to create Proc object without a block");
  if (std::ranges::count(kReserved, number) > 0) {
    raise_error(classes.ArgumentError, "can't trap reserved signal: {}", label_of(number));
  }
  const Value handler = given ? normalised(*given) : block.to_proc();
  const auto before =
      number == kExit ? Disposition::Discard : set_disposition(number, disposition_for(number, handler));
  if (!before) raise_errno(EINVAL, label_of(number));
  const std::optional<Value> previous = std::exchange(handlers[number], handler);
  return previous ? *previous : initial_handler(*before);
}

void run_handler(Value handler, int number) {
  if (!handler.is<String>()) {
    if (!handler.is_nil()) call(handler, "call"_sym, Value::fixnum(number));
  } else if (!is_command(handler, "IGNORE") && !is_command(handler, "SYSTEM_DEFAULT")) {
    call(get_constant(*classes.Object, "TOPLEVEL_BINDING"_sym), "eval"_sym, handler);
  }
}

void run_exit_handler() {
  const Value handler = std::exchange(handlers[kExit], std::nullopt).value_or(Value::nil());
  if (!is_command(handler, "DEFAULT") && !is_command(handler, "EXIT")) run_handler(handler, kExit);
}

Hash& list_signals() {
  Hash& list = Hash::make();
  for (const auto& [name, number] : kNames)
    list.store(interned_string(name, EncodingId::UsAscii), Value::fixnum(number));
  return list;
}

Value exception_named(Symbol name, Value argument) {
  return call(get_constant(*classes.Object, name), "new"_sym, argument);
}

}  // namespace

void deliver_signal(int number) {
  if (!handlers[number] || is_command(*handlers[number], "DEFAULT")) {
    if (default_disposition(number) != Disposition::Catch) return;
    interrupt_thread(main_thread(), number == SIGINT ? exception_named("Interrupt"_sym, String::make(""))
                                                     : exception_named("SignalException"_sym, Value::fixnum(number)));
  } else if (is_command(*handlers[number], "EXIT")) {
    interrupt_thread(main_thread(), exception_named("SystemExit"_sym, String::make("exit")));
  } else {
    run_handler(*handlers[number], number);
  }
}

void define_signal_handlers() {
  heap::add_roots([](Tracer& tracer) {
    for (const std::optional<Value>& handler : handlers) tracer.mark(handler.value_or(Value::nil()));
  });
  ClassBuilder signal(define_module(*classes.Object, "Signal"));
  signal.module_function("list", list_signals);
  signal.module_function("signame", name_of_signal);
  signal.module_function("trap", trap);
  ClassBuilder(classes.Kernel).module_function("trap", trap);
  define_primitive("signal_number", to_signal);
  // Negative for a whole process group.
  define_primitive("signal_to_send",
                   [](Value signal) { return signal.is_fixnum() ? to_int32(signal) : number_named(signal, true); });
  define_primitive("has_exit_trap?", [] { return handlers[kExit].has_value(); });
  define_primitive("run_exit_trap", run_exit_handler);
}

}  // namespace rvm
