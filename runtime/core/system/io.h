// A file descriptor with its buffers. Whatever waits may run other threads and signal handlers, and may raise.
#pragma once

#include <optional>
#include <string>

#include "runtime/core/text/text.h"

namespace rvm {

class IO : public Native {
 public:
  static constexpr const char* kName = "IO";
  static constexpr int kUninitialised = -2;
  static constexpr int kClosed = -1;

  ~IO();
  void trace(Tracer& tracer) const {
    tracer.mark(writer);
    tracer.mark(conversion);
  }

  void attach(int new_descriptor, bool can_read, bool can_write);
  int open_descriptor() const;  // Raises IOError if there is none.
  IO& for_reading();            // These two raise IOError if the IO is not open for that.
  IO& for_writing();
  void close();
  [[noreturn]] void fail(int number, const char* operation);

  void write(std::string_view bytes);  // Only buffers.
  void finish_write();                 // Flushes if the IO's kind of buffering calls for it.
  void flush();
  // Blocks the whole process and runs no Ruby code. Gives errno, unless the program has already met a failure.
  int flush_quietly();

  std::string_view buffered() const { return std::string_view(input_).substr(input_start_); }
  bool fill();  // Adds to what is buffered; false at the end of the file.
  void consume(size_t count) { input_start_ += count; }
  void unread(std::string_view bytes);
  void overwrite_buffered(size_t offset, char byte) { input_.at(input_start_ + offset) = byte; }
  void give_back_input();  // Moves the file's position back over what is buffered.
  void discard_input();
  bool has_output() const { return !output_.empty(); }

  // Repeats a system call that would have blocked or was interrupted. It gets the descriptor.
  template <class Call>
  long retry(int events, const char* operation, const Call& call) {
    for (bool must_wait = false;; must_wait = handle_failure(operation)) {
      wait_if_needed(events, must_wait);
      const long result = call(open_descriptor());
      if (result >= 0) return result;
    }
  }

  EncodingId read_encoding() const { return byte_order.value_or(external.value_or(default_external_encoding())); }
  bool awaits_byte_order() const { return !byte_order && (external == kUtf16 || external == kUtf32); }

  int descriptor = kUninitialised;
  bool readable = false;
  bool writable = false;
  bool sync = false;
  bool line_buffered = false;
  bool autoclose = true;
  long line_number = 0;
  std::optional<EncodingId> external;
  std::optional<EncodingId> internal;
  std::optional<EncodingId> byte_order;  // What an external UTF-16 or UTF-32 stands for, once its mark has passed.
  Value conversion;                      // Nil, or the options of String#encode for reading and for writing, as a pair.
  Value writer;                          // The IO that takes the writes of a two-way pipe.

 private:
  void wait_if_needed(int events, bool must_wait);
  bool handle_failure(const char* operation);
  size_t write_limit() const;

  std::string input_;
  size_t input_start_ = 0;
  std::string output_;
  size_t output_start_ = 0;
  bool write_has_failed_ = false;
};

void flush_all_output();   // Ignores errors.
void finish_all_output();  // For the end of the program: raises if output is lost.

}  // namespace rvm
