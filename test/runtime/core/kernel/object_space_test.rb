# The collector as programs see it.

test "weak maps forget what has died and keep what has not" do
  kept = Object.new
  maps = [ObjectSpace::WeakMap.new, ObjectSpace::WeakKeyMap.new]
  maps.each { |map| map[kept] = 1 }
  500.times { maps[0][Object.new] = Object.new }
  GC.start
  assert_equal [1, 1], (maps.map { |map| map[kept] })
  assert maps[0].keys.size < 100
end

test "finalizers run after a collection" do
  ids = []
  finalizer = ids.method(:push)
  500.times { ObjectSpace.define_finalizer(Object.new, finalizer) }
  before = GC.count
  GC.start
  assert ids.size > 400
  assert GC.count > before
end

test "each_object finds instances and subclasses" do
  klass = Class.new
  child = Class.new(klass)
  instance = child.new
  assert_equal [[instance], [child]], [ObjectSpace.each_object(klass).to_a, klass.subclasses]
end
