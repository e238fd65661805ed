// The life of an IO, its input buffer, and waiting for its descriptor.
#include "runtime/core/io/io.h"

#include <unistd.h>

#include <array>

#include "runtime/core/concurrency/blocking_calls.h"
#include "runtime/core/encoding/string_lock.h"
#include "runtime/core/io/open_streams.h"
#include "runtime/core/io/system.h"
#include "runtime/core/library.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/jit_interface.h"
#include "runtime/interp/unwind.h"

namespace rvm {
namespace {

// A descriptor is scarcer than memory, so it counts as this much towards the next collection.
constexpr size_t kDescriptorWeight = 4096;

// The fiber scheduler gives the bytes, or a negated errno.
long read_through_scheduler(IO& io, std::span<char> room, std::optional<long> offset) {
  const Value result = call(internal_module("FiberScheduling"_sym), "read"_sym, io, Value::integer(std::ssize(room)),
                            native::to_value(offset));
  if (result.is<String>()) return static_cast<long>(result.as<String>().view().copy(room.data(), room.size()));
  errno = -to_int32(result);
  return -1;
}

}  // namespace

std::span<char> short_read_room() {
  static std::array<char, kLongestShortRead> room;
  return room;
}

IO::~IO() {
  if (register_ != nullptr) register_->erase(entry_);
  if (owns(descriptor)) ::close(descriptor);
}

void IO::trace(Tracer& tracer) const {
  for (const Thread* caller : slow_callers_) tracer.mark(caller);
  tracer.mark({{path, given_timeout, writer, decoder, encoder, coding_.options}});
  tracer.mark(Value::from_bits(reinterpret_cast<RvmValue>(turn_)));
  waiting_writers_.trace(tracer);
}

void IO::attach(int new_descriptor, bool can_read, bool can_write, Medium known) {
  descriptor = new_descriptor;
  renew_waits_for(descriptor);
  medium = known;
  readable = can_read;
  writable = can_write;
  is_terminal = can_write && known == Medium::Unknown && isatty(descriptor) != 0;
  discard_input();
  if (register_ == nullptr) {
    register_ = &unbuffered_streams();
    entry_ = register_->insert(register_->end(), this);
  }
  heap::note_external_growth(kDescriptorWeight);
  if (active_jit == nullptr || descriptor <= STDERR_FILENO) return;
  // Whoever is at the other end of a pipe or a socket sees the collector close it.
  if (medium == Medium::Unknown) medium = medium_of(descriptor);
  if (medium != Medium::Storage) note_visible_lifetime();
}

// A two-way pipe that is closed for reading only shows its writer's descriptor.
bool IO::owns(int number) const { return autoclose && number > STDERR_FILENO && (readable || writable || !is_duplex); }

int IO::refuse_as_closed() const {
  raise_error(classes.IOError, "{} stream", descriptor == kClosed ? "closed" : "uninitialized");
}

IO& IO::for_reading() {
  open_descriptor();
  if (!readable) raise_error(classes.IOError, "not opened for reading");
  if (write_side().has_output()) write_side().push_output_along();
  return *this;
}

IO& IO::for_reading_bytes() {
  if (!for_reading().decoded.empty()) raise_error(classes.IOError, "byte oriented read for character buffered IO");
  return *this;
}

IO& IO::for_writing() {
  IO& target = write_side();
  target.open_descriptor();
  if (!target.writable) raise_error(classes.IOError, "not opened for writing");
  if (!target.input.empty()) target.give_back_input();
  return target;
}

long IO::call_slowly(const std::function<long(int)>& call) {
  const int file = open_descriptor();
  write_barrier(slow_callers_.emplace_back(&current_thread()));
  long result = 0;
  const Value outcome = protect([&] { return result = call_blocking([&] { return call(file); }), Value::nil(); });
  std::erase(slow_callers_, &current_thread());
  checked(outcome);
  return result;
}

void IO::close() {
  // A fork leaves the other threads dead in the middle of their calls.
  while (!std::ranges::all_of(slow_callers_, &Thread::is_over)) park({deadline_after(0.001)});
  if (descriptor < 0) return;
  // A write that is still under way fails, so only accepted bytes are waited for.
  if (turn_ != nullptr) cancel_waits_for(descriptor);
  const Value flushed = protect([&] {
    finish_encoding(*this);
    flush("fptr_finalize_flush");
    return Value::nil();
  });
  const Unwind failure = pending_unwind;
  close_descriptor();
  if (flushed.is_unwind()) checked(begin_unwind(failure));
}

void IO::close_descriptor() {
  const int closing = std::exchange(descriptor, kClosed);
  if (closing < 0) return;
  for (ByteQueue* queue : {&output_, &input, &decoded}) queue->release();
  std::exchange(register_, nullptr)->erase(entry_);
  cancel_waits_for(closing);
  const int error = owns(closing) && ::close(closing) < 0 ? errno : 0;
  waiting_writers_.wake_all(*this);
  interrupt_scheduled_waits(*this);
  if (error != 0 && error != EINTR) fail(error, "fptr_finalize_flush");
}

void IO::fail(int number, const char* operation) {
  auto* name = path.get().try_as<String>();
  if (name == nullptr) raise_errno(number);
  raise_path_error(number, operation, name->view(), name->encoding());
}

void IO::set_coding(const Coding& coding) {
  finish_encoding(*this);
  coding_ = coding;
  write_barrier(coding.options);
  if (!decoded.empty()) input.prepend(decoded.view());
  decoded.clear();
  decoder.set(*this, Value::nil());
  decoder_is_idle = true;
}

void IO::recover(int events, const char* operation, double& deadline, String* target) {
  const int error = errno;
  if (error != EAGAIN && error != EINTR) fail(error, operation);
  const StringLock lock(target);
  if (error == EINTR) {
    poll();
    return take_blocking_interrupts();
  }
  if (deadline == 0) deadline = deadline_after(timeout);
  if (timeout && monotonic_time() >= deadline) raise_timeout();
  wait(events, deadline);
  if (descriptor < 0) raise_error(classes.IOError, "stream closed in another thread");
}

// An answer may depend on output that is still buffered, and the room for that on the answer's being read.
void IO::wait(int events, double deadline) {
  IO& other = write_side();
  if (events != POLLIN || !other.has_output() || other.is_anothers_turn()) {
    return pause_for_descriptor(descriptor, events, deadline, this);
  }
  if (!current_fiber_scheduler().is_nil()) return other.flush();
  pollfd requests[] = {{descriptor, POLLIN, 0}, {other.descriptor, POLLOUT, 0}};
  wait_for_descriptors(requests, deadline == kNever ? Timeout() : deadline - monotonic_time());
  if (other.has_output()) other.push_output_along();
}

void IO::raise_timeout() {
  raise_error(&get_constant(*classes.IO, "TimeoutError"_sym).as<Module>(), "Blocking operation timed out!");
}

long IO::read_once(std::span<char> room, std::optional<long> offset) {
  if (offset) return pread(descriptor, room.data(), room.size(), *offset);
  if (may_block() && !write_side().has_output()) return ::read(descriptor, room.data(), room.size());
  return read_promptly(descriptor, medium, room);
}

bool IO::fill() {
  if (input.size() >= kLongestShortRead) poll();  // A line may have no end.
  if (scheduler_has_hook("io_read"_sym)) {
    const std::string_view bytes = read_some(ByteQueue::kUsualSize, "io_fillbuf");
    input.append(bytes);
    return !bytes.empty();
  }
  take_blocking_interrupts();
  // Another reader may fill the buffer while this one waits.
  const size_t version = input.front_version() + input.size();
  return retry(POLLIN, "io_fillbuf", [&](int) {
           if (!input.empty() && input.front_version() + input.size() != version) return 1L;
           const long count = read_once({input.room(ByteQueue::kUsualSize), ByteQueue::kUsualSize});
           if (count > 0) input.extend(count);
           return count;
         }) > 0;
}

std::string_view IO::read_some(size_t most, const char* operation, String* target) {
  const std::span<char> room = short_read_room().first(std::min(most, kLongestShortRead));
  take_blocking_interrupts();
  const bool is_scheduled = scheduler_has_hook("io_read"_sym);
  const auto attempt = [&](int) { return is_scheduled ? read_through_scheduler(*this, room, {}) : read_once(room); };
  return {room.data(), static_cast<size_t>(retry(POLLIN, operation, attempt, target))};
}

long IO::read_into(String& target, size_t most, const char* operation, std::optional<long> offset) {
  take_blocking_interrupts();
  const bool is_scheduled = scheduler_has_hook(offset ? "io_pread"_sym : "io_read"_sym);
  const auto attempt = [&](int) {
    const long start = target.byte_count();
    // The scheduler runs Ruby code, which could move the target's bytes.
    String& receiver = is_scheduled ? String::with_capacity(static_cast<long>(most)) : target;
    receiver.reserve(receiver.byte_count() + static_cast<long>(most));
    const std::span<char> room(receiver.writable_bytes() + receiver.byte_count(), most);
    const long count = is_scheduled ? read_through_scheduler(*this, room, offset) : read_once(room, offset);
    if (count > 0)
      is_scheduled ? target.append({room.data(), static_cast<size_t>(count)}) : target.resize(start + count);
    return count;
  };
  return retry(POLLIN, operation, attempt, &target);
}

void IO::give_back_input() {
  if (input.empty() || (medium != Medium::Unknown && medium != Medium::Storage)) return;
  if (lseek(descriptor, -std::ssize(input), SEEK_CUR) >= 0) input.clear();
}

void IO::discard_input() {
  input.clear();
  decoded.clear();
  decoder.set(*this, Value::nil());
  decoder_is_idle = true;
}

}  // namespace rvm
