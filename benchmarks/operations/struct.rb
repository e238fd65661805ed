# Struct and Data.

operation "Struct" do |size|
  point = Struct.new(:x, :y)
  -> { Array.new(size) { |number| point.new(number, 1) }.count { |each| each == point.new(each.y, 1) } }
end

Pair = Struct.new(:left, :right)
Coordinates = Data.define(:x, :y)

operations "Struct#", ->(size) { numbers(size).map { Pair.new(_1, 1) } }, {
  "initialize with keywords" => ->(pairs) { pairs.map { Pair.new(left: 1, right: 2) }.size },
  "[]" => ->(pairs) { pairs.sum { _1[:left] + _1[1] } },
  "[]=" => ->(pairs) { pairs.each { _1[:right] = 1 }.size },
  "dup" => ->(pairs) { pairs.map(&:dup).size },
  "each_pair" => ->(pairs) { pairs.each { |pair| pair.each_pair { |_name, value| value } }.size },
  "hash" => ->(pairs) { pairs.uniq.size },
  "inspect" => ->(pairs) { pairs.map(&:inspect) },
  "to_a" => ->(pairs) { pairs.map(&:to_a) },
  "to_h" => ->(pairs) { pairs.map(&:to_h).size },
  "deconstruct_keys" => ->(pairs) { pairs.count { _1 in { left: 0..100, right: 1 } } }
}

operations "Data#", ->(size) { numbers(size).map { Coordinates.new(_1, 1) } }, {
  "initialize" => ->(points) { points.map { Coordinates.new(1, 2) }.size },
  "initialize with keywords" => ->(points) { points.map { Coordinates.new(x: 1, y: 2) }.size },
  "==" => ->(points) { points.count(points.first) },
  "to_h" => ->(points) { points.map(&:to_h).size },
  "with" => ->(points) { points.map { _1.with(y: 2) }.size }
}
