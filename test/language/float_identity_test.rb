def quotient(left, right) = left / right
def carried(number, times) = (times.times { |turn| number += 1.0 if turn < 0 }; number)

def found_twice(zero)
  first = zero / zero
  second = zero / zero
  same = first
  [[first].include?(same), [first].include?(second), [first] == [first + 0.0], [first, second, same].uniq.size]
end

test "each operation gives a NaN of its own, which a collection finds only by its identity" do
  6.times { assert_equal [true, false, false, 2], found_twice(0.0) }
  assert_equal 6, Array.new(6) { quotient(0.0, 0.0) }.uniq.size
  assert_nil({ quotient(0.0, 0.0) => 1 }[quotient(0.0, 0.0)])
end

test "a NaN that is only passed on stays the same object" do
  6.times { assert [Float::NAN].include?(carried(Float::NAN, 6)) }
  assert_equal 1, { Float::NAN => 1 }[Float::NAN]
end

test "a NaN is packed as the processor made it, or as it was unpacked" do
  assert_equal "7ff8000000000000", [Float::NAN].pack("G").unpack1("H*")
  assert_equal "7ff8000000000000", [(Float::NAN + 1).abs].pack("G").unpack1("H*")
  assert_equal "7ff8000000000123", [["7ff8000000000123"].pack("H*").unpack1("G")].pack("G").unpack1("H*")
end

test "equal Floats are one object, also when they are large" do
  6.times { assert quotient(1e60, 2.0).equal?(5e59) }
  assert_equal 5e59.object_id, quotient(1e60, 2.0).object_id
  refute quotient(1e60, 2.0).equal?(4e59)
end

def two_products(big) = [big * big, big * big]

test "each operation gives a big Integer of its own" do
  6.times { refute two_products(2**70).then { |first, second| first.equal?(second) } }
end
