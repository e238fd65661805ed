// The Zlib module: its constants and checksums.
#include <algorithm>

#include "runtime/core/io/io.h"
#include "runtime/ext/zlib/engine.h"
#include "runtime/object/bignum.h"
#include "runtime/object/module.h"

namespace rvm::zlib {
namespace {

uint32_t starting_sum(Value given) {
  const Value number = to_integer(given);
  if (integer_bit_length(number) > 64)
    raise_error(classes.RangeError, "bignum too big to convert into 'unsigned long'");
  return integer_low_word(number);
}

// Of a String, or of what is left in an IO.
template <uLong (*kAdd)(uLong, const Bytef*, z_size_t)>
long checksum(std::optional<Value> source, std::optional<Value> start) {
  const uLong initial = kAdd(0, nullptr, 0);
  uLong sum = start && !start->is_nil() ? starting_sum(*start) : initial;
  if (!source || source->is_nil()) return static_cast<long>(initial);
  const auto add = [&](String& bytes) { sum = kAdd(sum, bytes_of(bytes.view()), bytes.byte_count()); };
  if (source->is<IO>()) {
    for (Value chunk; !(chunk = call(*source, "read"_sym, Value::fixnum(kLongestShortRead))).is_nil();) {
      add(to_string(chunk));
    }
  } else {
    add(to_string(*source));
  }
  return static_cast<long>(sum);
}

Value crc_table() {
  Array& table = Array::make();
  for (const auto entry : std::span(get_crc_table(), 256)) table.push(Value::fixnum(entry));
  return table;
}

void define_constants(ClassBuilder& zlib) {
  const std::pair<const char*, int> constants[] = {
      {"BINARY", Z_BINARY},
      {"ASCII", Z_ASCII},
      {"TEXT", Z_TEXT},
      {"UNKNOWN", Z_UNKNOWN},
      {"NO_COMPRESSION", Z_NO_COMPRESSION},
      {"BEST_SPEED", Z_BEST_SPEED},
      {"BEST_COMPRESSION", Z_BEST_COMPRESSION},
      {"DEFAULT_COMPRESSION", Z_DEFAULT_COMPRESSION},
      {"FILTERED", Z_FILTERED},
      {"HUFFMAN_ONLY", Z_HUFFMAN_ONLY},
      {"RLE", Z_RLE},
      {"FIXED", Z_FIXED},
      {"DEFAULT_STRATEGY", Z_DEFAULT_STRATEGY},
      {"MAX_WBITS", MAX_WBITS},
      {"MAX_MEM_LEVEL", MAX_MEM_LEVEL},
      {"DEF_MEM_LEVEL", kDefaultMemoryLevel},
      {"NO_FLUSH", Z_NO_FLUSH},
      {"SYNC_FLUSH", Z_SYNC_FLUSH},
      {"FULL_FLUSH", Z_FULL_FLUSH},
      {"FINISH", Z_FINISH},
  };
  for (const auto& [name, number] : constants) zlib.constant(name, Value::fixnum(number));
  zlib.constant("ZLIB_VERSION", String::make(ZLIB_VERSION));
}

}  // namespace
}  // namespace rvm::zlib

namespace rvm {

void define_zlib() {
  ClassBuilder module(define_module(*classes.Object, "Zlib"));
  zlib::define_constants(module);
  module.module_function("zlib_version", [] { return std::string(zlibVersion()); });
  module.module_function("crc_table", zlib::crc_table);
  module.module_function("crc32", zlib::checksum<crc32_z>);
  module.module_function("adler32", zlib::checksum<adler32_z>);
  module.module_function("crc32_combine", [](long left, long right, long length) {
    return crc32_combine(left, right, std::max(length, 0L));
  });
  module.module_function("adler32_combine",
                         [](long left, long right, long length) { return adler32_combine(left, right, length); });
  zlib::define_streams(module.module());
  zlib::define_gzip_files(module.module());
}

}  // namespace rvm
