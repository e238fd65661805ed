// Integers to and from arrays of machine words.
#include <algorithm>
#include <bit>

#include "runtime/capi/api/api.h"
#include "runtime/object/bignum.h"

namespace rvm::capi {
namespace {

enum Flag : int {
  kHighWordFirst = 0x1,
  kLowWordFirst = 0x2,
  kHighByteFirst = 0x10,
  kNativeByteOrder = 0x40,
  kTwosComplement = 0x80,
  kNegative = 0x200,
};

// `nails` high bits of each word go unused.
struct Layout {
  size_t count;
  size_t word_bytes;
  size_t nails;
  int flags;

  long bits() const { return static_cast<long>(count * word_bits()); }
  size_t word_bits() const { return word_bytes * 8 - nails; }

  void check() const {
    if (word_bytes == 0) raise_error(classes.ArgumentError, "invalid wordsize: 0");
    if (nails >= word_bytes * 8) raise_error(classes.ArgumentError, "too big nails: {}", nails);
  }

  // Calls `visit` with each run of bits that lies within one byte of the words and one of the number.
  template <class Visit>
  void each_run(const Visit& visit) const {
    const size_t step = nails == 0 ? 8 : 1;
    for (size_t bit = 0; bit < static_cast<size_t>(bits()); bit += step) {
      const size_t word = bit / word_bits();
      const size_t byte = bit % word_bits() / 8;
      const size_t offset = ((flags & kHighWordFirst) != 0 ? count - 1 - word : word) * word_bytes +
                            ((flags & kHighByteFirst) != 0 ? word_bytes - 1 - byte : byte);
      visit(bit / 8, bit % 8, offset, bit % word_bits() % 8, (1U << step) - 1);
    }
  }
};

Value power_of_two(long exponent) { return integer_shift_left(integer(1), exponent); }

// The sign, doubled if the number does not fit.
int pack(Value number, unsigned char* words, const Layout& layout) {
  layout.check();
  const int sign = integer_sign(number);
  const bool wraps = sign < 0 && (layout.flags & kTwosComplement) != 0;
  const Value stored = wraps ? integer_modulo(number, power_of_two(layout.bits())) : number;
  std::string bytes = integer_to_bytes(stored);
  bytes.resize((layout.bits() + 7) / 8);
  std::fill_n(words, layout.count * layout.word_bytes, 0);
  layout.each_run([&](size_t byte, size_t shift, size_t offset, size_t place, unsigned mask) {
    words[offset] |= ((static_cast<unsigned char>(bytes[byte]) >> shift) & mask) << place;
  });
  return integer_bit_length(wraps ? number : integer_abs(number)) > layout.bits() ? 2 * sign : sign;
}

Value unpack(const unsigned char* words, const Layout& layout) {
  layout.check();
  std::string bytes((layout.bits() + 7) / 8, '\0');
  layout.each_run([&](size_t byte, size_t shift, size_t offset, size_t place, unsigned mask) {
    bytes[byte] = static_cast<char>(bytes[byte] | ((words[offset] >> place) & mask) << shift);
  });
  const Value magnitude = integer_from_bytes(bytes);
  const bool is_negative = (layout.flags & kNegative) != 0;
  if ((layout.flags & kTwosComplement) == 0) return is_negative ? integer_negate(magnitude) : magnitude;
  const bool wraps = is_negative || (layout.bits() > 0 && integer_bit(magnitude, layout.bits() - 1));
  return wraps ? integer_subtract(magnitude, power_of_two(layout.bits())) : magnitude;
}

long magnitude_bits(Value number) { return integer_bit_length(integer_abs(to_integer(number))); }

constexpr int kAsLongs = kLowWordFirst | kNativeByteOrder | kTwosComplement;

}  // namespace

RVM_API int rb_integer_pack(VALUE number, unsigned char* words, size_t count, size_t word_bytes, size_t nails,
                            int flags) {
  return guarded([&] { return pack(to_integer(number), words, {count, word_bytes, nails, flags}); });
}

RVM_API VALUE rb_integer_unpack(const unsigned char* words, size_t count, size_t word_bytes, size_t nails, int flags) {
  return guarded([&] { return unpack(words, {count, word_bytes, nails, flags}); });
}

RVM_API void rb_big_pack(VALUE number, unsigned char* words, long count) {
  rb_integer_pack(number, words, count, sizeof(long), 0, kAsLongs);
}

RVM_API VALUE rb_big_unpack(const unsigned char* words, long count) {
  return rb_integer_unpack(words, count, sizeof(long), 0, kAsLongs);
}

RVM_API size_t rb_absint_numwords(VALUE number, size_t word_bits, size_t* leading_zeros) {
  if (word_bits == 0) return SIZE_MAX;
  const size_t bits = guarded([&] { return magnitude_bits(number); });
  const size_t count = (bits + word_bits - 1) / word_bits;
  if (leading_zeros != nullptr) *leading_zeros = count * word_bits - bits;
  return count;
}

RVM_API size_t rb_absint_size(VALUE number, int* leading_zeros) {
  size_t zeros = 0;
  const size_t count = rb_absint_numwords(number, 8, &zeros);
  if (leading_zeros != nullptr) *leading_zeros = static_cast<int>(zeros);
  return count;
}

RVM_API int rb_absint_singlebit_p(VALUE number) {
  return guarded([&] {
    const Value magnitude = integer_abs(to_integer(number));
    return integer_sign(magnitude) != 0 &&
           integer_compare(magnitude, power_of_two(integer_bit_length(magnitude) - 1)) == 0;
  });
}

RVM_API bool rb_big_sign(VALUE number) { return integer_sign(number) >= 0; }
RVM_API int rb_bigzero_p(VALUE number) { return integer_sign(number) == 0; }

}  // namespace rvm::capi
