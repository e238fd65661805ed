// IO objects, and rb_io_t.
#include <unistd.h>

#include <cstdio>

#include "runtime/capi/api/api.h"
#include "runtime/capi/mirror/file_mirror.h"
#include "runtime/core/io/open_mode.h"
#include "runtime/core/io/system.h"
#include "runtime/core/regexp/regexp.h"

namespace rvm::capi {
namespace {

// Also brings the two sides into agreement.
IO& io_of(CFile* file) {
  if (file == nullptr) raise_error(classes.IOError, "uninitialized stream");
  FileMirror& mirror = FileMirror::of(*file);
  mirror.adopt();
  mirror.mark_stale();
  return mirror.io();
}

using capi::mode_of;

int mode_of(const OpenMode& mode) {
  const auto when = [](bool condition, int flag) { return condition ? flag : 0; };
  return when(mode.readable(), CFile::kReadable) | when(mode.writable(), CFile::kWritable) |
         when((mode.flags & O_APPEND) != 0, CFile::kAppend) | when((mode.flags & O_CREAT) != 0, CFile::kCreate) |
         when((mode.flags & O_EXCL) != 0, CFile::kExclusive) | when((mode.flags & O_TRUNC) != 0, CFile::kTruncate) |
         when(mode.coding.binary, CFile::kBinary) | when(mode.coding.unifies_newlines, CFile::kText) |
         when(mode.named.seeks_byte_order_mark, CFile::kSeeksByteOrderMark);
}

VALUE send_list(Symbol name, int count, const VALUE* values, VALUE io) {
  return guarded([&] {
    const ValueList list(count, values);
    return io.get().is<IO>() ? try_builtin(*classes.IO, name, io, {list.values()})
                             : try_call(io, name, {list.values()});
  });
}

}  // namespace

RVM_API VALUE rb_io_taint_check(VALUE io) {
  return quietly([&] {
    check_not_frozen(io);
    return io.get();
  });
}

RVM_API void rb_io_check_initialized(CFile* file) {
  quietly([&] { io_of(file); });
}

RVM_API void rb_io_check_closed(CFile* file) {
  quietly([&] { io_of(file).open_descriptor(); });
}

RVM_API void rb_io_check_readable(CFile* file) {
  quietly([&] { io_of(file).for_reading(); });
}
RVM_ALIAS(rb_io_check_char_readable, rb_io_check_readable);
RVM_ALIAS(rb_io_check_byte_readable, rb_io_check_readable);

// C code goes on to write to the descriptor itself.
RVM_API void rb_io_check_writable(CFile* file) {
  quietly([&] { io_of(file).for_writing().flush(); });
}

RVM_API int rb_io_read_pending(CFile* file) {
  return quietly([&] { return io_of(file).has_input(); });
}

RVM_API void rb_io_set_nonblock(CFile* file) {
  quietly([&] { make_nonblocking(io_of(file)); });
}

RVM_API void rb_io_synchronized(CFile* file) {
  quietly([&] { io_of(file).sync = true; });
}

RVM_API FILE* rb_io_stdio_file(CFile* file) {
  return quietly([&] {
    IO& io = io_of(file);
    FILE* const standard[] = {stdin, stdout, stderr};
    const int descriptor = io.open_descriptor();
    io.flush();
    if (descriptor < std::ssize(standard)) return standard[descriptor];
    if (file->stdio == nullptr) {
      file->stdio = fdopen(descriptor, !io.writable ? "r" : io.readable ? "r+" : "w");
      if (file->stdio == nullptr) raise_errno(errno, "fdopen");
      // Closing the IO does not flush it.
      if (io.writable) setvbuf(static_cast<FILE*>(file->stdio), nullptr, _IONBF, 0);
    }
    return static_cast<FILE*>(file->stdio);
  });
}

RVM_API CFile* rb_io_make_open_file(VALUE io) {
  return guarded([&] {
    expect<IO>(io, Type::File).close();
    return &static_cast<FileMirror&>(Mirror::at(io)).make_open();
  });
}

RVM_API VALUE rb_io_get_io(VALUE object) {
  return guarded([&] { return &to_io(object); });
}

RVM_API VALUE rb_io_get_write_io(VALUE io) {
  return guarded([&] { return &to_io(io).write_side(); });
}

RVM_API int rb_io_descriptor(VALUE io) {
  return quietly([&] {
    const Value number = io.get().is<IO>() ? Value::unset() : call_if_responds(io, "fileno"_sym);
    return number.is_unset() ? to_io(io).open_descriptor() : to_int32(number);
  });
}

RVM_API int rb_io_mode(VALUE io) {
  return quietly([&] {
    const bool appends = (fcntl(to_io(io).open_descriptor(), F_GETFL) & O_APPEND) != 0;
    return mode_of(to_io(io)) | (appends ? CFile::kAppend : 0);
  });
}

RVM_API VALUE rb_io_open_descriptor(VALUE klass, int descriptor, int mode, VALUE path, VALUE timeout,
                                    const CFile::Encodings* encodings) {
  return guarded([&] {
    IO& io = expect<IO>(allocate_instance(module_of(klass)), Type::File);
    io.attach(descriptor, false, false);
    if (encodings != nullptr && encodings->internal_or_only != nullptr) {
      Coding coding;
      const bool has_both = encodings->external_if_both != nullptr;
      coding.external = encoding_id(has_both ? encodings->external_if_both : encodings->internal_or_only);
      if (has_both) coding.internal = encoding_id(encodings->internal_or_only);
      coding.binary = (mode & CFile::kBinary) != 0;
      io.set_coding(coding);
    }
    set_mode(io, mode);
    if (!path.is_nil()) io.path.set(io, frozen_copy(to_string(path)));
    builtin(classes.IO, "timeout="_sym, io, timeout);
    return &io;
  });
}

RVM_API VALUE rb_io_fdopen(int descriptor, int flags, const char* path) {
  return guarded([&] {
    auto& io = allocate_instance(path != nullptr ? *classes.File : *classes.IO).as<IO>();
    attach(io, descriptor, OpenMode(integer(flags), {}, {}),
           path != nullptr ? Value(String::make(path)) : Value::nil());
    return &io;
  });
}

RVM_API VALUE rb_file_open_str(VALUE path, const char* mode) {
  return guarded([&] {
    if (mode == nullptr) raise_error(classes.ArgumentError, "mode not specified");
    return call(classes.File, "new"_sym, to_path(path), String::make(mode));
  });
}

RVM_API VALUE rb_file_open(const char* path, const char* mode) {
  return rb_file_open_str(allocating([&] { return &String::make(path); }), mode);
}

RVM_API int rb_io_modestr_fmode(const char* mode) {
  return guarded([&] { return mode_of(OpenMode(String::make(mode), {}, {})); });
}

RVM_API int rb_io_modestr_oflags(const char* mode) {
  return guarded([&] { return OpenMode(String::make(mode), {}, {}).flags; });
}

RVM_API int rb_io_oflags_fmode(int flags) {
  return guarded([&] { return mode_of(OpenMode(integer(flags), {}, {})); });
}

RVM_API void rb_io_extract_modeenc(VALUE* mode, VALUE* permissions, VALUE options, int* flags, int* c_mode,
                                   CFile::Encodings* encodings) {
  guarded([&] {
    const Keywords keywords = {options.is_nil() ? nullptr : &hash_of(options)};
    const OpenMode parsed(*mode, permissions != nullptr ? permissions->get() : Value::nil(), keywords);
    if (mode->is_nil()) *mode = option(keywords, "mode"_sym);
    if (permissions != nullptr && permissions->is_nil()) *permissions = option(keywords, "perm"_sym);
    *flags = parsed.flags;
    *c_mode = mode_of(parsed);
    *encodings = encodings_of(parsed.coding);
  });
}

RVM_API int rb_io_extract_encoding_option(VALUE options, const CEncoding** inner, const CEncoding** outer,
                                          int* c_mode) {
  return guarded([&] {
    const OpenMode parsed(Value::nil(), Value::nil(), {options.is_nil() ? nullptr : &hash_of(options)});
    if (!parsed.named.external && !parsed.named.internal) return false;
    *inner = encodings_of(parsed.coding).internal_or_only;
    *outer = encodings_of(parsed.coding).external_if_both;
    if (c_mode != nullptr) *c_mode |= mode_of(parsed) & CFile::kSeeksByteOrderMark;
    return true;
  });
}

// As waitpid(2), and it sets $?.
RVM_API int rb_waitpid(int child, int* status, int flags) {
  const auto* outcome =
      guarded([&] { return in_ruby("wait_for_child"_sym, integer(child), integer(flags)); }).get().try_as<Array>();
  if ((*outcome)[0].as_fixnum() < 0) errno = static_cast<int>((*outcome)[1].as_fixnum());
  if ((*outcome)[0].as_fixnum() > 0 && status != nullptr) *status = static_cast<int>((*outcome)[1].as_fixnum());
  return static_cast<int>((*outcome)[0].as_fixnum());
}

RVM_API long rb_io_bufwrite(VALUE io, const char* bytes, size_t count) {
  guarded([&] { to_io(io).write_side().for_writing().write({{binary_string({bytes, count})}}); });
  return static_cast<long>(count);
}

RVM_API VALUE rb_io_puts(int count, const VALUE* values, VALUE io) { return send_list("puts"_sym, count, values, io); }
RVM_API VALUE rb_io_print(int count, const VALUE* values, VALUE io) {
  return send_list("print"_sym, count, values, io);
}
RVM_API VALUE rb_io_printf(int count, const VALUE* values, VALUE io) {
  return send_list("printf"_sym, count, values, io);
}

RVM_API void rb_write_error2(const char* bytes, long count) {
  guarded([&] { in_ruby("write_error"_sym, binary_string({bytes, static_cast<size_t>(count)})); });
}

RVM_API void rb_write_error(const char* text) { rb_write_error2(text, std::ssize(std::string_view(text))); }

}  // namespace rvm::capi
