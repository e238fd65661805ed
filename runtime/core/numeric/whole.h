// An Integer of any size with C++'s operators, for formulas that would be unreadable as calls. Division rounds down.
#pragma once

#include <compare>

#include "runtime/object/bignum.h"

namespace rvm {

class Whole {
 public:
  Whole(long number = 0) : value_(Value::integer(number)) {}
  explicit Whole(Value integer) : value_(integer) {}

  Value value() const { return value_; }
  bool is_small() const { return value_.is_fixnum(); }
  long small() const { return value_.as_fixnum(); }  // It has to be.
  int to_int() const { return static_cast<int>(small()); }

  friend Whole operator+(Whole left, Whole right) {
    return both_small(left, right) ? Whole(left.small() + right.small()) : apply(integer_add, left, right);
  }
  friend Whole operator-(Whole left, Whole right) {
    return both_small(left, right) ? Whole(left.small() - right.small()) : apply(integer_subtract, left, right);
  }
  friend Whole operator*(Whole left, Whole right) {
    long product = 0;
    if (both_small(left, right) && !__builtin_mul_overflow(left.small(), right.small(), &product)) return product;
    return apply(integer_multiply, left, right);
  }
  friend Whole operator/(Whole left, Whole right) {
    return divides_plainly(left, right) ? Whole(left.small() / right.small()) : apply(integer_divide, left, right);
  }
  friend Whole operator%(Whole left, Whole right) {
    return divides_plainly(left, right) ? Whole(left.small() % right.small()) : apply(integer_modulo, left, right);
  }
  Whole operator-() const { return 0 - *this; }

  friend std::strong_ordering operator<=>(Whole left, Whole right) {
    return both_small(left, right) ? left.small() <=> right.small() : integer_compare(left.value_, right.value_) <=> 0;
  }
  friend bool operator==(Whole left, Whole right) { return std::is_eq(left <=> right); }

 private:
  static bool both_small(Whole left, Whole right) { return left.is_small() && right.is_small(); }
  static bool divides_plainly(Whole left, Whole right) {
    return both_small(left, right) && left.small() >= 0 && right.small() > 0;
  }
  static Whole apply(Value (*operation)(Value, Value), Whole left, Whole right) {
    return Whole(operation(left.value_, right.value_));
  }

  Value value_;
};

}  // namespace rvm
