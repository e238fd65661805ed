// The buffers of an IO, and waiting for its descriptor.
#include "runtime/core/system/io.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <unordered_set>

#include "runtime/core/concurrency/scheduler.h"
#include "runtime/core/system/system.h"
#include "runtime/interp/jit_interface.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

constexpr size_t kBufferSize = 8192;

// Never destroyed, since an IO may be swept at any time.
auto& attached_streams = *new std::unordered_set<IO*>;

// Whoever is at the other end of a pipe or a socket sees the collector close it.
bool has_other_end(int descriptor) {
  struct stat status = {};
  return descriptor > STDERR_FILENO && fstat(descriptor, &status) == 0 && !S_ISREG(status.st_mode);
}

}  // namespace

IO::~IO() {
  attached_streams.erase(this);
  flush_quietly();
  if (autoclose && descriptor > STDERR_FILENO) ::close(descriptor);
}

void IO::attach(int new_descriptor, bool can_read, bool can_write) {
  descriptor = new_descriptor;
  renew_waits_for(descriptor);
  readable = can_read;
  writable = can_write;
  line_buffered = can_write && isatty(descriptor) != 0;
  discard_input();
  attached_streams.insert(this);
  heap::note_external_growth(kBufferSize);
  if (active_jit != nullptr && has_other_end(descriptor)) note_visible_lifetime();
}

int IO::open_descriptor() const {
  if (descriptor < 0) raise_error(classes.IOError, "{} stream", descriptor == kClosed ? "closed" : "uninitialized");
  return descriptor;
}

IO& IO::for_reading() {
  open_descriptor();
  if (!readable) raise_error(classes.IOError, "not opened for reading");
  if (has_output()) flush();
  if (auto* other = writer.try_as<IO>(); other != nullptr && other->has_output()) other->flush();
  return *this;
}

IO& IO::for_writing() {
  if (auto* other = writer.try_as<IO>()) return other->for_writing();
  open_descriptor();
  if (!writable) raise_error(classes.IOError, "not opened for writing");
  if (!buffered().empty()) give_back_input();
  return *this;
}

void IO::close() {
  if (descriptor < 0) return;
  const Value flushed = protect([&] {
    flush();
    return Value::nil();
  });
  output_.clear();
  output_start_ = 0;
  discard_input();
  const int closing = std::exchange(descriptor, kClosed);
  if (closing >= 0) cancel_waits_for(closing);
  const bool failed = autoclose && closing > STDERR_FILENO && ::close(closing) < 0;
  checked(flushed);
  if (failed && errno != EINTR) fail(errno, "fptr_finalize_flush");
}

void IO::fail(int number, const char* operation) {
  auto* path = get_ivar(this, "@__path"_sym).try_as<String>();
  raise_errno(number, path != nullptr ? fmt::format("@ {} - {}", operation, path->view()) : "");
}

void IO::wait_if_needed(int events, bool must_wait) {
  const Value limit = get_ivar(this, "@__timeout"_sym);
  if (!must_wait && limit.is_nil() && !other_threads_exist()) return;
  if (wait_for_descriptor(open_descriptor(), events, limit.is_nil() ? Timeout() : to_double(limit), this) != 0) return;
  raise_error(&get_constant(*classes.IO, "TimeoutError"_sym).as<Module>(), "Blocking operation timed out!");
}

bool IO::handle_failure(const char* operation) {
  if (errno == EAGAIN) return true;
  if (errno != EINTR) fail(errno, operation);
  poll();
  return false;
}

// A pipe that is ready may have room for only so much, and a longer write would hold up every thread.
size_t IO::write_limit() const {
  if (!other_threads_exist() || (fcntl(descriptor, F_GETFL) & O_NONBLOCK) != 0) return SIZE_MAX;
  return lseek(descriptor, 0, SEEK_CUR) < 0 ? PIPE_BUF : SIZE_MAX;
}

void IO::write(std::string_view bytes) { output_ += bytes; }

void IO::finish_write() {
  if (sync || line_buffered || output_.size() >= kBufferSize) flush();
}

void IO::flush() {
  while (has_output()) {
    retry(POLLOUT, "io_write", [&](int file) {
      const long count =
          ::write(file, output_.data() + output_start_, std::min(output_.size() - output_start_, write_limit()));
      const bool hopeless = count < 0 && errno != EAGAIN && errno != EINTR;
      write_has_failed_ |= hopeless;
      if (count > 0) output_start_ += count;
      if (output_start_ == output_.size() || (hopeless && sync)) {
        output_.clear();
        output_start_ = 0;
      }
      return count;
    });
  }
}

int IO::flush_quietly() {
  int error = 0;
  while (descriptor >= 0 && output_start_ < output_.size() && error == 0) {
    const long count = ::write(descriptor, output_.data() + output_start_, output_.size() - output_start_);
    pollfd ready{descriptor, POLLOUT, 0};
    if (count >= 0) {
      output_start_ += count;
    } else if (errno == EAGAIN && sync) {
      break;  // This is what an interrupted write left behind, and its reader may never come back.
    } else if (errno == EAGAIN || errno == EINTR) {
      ::poll(&ready, 1, -1);
    } else {
      error = errno;
    }
  }
  output_.clear();
  output_start_ = 0;
  return write_has_failed_ ? 0 : error;
}

bool IO::fill() {
  const long received = retry(POLLIN, "io_fread", [&](int file) {
    input_.erase(0, std::exchange(input_start_, 0));
    const size_t kept = input_.size();
    input_.resize(kept + kBufferSize);
    const long count = read(file, input_.data() + kept, kBufferSize);
    input_.resize(kept + std::max(count, 0L));
    return count;
  });
  return received > 0;
}

void IO::unread(std::string_view bytes) { input_.insert(input_start_, bytes); }

void IO::give_back_input() {
  if (!buffered().empty() && lseek(descriptor, -std::ssize(buffered()), SEEK_CUR) >= 0) discard_input();
}

void IO::discard_input() {
  input_.clear();
  input_start_ = 0;
}

void flush_all_output() {
  for (IO* stream : attached_streams) stream->flush_quietly();
}

void finish_all_output() {
  int lost = 0;
  std::string path;
  for (IO* stream : attached_streams) {
    const int error = stream->flush_quietly();
    // A reader that has gone, or a descriptor closed on purpose, loses nothing that anybody wants.
    if (error == 0 || error == EPIPE || error == EBADF || error == ECONNRESET) continue;
    lost = error;
    path = stream->descriptor == STDOUT_FILENO ? "<STDOUT>" : fmt::format("descriptor {}", stream->descriptor);
  }
  if (lost != 0) raise_errno(lost, path);
}

}  // namespace rvm
