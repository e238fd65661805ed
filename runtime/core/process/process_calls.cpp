// The system calls on processes: clocks, limits, groups, signals, forking and waiting.
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <ctime>

#include "runtime/core/concurrency/thread.h"
#include "runtime/core/io/named_constants.h"
#include "runtime/core/io/open_streams.h"
#include "runtime/core/io/system.h"
#include "runtime/core/process/process_area.h"
#include "runtime/core/profiling/profiling.h"
#include "runtime/interp/globals.h"
#include "runtime/interp/jit_interface.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/bignum.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

Value in_unit(const timespec& time, std::optional<Value> given) {
  const Value unit = given.value_or(Value::nil());
  const long nanoseconds = time.tv_sec * 1'000'000'000 + time.tv_nsec;
  const auto real = static_cast<double>(nanoseconds);
  if (unit.is_nil() || unit == "float_second"_sym) return Value::real(real / 1e9);
  if (unit == "float_millisecond"_sym) return Value::real(real / 1e6);
  if (unit == "float_microsecond"_sym) return Value::real(real / 1e3);
  if (unit == "second"_sym) return Value::integer(time.tv_sec);
  if (unit == "millisecond"_sym) return Value::integer(nanoseconds / 1'000'000);
  if (unit == "microsecond"_sym) return Value::integer(nanoseconds / 1'000);
  if (unit == "nanosecond"_sym) return Value::integer(nanoseconds);
  raise_error(classes.ArgumentError, "unexpected unit: {}", stringify(unit).view());
}

// Names such as :TIME_BASED_CLOCK_REALTIME stand for a clock with the resolution of an older call.
struct Clock {
  clockid_t id;
  long resolution = 0;  // In nanoseconds, if it is coarser than the clock's own.
};

long resolution_of(std::string_view name) {
  if (name.starts_with("TIME_")) return 1'000'000'000;
  if (name.starts_with("TIMES_")) return 10'000'000;
  return name.find("_BASED_") != std::string_view::npos ? 1000 : 0;
}

Clock to_clock(Value given) {
  if (!given.is_symbol()) return {to_int32(given)};
  const std::string_view name = name_of(given.as_symbol());
  const long resolution = resolution_of(name);
  if (name.ends_with("CLOCK_REALTIME")) return {CLOCK_REALTIME, resolution};
  if (name.ends_with("CLOCK_MONOTONIC")) return {CLOCK_MONOTONIC, resolution};
  if (name.ends_with("CLOCK_PROCESS_CPUTIME_ID")) return {CLOCK_PROCESS_CPUTIME_ID, resolution};
  if (name == "CLOCK_THREAD_CPUTIME_ID") return {CLOCK_THREAD_CPUTIME_ID};
  raise_errno(EINVAL, fmt::format("clock_gettime(:{})", name));
}

Value clock_time(Value given, std::optional<Value> unit) {
  const Clock clock = to_clock(given);
  timespec time{};
  check_call(clock_gettime(clock.id, &time), "clock_gettime");
  if (clock.resolution > 0) time.tv_nsec -= time.tv_nsec % clock.resolution;
  return in_unit(time, unit);
}

Value clock_resolution(Value given, std::optional<Value> unit) {
  const Clock clock = to_clock(given);
  timespec time{clock.resolution / 1'000'000'000, clock.resolution % 1'000'000'000};
  if (clock.resolution == 0) check_call(clock_getres(clock.id, &time), "clock_getres");
  return unit == Value("hertz"_sym) ? Value::real(1 / in_unit(time, std::nullopt).as_float()) : in_unit(time, unit);
}

Array& processor_times() {
  Array& times = Array::make();
  for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    for (const timeval& time : {usage.ru_utime, usage.ru_stime}) {
      times.push(in_unit({time.tv_sec, time.tv_usec * 1000}, std::nullopt));
    }
  }
  return times;
}

pid_t own_id = getpid();

// Output that is still buffered is written by the parent, or else by the child alone.
long fork_process(bool parent_goes_on) {
  flush_before_child();
  if (active_jit != nullptr) active_jit->before_fork();
  // The child forgets the signals that this process has yet to handle, and must not lose one of its own with them.
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  const pid_t child = fork();
  const int error = errno;
  if (active_jit != nullptr) active_jit->after_fork(child == 0);
  if (child == 0) own_id = getpid();
  if (child == 0) after_fork();
  if (child == 0) profiling::after_fork();
  if (child == 0 && parent_goes_on) forget_inherited_output();
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  if (child < 0) raise_errno(error, "fork(2)");
  return child;
}

// Parks this thread until the child may have changed.
void wait_for_change(int child, int flags) {
  struct Watch {
    ~Watch() {
      if (descriptor >= 0) close(descriptor);
    }
    int descriptor;
  };
  const Watch watch{child > 0 && flags == 0 ? static_cast<int>(syscall(SYS_pidfd_open, child, 0)) : -1};
  watch.descriptor >= 0 ? static_cast<void>(wait_for_descriptor(watch.descriptor, POLLIN)) : sleep_for(0.002);
}

// [process id, status], [-1, errno], or nil if WNOHANG found nothing.
Array* wait_for_child(int child, int flags) {
  while (true) {
    int status = 0;
    const pid_t changed = waitpid(child, &status, other_threads_exist() ? flags | WNOHANG : flags);
    if (changed > 0 || (changed < 0 && errno != EINTR)) {
      return &Array::of(Value::fixnum(changed), Value::fixnum(changed > 0 ? status : errno));
    }
    if (changed == 0 && (flags & WNOHANG) != 0) return nullptr;
    changed == 0 ? wait_for_change(child, flags) : poll();
  }
}

Array& get_limits(int resource) {
  rlimit limits{};
  check_call(getrlimit(resource, &limits), "getrlimit");
  return Array::of(integer_from_unsigned(limits.rlim_cur), integer_from_unsigned(limits.rlim_max));
}

void set_limits(int resource, Value soft, Value hard) {
  const rlimit limits{integer_low_word(soft), integer_low_word(hard)};
  check_call(setrlimit(resource, &limits), "setrlimit");
}

long get_priority(int kind, int id) {
  errno = 0;
  const int priority = getpriority(kind, id);
  if (errno != 0) raise_errno(errno, "getpriority");
  return priority;
}

void define_process_constants(ClassBuilder& process) {
  constexpr NamedConstant kConstants[] = {NAMED(WNOHANG),
                                          NAMED(WUNTRACED),
                                          NAMED(PRIO_PROCESS),
                                          NAMED(PRIO_PGRP),
                                          NAMED(PRIO_USER),
                                          NAMED(RLIMIT_AS),
                                          NAMED(RLIMIT_CORE),
                                          NAMED(RLIMIT_CPU),
                                          NAMED(RLIMIT_DATA),
                                          NAMED(RLIMIT_FSIZE),
                                          NAMED(RLIMIT_MEMLOCK),
                                          NAMED(RLIMIT_MSGQUEUE),
                                          NAMED(RLIMIT_NICE),
                                          NAMED(RLIMIT_NOFILE),
                                          NAMED(RLIMIT_NPROC),
                                          NAMED(RLIMIT_RSS),
                                          NAMED(RLIMIT_RTPRIO),
                                          NAMED(RLIMIT_RTTIME),
                                          NAMED(RLIMIT_SIGPENDING),
                                          NAMED(RLIMIT_STACK),
                                          NAMED(CLOCK_REALTIME),
                                          NAMED(CLOCK_MONOTONIC),
                                          NAMED(CLOCK_PROCESS_CPUTIME_ID),
                                          NAMED(CLOCK_THREAD_CPUTIME_ID),
                                          NAMED(CLOCK_MONOTONIC_RAW),
                                          NAMED(CLOCK_REALTIME_COARSE),
                                          NAMED(CLOCK_MONOTONIC_COARSE),
                                          NAMED(CLOCK_BOOTTIME),
                                          NAMED(CLOCK_REALTIME_ALARM),
                                          NAMED(CLOCK_BOOTTIME_ALARM),
                                          NAMED(CLOCK_TAI)};
  define_constants(process, kConstants);
  for (const char* name : {"RLIM_INFINITY", "RLIM_SAVED_MAX", "RLIM_SAVED_CUR"}) {
    process.constant(name, integer_from_unsigned(RLIM_INFINITY));
  }
}

}  // namespace

void define_process_calls() {
  ClassBuilder process(define_module(*classes.Object, "Process"));
  define_process_constants(process);
  process.module_function("clock_gettime", clock_time);
  process.module_function("clock_getres", clock_resolution);
  process.module_function("pid", [] { return own_id; });
  process.module_function("ppid", [] { return getppid(); });
  process.module_function("getpgrp", [] { return getpgrp(); });
  process.module_function("setpgrp", [] { return check_call(setpgid(0, 0)); });
  process.module_function("getpgid", [](int id) { return check_call(getpgid(id)); });
  process.module_function("setpgid", [](int id, int group) { return check_call(setpgid(id, group)); });
  process.module_function(
      "getsid", [](std::optional<Value> id) { return check_call(getsid(id && !id->is_nil() ? to_int32(*id) : 0)); });
  process.module_function("setsid", [] { return check_call(setsid()); });
  process.module_function("getpriority", get_priority);
  process.module_function("setpriority", [](int kind, int id, int priority) {
    return check_call(setpriority(kind, id, priority), "setpriority");
  });
  process.singleton_function("_fork", [] { return fork_process(true); });

  define_global(
      "$$", [](GlobalCell&) { return Value::fixnum(own_id); }, refuse_assignment);
  define_global(
      "$?", [](GlobalCell&) { return current_thread().child_status.get(); }, refuse_assignment);
  define_primitive("set_child_status",
                   [](Value status) { current_thread().child_status.set(current_thread(), status); });
  define_primitive("fork_successor", [] { return fork_process(false); });
  define_primitive("processor_times", processor_times);
  define_primitive("wait_for_child", wait_for_child);
  define_primitive("get_limits", get_limits);
  define_primitive("set_limits", set_limits);
  define_primitive("send_signal", [](int signal, int id) {
    check_call(kill(id, signal));
    poll();
  });
}

}  // namespace rvm
