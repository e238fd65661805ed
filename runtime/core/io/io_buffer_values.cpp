// The numbers in an IO::Buffer.
#include <bit>

#include "runtime/core/io/io_buffer.h"
#include "runtime/object/bignum.h"

namespace rvm::io_buffer {
namespace {

using Bits = __uint128_t;

// From a name such as :u16 or :F32. A capital letter means big-endian.
struct Type {
  explicit Type(Value given) {
    if (!given.is_symbol()) raise_wrong_type(given, "symbol");
    const std::string_view name = name_of(given.as_symbol());
    const std::string_view bits = name.substr(name.empty() ? 0 : 1);
    constexpr std::string_view kBits[] = {"8", "16", "32", "64", "128"};
    width = size_t{1} << (std::ranges::find(kBits, bits) - kBits);
    kind = name.empty() ? '\0' : static_cast<char>(name[0] | 0x20);
    is_big_endian = !name.empty() && name[0] != kind;
    const bool is_integer = is_among(kind, "us") && width <= sizeof(Bits) && (width > 1 || is_big_endian);
    if (!is_integer && (kind != 'f' || (width != 4 && width != 8)))
      raise_error(classes.ArgumentError, "Invalid type name!");
  }

  size_t shift_of(size_t index) const { return 8 * (is_big_endian ? width - 1 - index : index); }

  void check_room(const IOBuffer& buffer, size_t offset) const {
    if (offset <= buffer.size && width <= buffer.size - offset) return;
    raise_error(classes.ArgumentError, "Type extends beyond end of buffer! (offset={} > size={})", offset, buffer.size);
  }

  Value decode(Bits bits) const {
    const auto low = static_cast<uint64_t>(bits);
    if (kind == 'f')
      return Value::real(width == 4 ? std::bit_cast<float>(static_cast<uint32_t>(low)) : std::bit_cast<double>(low));
    if (width == sizeof(Bits)) {
      const auto high = static_cast<uint64_t>(bits >> 64);
      const Value upper = kind == 's' ? Value::integer(static_cast<long>(high)) : integer_from_unsigned(high);
      return integer_add(integer_shift_left(upper, 64), integer_from_unsigned(low));
    }
    const size_t unused = 64 - 8 * width;
    return kind == 's' ? Value::integer(static_cast<long>(low << unused) >> unused) : integer_from_unsigned(low);
  }

  Bits encode(Value given) const {
    if (kind == 'f') {
      const double real = to_double(given);
      return width == 4 ? std::bit_cast<uint32_t>(static_cast<float>(real)) : std::bit_cast<uint64_t>(real);
    }
    const Value number = to_integer(given);
    if (integer_bit_length(number) > static_cast<long>(8 * std::max<size_t>(width, 4))) {
      raise_error(classes.RangeError, "integer {} too big to convert", inspect(number));
    }
    const Bits high = width == sizeof(Bits) ? integer_low_word(integer_shift_left(number, -64)) : 0;
    return high << 64 | integer_low_word(number);
  }

  size_t width;
  char kind;
  bool is_big_endian;
};

Value load(IOBuffer& self, const Type& type, size_t offset) {
  type.check_room(self, offset);
  const std::string_view bytes = self.readable().substr(offset);
  Bits bits = 0;
  for (size_t index = 0; index < type.width; ++index)
    bits |= Bits{static_cast<uint8_t>(bytes[index])} << type.shift_of(index);
  return type.decode(bits);
}

// Gives the offset after it.
size_t store(IOBuffer& self, const Type& type, size_t offset, Value value) {
  const Bits bits = type.encode(value);
  const std::span<char> bytes = self.writable();
  type.check_room(self, offset);
  for (size_t index = 0; index < type.width; ++index)
    bytes[offset + index] = static_cast<char>(bits >> type.shift_of(index));
  return offset + type.width;
}

Array& expect_list(Value list, const char* name) {
  if (!list.is<Array>()) raise_error(classes.ArgumentError, "Argument {} should be an array!", name);
  return list.as<Array>();
}

Array& get_values(IOBuffer& self, Value types, Value given_offset) {
  size_t offset = to_size(given_offset, "Offset");
  Array& values = Array::make();
  for (const Value name : expect_list(types, "buffer_types").values()) {
    const Type type(name);
    values.push(load(self, type, offset));
    offset += type.width;
  }
  return values;
}

size_t set_values(IOBuffer& self, Value given_types, Value given_offset, Value given_values) {
  Array& types = expect_list(given_types, "buffer_types");
  Array& values = expect_list(given_values, "values");
  if (types.size() != values.size()) {
    raise_error(classes.ArgumentError, "Argument buffer_types and values should have equal length!");
  }
  size_t offset = to_size(given_offset, "Offset");
  for (long index = 0; index < types.size(); ++index)
    offset = store(self, Type(types[index]), offset, values.at(index));
  return offset;
}

size_t size_of(Value types) {
  if (!types.is<Array>()) return Type(types).width;
  size_t total = 0;
  for (const Value name : types.as<Array>().values()) total += Type(name).width;
  return total;
}

size_t count_values(IOBuffer& self, Value name, Value offset, Value count) {
  return count.is_nil() ? self.part(offset, {}).length / Type(name).width : to_size(count, "Count");
}

Array& all_values(IOBuffer& self, OptionalValue given_name, OptionalValue given_offset, OptionalValue given_count) {
  const Value name = given_name.value_or("U8"_sym);
  const Value offset = given_offset.value_or(Value::fixnum(0));
  const Type type(name);
  const size_t start = to_size(offset, "Offset");
  const size_t count = count_values(self, name, offset, given_count.value_or(Value::nil()));
  Array& values = Array::make();
  for (size_t index = 0; index < count; ++index) values.push(load(self, type, start + index * type.width));
  return values;
}

Value get_value(IOBuffer& self, Value name, Value offset) { return load(self, Type(name), to_size(offset, "Offset")); }

}  // namespace

void define_values(ClassBuilder& buffer) {
  buffer.singleton_function("size_of", size_of);
  buffer.method("get_value", get_value);
  buffer.method("set_value", [](IOBuffer& self, Value name, Value offset, Value value) {
    return store(self, Type(name), to_size(offset, "Offset"), value);
  });
  buffer.method("get_values", get_values);
  buffer.method("set_values", set_values);
  buffer.method("values", all_values);
}

void define_value_primitives() {
  define_primitive("io_buffer_value", get_value);
  define_primitive("io_buffer_count", count_values);
  define_primitive("io_buffer_width", size_of);
}

}  // namespace rvm::io_buffer
