# Arrays.

operation "Array#join" do |size|
  list = words(size)
  -> { list.join(", ") }
end

operation "Array#push and pop" do |size|
  stack = []
  lambda do
    size.times { |number| stack.push(number) }
    Array.new(size) { stack.pop }
  end
end

operation "Array#shift" do |size|
  queue = Array.new(size, 0)
  -> { Array.new(size) { |number| (queue << number).shift } }
end

operation "Array#unshift" do |size|
  -> { size.times.with_object([]) { |number, list| list.unshift(number) } }
end

operation "Array#map" do |size|
  list = numbers(size)
  -> { list.map { |number| number * 2 } }
end

operation "Array#select" do |size|
  list = numbers(size)
  -> { list.select(&:even?) }
end

operation "Array#inject" do |size|
  list = numbers(size)
  -> { list.inject { |total, number| total + number } }
end

operation "Array#inject with a symbol" do |size|
  list = numbers(size)
  -> { list.inject(:+) }
end

operation "Array#sum" do |size|
  list = numbers(size)
  -> { list.sum }
end

operation "Array#sum of floats" do |size|
  list = numbers(size).map { |number| number / 3.0 }
  -> { list.sum }
end

operation "Array#max" do |size|
  list = numbers(size)
  -> { list.max }
end

operation "Array#include?" do |size|
  list = numbers(size)
  -> { list.include?(-1) }
end

operation "Array#sort" do |size|
  list = numbers(size)
  -> { list.sort }
end

operation "Array#sort of strings" do |size|
  list = words(size)
  -> { list.sort }
end

operation "Array#sort with a block" do |size|
  list = numbers(size)
  -> { list.sort { |left, right| right <=> left } }
end

operation "Array#sort_by" do |size|
  list = numbers(size)
  -> { list.sort_by { |number| -number } }
end

operation "Array#sort_by with pairs" do |size|
  list = words(size)
  -> { list.sort_by { |word| [-word.size, word] } }
end

operation "Array#uniq" do |size|
  list = numbers(size)
  -> { list.uniq }
end

operation "Array#flatten" do |size|
  list = numbers(size).each_slice(3).to_a
  -> { list.flatten }
end

operation "Array#zip" do |size|
  list = numbers(size)
  -> { list.zip(list) }
end

operation "Array#-" do |size|
  list = numbers(size)
  evens = list.select(&:even?)
  -> { list - evens }
end

operations "Array#", ->(size) { numbers(size) }, {
  "==" => ->(list) { list == list.reverse.reverse },
  "&" => ->(list) { list & list.reverse },
  "|" => ->(list) { list | list.reverse },
  "[] with a range" => ->(list) { Array.new(list.size) { list[_1.._1 + 3] }.size },
  "all?" => ->(list) { list.all? { _1 >= 0 } },
  "any? with a pattern" => ->(list) { list.any?(String) },
  "none?" => ->(list) { list.none? { _1 < 0 } },
  "one?" => ->(list) { list.one? { _1 < 0 } },
  "bsearch" => ->(list) { list.sort.then { |sorted| list.count { |item| sorted.bsearch { _1 >= item } } } },
  "compact" => ->(list) { list.compact },
  "count" => ->(list) { list.count(7) },
  "cycle" => ->(list) { list.cycle(2) { _1 } },
  "delete" => ->(list) { list.dup.delete(list.last) },
  "delete_if" => ->(list) { list.dup.delete_if { _1.odd? } },
  "dig" => ->(list) { [list].then { |outer| Array.new(list.size) { outer.dig(0, _1) } } },
  "each_with_index" => ->(list) { list.each_with_index { |item, index| item + index } },
  "fetch" => ->(list) { Array.new(list.size) { list.fetch(_1) } },
  "fill" => ->(list) { list.dup.fill { _1 } },
  "find" => ->(list) { list.find { _1 < 0 } },
  "first and last" => ->(list) { list.count { list.first < list.last } },
  "hash" => ->(list) { list.hash.class },
  "index" => ->(list) { list.index(-1) },
  "rindex" => ->(list) { list.rindex(-1) },
  "inspect" => ->(list) { list.inspect },
  "map!" => ->(list) { list.dup.map! { _1 + 1 } },
  "max with a count" => ->(list) { list.max(5) },
  "max with a block" => ->(list) { list.max { |left, right| left <=> right } },
  "max of a pair" => ->(list) { list.map { |item| [item, 500].max } },
  "minmax" => ->(list) { list.minmax },
  "new with a value" => ->(list) { list.map { Array.new(3, _1) }.size },
  "reverse_each" => ->(list) { list.reverse_each { _1 } },
  "rotate" => ->(list) { list.rotate(7) },
  "sample" => ->(list) { list.sample(list.size / 2, random: Random.new(1)) },
  "shuffle" => ->(list) { list.shuffle(random: Random.new(1)) },
  "sum with a block" => ->(list) { list.sum { _1 * 2 } },
  "sum of floats with a block" => ->(list) { list.sum { _1 * 0.5 } },
  "take_while" => ->(list) { list.take_while { _1 >= 0 } },
  "uniq with a block" => ->(list) { list.uniq { _1 % 100 } },
  "values_at" => ->(list) { list.map { list.values_at(0, 2, 4) }.size },
  "zip with a block" => ->(list) { list.zip(list) { |left, right| left + right } }
}

operations "Array#", ->(size) { numbers(size * 2).each_slice(2).to_a }, {
  "assoc" => ->(pairs) { pairs.assoc(-1) },
  "sort of pairs" => ->(pairs) { pairs.sort },
  "to_h" => ->(pairs) { pairs.to_h },
  "transpose" => ->(pairs) { pairs.transpose },
  "uniq of pairs" => ->(pairs) { pairs.uniq }
}

operations "Array#", ->(size) { numbers(size).each_slice(5).to_a }, {
  "combination" => ->(rows) { rows.sum { _1.combination(3).to_a.size } },
  "permutation" => ->(rows) { rows.sum { _1.permutation(2).to_a.size } },
  "product" => ->(rows) { rows.sum { _1.product(_1).size } },
  "repeated_combination" => ->(rows) { rows.sum { _1.repeated_combination(2).count } }
}
