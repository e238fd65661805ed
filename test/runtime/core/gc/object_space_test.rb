# The collector as programs see it.

test "weak maps forget what has died and keep what has not" do
  kept = Object.new
  maps = [ObjectSpace::WeakMap.new, ObjectSpace::WeakKeyMap.new]
  maps.each { |map| map[kept] = 1 }
  500.times { maps.each { |map| map[Object.new] = Object.new } }
  2.times { GC.start }
  assert_equal [1, 1], (maps.map { |map| map[kept] })
  assert maps[0].keys.size < 100
  assert maps[1].inspect[/size=(\d+)/, 1].to_i < 100
end

test "a WeakKeyMap finds equal keys and holds its values" do
  map = ObjectSpace::WeakKeyMap.new
  key = +"key"
  map[key] = %w[kept value].join(" ")
  GC.start
  assert_same key, map.getkey("key")
  assert_equal ["kept value", nil, :absent], [map.delete("key"), map[key], map.delete(key) { :absent }]
  assert_raises(ArgumentError) { map[1] = 1 }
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

test "GC.stat counts living and freed objects" do
  GC.start
  before = GC.stat
  kept = Array.new(20_000) { Object.new }
  20_000.times { Object.new.freeze.itself.to_s }
  GC.start
  after = GC.stat
  assert after[:total_allocated_objects] - before[:total_allocated_objects] >= 60_000
  assert (after[:heap_live_slots] - before[:heap_live_slots]).between?(kept.size / 2, kept.size * 3 / 2)
  assert after[:total_freed_objects] - before[:total_freed_objects] > 10_000
  assert after[:heap_available_slots] >= kept.size
end

test "collections are timed only while that is wanted" do
  GC.measure_total_time = false
  paused = GC.total_time
  GC.start
  assert_equal paused, GC.total_time
  GC.measure_total_time = true
  GC.start
  assert GC.total_time > paused
end

test "GC.latest_gc_info tells a full collection from a minor one" do
  GC.start
  assert_equal %i[method force], GC.latest_gc_info.values_at(:gc_by, :major_by)
  GC.start(full_mark: false)
  assert_nil GC.latest_gc_info(:major_by)
  assert_raises(ArgumentError) { GC.latest_gc_info(:colour) }
end

test "ObjectSpace.count_objects counts by type" do
  kept = Array.new(5000) { [it.to_s, {}] }
  counts = ObjectSpace.count_objects({ stale: 1 })
  assert counts.values_at(:T_STRING, :T_ARRAY, :T_HASH).all?(kept.size..)
  assert_equal 0, counts[:stale]
  kept.clear
  GC.start
  assert ObjectSpace.count_objects[:T_HASH] < counts[:T_HASH] - 4000
end
