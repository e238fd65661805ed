# How arguments reach the parameters of methods and blocks.

module ArgumentSamples
  module_function

  def all(a, b = a + 1, *rest, c, d:, e: d * 2, **options) = [a, b, rest, c, d, e, options]
  def forward(...) = all(0, ...)
  def anonymous(*, **, &) = all(*, **, &)
  def no_keywords(hash, **nil) = hash
  def give(*values) = yield(*values)
  def through(*arguments) = all(*arguments)
  singleton_class.__send__(:ruby2_keywords, :through)
end

test "positional and keyword parameters" do
  assert_equal [1, 2, [], 3, 4, 8, {}], ArgumentSamples.all(1, 3, d: 4)
  assert_equal [1, 5, [6], 7, 1, 0, { "f" => 2 }], ArgumentSamples.all(1, *[5, 6], 7, **{ d: 1, "f" => 2 }, e: 0)
  assert_equal [0, 1, [], 9, 1, 2, {}], ArgumentSamples.forward(9, d: 1)
  assert_equal [1, 2, [], 3, 4, 8, {}], ArgumentSamples.anonymous(1, 3, d: 4)
  assert_equal [1, 2, [], 3, 4, 8, {}], ArgumentSamples.through(1, 3, d: 4)
end

test "argument errors" do
  assert_raises(ArgumentError, "missing keyword: :d") { ArgumentSamples.all(1, 2) }
  assert_raises(ArgumentError, "no keywords accepted") { ArgumentSamples.no_keywords(1, a: 1) }
  assert_raises(ArgumentError, "wrong number of arguments (given 0, expected 1)") { ->(x) { x }.call }
  assert_raises(ArgumentError, "unknown keywords: :b, :c") { ->(a: 1) { a }.call(b: 1, c: 2) }
end

test "blocks are lenient and take arrays apart" do
  assert_equal [1, 2], ArgumentSamples.give([1, 2, 3]) { |a, b| [a, b] }
  assert_equal [[1, 2], 1], [ArgumentSamples.give([1, 2]) { |a| a }, ArgumentSamples.give([1, 2]) { |a,| a }]
  assert_equal [1, 2, [3], nil], ArgumentSamples.give([1, [2, 3]]) { |a, (b, *c), d| [a, b, c, d] }
  assert_equal [3, [1, 2]], [ArgumentSamples.give([1, 2]) { _1 + _2 }, eval("ArgumentSamples.give([1, 2]) { it }")]
  outer = 1
  ArgumentSamples.give { |;outer| outer = 2 }
  assert_equal 1, outer
end

def ship_parcel(parcel, *notes, to:, **rest) = [parcel, notes, to, rest]

test "a wrong count of arguments also names the required keywords" do
  assert_raises(ArgumentError, "wrong number of arguments (given 0, expected 1+; required keyword: to)") do
    ship_parcel(to: :oslo)
  end
end

test "optional, rest and spread parameters are bound alike on every call" do
  receiver = Class.new do
    def take(first, second = :second, *rest, key: :key) = [first, second, rest, key, block_given?]
    def give(value) = yield(value)
  end.new
  3.times do
    assert_equal [1, :second, [], :key, false], receiver.take(1)
    assert_equal [1, 2, [3], :key, true], receiver.take(1, 2, 3) { nil }
    assert_equal [[1, nil], [[1]]], [receiver.give([1]) { |one, two| [one, two] }, receiver.give([1]) { |*all| all }]
  end
end

test "empty keywords keep an Array whole, except for a block that has only required parameters" do
  def with_empty_keywords(*values) = yield(*values, **{})
  assert_equal([2, 1], with_empty_keywords([1, 2]) { |first, second| [second, first] })
  assert_equal([[1, 2], 5], with_empty_keywords([1, 2]) { |first, second = 5| [first, second] })
  assert_equal([[1, 2], []], with_empty_keywords([1, 2]) { |first, *rest| [first, rest] })
end
