// Writes a gzip file to anything with a `write` method.
#include <ctime>

#include "runtime/core/encoding/transcoding.h"
#include "runtime/core/io/open_mode.h"
#include "runtime/core/io/system.h"
#include "runtime/ext/zlib/gzip_file.h"
#include "runtime/object/bignum.h"

namespace rvm::zlib {
namespace {

using OptionalValue = std::optional<Value>;

constexpr size_t kStep = 16384;

void put_byte(GzipFile& self, unsigned byte) {
  *self.packed.room(1) = static_cast<char>(byte);
  self.packed.extend(1);
}

void put_word(GzipFile& self, uint32_t word) {
  for (int shift = 0; shift < 32; shift += 8) put_byte(self, word >> shift);
}

void put_header(GzipFile& self) {
  if (std::exchange(self.has_header, true)) return;
  if (!self.modified) self.modified = time(nullptr);
  self.packed.append(kGzipMagic);
  put_byte(self, Z_DEFLATED);
  put_byte(self, (self.name.get().is_nil() ? 0 : kHasName) | (self.comment.get().is_nil() ? 0 : kHasComment));
  put_word(self, *self.modified);
  put_byte(self, (self.level == Z_BEST_COMPRESSION ? kSlowest : 0) | (self.level == Z_BEST_SPEED ? kFastest : 0));
  put_byte(self, self.system);
  for (const Value text : {self.name.get(), self.comment.get()}) {
    if (text.is_nil()) continue;
    self.packed.append(text.as<String>().view());
    put_byte(self, 0);
  }
}

void compress(GzipFile& self, std::string_view bytes, int flush) {
  put_header(self);
  self.add_to_sum(bytes);
  for (bool is_full = true; is_full && !self.engine.finished;) {
    const Engine::Progress progress = self.engine.step(bytes, {self.packed.room(kStep), kStep}, flush);
    self.packed.extend(progress.produced);
    bytes.remove_prefix(progress.taken);
    if (progress.status != Z_STREAM_END && progress.status != Z_BUF_ERROR) self.engine.check(progress.status);
    is_full = progress.produced == kStep;
  }
  if (!bytes.empty()) self.engine.check(Z_STREAM_ERROR);
}

void put_ending(GzipFile& self) {
  compress(self, {}, Z_FINISH);
  if (std::exchange(self.has_footer, true)) return;
  put_word(self, self.sum);
  put_word(self, self.engine.state.total_in);
}

String& take_packed(GzipFile& self) {
  String& bytes = String::make(self.packed.view(), EncodingId::Binary);
  self.packed.clear();
  return bytes;
}

void send_packed(GzipFile& self, bool flushes) {
  if (!self.packed.empty()) call(self.io, "write"_sym, take_packed(self));
  if (flushes && responds_to(self.io, "flush"_sym)) call(self.io, "flush"_sym);
}

long write(GzipFile& self, Values objects) {
  long total = 0;
  for (const Value object : objects) {
    String* text = &stringify(object);
    if (String* converted = self.coding.internal ? try_transcode(*text, *self.coding.external) : nullptr)
      text = converted;
    total += text->byte_count();
    compress(self.ready(), text->view(), self.sync ? Z_SYNC_FLUSH : Z_NO_FLUSH);
    send_packed(self, self.sync);
  }
  return total;
}

GzipFile& flush(GzipFile& self, OptionalValue given) {
  const int kind = number_or(given, Z_SYNC_FLUSH);
  compress(self.ready(), {}, kind);
  send_packed(self, true);
  return self;
}

void start(GzipFile& self, OptionalValue level, OptionalValue strategy) {
  self.level = number_or(level, Z_DEFAULT_COMPRESSION);
  self.engine.start_deflating(self.level, -MAX_WBITS, kDefaultMemoryLevel, number_or(strategy, Z_DEFAULT_STRATEGY));
}

void initialise(GzipFile& self, Value io, OptionalValue level, OptionalValue strategy, Keywords options) {
  start(self, level, strategy);
  self.attach(io, options);
}

GzipFile& before_header(GzipFile& self) {
  if (self.ready().has_header) raise_gzip_error("header is already written");
  return self;
}

String& up_to_null(String& text) { return text.slice(0, std::ssize(text.view().substr(0, text.view().find('\0')))); }

String& pack_whole(String& bytes, Keywords keywords) {
  keywords.allow_only({"level"_sym, "strategy"_sym});
  auto& file = make_internal<GzipFile>();
  start(file, option(keywords, "level"_sym), option(keywords, "strategy"_sym));
  file.modified = 0;
  compress(file, bytes.view(), Z_FINISH);
  put_ending(file);
  file.engine.end();
  return take_packed(file);
}

}  // namespace

void finish_writing(GzipFile& file) {
  put_ending(file);
  send_packed(file, false);
}

void define_gzip_writer(ClassBuilder writer, ClassBuilder zlib) {
  writer.private_method("initialize", initialise);
  writer.method("mtime=", [](GzipFile& self, Value time) {
    before_header(self);
    self.modified = integer_low_word(call(classes.Kernel, "Integer"_sym, time));
  });
  writer.method("orig_name=",
                [](GzipFile& self, String& name) { before_header(self).name.set(self, up_to_null(name)); });
  writer.method("comment=",
                [](GzipFile& self, String& text) { before_header(self).comment.set(self, up_to_null(text)); });
  writer.method("pos", [](GzipFile& self) { return self.ready().engine.state.total_in; });
  writer.alias("tell", "pos");
  writer.method("write", write);
  writer.method("flush", flush);
  define_printing(writer);
  zlib.singleton_function("gzip", pack_whole);
}

}  // namespace rvm::zlib
