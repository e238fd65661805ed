test "rationals are exact" do
  assert_equal "(-3/2)", Rational(6, -4).inspect
  assert_equal "(1/2)", (1/3r + 1/6r).inspect
  assert_equal "(9/4)", ((2/3r)**-2).inspect
  assert_equal 0.8333333333333333, 1/3r + 0.5
  assert_equal "(2/3)", (1 - 1/3r).inspect
  assert_equal 4, (7/2r).round(half: :even)
  assert_equal "(157/50)", (22/7r).floor(2).inspect
  assert(1/3r < 0.34)
  assert_equal "(5/2)", Rational("1.25e1/5").inspect
  assert_equal "(3/4)", "3/4x".to_r.inspect
  assert_raises(ArgumentError, "invalid value for convert(): \"x\"") { Rational("x") }
  assert_raises(ZeroDivisionError, "divided by 0") { Rational(1, 0) }
  assert_equal :half, { 1/2r => :half }[2/4r]
end

test "complex numbers keep the exactness of their parts" do
  assert_equal "(11+2i)", (Complex(1, 2) * Complex(3, -4)).inspect
  assert_equal "((11/25)+(2/25)*i)", (Complex(1, 2) / Complex(3, 4)).inspect
  assert_equal "(-1+0i)", (1i**2).inspect
  assert_equal 5.0, Complex(3, 4).abs
  assert_equal "((1/2)-3i)", Complex("1/2-3i").inspect
  assert_equal "(-2+0.0i)", Complex.polar(2, Math::PI).inspect
  assert_equal "1-0.0i", Complex(1, -0.0).to_s
  assert(Complex(1, 0) == 1)
  assert_raises(RangeError, "can't convert 1+2i into Float") { Complex(1, 2).to_f }
  assert_raises(TypeError, "can't convert nil into Complex") { Complex(nil) }
end

test "a Complex on an axis has an exact magnitude, and zero has no negative power" do
  assert_equal "[3, (1/2), 5.0]", [Complex(-3, 0).abs, Complex(0, 1/2r).abs, Complex(3, 4).abs].inspect
  assert_raises(ZeroDivisionError) { Complex(0, 0)**-1 }
end
