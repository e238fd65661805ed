# Multiple and operator assignment, and defined?.

test "multiple assignment" do
  a, (b, *c), *d, e = 1, [2, 3, 4], 5, 6, 7
  assert_equal [1, 2, [3, 4], [5, 6], 7], [a, b, c, d, e]
  a, b = b, a
  *c, d, e = 9
  assert_equal [2, 1, [], 9, nil], [a, b, c, d, e]
  a, b = Struct.new(:to_ary).new([:x, :y])
  assert_equal [:x, :y], [a, b]
end

test "targets are evaluated before values, from left to right" do
  log = []
  cells = {}
  (log << 1; cells)[(log << 2; :a)], (log << 3; cells)[:b] = (log << 4; 5), 6
  assert_equal [[1, 2, 3, 4], { a: 5, b: 6 }], [log, cells]
  x = 1
  assert_equal 3, x + (x = 2)
end

test "operator assignment" do
  box = Struct.new(:value).new
  box.value ||= 1
  box.value &&= box.value + 1
  box[0] **= 3
  nothing = nil
  assert_equal [8, nil], [box.value, (nothing&.value += 1)]
  space = Module.new
  space::LIMIT ||= 4
  space::LIMIT ||= 5
  assert_equal 4, space::LIMIT
end

test "defined?" do
  local = @set_for_defined = 1
  assert_equal ["local-variable", "method", "constant", "instance-variable", "expression", "assignment", "self"],
               [defined?(local), defined?(puts), defined?(String), defined?(@set_for_defined), defined?(1),
                defined?(local = 2), defined?(self)]
  assert_equal [nil] * 6,
               [defined?(missing), defined?(Missing), defined?(@missing), defined?($missing), defined?(1.puts),
               defined?(yield_none.x)]
  assert_equal 1, local
end

test "globals can be aliased and traced" do
  seen = []
  alias $assignment_alias $assignment_original
  trace_var(:$assignment_original) { |value| seen << value }
  $assignment_alias = 3
  untrace_var(:$assignment_original)
  assert_equal [3, [3]], [$assignment_original, seen]
  assert_raises(NameError, "$! is a read-only variable") { $! = nil }
end
