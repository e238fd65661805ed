// Reading, writing and copying a whole file in one call.
#include <unistd.h>

#include <climits>

#include "runtime/core/io/io_area.h"
#include "runtime/core/io/open_mode.h"
#include "runtime/core/io/system.h"
#include "runtime/interp/unwind.h"
#include "runtime/object/hash.h"

namespace rvm {
namespace {

using OptionalValue = std::optional<Value>;

OpenMode mode_for(Keywords options, int default_flags) {
  const Value listed = option(options, "open_args"_sym);
  if (listed.is_nil()) return {Value::nil(), Value::nil(), options, default_flags};
  Array& arguments = Array::from(to_array(listed).values());
  Hash* keywords = arguments.at(-1).is<Hash>() ? &arguments.pop().as<Hash>() : nullptr;
  if (arguments.size() > 2) raise_argument_count(arguments.size(), 0, 2);
  return {arguments.at(0), arguments.at(1), {keywords}};
}

IO& open_whole(Value path, Keywords options, int default_flags) {
  String& name = to_path(path);
  return open_path(make<IO>(*classes.File), name, mode_for(options, default_flags));
}

Value closing(IO& file, const std::function<Value()>& action) {
  const Value result = protect(action);
  const Unwind failure = pending_unwind;
  file.close();
  return result.is_unwind() ? begin_unwind(failure) : result;
}

std::optional<long> optional_offset(OptionalValue offset) {
  return offset && !offset->is_nil() ? std::optional(to_long(*offset)) : std::nullopt;
}

Value read_part(IO& file, OptionalValue length, std::optional<long> offset) {
  return closing(file, [&] {
    if (offset) seek_stream(file, *offset, SEEK_SET);
    return Value::or_nil(read_stream(file, length, std::nullopt));
  });
}

Value read_file(Value path, OptionalValue length, OptionalValue given_offset, Keywords options) {
  const std::optional<long> offset = optional_offset(given_offset);
  if (offset.value_or(0) < 0) raise_error(classes.ArgumentError, "negative offset {} given", *offset);
  if (const long count = optional_offset(length).value_or(0); count < 0) {
    raise_error(classes.ArgumentError, "negative length {} given", count);
  }
  return read_part(open_whole(path, options, O_RDONLY), length, offset);
}

Value read_binary_file(Value path, OptionalValue length, OptionalValue given_offset) {
  const std::optional<long> offset = optional_offset(given_offset);
  IO& file = open_whole(path, {}, O_RDONLY);
  file.set_coding(kBinaryCoding);
  return read_part(file, length, offset);
}

Value read_file_lines(Value path, OptionalValue first, OptionalValue second, Keywords options) {
  const LineRequest request = parse_line_request(first, second);
  IO& file = open_whole(path, options, O_RDONLY);
  return closing(file, [&] { return Value(read_lines(file, request, option(options, "chomp"_sym).truthy())); });
}

template <bool kBinary>
Value write_file(Value path, Value text, OptionalValue given_offset, Keywords options) {
  const std::optional<long> offset = optional_offset(given_offset);
  IO& file = open_whole(path, options, O_WRONLY | O_CREAT | (offset ? 0 : O_TRUNC));
  return closing(file, [&] {
    if (kBinary) file.set_coding(kBinaryCoding);
    if (offset) seek_stream(file, *offset, SEEK_SET);
    return Value::integer(write_stream(file, {&text, 1}));
  });
}

// Within the kernel, which can do that between most files. Gives how much it copied before it could not go on.
long copy_between_files(IO& source, IO& target, long most, std::optional<long>& offset) {
  constexpr long kLongestStep = 1L << 24;
  long total = 0;
  while (total < most) {
    const long count = copy_file_range(source.open_descriptor(), offset ? &*offset : nullptr, target.open_descriptor(),
                                       nullptr, std::min(most - total, kLongestStep), 0);
    if (count <= 0) break;
    total += count;
    poll();
  }
  return total;
}

long copy_stream(IO& source, IO& given_target, Value length, Value given_offset) {
  const long most = length.is_nil() || to_long(length) < 0 ? LONG_MAX : to_long(length);
  std::optional<long> offset = optional_offset(given_offset);
  source.for_reading_bytes();
  IO& target = given_target.for_writing();
  target.flush();
  long total = offset || source.input.empty() ? copy_between_files(source, target, most, offset) : 0;
  String& chunk = String::with_capacity(0, EncodingId::Binary);
  while (total < most) {
    const size_t wanted = std::min<size_t>(most - total, kLongestShortRead);
    chunk.resize(0);
    if (offset || source.input.empty()) {
      if (source.read_into(chunk, wanted, "copy_stream", offset) == 0) break;
    } else {
      chunk.append(source.input.view().substr(0, wanted));
      source.input.consume(chunk.byte_count());
    }
    if (offset) *offset += chunk.byte_count();
    total += chunk.byte_count();
    target.for_writing().write({{Value(chunk)}});
    target.flush();
    poll();
  }
  return total;
}

}  // namespace

void define_whole_files() {
  ClassBuilder io(classes.IO);
  io.singleton_function("read", read_file);
  io.singleton_function("binread", read_binary_file);
  io.singleton_function("readlines", read_file_lines);
  io.singleton_function("write", write_file<false>);
  io.singleton_function("binwrite", write_file<true>);
  define_primitive("io_open_to_read", [](Value path, Hash& options) -> IO& {
    return open_whole(path, {options.empty() ? nullptr : &options}, O_RDONLY);
  });
  define_primitive("io_copy", copy_stream);
  define_primitive("io_write_bytes", [](IO& self, String& bytes) {
    IO& target = self.for_writing();
    target.write({{Value(bytes)}});
    target.flush();
  });
}

}  // namespace rvm
