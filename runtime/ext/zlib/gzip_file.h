// The gzip format: a header, raw deflated data, and a footer with the CRC and length of the original.
#pragma once

#include "runtime/core/io/io.h"
#include "runtime/ext/zlib/engine.h"

namespace rvm::zlib {

constexpr std::string_view kGzipMagic = "\x1f\x8b";
constexpr size_t kHeaderSize = 10;
constexpr size_t kFooterSize = 8;
constexpr uint8_t kUnix = 3;
enum HeaderFlag : uint8_t { kHasHeaderSum = 2, kHasExtra = 4, kHasName = 8, kHasComment = 16 };
enum LevelFlag : uint8_t { kSlowest = 2, kFastest = 4 };

// A GzipReader or a GzipWriter.
struct GzipFile : Native {
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "gzfile";

  void trace(Tracer& tracer) const { tracer.mark({{io, name, comment, coding.options}}); }
  GzipFile& ready();  // Raises if it is closed.
  void attach(Value stream, Keywords options);
  void add_to_sum(std::string_view bytes);

  Engine engine;
  Field io;  // Nil while a whole String is being packed or unpacked.
  Field name;
  Field comment;
  std::optional<uint32_t> modified;
  int level = Z_DEFAULT_COMPRESSION;
  uint8_t system = kUnix;
  uint32_t sum = 0;
  bool sync = false;
  bool has_header = false;  // These two: it has been written, or read and checked.
  bool has_footer = false;
  Coding coding;
  ByteQueue packed;
  ByteQueue unpacked;  // This and the rest are a reader's.
  long bytes_read = 0;
  long line_number = 0;
};

// `name` is Zlib::GzipFile's constant for the class. `input` is what could not be read.
[[noreturn]] void raise_gzip_error(std::string_view message, Symbol name = "Error"_sym, std::string_view input = {});

void finish_reading(GzipFile& file);
void finish_writing(GzipFile& file);
void define_gzip_reader(ClassBuilder reader, ClassBuilder zlib);
void define_gzip_writer(ClassBuilder writer, ClassBuilder zlib);

}  // namespace rvm::zlib
