Pairs = Class.new { include Enumerable }
Pairs.define_method(:each) { |&block| [[1, 2], [3, 4]].each { |first, second| block.call(first, second) } }

test "several yielded values are packed or spread as each method requires" do
  pairs = Pairs.new
  assert_equal [[1, 2], [3, 4]], pairs.to_a
  assert_equal [1, 3], pairs.map { |first| first }
  assert_equal [[3, 4]], pairs.select { |pair| pair == [3, 4] }
  assert_equal [2, 1, 4, 3], pairs.flat_map { |first, second| [second, first] }
  assert_equal [3], pairs.filter_map { |first| first if first > 1 }
  assert_equal 1, pairs.count { |first| first == 1 }
  assert(pairs.any? { |first| first == 3 })
  assert_equal [[[1, 2], 0], [[3, 4], 1]], pairs.each_with_index.to_a
  assert_equal({ 1 => 2, 3 => 4 }, pairs.to_h)
  assert(pairs.include?([1, 2]))
  assert_equal [[[1, 2], 1], [[3, 4], 2]], pairs.each_entry.with_index(1).to_a
end

test "elements are grouped" do
  assert_equal [[1, 2, 3], [4, 5, 6], [7]], (1..7).each_slice(3).to_a
  assert_equal [[1, 2, 3], [2, 3, 4]], (1..4).each_cons(3).to_a
  assert_equal({ 1 => [1, 4], 2 => [2, 5], 0 => [3, 6] }, (1..6).group_by { |number| number % 3 })
  assert_equal [[1, 3, 5], [2, 4]], (1..5).partition(&:odd?)
  assert_equal({ "a" => 12, "b" => 1 }, %w[a b a].tally({ "a" => 10 }))
  assert_raises(TypeError, "wrong argument type nil (expected Integer)") { %w[a].tally({ "a" => nil }) }
  assert_equal [[1, 2], [4, 5], [7]], [1, 2, 4, 5, 7].chunk_while { |low, high| low + 1 == high }.to_a
  assert_equal [[true, [1, 3]], [false, [2]], [true, [5]]], [1, 3, 2, 5].chunk(&:odd?).to_a
  assert_equal [[1], [2, 3], [4, 5]], (1..5).slice_before(&:even?).to_a
  assert_equal [[1, 2], [3], [4, 5]], (1..5).slice_after(2..3).to_a
  assert_raises(ArgumentError, "invalid slice size") { (1..3).each_slice(0) }
end

test "ties come out in CRuby's order" do
  assert_equal([3, 6, 18, 9, 12, 15, 1, 4, 19, 7, 10, 13, 16, 20, 17, 14, 11, 8, 5, 2],
               (1..20).sort_by { |number| number % 3 })
  assert_equal([3, 6, 9, 12, 15, 18, 1, 4, 7, 10, 13, 16, 19, 2, 5, 8, 11, 14, 17, 20],
               (1..20).sort_by { |number| (number % 3).to_s })
  assert_equal [23, 11, 15], (1..30).max_by(3) { |number| number % 4 }
  assert_equal [5, 10, 20, 30], (1..30).min(4) { |left, right| left % 5 <=> right % 5 }
end

test "elements are searched and folded" do
  assert_equal 4, (1..9).find { |number| number % 4 == 0 }
  assert_equal ["a", :b], [1, "a", :b].grep_v(Integer)
  assert_equal ["c"], %w[ab cd].grep(/(.)d/) { Regexp.last_match(1) }
  assert_equal 120, (1..5).inject(:*)
  assert_equal 240, (1..5).inject(2) { |product, number| product * number }
  assert_equal [2, 5], (1..5).minmax_by { |number| (number - 2).abs }
  assert_equal [1, 2], (1..5).max_by(2, &:-@)
  assert((2..9).none? { |number| 11 % number == 0 })
  assert((1..3).one?(2))
  assert_equal [1, 2, 3, 1, 2], (1..3).cycle.first(5)
  assert_equal [[1, 4], [2, 5], [3, nil]], (1..3).zip(4..5)
end

test "map shows each the arity of its block" do
  seen = []
  source = Class.new { include Enumerable }.new
  source.define_singleton_method(:each) { |&block| seen << block.arity }
  [proc {}, proc { |_| }, proc { |_, _| }, proc { |_, _, _| }, proc { |_, *| }].each { |block| source.map(&block) }
  assert_equal [0, 1, 2, 3, -2], seen
end

test "a lambda is given apart the values that were yielded together" do
  pairs = %w[a b].each_with_index
  second = ->(_, index) { index == 1 }
  assert_equal [["b", 1], [["b", 1]], [["a", 0]]], [pairs.detect(&second), pairs.select(&second), pairs.reject(&second)]
  assert_equal ["b", 1], pairs.max_by(&->(_, index) { index })
  assert_raises(ArgumentError) { [[1, 2]].each_entry(&second) }
end

test "grep sets the last match for its block, whoever wrote each" do
  source = Class.new do
    include Enumerable
    def each = %w[bar baz].each { |word| yield word }
  end
  assert_equal %w[r z], source.new.grep(/ba(.)/) { Regexp.last_match(1) }
end

test "Array and Range take these methods from Enumerable" do
  methods = [[].method(:inject), [].method(:each_with_index), (1..2).method(:map), (1..2).method(:sum)]
  assert_equal [Enumerable], methods.map(&:owner).uniq
end

test "an each that acts on its block's answer is given nil" do
  list = [1, 2, 3]
  %i[map select flat_map filter_map count uniq group_by each_entry].each { |name| list.delete_if.send(name) { true } }
  assert_equal [1, 2, 3], list
end
