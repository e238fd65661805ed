test "arrays are read and written by position, length and range" do
  list = [10, 20, 30, 40, 50]
  assert_equal 50, list[-1]
  assert_nil(list[5])
  assert_equal [], list[5, 1]
  assert_nil(list[6, 1])
  assert_equal [20, 30, 40], list[1..-2]
  assert_equal [40, 20], list[(3..).step(-2)]
  assert_raises(RangeError, "((0..9).step(3)) out of range") { list[(0..9).step(3)] }
  assert_equal [10, 50, 50, nil, nil], list.values_at(0, -1, 4..6)
  assert_raises(IndexError, "index 7 outside of array bounds: -5...5") { list.fetch(7) }
  assert_equal 14, list.fetch(7) { |index| index * 2 }
  assert_raises(ArgumentError, "negative array size") { list.first(-1) }
  assert_raises(TypeError, "no implicit conversion of String into Integer") { list["1"] }
  assert_raises(RangeError, "bignum too big to convert into 'long'") { list[2**70] }
  assert_equal 2, [[1, [2]]].dig(0, 1, 0)
  assert_raises(TypeError, "Integer does not have #dig method") { [1].dig(0, 0) }
  list[7] = 80
  assert_equal [10, 20, 30, 40, 50, nil, nil, 80], list
  assert_equal [20, 30, 40, 50, nil], list.slice!(1..5)
  assert_equal [10, nil, :a, :b, 80], list.insert(-2, :a, :b)
  assert_raises(IndexError, "index -9 too small for array; minimum: -6") { list.insert(-9, 0) }
  assert_equal [10, -1, -2, :b, 80], list.fill(1, 2) { |index| -index }
end

test "slices that share storage stay independent" do
  whole = (1..100).to_a
  part = whole[10, 80]
  part[0] = :changed
  whole.shift(20)
  whole.unshift(:front)
  assert_equal [:front, 21], whole.first(2)
  assert_equal [:changed, 12], part.first(2)
  assert_equal [81, 80], [whole.size, part.size]
end

test "a block may resize the array that it visits" do
  list = [1, 2, 3]
  assert_equal [1, 2, 3, 9, 9], list.map { |number| number.tap { list << 9 if list.size < 5 } }
  assert_equal [[1, 2, 9], [3, 9, 9]], list.each_slice(2).map { |pair| pair + [list.pop] }
  assert_equal [], list.each { list.clear }
end

test "arrays sort and find extremes" do
  assert_equal [-1, 1.5, 3, 18446744073709551616], [3, 1.5, 2**64, -1].sort
  assert_equal ["Fig", "fig", "figs", "pear"], %w[pear Fig fig figs].sort
  assert_raises(ArgumentError, "comparison of Integer with String failed") { [1, "a"].sort }
  assert_equal [3, 2, 1], [3, 1, 2].sort { |left, right| right <=> left }
  assert_equal [-7, 5], [3, -7, 5].minmax
  assert_equal [5, 3], [3, -7, 5].max(2)
  assert_equal 2.5, [1, 2.5].max
  assert_nil([].min)
  assert_equal ["a", "bb", "ccc"], %w[bb a ccc].sort_by(&:size)
  assert_equal 5, [1, 3, 5, 7].bsearch { |number| number > 3 }
  assert_equal [1], [[1, 2], [1]].min
end

test "sums are exact for integers and compensated for floats" do
  assert_equal 13835058055282163709, [2**62 - 1, 2**62 - 1, 2**62 - 1].sum
  assert_equal(-13835058055282163711, [-2**62, -2**62, -2**62, 1].sum)
  assert_equal 1.0, ([0.1] * 10).sum
  assert_equal 0.9999999999999999, ([0.1] * 10).inject(:+)
  assert_equal 2.5, [1, 0.5, 1r].sum
  assert_equal "(3/1)", [1, 2r].sum.inspect
  assert_equal 3.0, [3.0, 1e100, -1e100].sum
  assert_equal "Infinity", [Float::INFINITY, 1].sum.inspect
  assert_equal 0.0, [].sum(0.0)
  assert_nil([].inject(:+))
  assert_equal 13, [1, 2].inject(10, :+)
  assert_equal(-1, [1, 2].inject(:-))
  assert_equal [1, 2], [[1], [2]].sum([])
  assert_raises(TypeError, "String can't be coerced into Integer") { ["a"].sum }
end

test "arrays act as sets" do
  assert_equal [2, 2, 1.0], [1, 2, 2, 1.0] - [1]
  assert_equal [2, 3], [1, 2, 2, 3] & [3, 2]
  assert_equal [1, 2, 3], [1, 2] | [2, 3]
  assert_equal 40, ((1..40).to_a * 2).uniq.size
  assert_equal ["a", "B"], %w[a B b].uniq(&:downcase)
  refute([1].intersect?([1.0]))
end

test "nested arrays are joined, flattened and compared" do
  cycle = [1]
  cycle << cycle
  assert_equal "1-2-3-", [1, [2, [3, nil]]].join("-")
  assert_equal [1, 2, [3]], [1, [2, [3]]].flatten(1)
  assert_equal [[1, 3], [2, 4]], [[1, 2], [3, 4]].transpose
  assert_equal [[1, 3, 5], [2, nil, 6]], [1, 2].zip([3], 5..)
  assert_equal "[1, [...]]", cycle.inspect
  assert(cycle == [1, cycle])
  assert(cycle.hash == [1, cycle].hash)
  assert_raises(ArgumentError, "tried to flatten recursive array") { cycle.flatten }
  assert_raises(ArgumentError, "recursive array join") { cycle.join }
end

test "choices come in order" do
  assert_equal [[1, 2], [1, 3], [2, 3]], [1, 2, 3].combination(2).to_a
  assert_equal [[1, 2], [1, 3], [2, 1]], [1, 2, 3].permutation(2).first(3)
  assert_equal [[1, 1], [1, 2], [2, 2]], [1, 2].repeated_combination(2).to_a
  assert_equal [[1, 3], [1, 4], [2, 3], [2, 4]], [1, 2].product([3, 4])
  assert_equal 184756, (1..20).to_a.combination(10).size
end

test "frozen and impossible arrays are refused" do
  assert_raises(FrozenError, "can't modify frozen Array: [1]") { [1].freeze << 2 }
  assert_raises(FrozenError, "can't modify frozen Array: [1]") { [1].freeze.sort! }
  assert_raises(ArgumentError, "negative array size") { Array.new(-1) }
  assert_raises(ArgumentError, "array size too big") { Array.new(2**62) }
  assert_raises(ArgumentError, "negative argument") { [1] * -1 }
  assert_equal [0, 1, 4], Array.new(3) { |index| index * index }
  assert_equal [1, 2], Array.new([1, 2])
end

test "iterators do not call methods that a subclass replaces" do
  guarded = Class.new(Array) { %i[[]= take drop each_index].each { |name| define_method(name) { |*| raise name.to_s } } }
  list = guarded[1, 2, 3]
  assert_equal [[1], [2, 3], nil], [list.take_while(&:odd?), list.drop_while(&:odd?), list.zip(list) { nil }]
  assert_equal [2], list.delete_if(&:odd?)
end

test "choices come in the order of a dictionary" do
  spelled = ->(choices) { choices.map(&:join).join(" ") }
  assert_equal "12 13 21 23 31 32", spelled[[1, 2, 3].permutation(2)]
  assert_equal "12 13 23", spelled[[1, 2, 3].combination(2)]
  assert_equal "11 12 22", spelled[[1, 2].repeated_combination(2)]
  assert_equal "11 12 21 22", spelled[[1, 2].repeated_permutation(2)]
  assert_equal "135 145 235 245", spelled[[1, 2].product([3, 4], [5])]
  assert_equal [[[]], [], [], []], [[].permutation, [1].combination(2), [].repeated_permutation(1), [1].product([])].map(&:to_a)
end

test "NaN has no place in an order" do
  assert_raises(ArgumentError) { [1.0, Float::NAN].dup.max }
end

test "a cycle through a program's own hash is found" do
  link = Struct.new(:next) { def hash = [self.next].hash }
  first = link.new
  first.next = link.new(first)
  assert_equal first.hash, first.next.hash
end
