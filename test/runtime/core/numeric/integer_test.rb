test "arithmetic crosses the size of a word" do
  assert_equal 4611686018427387904, (2**62 - 1) + 1
  assert_equal(-4611686018427387905, -2**62 - 1)
  assert_equal 21267647932558653966460912964485513216, 2**62 * 2**62
  assert_equal 5, (2**64 + 5) % 2**64
  assert_equal(-6148914691236517206, -(2**64) / 3)
  assert_equal [-4, 1], (-7).divmod(2)
  assert_equal(-1, (-7).remainder(2))
  assert_equal 4, 7.ceildiv(2)
  assert_equal "(1/4)", (2**-2).inspect
  assert_equal 1, 7.pow(10**30, 1000)
  assert_equal 100000000000000000000, Integer.sqrt(10**40)
  assert_equal 1073741824, (2**80).gcd(6**30)
  assert_equal 10.0, (10**400).fdiv(10**399)
  assert_raises(ZeroDivisionError, "divided by 0") { 1 / 0 }
  assert_raises(TypeError, "nil can't be coerced into Integer") { 1 + nil }
  assert_raises(ArgumentError, "comparison of Integer with String failed") { 1 < "a" }
  assert_raises(ArgumentError, "exponent is too large") { 2**2**64 }
end

test "bits behave as in two's complement" do
  assert_equal 1180591620717411303423, -1 & (2**70 - 1)
  assert_equal(-2, -(2**70) >> 69)
  assert_equal 18446744073709551617, 1 << 64 | 1
  assert_equal 3, (2**64 + 6)[1, 2]
  assert_equal 8, (-256).bit_length
  assert_equal(-18446744073709551617, ~(2**64))
  assert_raises(TypeError, "1.5 can't be coerced into Integer") { 1 & 1.5 }
end

test "integers compare exactly with floats" do
  assert(2**53 + 1 > 2.0**53)
  assert_equal(-1, 10**400 <=> Float::INFINITY)
  refute(1.eql?(1.0))
end

test "long integers are split into digits" do
  assert_equal [*[0] * 500, 1], (7**500).digits(7)
  assert_equal((3**2000).to_s, (3**2000).digits.reverse.join)
end

test "integers round and convert" do
  assert_equal 1200, 1250.round(-2, half: :even)
  assert_equal(-1300, -1251.floor(-2))
  assert_equal "11111111", 255.to_s(2)
  assert_equal "10000000000000", (36**13).to_s(36)
  assert_equal [34, 12], 1234.digits(100)
  assert_equal 31, Integer("0x1f")
  assert_equal 1000, Integer("1_000")
  assert_equal 35, Integer("z", 36)
  assert_raises(ArgumentError, "invalid value for Integer(): \"1__0\"") { Integer("1__0") }
  assert_nil(Integer("x", exception: false))
  assert_raises(TypeError, "can't convert nil into Integer") { Integer(nil) }
  assert_raises(RangeError, "256 out of char range") { 256.chr }
end

test "a power by a small modulus agrees with the whole power" do
  [0, 1, -7, 2**70 + 3].product([0, 1, 77], [1, 2, 2**32 - 1, 2**32, -5]) do |base, exponent, modulus|
    assert_equal base**exponent % modulus, base.pow(exponent, modulus)
  end
end
