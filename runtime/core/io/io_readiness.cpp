// Waiting until streams are ready: IO.select and IO#wait, and refusing to wait.
#include <fcntl.h>

#include <cmath>
#include <vector>

#include "runtime/core/concurrency/thread.h"
#include "runtime/core/io/io_area.h"
#include "runtime/core/io/system.h"
#include "runtime/core/library.h"
#include "runtime/interp/constants.h"

namespace rvm {
namespace {

using OptionalValue = std::optional<Value>;

constexpr int kEvents[] = {POLLIN, POLLOUT, POLLPRI};

// After an error or a hang-up, reading and writing do not block either.
int ready_among(const pollfd& request) {
  if ((request.revents & POLLNVAL) != 0) raise_errno(EBADF);
  const bool has_ended = (request.revents & (POLLERR | POLLHUP)) != 0;
  return request.events & (request.revents | (has_ended ? POLLIN | POLLOUT : 0));
}

// Sets `revents`. A hang-up is no urgent data, so such a descriptor is passed over from then on.
void wait_for_any(std::span<pollfd> requests, Timeout timeout) {
  const double deadline = deadline_after(timeout);
  if (wait_for_descriptors(requests, timeout) == 0 || std::ranges::any_of(requests, ready_among)) return;
  std::vector<pollfd> rest;
  std::ranges::copy_if(requests, std::back_inserter(rest), [](const pollfd& request) { return request.revents == 0; });
  wait_for_any(rest, timeout ? Timeout(deadline - monotonic_time()) : timeout);
  count_ready(requests);
}

class Selection {
 public:
  void add(Value list, int event) {
    if (list.is_nil()) return;
    if (!list.is<Array>()) raise_wrong_type(list, "Array");
    for (long index = 0; index < list.as<Array>().size(); ++index) {
      const Value object = list.as<Array>()[index];
      IO& io = event == POLLOUT ? to_io(object).write_side() : to_io(object);
      requests_.push_back({io.open_descriptor(), static_cast<short>(event), 0});
      entries_.push(object);
      entries_.push(io);
      has_buffered_ |= event == POLLIN && io.has_input();
    }
  }

  Array* wait(Timeout timeout) {
    wait_for_any(requests_, has_buffered_ ? 0 : timeout);
    Array* ready = nullptr;
    for (long index = 0; index < std::ssize(requests_); ++index) {
      const pollfd& request = requests_[index];
      const bool is_buffered = request.events == POLLIN && entries_[2 * index + 1].as<IO>().has_input();
      if (!is_buffered && ready_among(request) == 0) continue;
      if (ready == nullptr) ready = &Array::of(Array::make(), Array::make(), Array::make());
      (*ready)[std::ranges::find(kEvents, request.events) - kEvents].as<Array>().push(entries_[2 * index]);
    }
    return ready;
  }

 private:
  std::vector<pollfd> requests_;
  Array& entries_ = Array::make();  // For each request, the object that was given and its IO.
  bool has_buffered_ = false;
};

Value select_streams(Values arguments) {
  if (scheduler_has_hook("io_select"_sym)) return try_call(current_fiber_scheduler(), "io_select"_sym, {arguments});
  if (arguments.empty() || arguments.size() > 4) raise_argument_count(arguments.size(), 1, 4);
  const Value limit = arguments.size() == 4 ? arguments[3] : Value::nil();
  const Timeout timeout = limit.is_float() && limit.as_float() == kNever ? Timeout() : to_interval(limit);
  give_way();
  Selection selection;
  for (size_t index = 0; index < std::min(arguments.size(), std::size(kEvents)); ++index) {
    selection.add(arguments[index], kEvents[index]);
  }
  take_blocking_interrupts();
  return Value::or_nil(selection.wait(timeout));
}

// Those of the events that are ready, or 0. Without a limit of its own, it takes the IO's.
int ready_events(IO& io, int events, Value limit) {
  pollfd request = {io.open_descriptor(), static_cast<short>(events), 0};
  if ((events & POLLIN) != 0 && io.has_input()) return POLLIN;
  if (limit.is_nil()) limit = io.given_timeout;
  if (!current_fiber_scheduler().is_nil()) {
    const Value result =
        call(internal_module("FiberScheduling"_sym), "wait_for"_sym, io, Value::nil(), Value::fixnum(events), limit);
    if (result.is_fixnum()) return to_int32(result);
    return result.truthy() ? events : 0;
  }
  take_blocking_interrupts();
  const Timeout timeout = to_interval(limit);
  if (count_ready({&request, 1}) > 0 && ready_among(request) != 0) {
    give_way();  // Or a server's thread with a quick client would keep the others waiting.
  } else {
    wait_for_any({&request, 1}, timeout);
  }
  return ready_among(request);
}

int events_named(Symbol mode) {
  if (mode == "r"_sym || mode == "read"_sym || mode == "readable"_sym) return POLLIN;
  if (mode == "w"_sym || mode == "write"_sym || mode == "writable"_sym) return POLLOUT;
  if (mode == "rw"_sym || mode == "read_write"_sym || mode == "readable_writable"_sym) return POLLIN | POLLOUT;
  raise_error(classes.ArgumentError, "unsupported mode: {}", name_of(mode));
}

Value wait_for_events(IO& self, Values arguments) {
  if (arguments.size() == 2 && !arguments[0].is_symbol() && !arguments[1].is_symbol()) {
    const int events = to_int32(arguments[0]);
    if (events <= 0) raise_error(classes.ArgumentError, "Events must be positive integer!");
    const int ready = ready_events(self, events, arguments[1]);
    return ready != 0 ? Value::fixnum(ready) : Value::nil();
  }
  int events = 0;
  OptionalValue limit;
  for (const Value argument : arguments) {
    if (argument.is_symbol()) {
      events |= events_named(argument.as_symbol());
    } else if (std::exchange(limit, argument)) {
      raise_error(classes.ArgumentError, "timeout given more than once");
    }
  }
  if (events == 0) events = POLLIN;
  if ((events & POLLIN) != 0 && self.has_input()) return Value::boolean(true);
  return ready_events(self, events, limit.value_or(Value::nil())) != 0 ? self : Value::nil();
}

template <int kEvent>
Value wait_for_event(IO& self, OptionalValue limit) {
  IO& io = kEvent == POLLOUT ? self.for_writing() : self.for_reading();
  if (kEvent != POLLOUT && io.has_input()) return Value::boolean(true);
  return ready_events(io, kEvent, limit.value_or(Value::nil())) != 0 ? self : Value::nil();
}

}  // namespace

bool wants_exception(Keywords keywords) {
  keywords.allow_only({"exception"_sym});
  const Value wanted = keywords.get("exception"_sym);
  return wanted.is_unset() || to_boolean(wanted, "exception"_sym);
}

bool to_boolean(Value value, Symbol name) {
  if (value.is_true() || value.is_false()) return value.is_true();
  raise_error(classes.ArgumentError, "expected true or false as {}: {}", name_of(name), inspect(value));
}

Value refuse_to_wait(int event, bool raises, std::string_view operation) {
  if (!raises) return event == POLLIN ? "wait_readable"_sym : "wait_writable"_sym;
  const Value klass = get_constant(*classes.IO, event == POLLIN ? "EAGAINWaitReadable"_sym : "EAGAINWaitWritable"_sym);
  return begin_raise(make_errno(EAGAIN, fmt::format("{} would block", operation), &klass.as<Module>()));
}

void make_nonblocking(IO& io) {
  if (io.medium == Medium::Socket) return;
  const int flags = fcntl(io.descriptor, F_GETFL);
  if ((flags & O_NONBLOCK) == 0) fcntl(io.descriptor, F_SETFL, flags | O_NONBLOCK);
}

void define_io_readiness() {
  ClassBuilder io(classes.IO);
  io.constant("READABLE", Value::fixnum(POLLIN));
  io.constant("PRIORITY", Value::fixnum(POLLPRI));
  io.constant("WRITABLE", Value::fixnum(POLLOUT));
  io.singleton_function("select", select_streams);
  ClassBuilder(classes.Kernel).module_function("select", select_streams);
  io.method("wait", wait_for_events);
  io.method("wait_readable", wait_for_event<POLLIN>);
  io.method("wait_writable", wait_for_event<POLLOUT>);
  io.method("wait_priority", wait_for_event<POLLPRI>);
  define_primitive("to_boolean", to_boolean);
}

}  // namespace rvm
