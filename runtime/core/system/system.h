// What the files of the system area share.
#pragma once

#include <cerrno>

#include "runtime/core/system/io.h"

namespace rvm {

// By to_path and to_str. Raises if the name has a NUL, or an encoding that is not ASCII-compatible.
String& to_path(Value value);

// A path for a system call.
class Path {
 public:
  explicit Path(Value value) : text_(to_path(value).view()) {}
  operator const char*() const { return text_.c_str(); }
  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

// Raises for errno. The operation's name is part of the message, and is the one that CRuby gives.
[[noreturn]] void raise_path_error(const char* operation, std::string_view path);

inline long check_call(long result, std::string_view detail = {}) {
  if (result < 0) raise_errno(errno, detail);
  return result;
}
inline long check_call(long result, const char* operation, const Path& path) {
  if (result < 0) raise_path_error(operation, path.text());
  return result;
}

// Makes a call that opens descriptors. If there are none left, collects unreachable IOs and tries again.
template <class Call>
auto with_descriptors(const Call& call) {
  const auto result = call();
  if (result >= 0 || (errno != EMFILE && errno != ENFILE)) return result;
  heap::collect(heap::Collection::Major);
  return call();
}

// The arguments of `gets`.
struct LineRequest {
  Value separator;  // A String or nil.
  long limit = -1;  // A negative limit is none.
};
LineRequest parse_line_request(std::optional<Value> first, std::optional<Value> second);

std::string current_directory();
// Sends `write`, or does what that would if the output is a plain IO.
void write_to(Value output, Values strings);

void define_printing(ClassBuilder& output);
void define_errno();
void define_io_state();
void define_io_writing();
void define_io_reading();
void define_io_lines();
void define_file_names();
void define_file_matching();
void define_file_calls();
void define_directory_calls();
void define_process_calls();
void define_process_identity();
void define_spawning();
void define_memory_maps();

}  // namespace rvm
