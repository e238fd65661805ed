// Hashing and comparing the keys of a Hash. The seed is random, so that nobody can choose keys that collide.
#define XXH_INLINE_ALL
#include <sys/auxv.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "runtime/object/bignum.h"
#include "runtime/object/hash.h"
#include "runtime/object/hash_keys.h"
#include "runtime/object/upcalls.h"

namespace rvm {
namespace {

uint64_t draw_seed() {
  constexpr size_t kRandomBytes = 16;  // The kernel gives every process these.
  return XXH3_64bits(reinterpret_cast<const void*>(getauxval(AT_RANDOM)), kRandomBytes);
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return byte >= 0; });
}

long hash_bignum(Bignum& number) {
  const auto limbs = number.magnitude();
  return hash_bytes(limbs.data(), limbs.size_bytes()) ^ (number.negative() ? 1 : 0);
}

}  // namespace

const uint64_t kHashSeed = draw_seed();

long hash_bytes(const void* bytes, size_t count) {
  return static_cast<long>(XXH3_64bits_withSeed(bytes, count, kHashSeed)) >> 1;
}

long hash_identity(Value value) { return hash_word(value.bits()); }

long hash_string(const String& string) { return hash_bytes(string.view().data(), string.view().size()); }

long combine_hashes(long first, long second) { return hash_word(std::rotl<uint64_t>(first, 23) * 5 + second); }

long hash_number(Value number) {
  if (number.is<Bignum>()) return hash_bignum(number.as<Bignum>());
  if (number.is_fixnum()) return hash_identity(number);
  return hash_word(std::bit_cast<uint64_t>(number.as_float() + 0.0));  // Adding zero drops the sign of -0.0.
}

long hash_of(Value value) {
  if (value.is_float() || value.is<Bignum>()) return hash_number(value);
  if (!value.is_heap()) return hash_identity(value);
  if (is_plain_string(value)) return hash_string(value.as<String>());
  if (hashes_by_identity(value)) return hash_identity(value);
  const Value code = call(value, "hash"_sym);
  if (code.is_fixnum()) return code.as_fixnum();
  const Value integer = to_integer(code);
  return integer.is_fixnum() ? integer.as_fixnum() : hash_number(integer);
}

bool strings_are_same_key(String& left, String& right) {
  if (!same_bytes(left.view(), right.view())) return false;
  if (left.encoding() == right.encoding() || left.empty()) return true;
  const bool both_common = is_basic(left.encoding()) && is_basic(right.encoding());
  return both_common ? is_ascii(left.view()) : call(left, "eql?"_sym, right).truthy();
}

bool eql(Value left, Value right) {
  if (left == right) return true;
  if (left.is_float()) return right.is_float() && left.as_float() == right.as_float();
  if (!left.is_heap()) return false;
  if (left.is<Bignum>()) return right.is<Bignum>() && integer_compare(left, right) == 0;
  if (is_plain_string(left)) return right.is<String>() && strings_are_same_key(left.as<String>(), right.as<String>());
  return call(left, "eql?"_sym, right).truthy();
}

}  // namespace rvm
