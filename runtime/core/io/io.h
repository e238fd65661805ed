// A file descriptor with its buffers. Whatever waits may run other threads and signal handlers, and may raise.
//
// Every byte that `write` has accepted is written once and in order, or an error is raised. So the output buffer holds
// accepted bytes only, and nothing but writing or a failed `close` takes them out. What does not fit there goes
// straight from the caller's Strings, and if that call is interrupted, its rest is never sent.
#pragma once

#include <list>
#include <optional>

#include "runtime/core/concurrency/scheduler.h"
#include "runtime/core/concurrency/waiters.h"
#include "runtime/core/encoding/text.h"
#include "runtime/core/io/byte_queue.h"
#include "runtime/core/io/prompt_calls.h"

namespace rvm {

class Thread;

// How the text of a stream is encoded, and what is done to it on its way.
struct Coding {
  std::optional<EncodingId> external;
  std::optional<EncodingId> internal;  // Only if reading converts.
  bool binary = false;
  bool unifies_newlines = false;
  bool decorates = false;  // Writing changes newlines or escapes XML.
  Value options;           // Nil, or a Hash for Encoding::Converter.

  EncodingId external_or_default() const { return external ? *external : default_external_encoding(); }
  EncodingId read_encoding() const { return internal ? *internal : external_or_default(); }
  bool decodes() const { return internal || unifies_newlines; }
};

inline constexpr Coding kBinaryCoding = {EncodingId::Binary, {}, true, false, false, {}};

// Where short reads arrive, so that their Strings can have just the size that they need.
constexpr size_t kLongestShortRead = 65536;
std::span<char> short_read_room();

class IO : public Native {
 public:
  static constexpr const char* kName = "IO";
  static constexpr bool kHasBarriers = true;
  static constexpr int kUninitialised = -2;
  static constexpr int kClosed = -1;

  ~IO();
  void trace(Tracer& tracer) const;

  void attach(int new_descriptor, bool can_read, bool can_write, Medium known = Medium::Unknown);
  // Raises IOError if there is none.
  int open_descriptor() const { return descriptor >= 0 ? descriptor : refuse_as_closed(); }
  IO& write_side() { return writer.get().is_nil() ? *this : writer.get().as<IO>(); }
  IO& for_reading();  // These raise IOError if the IO is not open for that.
  IO& for_reading_bytes();
  IO& for_writing();
  void close();
  void close_descriptor();  // Drops what is buffered.
  [[noreturn]] void fail(int number, const char* operation);

  const Coding& coding() const { return coding_; }
  void set_coding(const Coding& coding);

  // Output. `strings` are Strings that are already encoded.
  void write(Values strings);
  void flush(const char* operation = "rb_io_flush_raw");
  int flush_promptly();  // Runs no Ruby code and never waits. Gives errno, or 0 if nothing is left.
  long write_some(String& bytes, const char* operation, std::optional<long> offset = {});  // Past the buffer.
  long try_write(std::string_view bytes);  // The same without waiting: -1 and errno.
  bool has_output() const { return !output_.empty(); }
  void forget_output() { output_.clear(); }

  // Makes a system call on a file that may take long, while other threads run. It gets the descriptor.
  long call_slowly(const std::function<long(int)>& call);

  // Input. `target` is a String to lock while waiting.
  bool fill();  // Adds to `input`; false at the end of the file.
  // The result is valid until Ruby code next runs, and empty at the end of the file.
  std::string_view read_some(size_t most, const char* operation, String* target = nullptr);
  // Appends to the String, and gives the count.
  long read_into(String& target, size_t most, const char* operation, std::optional<long> offset = {});
  void give_back_input();  // Moves the file's position back over what is buffered.
  void discard_input();
  bool has_input() const { return !input.empty() || !decoded.empty(); }

  // Repeats a system call that would have blocked or was interrupted. It gets the descriptor.
  template <class Call>
  long retry(int events, const char* operation, const Call& call, String* target = nullptr) {
    for (double deadline = 0;;) {
      const long result = call(open_descriptor());
      if (result >= 0) return result;
      recover(events, operation, deadline, target);
    }
  }

  int descriptor = kUninitialised;
  Medium medium = Medium::Unknown;
  bool readable = false;
  bool writable = false;
  bool sync = false;
  bool is_terminal = false;
  bool autoclose = true;
  bool is_duplex = false;
  bool decoder_is_idle = true;  // It holds no part of a character or of a line's end.
  bool failure_was_raised = false;
  int child = 0;  // The process at the other end of a pipe.
  long line_number = 0;
  Timeout timeout;
  ByteQueue input;
  ByteQueue decoded;  // Input that is converted already.
  Field path;
  Field given_timeout;
  Field writer;  // The IO that takes the writes of a two-way pipe.
  Field decoder;
  Field encoder;

 private:
  bool owns(int number) const;
  [[noreturn]] int refuse_as_closed() const;
  bool may_block() const { return !timeout && !other_threads_exist(); }
  // Deals with errno. A deadline of 0 is yet to be set.
  void recover(int events, const char* operation, double& deadline, String* target);
  void wait(int events, double deadline);
  [[noreturn]] static void raise_timeout();
  long read_once(std::span<char> room, std::optional<long> offset = {});
  long write_once(std::span<const iovec> parts, bool promptly);

  class Outgoing;
  bool is_slow_to_write(const Outgoing& outgoing);
  long write_slowly(std::span<iovec> parts, bool starts_with_buffer);
  long send_once(Outgoing& outgoing);
  void send(Values strings, const char* operation);
  void send_in_turn(Outgoing& outgoing);
  bool is_anothers_turn() const;
  void push_output_along();
  void start_buffering();

  Coding coding_;
  ByteQueue output_;
  Fiber* turn_ = nullptr;  // It is in the middle of a write, which others must not cut into.
  WaitList waiting_writers_;
  bool reader_awaits_flush_ = false;
  std::vector<Thread*> slow_callers_;  // The descriptor must stay open for them.
  std::list<IO*>* register_ = nullptr;
  std::list<IO*>::iterator entry_;
};

}  // namespace rvm
