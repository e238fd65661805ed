# Random numbers.

operation "Random#rand" do |size|
  -> { Random.new(1).then { |random| Array.new(size) { random.rand(100) } } }
end
