// The way of bytes from `write` to the descriptor. io.h states the rule that this keeps.
#include <fcntl.h>
#include <unistd.h>

#include <array>

#include "runtime/core/concurrency/thread.h"
#include "runtime/core/io/open_streams.h"
#include "runtime/core/io/system.h"
#include "runtime/core/library.h"
#include "runtime/interp/unwind.h"

namespace rvm {
namespace {

iovec part_for(std::string_view bytes) { return {const_cast<char*>(bytes.data()), bytes.size()}; }

// The fiber scheduler gives the count, or a negated errno.
long write_through_scheduler(IO& io, std::string_view bytes, std::optional<long> offset) {
  const long result = to_long(call(internal_module("FiberScheduling"_sym), "write"_sym, io,
                                   String::make(bytes, EncodingId::Binary), native::to_value(offset)));
  if (result < 0) errno = static_cast<int>(-result);
  return std::min(std::max(result, -1L), std::ssize(bytes));
}

}  // namespace

// What is left of the Strings of one call.
class IO::Outgoing {
 public:
  explicit Outgoing(Values strings) : strings_(strings) { advance(0); }

  bool empty() const { return strings_.empty(); }
  bool has_begun() const { return has_begun_; }
  size_t size() const {
    size_t total = 0;
    for (const Value string : strings_) total += string.as<String>().byte_count();
    return total - offset_;
  }

  size_t describe(std::span<iovec> parts) const {
    const size_t count = std::min(parts.size(), strings_.size());
    for (size_t index = 0; index < count; ++index) {
      parts[index] = part_for(strings_[index].as<String>().view().substr(index == 0 ? offset_ : 0));
    }
    return count;
  }

  void advance(size_t count) {
    has_begun_ |= count > 0;
    for (offset_ += count; !empty() && offset_ >= first_size(); strings_ = strings_.subspan(1)) offset_ -= first_size();
  }

  // Before other code runs, which may change the Strings.
  void take_copies() {
    copies_ = &Array::make(std::ssize(strings_));
    for (const Value string : strings_) copies_->push(string.as<String>().copy());
    strings_ = copies_->values();
  }

 private:
  size_t first_size() const { return strings_[0].as<String>().view().size(); }

  Values strings_;
  Array* copies_ = nullptr;
  size_t offset_ = 0;
  bool has_begun_ = false;
};

void IO::write(Values strings) {
  size_t total = output_.size();
  for (const Value string : strings) total += string.as<String>().byte_count();
  if (sync || is_terminal || total > ByteQueue::kUsualSize)
    return send(strings, strings.size() > 1 ? "io_writev" : "io_write");
  if (output_.empty()) start_buffering();
  for (const Value string : strings) output_.append(string.as<String>().view());
  failure_was_raised = false;
}

void IO::start_buffering() {
  std::list<IO*>& buffering = buffering_streams();
  if (register_ != &buffering) buffering.splice(buffering.end(), *std::exchange(register_, &buffering), entry_);
}

void IO::flush(const char* operation) {
  if (has_output()) send({}, operation);
}

long IO::write_once(std::span<const iovec> parts, bool promptly) {
  if (promptly || !may_block()) return write_promptly(descriptor, medium, parts);
  if (parts.size() == 1) return ::write(descriptor, parts[0].iov_base, parts[0].iov_len);
  return writev(descriptor, parts.data(), static_cast<int>(parts.size()));
}

bool IO::is_slow_to_write(const Outgoing& outgoing) {
  constexpr size_t kLeastSlowBytes = 256 << 10;
  if (living_threads().size() == 1) return false;
  if (medium == Medium::Unknown) medium = medium_of(descriptor);
  return medium == Medium::Storage &&
         (outgoing.size() >= kLeastSlowBytes || (fcntl(descriptor, F_GETFL) & O_DSYNC) != 0);
}

// Other threads may add to the buffer meanwhile, and so move it.
long IO::write_slowly(std::span<iovec> parts, bool starts_with_buffer) {
  const std::string buffered(starts_with_buffer ? output_.view() : std::string_view());
  if (starts_with_buffer) parts[0] = part_for(buffered);
  return call_slowly([&](int file) { return writev(file, parts.data(), static_cast<int>(parts.size())); });
}

// The buffer goes first, but for what other threads have added to it since the Strings began to go.
long IO::send_once(Outgoing& outgoing) {
  constexpr size_t kMostParts = 64;
  std::array<iovec, kMostParts> parts;
  const size_t buffered = outgoing.has_begun() && !outgoing.empty() ? 0 : output_.size();
  size_t part_count = 0;
  if (buffered > 0) parts[part_count++] = part_for(output_.view());
  part_count += outgoing.describe(std::span(parts).subspan(part_count));
  if (part_count == 0) return 0;
  long count = 0;
  if (scheduler_has_hook("io_write"_sym)) {
    count = write_through_scheduler(*this, {static_cast<char*>(parts[0].iov_base), parts[0].iov_len}, {});
  } else if (turn_ == running_fiber && is_slow_to_write(outgoing)) {
    count = write_slowly(std::span(parts).first(part_count), buffered > 0);
  } else {
    count = write_once(std::span(parts).first(part_count), false);
  }
  failure_was_raised |= count < 0 && errno != EAGAIN && errno != EINTR;
  if (count <= 0) return count;
  const size_t from_buffer = std::min<size_t>(count, buffered);
  output_.consume(std::min(from_buffer, output_.size()));
  outgoing.advance(count - from_buffer);
  return count;
}

void IO::send(Values strings, const char* operation) {
  Outgoing outgoing(strings);
  if (turn_ == nullptr && current_fiber_scheduler().is_nil() && !is_slow_to_write(outgoing)) {
    if (send_once(outgoing) < 0 && errno != EAGAIN && errno != EINTR) fail(errno, operation);
    if (outgoing.empty() && !has_output()) return;
  }
  outgoing.take_copies();
  const double deadline = deadline_after(timeout);
  while (is_anothers_turn()) {
    if (monotonic_time() >= deadline) raise_timeout();
    waiting_writers_.wait(*this, deadline);
    if (descriptor < 0) raise_error(classes.IOError, "stream closed in another thread");
  }
  send_in_turn(outgoing);
}

// A signal handler may write while its own thread is in the middle of a write, and cannot wait for that.
bool IO::is_anothers_turn() const {
  if (turn_ == nullptr || turn_ == running_fiber || turn_->thread->state == Thread::State::Dead) return false;
  return turn_->thread != &current_thread() || !current_fiber_scheduler().is_nil();
}

void IO::send_in_turn(Outgoing& outgoing) {
  Fiber* const interrupted = turn_ != nullptr && turn_->thread == &current_thread() ? turn_ : nullptr;
  write_barrier(turn_ = running_fiber);
  const bool flushes = outgoing.empty();
  const Value result = protect([&] {
    while (!outgoing.empty() || (has_output() && (flushes || reader_awaits_flush_))) {
      if (has_pending_signals()) poll();
      retry(POLLOUT, "io_write", [&](int) { return send_once(outgoing); });
    }
    reader_awaits_flush_ = false;
    return Value::nil();
  });
  const Unwind unwind = pending_unwind;
  turn_ = interrupted;
  waiting_writers_.wake_one(*this);
  if (result.is_unwind()) checked(begin_unwind(unwind));
}

int IO::flush_promptly() {
  if (turn_ != nullptr && turn_->thread->state != Thread::State::Dead) return has_output() ? EAGAIN : 0;
  while (has_output()) {
    const iovec part = part_for(output_.view());
    const long count = write_once({&part, 1}, true);
    if (count < 0) return errno == EINTR ? EAGAIN : errno;
    output_.consume(count);
  }
  return 0;
}

// For a reader, which must not wait for room.
void IO::push_output_along() {
  const int error = flush_promptly();
  reader_awaits_flush_ = error == EAGAIN;
  if (error == 0 || error == EAGAIN) return;
  failure_was_raised = true;
  fail(error, "io_write");
}

long IO::write_some(String& bytes, const char* operation, std::optional<long> offset) {
  const bool is_scheduled = scheduler_has_hook(offset ? "io_pwrite"_sym : "io_write"_sym);
  const auto attempt = [&](int file) {
    if (is_scheduled) return write_through_scheduler(*this, bytes.view(), offset);
    const iovec part = part_for(bytes.view());
    return offset ? pwrite(file, part.iov_base, part.iov_len, *offset) : write_once({&part, 1}, false);
  };
  return retry(POLLOUT, operation, attempt, &bytes);
}

long IO::try_write(std::string_view bytes) {
  const int error = is_anothers_turn() ? EAGAIN : flush_promptly();
  errno = error;
  const iovec part = part_for(bytes);
  return error != 0 ? -1 : write_once({&part, 1}, true);
}

}  // namespace rvm
