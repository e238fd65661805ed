# Random numbers.

operation "Random#rand" do |size|
  -> { Random.new(1).then { |random| Array.new(size) { random.rand(100) } } }
end

operations "Random#", ->(size) { size }, {
  "bytes" => ->(size) { Random.new(1).bytes(size * 16).sum },
  "rand of a Float" => ->(size) { Random.new(1).then { |random| Array.new(size) { random.rand } } },
  "rand in a Range" => ->(size) { Random.new(1).then { |random| Array.new(size) { random.rand(1..6) } } },
  "rand between Floats" => ->(size) { Random.new(1).then { |random| Array.new(size) { random.rand(1.0..6.0) } } },
  "rand through Kernel" => ->(size) { size.times { rand(1..6) } },
  "rand through the class" => ->(size) { size.times { Random.rand(6) } }
}
