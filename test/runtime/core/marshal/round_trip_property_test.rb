# What Marshal and pack write, they read back.

require_relative "../../../support/properties"

RoundTripPair = Struct.new(:left, :right)

def random_leaf(random)
  [nil, true, random.rand(-2**70..2**70), random.rand(-300..300), random.rand * 1e300, :"s#{random.rand(9)}",
   random.bytes(random.rand(9)), "é#{random.rand(9)}", "é".encode("ISO-8859-1"), (1..random.rand(9)),
   Rational(random.rand(99), 7), Complex(1, random.rand(9)), Time.at(random.rand(2**33), 5, :nsec).utc].sample(random:)
end

def random_value(random, depth)
  return random_leaf(random) if depth == 0

  children = Array.new(random.rand(4)) { random_value(random, random.rand(depth)) }
  [children, children.each_with_index.to_h, RoundTripPair.new(*children.first(2)), Set.new(children)].sample(random:)
end

test "a value comes back equal, with its sharing, and dumps to the same bytes" do
  for_seeds(150) do |random|
    shared = [random_value(random, 4)]
    bytes = Marshal.dump([shared, shared])
    first, second = Marshal.load(bytes)
    assert_equal shared, first
    assert_same first, second
    assert_equal bytes, Marshal.dump([first, second])
  end
end

PACKED_RANGES = {
  "c" => -128..127, "C" => 0..255, "s<" => -2**15...2**15, "n" => 0...2**16, "l>" => -2**31...2**31, "V" => 0...2**32,
  "q" => -2**63...2**63, "Q>" => 0...2**64, "w" => 0..2**90, "G" => -1e300..1e300, "E" => -1.0..1.0
}.freeze

test "any run of numbers and strings is unpacked as it was packed" do
  for_seeds(150) do |random|
    fields = Array.new(random.rand(1..8)) do
      directive, range = PACKED_RANGES.to_a.sample(random:)
      next [directive, random.rand(range)] if random.rand(4) > 0

      text = random.bytes(random.rand(1..9))
      [["a#{text.size}", text], ["H#{text.size * 2}", text.unpack1("H*")]].sample(random:)
    end
    template, values = fields.transpose
    assert_equal values, values.pack(template.join).unpack(template.join)
  end
end
