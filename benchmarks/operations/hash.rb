# Hashes.

operation "Hash by integer" do |size|
  list = numbers(size)
  lambda do
    table = {}
    list.each { |number| table[number] = number }
    list.sum { |number| table[number] }
  end
end

operation "Hash by symbol" do |size|
  list = words(size).map(&:to_sym)
  lambda do
    table = {}
    list.each { |name| table[name] = 1 }
    list.sum { |name| table[name] }
  end
end

operation "Hash by string" do |size|
  list = words(size)
  lambda do
    counts = Hash.new(0)
    list.each { |word| counts[word] += 1 }
    counts.size
  end
end

operation "Hash by array" do |size|
  list = numbers(size).map { |number| number.divmod(100) }
  -> { list.to_h { |point| [point, true] }.size }
end

operation "Hash by multiples of a power of two" do |size|
  list = Array.new(size) { |number| number << 32 }
  -> { list.to_h { |number| [number, true] }.size }
end

operation "Hash literal" do |size|
  -> { Array.new(size) { |number| { id: number, name: "x", tags: nil } }.size }
end

operation "Hash#each" do |size|
  table = numbers(size).tally
  lambda do
    total = 0
    table.each { |key, value| total += key * value }
    total
  end
end

operation "Hash#map" do |size|
  table = numbers(size).tally
  -> { table.map { |key, value| key + value } }
end

operation "Hash#select" do |size|
  table = numbers(size).tally
  -> { table.select { |key, _value| key.even? } }
end

operation "Hash#transform_values" do |size|
  table = numbers(size).tally
  -> { table.transform_values { |value| value + 1 } }
end

operation "Hash#merge" do |size|
  defaults = { colour: :red, size: 1 }
  -> { Array.new(size) { |number| defaults.merge(size: number) }.last }
end

operation "Hash#fetch" do |size|
  list = numbers(size)
  table = list.tally
  -> { list.sum { |number| table.fetch(number + 1, 0) } }
end

operation "Hash#delete" do |size|
  list = numbers(size)
  table = list.tally
  -> { table.dup.then { |copy| list.count { |number| copy.delete(number) } } }
end
