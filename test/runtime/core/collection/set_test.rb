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
