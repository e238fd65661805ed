require_relative "../../support/extension"
require_relative "../../support/properties"
require TestExtension.probe

test "each kind of value has CRuby's type and class, and one VALUE" do
  samples = { 0x11 => [nil], 0x12 => [true], 0x13 => [false], 0x15 => [-7], 0x14 => [:name], 0x04 => [1.5, 1e300, -0.0],
              0x01 => [Object.new, RuntimeError.new], 0x02 => [String], 0x03 => [Kernel], 0x05 => [+""], 0x06 => [/a/],
              0x07 => [[]], 0x08 => [{}], 0x09 => [1..2, Probe::Pair.new], 0x0a => [2**70], 0x0b => [$stdin],
              0x0c => [Time.now, proc {}], 0x0d => ["a".match(/a/)], 0x0e => [1i], 0x0f => [1r] }
  samples.each do |type, values|
    values.each do |value|
      assert_equal [type, true], [Probe.type(value), Probe.is_same(value, value)]
      assert Probe.class_of(value) <= value.class
    end
  end
end

test "every Float comes back as it went" do
  [0.0, -0.0, 1.5, 1e-60, 1e60, 1e-300, 1e300, 5e-324, Float::INFINITY, -Float::INFINITY].each do |number|
    assert_equal [number * 2].pack("G"), [Probe.doubled(number)].pack("G")
  end
  assert Probe.doubled(Float::NAN).nan?
  Probe.hold([5e-324, Float::INFINITY])
  GC.start
  assert_equal [5e-324, Float::INFINITY], Probe.view_held
end

test "freezing and a singleton class show on the other side" do
  object = Object.new
  assert_equal([true, object.singleton_class], Probe.frozen_after_block(object, &:freeze))
  other = Object.new
  assert_equal [false, true], Probe.frozen_after_block(other, &:singleton_class).then { [_1[0], _1[1].singleton_class?] }
  Probe.freeze_in_place(other)
  assert other.frozen?
end

STRING_CHANGES = [
  ->(text, random) { text << ("é" * random.rand(200)) }, ->(text, _) { text.chop! }, ->(text, _) { text.upcase!(:ascii) },
  ->(text, random) { text.replace("x" * random.rand(600)) }, ->(text, random) { text.slice!(0, random.rand(9)) },
  ->(text, _) { text[1, 400] }, ->(text, _) { text.dup << "copy" }, ->(text, _) { text.prepend("12345678") }
].freeze

test "C sees each change to a String that it holds, with a terminator" do
  for_seeds(3) do |random|
    text = Probe.hold(+"")
    60.times do
      STRING_CHANGES.sample(random: random).call(text, random)
      assert_equal text, Probe.view_held
    end
    assert_equal Encoding::BINARY, text.force_encoding("BINARY").then { Probe.view_held.encoding }
  end
end

test "a frozen String of any length has a terminator" do
  whole = "abcdefgh" * 100
  [0, 8, 16, 24, 300, 799].each { |length| assert_equal whole[0, length], Probe.hold(whole[0, length].freeze).then { Probe.view_held } }
end

test "what C writes to a String shows in Ruby, and in no part that was taken earlier" do
  text = "a" * 1000
  part = text[1, 900]
  Probe.overwrite(text, "éé")
  assert_equal [998, "a" * 900], [text.force_encoding("UTF-8").size, part]
  assert_equal ["abc", Encoding::UTF_8], Probe.filled(700).then { [_1[26, 3], _1.encoding] }
end

test "C steps through the characters of any encoding" do
  assert_equal [["a", true, 0], ["é", true, 1], ["€", false, 3]], Probe.code_points("aé€")
  assert_equal [0, 2], Probe.code_points("日本".encode("Shift_JIS")).map(&:last)
end

ARRAY_CHANGES = [
  ->(list, number) { list << number.to_s }, ->(list, _) { list.pop }, ->(list, _) { list.shift },
  ->(list, number) { list.unshift([number]) }, ->(list, number) { list[number] = number + 0.5 },
  ->(list, number) { list.concat([nil] * number) }, ->(list, number) { list.delete_at(number) },
  ->(list, _) { list.reverse! }, ->(list, _) { list.dup.push(1) }, ->(list, number) { list.replace(list.drop(number / 9)) },
  ->(list, _) { list.grep(String).last&.concat("!") }, ->(list, _) { list.grep(Array).last&.push(:inner) },
  ->(list, number) { Probe.call(:rb_ary_push, "vvv", list, number) },
  ->(list, number) { Probe.call(:rb_ary_store, "nvlv", list, number, :stored) },
  ->(list, number) { Probe.set_in_place(list, number % list.size, "set#{number}") unless list.empty? }
].freeze

test "both sides agree on an Array that both change" do
  for_seeds(4) do |random|
    list = Probe.hold(Array.new(random.rand(2) * 700) { _1 })
    40.times do
      random.rand(1..3).times { ARRAY_CHANGES.sample(random: random).call(list, random.rand(90)) }
      assert_equal list, Probe.view_held
    end
  end
end

test "a block sees each element that C has written in place" do
  [5, 1500].each do |size|
    list = Array.new(size) { _1 }
    lagging = []
    Probe.map_in_place(list) do |index|
      lagging << index unless index == 0 || list[index - 1] == (index - 1).to_s
      index.to_s
    end
    assert_equal [[], (0...size).map(&:to_s)], [lagging, list]
    assert_equal (0...size).map(&:to_s), Probe.number_through_pointer(Array.new(size))
  end
end

test "an Array that holds itself, or is deeply nested, can go to C" do
  ring = []
  deep = (1..20_000).inject([]) { |inner, _| [inner] }
  assert_same ring, Probe.hold(ring << ring).then { Probe.last_held }
  assert_same deep[0], Probe.hold(deep).then { Probe.last_held }
end

test "C builds, walks and prunes a Hash" do
  hash = Probe.build_hash(5)
  Probe.each_entry(hash) { |_, value| [0, 2, 0, 1].fetch(value) }
  assert_equal({ "key0" => 0, "key2" => 2, "key3" => 3, "key4" => 4 }, hash)
  assert_raises(RuntimeError, /during iteration/) { Probe.each_entry(hash) { hash[:new] = 0 } }
  assert_equal 1, (hash[:after] = 1)
end

test "a data object keeps what it marks alive, young or old" do
  boxes = [Probe::Box, Probe::GuardedBox, Probe::UntypedBox].map(&:new)
  6.times do |round|
    boxes.each { |box| box.put(["round #{round}", "dynamic#{round}".to_sym]) }
    GC.start(full_mark: round == 4)
    Array.new(300) { "other" * 2 }
    assert_equal [["round #{round}", "dynamic#{round}"]] * 3, boxes.map { _1.get.map(&:to_s) }
  end
end

test "the data of dead objects is freed" do
  before = Probe.freed
  [Probe::Box, Probe::GuardedBox, Probe::UntypedBox].each { |klass| 100.times { klass.new } }
  GC.start
  assert Probe.freed - before >= 280, "only #{Probe.freed - before} were freed"
end

test "a data object is checked by its type, and subclasses inherit its allocator" do
  assert_equal 1, Probe.open_box(Class.new(Probe::GuardedBox).new.put(1))
  assert_raises(TypeError, /expected box/) { Probe.open_box(Time.now) }
  assert_raises(TypeError, "wrong argument type Integer (expected box)") { Probe.open_box(1) }
end
