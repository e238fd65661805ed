require "objspace"

test "ObjectSpace.memsize_of grows with an object's contents" do
  assert_equal [0, 0, 0], [1, nil, :a].map { ObjectSpace.memsize_of(it) }
  assert (16..64).cover?(ObjectSpace.memsize_of(Object.new))
  assert (10_000..10_100).cover?(ObjectSpace.memsize_of("x" * 10_000))
  assert (80_000..80_100).cover?(ObjectSpace.memsize_of(Array.new(10_000)))
  assert ObjectSpace.memsize_of((1..1000).to_h { [it, it] }) > 16_000
end

test "ObjectSpace adds up sizes by class and by type" do
  klass = Class.new(String)
  kept = Array.new(3) { klass.new("x" * 5000) }
  assert_equal kept.sum { ObjectSpace.memsize_of(it) }, ObjectSpace.memsize_of_all(klass)
  assert ObjectSpace.count_objects_size[:T_STRING] > 15_000
  assert ObjectSpace.count_symbols[:immortal_symbol] > 1000
end
