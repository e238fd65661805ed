// The bridge between Integers and GMP, and the 128-bit numbers that bypass it.
#pragma once

#include <gmp.h>

#include "runtime/object/bignum.h"

namespace rvm {

using Wide = __int128;
using UnsignedWide = unsigned __int128;

// Larger results raise, since GMP aborts when it cannot allocate.
constexpr long kMaxIntegerBits = 1L << 31;

// A read-only GMP view of an Integer.
class IntegerView {
 public:
  explicit IntegerView(Value integer) {
    if (integer.is_fixnum()) {
      const long number = integer.as_fixnum();
      word_ = number < 0 ? -number : number;
      number_ = {0, (number > 0) - (number < 0), &word_};
    } else {
      number_ = {0, static_cast<int>(integer.as<Bignum>().signed_size), integer.as<Bignum>().limbs()};
    }
  }
  IntegerView(const IntegerView&) = delete;
  IntegerView& operator=(const IntegerView&) = delete;

  operator mpz_srcptr() const { return &number_; }
  const mp_limb_t* limbs() const { return number_._mp_d; }
  long size() const { return negative() ? -number_._mp_size : number_._mp_size; }
  bool negative() const { return number_._mp_size < 0; }

 private:
  mp_limb_t word_ = 0;
  __mpz_struct number_;
};

// Where GMP puts a result; `take_result` then makes an Integer of it.
mpz_ptr result_register();
Value take_result();

Bignum& allocate_bignum(long limb_count);
// Drops leading zero limbs, and gives a fixnum if one will do.
Value finish_bignum(Bignum& number, long limb_count, bool negative);

}  // namespace rvm
