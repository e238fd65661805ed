// The calls of zlib. They give its status codes, and streams.rb turns those into errors.
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>

#include "runtime/interp/native.h"
#include "runtime/object/array.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

const Bytef* bytes_of(const String& string) { return reinterpret_cast<const Bytef*>(string.view().data()); }

// zlib's state points back at the z_stream, which is safe since objects never move.
class Stream : public Native {
 public:
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "zlib stream";

  ~Stream() { end(); }

  void end() { deflates ? deflateEnd(&state) : inflateEnd(&state); }

  // Runs one call with room for so much more in `output`. Gives [status, how many bytes of `input` it took].
  template <class Step>
  Value step(std::string_view input, String& output, long room, const Step& run) {
    const long before = output.byte_count();
    output.resize(before + room);
    state.next_in = reinterpret_cast<const Bytef*>(input.data());
    state.avail_in = static_cast<uInt>(input.size());
    state.next_out = reinterpret_cast<Bytef*>(output.writable_bytes() + before);
    state.avail_out = static_cast<uInt>(room);
    const int status = run();
    output.resize(before + room - state.avail_out);
    return Array::of(Value::fixnum(status), Value::fixnum(std::ssize(input) - std::exchange(state.avail_in, 0)));
  }

  z_stream state = {};
  bool deflates = false;
};

// The collector should know that each stream holds this much.
constexpr size_t kStateBytes = 256 << 10;

Value make_stream() {
  heap::note_external_growth(kStateBytes);
  return make_internal<Stream>();
}

int start_deflating(Stream& stream, int level, int window_bits, int memory_level, int strategy) {
  stream.deflates = true;
  return deflateInit2(&stream.state, level, Z_DEFLATED, window_bits, memory_level, strategy);
}

int copy_deflating(Stream& stream, Stream& original) {
  stream.deflates = true;
  return deflateCopy(&stream.state, &original.state);
}

Value run(Stream& stream, String& input, String& output, long room, int flush) {
  return stream.step(input.view(), output, room,
                     [&] { return stream.deflates ? deflate(&stream.state, flush) : inflate(&stream.state, flush); });
}

Value change_parameters(Stream& stream, String& output, long room, int level, int strategy) {
  return stream.step({}, output, room, [&] { return deflateParams(&stream.state, level, strategy); });
}

Value synchronise(Stream& stream, String& input) {
  return stream.step(input.view(), String::with_capacity(0), 0, [&] { return inflateSync(&stream.state); });
}

int set_dictionary(Stream& stream, String& dictionary) {
  const auto set = stream.deflates ? deflateSetDictionary : inflateSetDictionary;
  return set(&stream.state, bytes_of(dictionary), static_cast<uInt>(dictionary.byte_count()));
}

// [total_in, total_out, adler, data_type]
Value counters(Stream& stream) {
  const auto number = [](auto counter) { return Value::integer(static_cast<long>(counter)); };
  const z_stream& state = stream.state;
  return Array::of(number(state.total_in), number(state.total_out), number(state.adler), number(state.data_type));
}

std::string message(Stream& stream, int status) {
  return stream.state.msg != nullptr ? stream.state.msg : zError(status);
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
      {"NO_FLUSH", Z_NO_FLUSH},
      {"SYNC_FLUSH", Z_SYNC_FLUSH},
      {"FULL_FLUSH", Z_FULL_FLUSH},
      {"FINISH", Z_FINISH},
  };
  for (const auto& [name, number] : constants) zlib.constant(name, Value::fixnum(number));
  zlib.constant("ZLIB_VERSION", String::make(ZLIB_VERSION));
}

}  // namespace

void define_zlib() {
  ClassBuilder zlib(define_module(*classes.Object, "Zlib"));
  define_constants(zlib);
  zlib.module_function("zlib_version", [] { return std::string(zlibVersion()); });
  zlib.module_function("crc_table", crc_table);
  zlib.module_function("crc32_combine", [](long left, long right, long length) {
    return crc32_combine(left, right, std::max(length, 0L));
  });
  zlib.module_function("adler32_combine",
                       [](long left, long right, long length) { return adler32_combine(left, right, length); });
  define_primitive("zlib_crc32",
                   [](String& bytes, long sum) { return crc32_z(sum, bytes_of(bytes), bytes.byte_count()); });
  define_primitive("zlib_adler32",
                   [](String& bytes, long sum) { return adler32_z(sum, bytes_of(bytes), bytes.byte_count()); });

  define_primitive("zlib_stream", make_stream);
  define_primitive("zlib_start_deflating", start_deflating);
  define_primitive("zlib_copy_deflating", copy_deflating);
  define_primitive("zlib_start_inflating", [](Stream& stream, int bits) { return inflateInit2(&stream.state, bits); });
  define_primitive("zlib_run", run);
  define_primitive("zlib_change_parameters", change_parameters);
  define_primitive("zlib_synchronise", synchronise);
  define_primitive("zlib_sync_point", [](Stream& stream) { return inflateSyncPoint(&stream.state); });
  define_primitive("zlib_set_dictionary", set_dictionary);
  define_primitive("zlib_reset", [](Stream& stream) {
    return stream.deflates ? deflateReset(&stream.state) : inflateReset(&stream.state);
  });
  define_primitive("zlib_end", [](Stream& stream) { stream.end(); });
  define_primitive("zlib_counters", counters);
  define_primitive("zlib_message", message);
}

}  // namespace rvm
