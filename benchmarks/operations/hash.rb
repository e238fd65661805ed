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

operations "Hash#", ->(size) { numbers(size).tally }, {
  "<=" => ->(table) { table <= table.dup },
  "==" => ->(table) { table == table.dup },
  "any?" => ->(table) { table.any? { |_key, value| value < 0 } },
  "compact" => ->(table) { table.compact },
  "count" => ->(table) { table.count { |key, _value| key.even? } },
  "delete_if" => ->(table) { table.dup.delete_if { |key, _value| key.even? } },
  "each_key" => ->(table) { table.each_key { _1 } },
  "each_value" => ->(table) { table.each_value { _1 } },
  "each_with_object" => ->(table) { table.each_with_object({}) { |(key, value), copy| copy[key] = value } },
  "filter_map" => ->(table) { table.filter_map { |key, value| key if value > 1 } },
  "find" => ->(table) { table.find { |_key, value| value < 0 } },
  "group_by" => ->(table) { table.group_by { |_key, value| value }.size },
  "inspect" => ->(table) { table.inspect.count(",") },
  "invert" => ->(table) { table.invert },
  "key" => ->(table) { table.key(-1) },
  "max_by" => ->(table) { table.max_by { |_key, value| value } },
  "merge with a block" => ->(table) { table.merge(table) { |_key, left, right| left + right } },
  "reject" => ->(table) { table.reject { |key, _value| key.even? } },
  "shift" => ->(table) { table.dup.then { |copy| Array.new(copy.size) { copy.shift } } },
  "sort_by" => ->(table) { table.sort_by { |key, _value| key } },
  "sum" => ->(table) { table.sum { |_key, value| value } },
  "to_a" => ->(table) { table.to_a },
  "to_h" => ->(table) { table.to_h { |key, value| [value, key] } },
  "transform_keys" => ->(table) { table.transform_keys { _1 + 1 } }
}

operations "Hash#", ->(size) { numbers(size).map { { id: _1, name: "x", owner: { id: 1 } } } }, {
  "dig" => ->(records) { records.sum { _1.dig(:owner, :id) } },
  "dup" => ->(records) { records.map(&:dup).size },
  "except" => ->(records) { records.map { _1.except(:name) }.size },
  "fetch_values" => ->(records) { records.map { _1.fetch_values(:id, :name) } },
  "initialize" => ->(records) { records.map { Hash.new(0) }.size },
  "slice" => ->(records) { records.map { _1.slice(:id, :name) }.size },
  "update" => ->(records) { records.each { _1.update(name: "x") }.size },
  "values_at" => ->(records) { records.map { _1.values_at(:id, :name) } }
}

operation "Hash#each after deletions" do |size|
  table = (0...size * 10).to_h { [_1, true] }
  (1...size * 10).each { table.delete(_1) }
  -> { size.times { table.each_key { |key| key } } }
end
