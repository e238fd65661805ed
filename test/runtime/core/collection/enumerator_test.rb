test "an enumerator steps from outside" do
  cursor = [1, 2].each
  assert_equal 1, cursor.peek
  assert_equal [1, 2], [cursor.next, cursor.next]
  assert_raises(StopIteration, "iteration reached an end") { cursor.next }
  assert_equal [1, 2], loop { cursor.next }
  assert_equal 1, cursor.rewind.next
end

test "the block that gives an enumerator's size keeps its own self, and gets the arguments" do
  [[1], [1].lazy].each do |source|
    assert_equal [self, 2, 3], source.to_enum(:each_slice, 2, step: 3) { |width, step:| [self, width, step] }.size
  end
end

test "enumerators know their size and show their origin" do
  assert_equal 4, (1..10).each_slice(3).size
  assert_equal "Infinity", loop.size.inspect
  assert_nil(Enumerator.new { |out| out << 1 }.size)
  assert_equal '"#<Enumerator: [1]:each_with_object([])>"', [1].each_with_object([]).inspect.inspect
  assert_equal ["a", "bb"], %w[a b].map.with_index(1) { |text, index| text * index }
  assert_equal [6], [5, 6].select.with_index { |_number, index| index == 1 }
  assert_equal [[[:a, 1], 0]], { a: 1 }.each.with_index.to_a
end

test "lazy enumerators do only the work that is asked for" do
  seen = []
  assert_equal [6, 12], (1..).lazy.map { |number| seen.push(number).last * 3 }.select(&:even?).first(2)
  assert_equal [1, 2, 3, 4], seen
  assert_equal [2, 3, 3], (1..).lazy.flat_map { |number| [number] * number }.drop(2).take(3).to_a
  assert_equal [[[1, "a"], 0]], (1..).lazy.zip("a"..).with_index.first(1)
  assert_equal [3, 4], (1..).lazy.filter_map { |number| number if number > 2 }.take_while { |number| number < 5 }.force
  assert_equal [1], [1, 1, nil].lazy.compact.uniq.eager.to_a
  assert_equal('"#<Enumerator::Lazy: #<Enumerator::Lazy: #<Enumerator::Lazy: 1..3>:map>:take(2)>"',
               (1..3).lazy.map(&:succ).take(2).inspect.inspect)
  assert_raises(ArgumentError, "tried to call lazy map without a block") { (1..3).lazy.map }
end

test "enumerators are produced, chained and multiplied" do
  assert_equal [0, 1, 1, 2, 3, 5], Enumerator.produce([0, 1]) { |low, high| [high, low + high] }.take(6).map(&:first)
  assert_equal [1, 2], ([1].each + [2]).to_a
  assert_equal [[1, 3], [2, 3]], Enumerator.product([1, 2], [3]).to_a
  assert_equal [1, 5, 9], 1.step(10, 4).to_a
  assert_equal [1.5, 2.0], 1.0.step(2.0, 0.5).last(2)
  assert_equal "((1..).%(3))", ((1..) % 3).inspect
  assert_equal "Infinity", 1.step(by: 2).size.inspect
end

test "keywords pass through a generator and its yielder" do
  generator = Enumerator::Generator.new { |yielder, size:| yielder.yield(size: size + 1) }
  assert_equal(2, generator.each(size: 1) { |size:| size })
end

test "an enumerator shows the name by which it was made" do
  assert_equal "#<Enumerator: [1]:collect>", [1].collect.inspect
  assert_equal "#<Enumerator::Lazy: #<Enumerator::Lazy: [1]>:filter>", [1].lazy.filter { true }.inspect
end
