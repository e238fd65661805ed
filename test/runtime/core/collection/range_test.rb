test "ranges count" do
  assert_equal [1, 2, 3], (1...4).to_a
  assert_equal [], ("y".."ab").to_a
  assert_equal [18446744073709551616, 18446744073709551617], (2**64...2**64 + 2).to_a
  assert_equal [1, 5, 9], (1..10).step(4).to_a
  assert_equal [1.0, 1.5, 2.0], (1.0..2.0).step(0.5).to_a
  assert_equal ["a", "c", "e"], ("a".."e").step(2).to_a
  assert_equal [3, 2], (..3).reverse_each.first(2)
  assert_equal "Infinity", (1..).size.inspect
  assert_equal 500000000500000000, (1..10**9).sum
  assert_equal [18446744073709551615, 18446744073709551614], (0...2**64).max(2)
  assert_raises(TypeError, "can't iterate from Float") { (0.5..2).each { nil } }
  assert_raises(RangeError, "cannot get the last element of endless range") { (1..).last }
  assert_raises(ArgumentError, "step can't be 0") { (1..3).step(0) { nil } }
end

test "ranges cover, include and overlap" do
  assert((1..5).cover?(2...6))
  assert(("a".."z").cover?("bb"))
  refute(("a".."z").include?("bb"))
  assert((..5) === 2.5)
  refute((1...3).overlap?(3..4))
  assert_raises(TypeError, "cannot exclude non Integer end value") { (1...3.5).max }
  assert_raises(ArgumentError, "bad value for range") { 1.."a" }
  assert_equal "nil..nil", (nil..nil).inspect
  assert((1..2).frozen?)
end

test "ranges are searched by halving" do
  assert_equal 8, (0..100).bsearch { |number| number * number >= 50 }
  assert_equal 1000, (1..).bsearch { |number| 1000 <=> number }
  assert_equal(-77, (..0).bsearch { |number| number >= -77 })
  assert_equal 2.5, (0.0..).bsearch { |number| number >= 2.5 }
  assert_raises(TypeError, "can't do binary search for String") { ("a".."b").bsearch }
end

test "a step that is no number is added, whatever the distance between the ends" do
  step = Struct.new(:width) do
    def coerce(number) = [number, width]
  end
  assert_equal [0.0, 2.0, 4.0], (0.0..5.0).step(step.new(2)).to_a
  assert_equal [9, 10], (..10).last(2)
end

test "a range of two String literals is made once, with frozen ends" do
  first, second = Array.new(2) { "a".."z" }
  assert_equal [true, true, true], [first.equal?(second), first.begin.frozen?, first.end.frozen?]
  assert_equal [true, false, false], [first === "m", first === "{", ("a"..."z") === "z"]
end
