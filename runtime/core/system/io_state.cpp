// An IO's descriptor, position and settings.
#include <fcntl.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <vector>

#include "runtime/core/concurrency/scheduler.h"
#include "runtime/core/system/system.h"
#include "runtime/interp/jit_interface.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

IO& opened(IO& self) {
  self.open_descriptor();
  return self;
}

IO& write_side(IO& self) { return opened(self.writer.is_nil() ? self : self.writer.as<IO>()); }

IO& flush(IO& self) {
  write_side(self).flush();
  self.give_back_input();
  return self;
}

int to_whence(std::optional<Value> whence) {
  const std::pair<Symbol, int> names[] = {{"SET"_sym, SEEK_SET},
                                          {"CUR"_sym, SEEK_CUR},
                                          {"END"_sym, SEEK_END},
                                          {"DATA"_sym, SEEK_DATA},
                                          {"HOLE"_sym, SEEK_HOLE}};
  for (const auto& [name, number] : names) {
    if (whence == Value(name)) return number;
  }
  return whence ? to_int32(*whence) : SEEK_SET;
}

long move_to(IO& self, long offset, int whence, const char* operation = "rb_io_seek") {
  opened(self).flush();
  const long position =
      lseek(self.open_descriptor(), offset - (whence == SEEK_CUR ? std::ssize(self.buffered()) : 0), whence);
  if (position < 0) self.fail(errno, operation);
  self.discard_input();
  if (position == 0) self.byte_order.reset();
  return position;
}

long tell(IO& self) {
  opened(self).flush();
  const long position = lseek(self.open_descriptor(), 0, SEEK_CUR);
  if (position < 0) self.fail(errno, "rb_io_tell");
  return position - std::ssize(self.buffered());
}

long sysseek(IO& self, long offset, std::optional<Value> whence) {
  if (!opened(self).buffered().empty()) raise_error(classes.IOError, "sysseek for buffered IO");
  if (self.has_output()) warn("sysseek for buffered IO");
  return move_to(self, offset, to_whence(whence));
}

std::optional<EncodingId> optional_encoding(Value encoding) {
  return encoding.is_nil() ? std::nullopt : std::optional(to_encoding(encoding));
}

Value external_encoding(IO& self) {
  return self.external || !self.writable ? encoding_object(self.external.value_or(self.read_encoding())) : Value::nil();
}

// The argument of fcntl or ioctl is a number, or a String that the call may fill.
long control(IO& self, long command, Value argument, bool is_ioctl) {
  constexpr long kLeastBuffer = 256;
  long word = argument.is_fixnum() ? argument.as_fixnum() : static_cast<long>(argument.is_true());
  if (argument.truthy() && !argument.is_true() && !argument.is_fixnum()) {
    String& buffer = to_string(argument);
    check_writable(buffer);
    const long size = std::max<long>(kLeastBuffer, is_ioctl ? _IOC_SIZE(command) : 0);
    buffer.append(std::string(std::max(0L, size - buffer.byte_count()), '\0'));
    word = reinterpret_cast<long>(buffer.writable_bytes());
  }
  const long result = is_ioctl ? ioctl(self.open_descriptor(), command, word)
                               : fcntl(self.open_descriptor(), static_cast<int>(command), word);
  if (result < 0) self.fail(errno, is_ioctl ? "rb_ioctl" : "rb_fcntl");
  return result;
}

// Gives the events that are ready for each descriptor.
Array& poll_descriptors(Array& descriptors, Array& events, Value timeout) {
  std::vector<pollfd> wanted;
  for (long index = 0; index < descriptors.size(); ++index) {
    wanted.push_back({to_int32(descriptors[index]), static_cast<short>(to_int32(events[index])), 0});
  }
  wait_for_descriptors(wanted, timeout.is_nil() ? Timeout() : to_double(timeout));
  Array& ready = Array::make();
  for (const pollfd& entry : wanted) ready.push(Value::fixnum(entry.revents));
  return ready;
}

Array& make_pipe() {
  int ends[2];
  check_call(with_descriptors([&] { return pipe2(ends, O_CLOEXEC | O_NONBLOCK); }));
  return Array::of(Value::fixnum(ends[0]), Value::fixnum(ends[1]));
}

void define_primitives() {
  define_primitive("io_attach",
                   [](IO& io, int descriptor, bool reads, bool writes) { io.attach(descriptor, reads, writes); });
  define_primitive("io_set_encodings", [](IO& io, Value external, Value internal, Value conversion) {
    io.external = optional_encoding(external);
    io.internal = optional_encoding(internal);
    io.byte_order.reset();
    io.conversion = conversion;
  });
  define_primitive("io_encodings", [](IO& io) -> Array& {
    return Array::of(io.external ? encoding_object(*io.external) : Value::nil(),
                     io.internal ? encoding_object(*io.internal) : Value::nil(), io.conversion);
  });
  define_primitive("io_close", [](IO& io) { io.close(); });
  define_primitive("io_descriptor", [](IO& io) { return io.descriptor; });
  define_primitive("io_readable?", [](IO& io) { return io.readable; });
  define_primitive("io_writable?", [](IO& io) { return io.writable; });
  define_primitive("io_writer", [](IO& io) { return io.writer; });
  define_primitive("io_set_writer", [](IO& io, Value writer) { io.writer = writer; });
  define_primitive("io_has_input?", [](IO& io) { return !io.buffered().empty(); });
  define_primitive("io_check_readable", [](IO& io) { io.for_reading(); });
  define_primitive("io_check_writable", [](IO& io) { io.for_writing(); });
  define_primitive("io_control", control);
  define_primitive("io_take_class", [](IO& io, IO& other) { set_class(io, real_class_of(other)); });
  define_primitive("io_close_on_exec?",
                   [](IO& io) { return (fcntl(io.open_descriptor(), F_GETFD) & FD_CLOEXEC) != 0; });
  define_primitive("io_set_close_on_exec", [](IO& io, bool closes) {
    check_call(fcntl(io.open_descriptor(), F_SETFD, closes ? FD_CLOEXEC : 0));
  });
  define_primitive("try_convert_to_io", [](Value object) { return try_convert(object, *classes.IO, "to_io"_sym); });
  define_primitive("poll_descriptors", poll_descriptors);
  define_primitive("make_pipe", make_pipe);
  define_primitive("descriptor_flags", [](int descriptor) { return check_call(fcntl(descriptor, F_GETFL)); });
  define_primitive("duplicate_descriptor", [](int descriptor) {
    return check_call(with_descriptors([&] { return fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1); }));
  });
  define_primitive("replace_descriptor", [](int source, int target) {
    if (source != target) check_call(dup3(source, target, target > STDERR_FILENO ? O_CLOEXEC : 0));
  });
  define_primitive("close_descriptor", [](int descriptor) { close(descriptor); });
  define_primitive("advise_descriptor", [](int descriptor, long offset, long length, int advice) {
    posix_fadvise(descriptor, offset, length, advice);
  });
}

}  // namespace

void define_io_state() {
  define_primitives();
  ClassBuilder io(classes.IO);
  for (Module* klass : {classes.IO, classes.File}) {
    ClassBuilder(klass).allocator([](Module& target) { return Value(make<IO>(target)); });
  }
  io.include(classes.Enumerable);
  const std::pair<const char*, int> constants[] = {
      {"SEEK_SET", SEEK_SET},   {"SEEK_CUR", SEEK_CUR}, {"SEEK_END", SEEK_END}, {"SEEK_DATA", SEEK_DATA},
      {"SEEK_HOLE", SEEK_HOLE}, {"READABLE", POLLIN},   {"PRIORITY", POLLPRI},  {"WRITABLE", POLLOUT}};
  for (const auto& [name, number] : constants) io.constant(name, Value::fixnum(number));

  io.method("fileno", [](IO& self) {
    if (self.descriptor > STDERR_FILENO) note_visible_lifetime();
    return self.open_descriptor();
  });
  io.alias("to_i", "fileno");
  io.method("isatty", [](IO& self) { return isatty(self.open_descriptor()) != 0; });
  io.alias("tty?", "isatty");
  io.method("flush", flush);
  io.method("fsync", [](IO& self) { return check_call(fsync(write_side(flush(self)).descriptor)); });
  io.method("fdatasync", [](IO& self) { return check_call(fdatasync(write_side(flush(self)).descriptor)); });
  io.method("sync", [](IO& self) { return write_side(self).sync; });
  io.method("sync=", [](IO& self, Value sync) {
    write_side(self).sync = sync.truthy();
    return sync;
  });
  io.method("autoclose?", [](IO& self) { return opened(self).autoclose; });
  io.method("autoclose=", [](IO& self, Value autoclose) {
    opened(self).autoclose = autoclose.truthy();
    return autoclose;
  });
  io.method("lineno", [](IO& self) { return self.for_reading().line_number; });
  io.method("lineno=", [](IO& self, int number) { return self.for_reading().line_number = number; });
  io.method("pos", tell);
  io.alias("tell", "pos");
  io.method("pos=", [](IO& self, long offset) { return move_to(self, offset, SEEK_SET, "rb_io_set_pos"); });
  io.method("seek", [](IO& self, long offset, std::optional<Value> whence) {
    move_to(self, offset, to_whence(whence));
    return 0;
  });
  io.method("sysseek", sysseek);
  io.method("rewind", [](IO& self) { return self.line_number = move_to(self, 0, SEEK_SET); });
  io.method("external_encoding", external_encoding);
  io.method("internal_encoding",
            [](IO& self) { return self.internal ? encoding_object(*self.internal) : Value::nil(); });
}

}  // namespace rvm
