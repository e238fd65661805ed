// What GzipReader and GzipWriter have in common.
#include "runtime/ext/zlib/gzip_file.h"

#include "runtime/core/io/open_mode.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/module.h"

namespace rvm::zlib {
namespace {

Value finish(GzipFile& self) {
  const Value io = self.ready().io;
  const Value result = protect([&] {
    self.engine.deflates() ? finish_writing(self) : finish_reading(self);
    return io;
  });
  self.engine.end();
  self.packed.release();
  self.unpacked.release();
  return result;
}

Value close(GzipFile& self) {
  if (!self.engine.is_ready()) return Value::nil();
  const Value io = checked(finish(self));
  if (responds_to(io, "close"_sym)) call(io, "close"_sym);
  return io;
}

String* copy_of(Value text) { return text.is_nil() ? nullptr : &text.as<String>().copy(); }

Value modification_time(GzipFile& self) {
  return call(get_constant(*classes.Object, "Time"_sym), "at"_sym, Value::fixnum(self.ready().modified.value_or(0)));
}

}  // namespace

GzipFile& GzipFile::ready() {
  if (!engine.is_ready()) raise_gzip_error("closed gzip stream");
  return *this;
}

void GzipFile::attach(Value stream, Keywords options) {
  io.set(*this, stream);
  coding = OpenMode(Value::nil(), Value::nil(), options).coding;
  write_barrier(coding.options);
  sum = 0;
  has_header = has_footer = false;
  packed.clear();
  unpacked.clear();
  if (!responds_to(stream, "path"_sym)) return;
  ClassBuilder(singleton_class(*this)).method("path", [](GzipFile& self) { return call(self.io, "path"_sym); });
}

void GzipFile::add_to_sum(std::string_view bytes) {
  if (!bytes.empty()) sum = crc32_z(sum, bytes_of(bytes), bytes.size());
}

void raise_gzip_error(std::string_view message, Symbol name, std::string_view input) {
  const Value bytes = input.empty() ? Value::nil() : String::make(input, EncodingId::Binary);
  const Value error =
      make_exception(&native::expect<Module>(get_constant(constant_of_zlib("GzipFile"_sym), name)), message);
  if (!bytes.is_nil()) set_ivar(error, "@input"_sym, bytes);
  raise_exception(error);
}

void define_gzip_files(Module& zlib) {
  ClassBuilder file(define_class(zlib, "GzipFile", *classes.Object));
  file.allocator(nullptr);
  file.method("to_io", [](GzipFile& self) { return self.ready().io.get(); });
  file.method("crc", [](GzipFile& self) { return self.ready().sum; });
  file.method("level", [](GzipFile& self) { return self.ready().level; });
  file.method("os_code", [](GzipFile& self) { return self.ready().system; });
  file.method("mtime", modification_time);
  file.method("orig_name", [](GzipFile& self) { return copy_of(self.ready().name); });
  file.method("comment", [](GzipFile& self) { return copy_of(self.ready().comment); });
  file.method("sync", [](GzipFile& self) { return self.ready().sync; });
  file.method("sync=", [](GzipFile& self, bool sync) { return self.ready().sync = sync; });
  file.method("external_encoding", [](GzipFile& self) { return encoding_object(self.coding.external_or_default()); });
  file.method("closed?", [](GzipFile& self) { return !self.engine.is_ready(); });
  file.method("finish", finish);
  file.method("close", close);

  ClassBuilder reader(define_class(zlib, "GzipReader", file.module()));
  ClassBuilder writer(define_class(zlib, "GzipWriter", file.module()));
  for (ClassBuilder direction : {reader, writer}) {
    direction.allocator([](Module& klass) { return Value(make<GzipFile>(klass)); });
  }
  define_gzip_reader(reader, ClassBuilder(zlib));
  define_gzip_writer(writer, ClassBuilder(zlib));
}

}  // namespace rvm::zlib
