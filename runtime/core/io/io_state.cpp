// An IO's descriptor, position and settings.
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "runtime/core/io/io_area.h"
#include "runtime/core/io/system.h"
#include "runtime/interp/jit_interface.h"
#include "runtime/interp/warnings.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

using OptionalValue = std::optional<Value>;

IO& opened(IO& self) {
  self.open_descriptor();
  return self;
}

IO& flush(IO& self) {
  opened(self.write_side()).flush();
  self.give_back_input();
  return self;
}

template <int (*kCall)(int)>
int synchronise(IO& self) {
  IO& target = flush(self).write_side();
  if (target.call_slowly(kCall) < 0) target.fail(errno, "rb_io_fsync");
  return 0;
}

int to_whence(OptionalValue whence) {
  if (!whence) return SEEK_SET;
  const std::pair<Symbol, int> names[] = {{"SET"_sym, SEEK_SET},
                                          {"CUR"_sym, SEEK_CUR},
                                          {"END"_sym, SEEK_END},
                                          {"DATA"_sym, SEEK_DATA},
                                          {"HOLE"_sym, SEEK_HOLE}};
  for (const auto& [name, number] : names) {
    if (*whence == Value(name)) return number;
  }
  return to_int32(*whence);
}

long tell(IO& self) {
  opened(self).flush();
  const long position = lseek(self.open_descriptor(), 0, SEEK_CUR);
  if (position < 0) self.fail(errno, "rb_io_tell");
  return position - std::ssize(self.input);
}

long sysseek(IO& self, long offset, OptionalValue whence) {
  if (opened(self).has_input()) raise_error(classes.IOError, "sysseek for buffered IO");
  if (self.has_output()) warn("sysseek for buffered IO");
  return seek_stream(self, offset, to_whence(whence));
}

// The argument of fcntl or ioctl is a number, or a String that the call may fill.
long control_argument(OptionalValue given, long size) {
  constexpr long kLeastBuffer = 256;
  if (!given || !given->truthy()) return 0;
  if (given->is_true()) return 1;
  String* buffer = try_to_string(*given);
  if (buffer == nullptr) return to_long(*given);
  check_writable(*buffer);
  append_repeated(*buffer, '\0', std::max(0L, std::max(size, kLeastBuffer) - buffer->byte_count()));
  return reinterpret_cast<long>(buffer->writable_bytes());
}

long control_file(IO& self, int command, OptionalValue argument) {
  const long word = control_argument(argument, 0);
  const int result = fcntl(self.open_descriptor(), command == F_DUPFD ? F_DUPFD_CLOEXEC : command, word);
  if (result < 0) self.fail(errno, "rb_fcntl");
  return result;
}

long control_device(IO& self, long command, OptionalValue argument) {
  const long word = control_argument(argument, _IOC_SIZE(command));
  const int result = ioctl(self.open_descriptor(), command, word);
  if (result < 0) self.fail(errno, "rb_ioctl");
  return result;
}

bool closes_on_exec(IO& self) {
  return (check_call(fcntl(self.write_side().open_descriptor(), F_GETFD)) &
          check_call(fcntl(self.open_descriptor(), F_GETFD)) & FD_CLOEXEC) != 0;
}

void set_close_on_exec(IO& self, bool closes) {
  for (IO* side : {&self, &self.write_side()})
    check_call(fcntl(side->open_descriptor(), F_SETFD, closes ? FD_CLOEXEC : 0));
}

int advice_named(Value advice) {
  if (!advice.is_symbol()) raise_wrong_type(advice, "Symbol");
  const std::pair<Symbol, int> names[] = {
      {"normal"_sym, POSIX_FADV_NORMAL},         {"random"_sym, POSIX_FADV_RANDOM},
      {"sequential"_sym, POSIX_FADV_SEQUENTIAL}, {"willneed"_sym, POSIX_FADV_WILLNEED},
      {"dontneed"_sym, POSIX_FADV_DONTNEED},     {"noreuse"_sym, POSIX_FADV_NOREUSE}};
  for (const auto& [name, number] : names) {
    if (advice == Value(name)) return number;
  }
  raise_error(classes.NotImplementedError, "Unsupported advice: {}", inspect(advice));
}

void advise(IO& self, Value advice, OptionalValue offset, OptionalValue length) {
  const auto number = [](OptionalValue given) { return given && !given->is_nil() ? to_long(*given) : 0; };
  const int kind = advice_named(advice);
  const long start = number(offset);
  const long count = number(length);
  const int error = posix_fadvise(self.write_side().open_descriptor(), start, count, kind);
  if (error != 0 && error != ENOSYS) self.fail(error, "rb_io_advise");
}

String& describe(IO& self) {
  if (self.descriptor == IO::kUninitialised) return default_to_s(self);
  String& text = String::make(fmt::format("#<{}:", class_name_of(self)));
  auto* path = self.path.get().try_as<String>();
  if (path != nullptr) append_string(text, *path);
  if (self.descriptor < 0) text.append(path != nullptr ? " (closed)" : "(closed)");
  if (self.descriptor >= 0 && path == nullptr) text.append(fmt::format("fd {}", self.descriptor));
  text.append(">");
  return text;
}

Value set_timeout(IO& self, Value limit) {
  self.timeout = to_interval(limit);
  self.write_side().timeout = self.timeout;
  self.given_timeout.set(self, limit);
  return self;
}

void define_settings(ClassBuilder& io) {
  io.method("sync", [](IO& self) { return opened(self.write_side()).sync; });
  io.method("sync=", [](IO& self, Value sync) {
    opened(self.write_side()).sync = sync.truthy();
    return sync;
  });
  io.method("autoclose?", [](IO& self) { return opened(self).autoclose; });
  io.method("autoclose=", [](IO& self, Value autoclose) {
    opened(self).autoclose = autoclose.truthy();
    return autoclose;
  });
  io.method("timeout", [](IO& self) { return self.given_timeout.get(); });
  io.method("timeout=", set_timeout);
  io.method("close_on_exec?", closes_on_exec);
  io.method("close_on_exec=", set_close_on_exec);
  io.method("fcntl", control_file);
  io.method("ioctl", control_device);
  io.method("advise", advise);
}

void define_positions(ClassBuilder& io) {
  const std::pair<const char*, int> constants[] = {{"SEEK_SET", SEEK_SET},
                                                   {"SEEK_CUR", SEEK_CUR},
                                                   {"SEEK_END", SEEK_END},
                                                   {"SEEK_DATA", SEEK_DATA},
                                                   {"SEEK_HOLE", SEEK_HOLE}};
  for (const auto& [name, number] : constants) io.constant(name, Value::fixnum(number));
  io.method("lineno", [](IO& self) { return self.for_reading().line_number; });
  io.method("lineno=", [](IO& self, int number) { return self.for_reading().line_number = number; });
  io.method("pos", tell);
  io.alias("tell", "pos");
  io.method("pos=", [](IO& self, long offset) { return seek_stream(self, offset, SEEK_SET, "rb_io_set_pos"); });
  io.method("seek", [](IO& self, long offset, OptionalValue whence) {
    seek_stream(self, offset, to_whence(whence));
    return 0;
  });
  io.method("sysseek", sysseek);
  io.method("rewind", [](IO& self) { return self.line_number = seek_stream(self, 0, SEEK_SET, "rb_io_rewind"); });
}

}  // namespace

long seek_stream(IO& self, long offset, int whence, const char* operation) {
  opened(self).flush();
  const long position =
      lseek(self.open_descriptor(), offset - (whence == SEEK_CUR ? std::ssize(self.input) : 0), whence);
  if (position < 0) self.fail(errno, operation);
  // Only at the start does a decoder find the byte order mark again.
  const Value decoder = position == 0 ? Value::nil() : self.decoder.get();
  self.discard_input();
  self.decoder.set(self, decoder);
  return position;
}

void define_io_state() {
  ClassBuilder io(classes.IO);
  io.include(classes.Enumerable);
  define_settings(io);
  define_positions(io);
  io.method("fileno", [](IO& self) {
    if (self.descriptor > STDERR_FILENO) note_visible_lifetime();
    return self.open_descriptor();
  });
  io.alias("to_i", "fileno");
  io.method("to_io", [](Value self) { return self; });
  io.method("path", [](IO& self) { return self.path.get().is_nil() ? nullptr : &self.path.get().as<String>().copy(); });
  io.alias("to_path", "path");
  io.method("pid", [](IO& self) { return opened(self).child != 0 ? std::optional(self.child) : std::nullopt; });
  io.method("inspect", describe);
  io.method("isatty", [](IO& self) { return isatty(self.open_descriptor()) != 0; });
  io.alias("tty?", "isatty");
  io.method("flush", flush);
  io.method("fsync", synchronise<fsync>);
  io.method("fdatasync", synchronise<fdatasync>);

  define_primitive("io_descriptor", [](IO& self) { return self.descriptor; });
  define_primitive("io_readable?", [](IO& self) { return self.readable; });
  define_primitive("io_writable?", [](IO& self) { return self.writable; });
  define_primitive("io_duplex?", [](IO& self) { return !self.writer.get().is_nil(); });
  define_primitive("io_check_readable", [](IO& self) { self.for_reading(); });
  define_primitive("io_check_writable", [](IO& self) { self.for_writing(); });
}

}  // namespace rvm
