test "floats print as briefly as they can" do
  assert_equal %w[0.30000000000000004 100000000000000.0 1.0e+15], [0.1 + 0.2, 1e14, 1e15].map(&:to_s)
  assert_equal "1234567890123456.8", 1_234_567_890_123_456.7.to_s
  assert_equal %w[0.0001 1.0e-05 -0.0 5.0e-324], [1e-4, 1e-5, -0.0, 5e-324].map(&:to_s)
end

test "floats round by their decimal meaning" do
  assert_equal 2, 2.5.round(half: :even)
  assert_equal 2.68, 2.675.round(2)
  assert_equal 0.29, 0.29.floor(2)
  assert_equal(-1.0, -1.05.truncate(1))
  assert_equal 100000000000000000000, 1e20.to_i
  assert_equal 12400, 12_345.6.ceil(-2)
  assert_raises(FloatDomainError, "NaN") { Float::NAN.round }
  assert_raises(ArgumentError, "invalid rounding mode: sideways") { 1.5.round(half: :sideways) }
end

test "rounding errors fall as they do on CRuby" do
  assert_equal [13.1319, 0.12, 5.02], [13.13185.round(4, half: :even), *[0.125, 5.015].map { _1.round(2, half: :even) }]
  assert_equal [0.1391, "0.0"], [0.139.ceil(4), -8e-8.round(3).to_s]
  assert_equal 3.0, Math.log(1000, 10)
  assert_equal 3/2r, 1.49.rationalize(0.01)
end

test "floats divide and convert" do
  assert_equal [-3, 0.5], -5.5.divmod(2)
  assert_equal "(3/4)", 0.75.to_r.inspect
  assert_equal "(1/3)", 0.333.rationalize(0.01).inspect
  assert_equal 105.0, Float("1_0.5e1")
  assert_equal 3.0, Float("0x1.8p1")
  assert_raises(ArgumentError, "invalid value for Float(): \"1e\"") { Float("1e") }
  assert_equal 1.0000000000000002, 1.0.next_float
  assert_equal "(0.0+2.8284271247461903i)", ((-8.0)**0.5).inspect
end

test "Math checks its domain" do
  assert_equal 3.0, Math.cbrt(27)
  assert_equal 3.0, Math.log(8, 2)
  assert_equal 2000.0, Math.log2(2**2000)
  assert_equal 5.0, Math.hypot(3, 4)
  assert_equal 120.0, Math.gamma(6)
  assert_raises(Math::DomainError, "Numerical argument is out of domain - sqrt") { Math.sqrt(-1) }
  assert_raises(TypeError, "can't convert String into Float") { Math.sqrt("4") }
end
