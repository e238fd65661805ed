// What IO, File and Process share: paths, the errors of system calls, and the methods of IO that others build on.
//
// A call that may wait parks its thread, and so may run any Ruby code.
#pragma once

#include <algorithm>
#include <cerrno>

#include "runtime/core/io/io.h"
#include "runtime/object/module.h"

namespace rvm {

// By to_path and to_str. Raises if the name has a NUL, or an encoding that is not ASCII-compatible.
String& to_path(Value value);

// A path for a system call.
class Path {
 public:
  explicit Path(Value value) {
    const String& name = to_path(value);
    text_ = name.view();
    encoding_ = name.encoding();
  }
  operator const char*() const { return text_.c_str(); }
  const std::string& text() const { return text_; }
  EncodingId encoding() const { return encoding_; }

 private:
  std::string text_;
  EncodingId encoding_;
};

// `klass` stands in for the number's own class.
Value make_errno(int number, std::string_view detail, Module* klass = nullptr);
// The operation's name is part of the message, and is the one that CRuby gives.
[[noreturn]] void raise_path_error(int number, const char* operation, std::string_view path, EncodingId encoding);

inline long check_call(long result, std::string_view detail = {}) {
  if (result < 0) raise_errno(errno, detail);
  return result;
}
inline long check_call(long result, const char* operation, const Path& path) {
  if (result < 0) raise_path_error(errno, operation, path.text(), path.encoding());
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

int open_file(Value name, int flags, int permissions);

// What the methods of IO do, for those that are built on them.
IO& to_io(Value object);
String* read_stream(IO& self, std::optional<Value> length, std::optional<Value> buffer);
long write_stream(IO& self, Values objects);
long seek_stream(IO& self, long offset, int whence, const char* operation = "rb_io_seek");
void close_stream(IO& self);
IO& set_encoding(IO& self, Value external, std::optional<Value> internal, Keywords options);

String& encoded_for(IO& io, String& text);
void finish_encoding(IO& io);  // Writes what ends a stateful encoding.
// The encoding that the start of this text announces, and the length of its mark.
std::optional<std::pair<EncodingId, size_t>> find_byte_order_mark(std::string_view text);
std::optional<EncodingId> take_byte_order_mark(IO& io);

[[noreturn]] void raise_end_of_file();
template <class Result>
Result or_end_of_file(Result result) {
  if (!result) raise_end_of_file();
  return result;
}

// The arguments of `gets`.
struct LineRequest {
  Value separator;  // A String or nil.
  long limit = -1;  // A negative limit is none.
};
LineRequest parse_line_request(std::optional<Value> first, std::optional<Value> second);
Array& read_lines(IO& io, const LineRequest& request, bool chomp);

// For the methods whose names end in `_nonblock`.
bool to_boolean(Value value, Symbol name);  // Raises unless it is true or false.
bool wants_exception(Keywords keywords);
void make_nonblocking(IO& io);
Value refuse_to_wait(int event, bool raises, std::string_view operation);  // May give Value::unwind().

// Sends `write`, with one String at a time if it takes only one.
void write_to(Value output, Values strings);
String& character_to_put(Value character);

void define_printing(ClassBuilder& output);

}  // namespace rvm
