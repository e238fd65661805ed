// Opening, copying, reopening and closing an IO.
#include <unistd.h>

#include "runtime/core/concurrency/thread.h"
#include "runtime/core/io/io_area.h"
#include "runtime/core/io/open_mode.h"
#include "runtime/core/io/system.h"
#include "runtime/core/library.h"
#include "runtime/interp/unwind.h"
#include "runtime/interp/warnings.h"
#include "runtime/object/hash.h"

namespace rvm {
namespace {

using OptionalValue = std::optional<Value>;

Value or_nil(OptionalValue value) { return value.value_or(Value::nil()); }

IO& adopt(IO& self, Value number, OptionalValue given_mode, Keywords options) {
  const int descriptor = to_int32(number);
  if (is_reserved_descriptor(descriptor)) {
    raise_error(classes.ArgumentError, "The given fd is not accessible because RubyVM reserves it");
  }
  const auto actual = static_cast<int>(check_call(fcntl(descriptor, F_GETFL)));
  const OpenMode mode(or_nil(given_mode), Value::nil(), options, actual);
  check_coding(mode.coding, mode.readable());
  if ((actual & O_ACCMODE) != O_RDWR && (actual & O_ACCMODE) != (mode.flags & O_ACCMODE)) raise_errno(EINVAL);
  const Value path = option(options, "path"_sym);
  attach(self, descriptor, mode, path.is_nil() ? path : to_string(path));
  if (const Value autoclose = options.get("autoclose"_sym); !autoclose.is_unset()) self.autoclose = autoclose.truthy();
  self.sync = descriptor == STDERR_FILENO;
  return self;
}

IO& initialise_file(IO& self, Values arguments, Keywords options) {
  if (self.descriptor != IO::kUninitialised) raise_error(classes.RuntimeError, "reinitializing File");
  if (arguments.empty() || arguments.size() > 3) raise_argument_count(arguments.size(), 1, 3);
  const auto argument = [&](size_t index) { return index < arguments.size() ? arguments[index] : Value::nil(); };
  if (arguments.size() < 3 && !arguments[0].is<String>()) {
    const Value number = try_convert(arguments[0], *classes.Integer, "to_int"_sym);
    if (!number.is_nil()) return adopt(self, number, argument(1), options);
  }
  String& path = to_path(arguments[0]);
  return open_path(self, path, OpenMode(argument(1), argument(2), options));
}

Value construct(Module& klass, const Arguments& arguments) {
  const Value io = allocate_instance(klass);
  return try_call(io, "initialize"_sym, {arguments.values, arguments.has_keywords}).is_unwind() ? Value::unwind() : io;
}

Value construct_without_block(Module& klass, const Arguments& arguments) {
  if (arguments.block) warn(fmt::format("{0}::new() does not take block; use {0}::open() instead", module_name(klass)));
  return construct(klass, arguments);
}

Array& make_pipe_descriptors() {
  int ends[2];
  check_call(with_descriptors([&] { return pipe2(ends, O_CLOEXEC | O_NONBLOCK); }));
  return Array::of(Value::fixnum(ends[0]), Value::fixnum(ends[1]));
}

void set_up_pipe(IO& reader, IO& writer, Value external, Value internal, Keywords options) {
  const bool binary = option(options, "binmode"_sym).truthy();
  const bool text = option(options, "textmode"_sym).truthy();
  if (binary && text) raise_error(classes.ArgumentError, "both textmode and binmode specified");
  const Coding plain = {
      binary && external.is_nil() ? std::optional(EncodingId::Binary) : std::nullopt, {}, binary, text, false, {}};
  for (IO* side : {&reader, &writer}) side->set_coding(plain);
  writer.sync = true;
  if (!plain.external) set_encoding(reader, external, internal, options);
}

Array& make_pipe(Module& klass, Value external, Value internal, Hash& options) {
  Array& descriptors = make_pipe_descriptors();
  Array& ends = Array::make();
  const Value result = protect([&] {
    for (const int access : {O_RDONLY, O_WRONLY}) {
      ends.push(native::expect<IO>(checked(construct(klass, {{{descriptors[ends.size()], Value::fixnum(access)}}}))));
    }
    set_up_pipe(ends[0].as<IO>(), ends[1].as<IO>(), external, internal, {options.empty() ? nullptr : &options});
    return Value::nil();
  });
  for (long index = 0; index < 2 && result.is_unwind(); ++index) {
    index < ends.size() ? ends[index].as<IO>().close_descriptor()
                        : static_cast<void>(close(to_int32(descriptors[index])));
  }
  checked(result);
  return ends;
}

// Either descriptor may be nil.
IO& join_pipes(Module& klass, Value input, Value output, int child, Value given_mode, Hash& options) {
  const OpenMode mode(given_mode, Value::nil(), {&options});
  IO* first = nullptr;
  for (const Value descriptor : {input, output}) {
    if (descriptor.is_nil()) continue;
    auto& side = native::expect<IO>(allocate_instance(first == nullptr ? klass : *classes.IO));
    side.attach(to_int32(descriptor), descriptor == input, descriptor == output, Medium::Stream);
    side.set_coding(mode.coding);
    side.sync = true;
    if (first == nullptr) {
      first = &side;
    } else {
      first->writer.set(*first, side);
      first->is_duplex = true;
    }
  }
  if (first == nullptr) raise_errno(EINVAL);
  first->child = child;
  return *first;
}

void flush_both_ways(IO& io) {
  io.open_descriptor();
  io.write_side().flush();
  io.give_back_input();
}

void copy_settings(IO& io, int descriptor, IO& other) {
  io.attach(descriptor, other.readable, other.writable);
  io.set_coding(other.coding());
  io.path.set(io, other.path);
  io.given_timeout.set(io, other.given_timeout);
  io.timeout = other.timeout;
  io.child = other.child;
  io.sync = other.sync;
  io.line_number = other.line_number;
}

IO& initialise_copy(IO& self, Value original) {
  IO& other = to_io(original);
  if (&other == &self) return self;
  flush_both_ways(other);
  const long copy =
      with_descriptors([&] { return fcntl(other.open_descriptor(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1); });
  copy_settings(self, static_cast<int>(check_call(copy)), other);
  if (other.writer.get().is_nil()) return self;
  self.writer.set(self, initialise_copy(make<IO>(*classes.IO), other.writer));
  self.is_duplex = other.readable;
  return self;
}

void replace_descriptor(int source, int target) {
  if (source != target) check_call(dup3(source, target, target > STDERR_FILENO ? O_CLOEXEC : 0));
  renew_waits_for(target);
}

void check_standard_access(IO& io, bool readable, bool writable) {
  if (io.descriptor > STDERR_FILENO || (io.descriptor == STDIN_FILENO ? readable : writable)) return;
  raise_error(classes.ArgumentError, "{} can't change access mode from {}", stringify(io.path).view(),
              io.descriptor == STDIN_FILENO ? R"("r" to "w")" : R"("w" to "r")");
}

IO& reopen_as_copy(IO& self, IO& other) {
  self.open_descriptor();
  if (&self == &other) return self;
  finish_encoding(self);
  flush_both_ways(self);
  flush_both_ways(other);
  check_standard_access(self, other.readable, other.writable);
  replace_descriptor(other.open_descriptor(), self.open_descriptor());
  set_class(self, real_class_of(other));
  copy_settings(self, self.descriptor, other);
  return self;
}

int flags_for_reopening(IO& io) {
  if (io.descriptor < 0 || !io.writable) return O_RDONLY;
  const int appends = fcntl(io.descriptor, F_GETFL) & O_APPEND;
  if (io.readable) return O_RDWR | O_CREAT | appends;
  return O_WRONLY | O_CREAT | (appends != 0 ? appends : O_TRUNC);
}

IO& reopen(IO& self, Value target, OptionalValue given_mode, Keywords options) {
  check_not_frozen(self);
  const bool may_be_stream = !given_mode && options.hash == nullptr;
  const Value other = may_be_stream ? try_convert(target, *classes.IO, "to_io"_sym) : Value::nil();
  if (!other.is_nil()) return reopen_as_copy(self, other.as<IO>());
  String& path = to_path(target);
  OpenMode mode(or_nil(given_mode), Value::nil(), options, flags_for_reopening(self));
  if (self.descriptor < 0) return open_path(self, path, mode);
  if (may_be_stream) mode.coding = self.coding();
  check_coding(mode.coding, mode.readable());
  check_standard_access(self, mode.readable(), mode.writable());
  finish_encoding(self);
  flush_both_ways(self);
  const int fresh = open_file(path, mode.flags, mode.permissions);
  const Value replaced = protect([&] { return replace_descriptor(fresh, self.open_descriptor()), Value::nil(); });
  if (fresh != self.descriptor) close(fresh);
  checked(replaced);
  attach(self, self.descriptor, mode, path);
  return self;
}

bool is_closed(IO& self) {
  if (self.descriptor == IO::kUninitialised) self.open_descriptor();
  return self.descriptor < 0;
}

// A thread that is being killed does not wait for the child.
void reap_child(IO& io) {
  const int child = std::exchange(io.child, 0);
  if (child == 0) return;
  call(internal_module("Processes"_sym), "reap"_sym, Value::fixnum(child), Value::boolean(!current_thread().killed));
}

void close_for_reading(IO& self) {
  if (is_closed(self)) return;
  IO& writer = self.write_side();
  if (&writer == &self && self.writable) raise_error(classes.IOError, "closing non-duplex IO for reading");
  if (&writer == &self) return close_stream(self);
  if (!self.readable) return;
  self.close_descriptor();
  self.attach(writer.descriptor, false, false, writer.medium);
}

void close_for_writing(IO& self) {
  if (is_closed(self)) return;
  if (!self.readable) return close_stream(self);
  if (!self.is_duplex) raise_error(classes.IOError, "closing non-duplex IO for writing");
  IO& writer = self.write_side();
  self.writer.set(self, Value::nil());
  if (&writer != &self) writer.close();
}

// After a block, which may have closed it already.
void close_quietly(Value stream) {
  const Value closed = call_if_responds(stream, "closed?"_sym);
  if (!closed.is_unset() && closed.truthy()) return;
  if (!protect([&] { return call_if_responds(stream, "close"_sym), Value::nil(); }).is_unwind()) return;
  const Unwind failure = pending_unwind;
  const bool is_harmless = failure.reason == Unwind::Reason::Raise && is_kind_of(failure.value, *classes.IOError) &&
                           stringify(failure.value).view() == "closed stream";
  if (!is_harmless) checked(begin_unwind(failure));
}

int sysopen(Value path, OptionalValue given_mode, OptionalValue permissions) {
  String& name = to_path(path);
  const OpenMode mode(or_nil(given_mode), or_nil(permissions), {});
  return open_file(name, mode.flags, mode.permissions);
}

void define_primitives() {
  define_primitive("io_construct", [](Module& klass, Array& arguments, Hash& options) {
    if (!options.empty()) arguments.push(options);
    return construct(klass, {arguments.values(), !options.empty()});
  });
  define_primitive("io_make_pipe", make_pipe);
  define_primitive("io_join_pipes", join_pipes);
  define_primitive("io_close_quietly", close_quietly);
  define_primitive("make_pipe_descriptors", make_pipe_descriptors);
  define_primitive("replace_descriptor", replace_descriptor);
  define_primitive("close_descriptor", [](int descriptor) { close(descriptor); });
  define_primitive("open_flags", [](Value given_mode, Hash& options) {
    const OpenMode mode(given_mode, Value::nil(), {&options});
    check_coding(mode.coding, mode.readable());
    return mode.flags;
  });
}

}  // namespace

IO& to_io(Value object) {
  return object.is<IO>() ? object.as<IO>() : convert(object, *classes.IO, "to_io"_sym).as<IO>();
}

void attach(IO& io, int descriptor, const OpenMode& mode, Value path, Medium known) {
  io.attach(descriptor, mode.readable(), mode.writable(), known);
  io.path.set(io, path.is_nil() ? path : path.as<String>().copy());
  io.set_coding(mode.coding);
  if (!mode.named.seeks_byte_order_mark || !mode.readable()) return;
  NamedEncodings named = mode.named;
  named.external = take_byte_order_mark(io);
  if (!named.external) return;
  Coding coding = mode.coding;
  named.settle(coding);
  check_coding(coding, true);
  io.set_coding(coding);
}

IO& open_path(IO& io, Value path, const OpenMode& mode) {
  check_coding(mode.coding, mode.readable());
  const int descriptor = open_file(path, mode.flags, mode.permissions);
  const Value name = (mode.flags & O_TMPFILE) == O_TMPFILE ? Value::nil() : path;
  if (!protect([&] { return attach(io, descriptor, mode, name), Value::nil(); }).is_unwind()) return io;
  io.close_descriptor();
  throw Unwinding{};
}

void close_stream(IO& self) {
  if (is_closed(self)) return;
  const Value writer_closed = protect([&] {
    if (!self.writer.get().is_nil()) self.write_side().close();
    return Value::nil();
  });
  const Unwind writers_failure = pending_unwind;
  const Value closed = protect([&] { return self.close(), Value::nil(); });
  const Unwind failure = closed.is_unwind() ? pending_unwind : writers_failure;
  reap_child(self);
  if (closed.is_unwind() || writer_closed.is_unwind()) checked(begin_unwind(failure));
}

void define_io_opening() {
  define_primitives();
  for (Module* klass : {classes.IO, classes.File}) {
    ClassBuilder(klass).allocator([](Module& target) { return Value(make<IO>(target)); });
  }
  ClassBuilder io(classes.IO);
  io.singleton().method("new", construct_without_block);
  io.singleton().method("for_fd", [](Module& klass, Value number, OptionalValue mode, Keywords options) -> IO& {
    return adopt(native::expect<IO>(allocate_instance(klass)), number, mode, options);
  });
  io.singleton_function("sysopen", sysopen);
  io.singleton_function("try_convert", [](Value object) { return try_convert(object, *classes.IO, "to_io"_sym); });
  io.private_method("initialize", adopt);
  io.private_method("initialize_copy", initialise_copy);
  io.method("reopen", reopen);
  io.method("close", close_stream);
  io.method("closed?", is_closed);
  io.method("close_read", close_for_reading);
  io.method("close_write", close_for_writing);
  ClassBuilder(classes.File).private_method("initialize", initialise_file);
}

}  // namespace rvm
