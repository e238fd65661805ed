# Pattern matching.

test "array, find and hash patterns" do
  limit = 3
  results = [[1, [2, 3]], [0, 7, "x", 9], { name: "a", age: 3 }, { id: 1 }, 3, 4.5, nil].map do |value|
    case value
    in [Integer => a, [b, *]] then a + b
    in [*, String => text, after] then [text, after]
    in { name:, **rest } then [name, rest]
    in { id: 1..2, **nil } then :only_id
    in ^limit then :pinned
    in Float | Integer => number if number > 4 then :large
    else :other
    end
  end
  assert_equal [3, ["x", 9], ["a", { age: 3 }], :only_id, :pinned, :large, :other], results
end

test "objects are taken apart by deconstruct and deconstruct_keys" do
  point = Struct.new(:x, :y).new(1, 2)
  point => [first, _]
  point => Struct(y:)
  assert_equal [1, 2, false], [first, y, (point in { z: })]
end

test "a failed match says why" do
  assert_raises(NoMatchingPatternError, "5: String === 5 does not return true") { 5 => String }
  assert_equal :b, assert_raises(NoMatchingPatternKeyError) { { a: 1 } => { b: } }.key
end
