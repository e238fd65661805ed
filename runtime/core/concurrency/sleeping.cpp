// Kernel#sleep, and lengths of time.
#include <cmath>

#include "runtime/core/concurrency/thread.h"
#include "runtime/core/library.h"

namespace rvm {
namespace {

constexpr double kLongestInterval = 0x1p63;

double seconds_in(Value duration) {
  if (duration.is_integer()) return static_cast<double>(to_long(duration));
  if (duration.is_float()) return duration.as_float();
  const Value parts = call_if_responds(duration, "divmod"_sym, {{Value::fixnum(1)}});
  Array* pair = parts.is_unset() ? nullptr : try_to_array(parts);
  if (pair == nullptr) raise_error(classes.TypeError, "can't convert {} into time interval", class_name_of(duration));
  const long whole = to_long(pair->at(0));
  const long nanoseconds = to_long(call(pair->at(1), "*"_sym, Value::fixnum(1'000'000'000)));
  return static_cast<double>(whole) + static_cast<double>(nanoseconds) / 1e9;
}

long kernel_sleep(std::optional<Value> duration) {
  const double started = monotonic_time();
  if (const Value scheduler = current_fiber_scheduler(); !scheduler.is_nil()) {
    checked(try_call(scheduler, "kernel_sleep"_sym, {duration ? Values(&*duration, 1) : Values()}));
  } else {
    sleep_until_woken({deadline_after(to_interval(duration.value_or(Value::nil())))});
  }
  return std::lround(monotonic_time() - started);
}

}  // namespace

Timeout to_interval(Value duration) {
  if (duration.is_nil()) return {};
  const double seconds = seconds_in(duration);
  if (seconds < 0) raise_error(classes.ArgumentError, "time interval must not be negative");
  if (seconds <= kLongestInterval) return seconds;
  if (std::isfinite(seconds)) raise_error(classes.RangeError, "{:f} out of Time range", seconds);
  raise_error(classes.RangeError, "{} out of Time range", std::isnan(seconds) ? "NaN" : "Inf");
}

double deadline_for_timeout(Value seconds) {
  if (seconds.is_nil()) return kNever;
  if (seconds.is<String>() || seconds.is_true() || seconds.is_false()) {
    raise_error(classes.TypeError, "no implicit conversion to float from {}",
                seconds.is<String>() ? "string" : inspect(seconds));
  }
  const double number = to_double(seconds);
  return deadline_after(std::isnan(number) ? 0 : number);
}

void define_sleeping() {
  ClassBuilder(classes.Kernel).module_function("sleep", kernel_sleep);
  define_primitive("to_interval", to_interval);
  define_primitive("sleep_for", sleep_for);
}

}  // namespace rvm
