Waypoint = Struct.new(:x, :y)
Reading = Data.define(:amount, :unit)

test "structs are read by name and position" do
  point = Waypoint.new(1)
  assert_equal '"#<struct Waypoint x=1, y=nil>"', point.inspect.inspect
  assert_equal 1, point[-2]
  assert_nil(point["y"])
  assert_raises(NameError, "no member 'z' in struct") { point[:z] }
  assert_raises(IndexError, "offset 2 too large for struct(size:2)") { point[2] }
  assert_equal({ x: nil, y: 2 }, Waypoint.new(y: 2).to_h)
  assert_raises(ArgumentError, "struct size differs") { Waypoint.new(1, 2, 3) }
  assert_raises(ArgumentError, "unknown keywords: z") { Waypoint.new(z: 1) }
  assert(point == Waypoint.new(1.0))
  refute(point.eql?(Waypoint.new(1.0)))
  assert(point.hash == Waypoint.new(1).hash)
  assert_equal({ x: 1 }, point.deconstruct_keys([:x]))
  assert_equal [[:x, 1], [:y, nil]], point.each_pair.to_a
  point.y = point
  assert_equal '"#<struct Waypoint x=1, y=#<struct Waypoint:...>>"', point.inspect.inspect
  assert(point == point.dup)
  assert_raises(FrozenError, "can't modify frozen Waypoint: #<struct Waypoint x=1, y=#<struct Waypoint:...>>") do
    point.freeze.x = 2
  end
end

test "data is complete and frozen" do
  reading = Reading.new(3, "kg")
  assert_equal "\"#<data Reading amount=3, unit=\\\"kg\\\">\"", reading.inspect.inspect
  assert(reading.frozen?)
  assert_equal({ amount: 4, unit: "kg" }, reading.with(amount: 4).to_h)
  assert(reading == Reading.new(unit: "kg", amount: 3))
  assert_raises(ArgumentError, "missing keyword: :unit") { Reading.new(3) }
  assert_raises(ArgumentError, "unknown keyword: :extra") { Reading.new(amount: 1, unit: 2, extra: 3) }
  assert_raises(TypeError, "0 is not a symbol nor a string") { reading.deconstruct_keys([0]) }
  assert_raises(ArgumentError, "invalid data member: a=") { Data.define(:a=) }
end

test "a frozen copy cannot be initialised again" do
  [Struct.new(:x).new(1), Data.define(:x).new(1), Struct.new.new, [1].each, Random.new, Time.now].each do |value|
    assert_raises(FrozenError) { value.dup.freeze.__send__(:initialize_copy, value) }
  end
end
