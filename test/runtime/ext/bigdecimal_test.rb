require "bigdecimal"
require "bigdecimal/math"
require "bigdecimal/util"

test "sums and products are exact" do
  assert_equal "0.3", ("0.1".to_d + "0.2".to_d).to_s("F")
  assert_equal '"0.33e1"', ("1.10".to_d * 3).to_s.inspect
  assert_equal "0.99999 99999 99999 99999", (1 - "1e-20".to_d).to_s("5F")
  assert("1.5".to_d**3 == 3.375)
  assert_equal [-4.0, -0.5], "7.5".to_d.divmod(-2).map(&:to_f)
  assert_equal '"0.1e1000000001"', "1e1000000000".to_d.add(1, 5).to_s.inspect
end

test "quotients and roots have enough digits" do
  assert_equal '"0.33333333333333333333333333333333e0"', (1.to_d / 3).to_s.inspect
  assert_equal '"0.6667e0"', 2.to_d.div(3, 4).to_s.inspect
  assert_equal 3, 7.to_d.div(2)
  assert_equal '"0.14142135623730950488e1"', 2.to_d.sqrt(20).to_s.inspect
  assert_equal '"0.314159265358979323846264338328e1"', BigMath.PI(30).to_s.inspect
  assert_equal '"0.2302585092994045684e1"', BigMath.log(10, 20).to_s.inspect
  assert_equal '"0.1928749848e-21"', BigMath.exp(-50, 10).to_s.inspect
  assert_equal '"0.862318872287684e0"', BigMath.cos(100.to_d, 15).to_s.inspect
  assert_raises(ZeroDivisionError, "divided by 0") { 1.to_d % 0 }
end

test "the other functions agree with Math" do
  %i[log2 log10 log1p expm1 sinh cosh tanh asin acos asinh atanh cbrt tan atan].each do |name|
    assert_equal Math.send(name, 0.3).round(12), BigMath.send(name, "0.3".to_d, 20).round(12).to_f
  end
  assert_equal Math.atan2(-1, -2).round(12), BigMath.atan2(-1, -2, 20).round(12).to_f
  assert_raises(Math::DomainError) { BigMath.acosh(0, 10) }
end

test "the error and gamma functions" do
  assert_equal "0.8427007929497148693412206350826e0", BigMath.erf(1, 31).to_s
  assert_equal "0.2088487584e-44", BigMath.erfc(10, 10).to_s
  assert_equal "0.3159347613e-434294481909", BigMath.erfc(1_000_000, 10).to_s
  assert_equal BigMath.PI(50).sqrt(50).round(30), BigMath.gamma("0.5".to_d, 40).round(30)
  assert_equal [3_628_800, [0, 1]], [BigMath.gamma(11, 10), BigMath.lgamma(2, 10)]
  assert_equal ["-0.5624371650e-1".to_d, -1], BigMath.lgamma("-2.5".to_d, 10)
  assert_raises(Math::DomainError) { BigMath.gamma(-1, 10) }
end

test "rounding follows the mode" do
  assert_equal([-3, -2, -3, -2, -2, -2, -3],
               %i[up down half_up half_down half_even ceiling floor].map { |mode| "-2.5".to_d.round(0, mode).to_i })
  assert_equal "2.68", "2.675".to_d.round(2).to_s("F")
  assert_equal 1200, "1234.5".to_d.floor(-2).to_i
  assert_equal 1, "0.5".to_d.round
  assert_equal '"0.12e1"', BigDecimal.save_limit { BigDecimal.limit(2) && ("1.23".to_d * 1).to_s }.inspect
end

test "special values behave as floats do" do
  assert_equal(-1, BigDecimal("-0").sign)
  assert((BigDecimal("Infinity") * 0).nan?)
  refute(BigDecimal("NaN") < 1)
  assert_raises(FloatDomainError, "Computation results in 'Infinity'") { BigDecimal("Infinity").to_i }
end

test "other values are converted" do
  assert_equal "(1/10)", BigDecimal(0.1).to_r.inspect
  assert_equal '"0.333e0"', BigDecimal(1/3r, 3).to_s.inspect
  assert_equal [3, 1], "12.50 EUR".to_d.precision_scale
  assert_equal 1.5, Marshal.load(Marshal.dump("1.5".to_d)).to_f
  assert_raises(ArgumentError, "invalid value for BigDecimal(): \"1.2.3\"") { BigDecimal("1.2.3") }
  assert_raises(TypeError, "can't convert nil into BigDecimal") { BigDecimal(nil) }
  assert_nil(BigDecimal("x", exception: false))
end

test "a limit also bounds roots and powers, but not the work inside a function" do
  BigDecimal.save_limit do
    BigDecimal.limit(5)
    assert_equal %w[0.14142e1 0.14142e1 0.10486e7], [2.to_d.sqrt(0), 2.to_d**0.5, 2.to_d**20].map(&:to_s)
    assert_equal "0.230258509e1", BigMath.log(10, 9).to_s
  end
end

test "a Rational gets as many digits as the BigDecimal beside it has room for" do
  assert_equal "0.12345678901234567890833333333333333333333333333333333333e20", ("12345678901234567890.5".to_d + 1/3r).to_s
  assert_equal 33, (1.to_d + 1/3r).precision
end

test "a power is infinite, zero or refused when it cannot be held" do
  assert_equal %w[Infinity 0.0], ["15".to_d**2**64, "0.015".to_d**2**64].map(&:to_s)
  assert_raises(ArgumentError) { "1.5".to_d**2**64 } if defined?(RVM)
end
