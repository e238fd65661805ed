test "sets hold each value once, in order" do
  set = Set[3, 1, 3]
  assert_nil(set.add?(1))
  assert_equal Set[3, 1, 2], set << 2
  assert_equal Set[2, 3], set & [2, 3]
  assert_equal Set[3, 2, 9], set ^ Set[1, 9]
  assert_equal Set[3, 2], set - [1]
  assert(set > Set[1])
  assert_nil(set <=> Set[7])
  assert(set == Set[1, 2, 3])
  assert_equal :found, { Set[1, 2] => :found }[Set[2, 1]]
  assert_equal({ true => Set[3, 1], false => Set[2] }, set.classify(&:odd?))
  assert_equal "Set[Set[1, 2], Set[5]]", Set[1, 2, 5].divide { |left, right| (left - right).abs == 1 }.inspect
  assert_equal Set[1, 2], Set[Set[1], 2].flatten
  assert_raises(RuntimeError, "can't add a new item into set during iteration") { set.each { set << 10 } }
  assert_raises(FrozenError, "can't modify frozen Set: Set[3, 1, 2]") { set.freeze << 4 }
end

test "a subclass's own methods are called, unless it descends from CoreSet" do
  doubling = proc { define_method(:add) { |element| super(element * 2) } }
  assert_equal [2, 4], Class.new(Set, &doubling)[1].merge([2]).to_a
  assert_equal [1, 2], Class.new(Set::CoreSet, &doubling)[1].merge([2]).to_a
  assert_equal "#<Tags: {1}>", Class.new(Set).set_temporary_name("Tags()")[1].inspect.delete("()")
  assert_equal "Tags[1]", Class.new(Set::CoreSet).set_temporary_name("Tags()")[1].inspect.delete("()")
end

test "set algebra takes any enumerable, and survives elements that change it" do
  assert_equal [[3, 2], [1, 2, 5, 4]], [(Set[1, 2, 3] & [3, 2].each).to_a, (Set[1, 2, 3] ^ [5, 3, 4, 5]).to_a]
  assert(Set[7].intersect?(1..))
  assert_raises(ArgumentError, "value must be enumerable") { Set[1] | 2 }
  list = (1..100).to_a
  list.unshift(Object.new.tap { |spoiler| spoiler.define_singleton_method(:hash) { list.clear.size } })
  assert_equal 1, Set.new(list).size
end

test "a Range gives a Set its numbers" do
  assert_equal [[1, 2], [], [3], [2]], [Set.new(1...3), Set.new(3..1), Set[1, 3] - (0..2), Set[2] & (1..9)].map(&:to_a)
end
