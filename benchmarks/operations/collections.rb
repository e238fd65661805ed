# Arrays, hashes, sets and what enumerates them.

operation "Array#push and pop", 50 do |size|
  stack = []
  lambda do
    size.times { |number| stack.push(number) }
    Array.new(size) { stack.pop }
  end
end

operation "Array#shift", 50 do |size|
  queue = Array.new(size, 0)
  -> { Array.new(size) { |number| (queue << number).shift } }
end

operation "Array#unshift", 100 do |size|
  -> { size.times.with_object([]) { |number, list| list.unshift(number) } }
end

operation "Array#map", 200 do |size|
  list = numbers(size)
  -> { list.map { |number| number * 2 } }
end

operation "Array#select", 200 do |size|
  list = numbers(size)
  -> { list.select(&:even?) }
end

operation "Array#inject", 200 do |size|
  list = numbers(size)
  -> { list.inject { |total, number| total + number } }
end

operation "Array#inject with a symbol", 2000 do |size|
  list = numbers(size)
  -> { list.inject(:+) }
end

operation "Array#sum", 2000 do |size|
  list = numbers(size)
  -> { list.sum }
end

operation "Array#sum of floats", 1000 do |size|
  list = numbers(size).map { |number| number / 3.0 }
  -> { list.sum }
end

operation "Array#max", 2000 do |size|
  list = numbers(size)
  -> { list.max }
end

operation "Array#include?", 2000 do |size|
  list = numbers(size)
  -> { list.include?(-1) }
end

operation "Array#sort", 100 do |size|
  list = numbers(size)
  -> { list.sort }
end

operation "Array#sort of strings", 30 do |size|
  list = words(size)
  -> { list.sort }
end

operation "Array#sort with a block", 10 do |size|
  list = numbers(size)
  -> { list.sort { |left, right| right <=> left } }
end

operation "Array#sort_by", 30 do |size|
  list = numbers(size)
  -> { list.sort_by { |number| -number } }
end

operation "Array#sort_by with pairs", 10 do |size|
  list = words(size)
  -> { list.sort_by { |word| [-word.size, word] } }
end

operation "Array#uniq", 200 do |size|
  list = numbers(size)
  -> { list.uniq }
end

operation "Array#flatten", 100 do |size|
  list = numbers(size).each_slice(3).to_a
  -> { list.flatten }
end

operation "Array#zip", 200 do |size|
  list = numbers(size)
  -> { list.zip(list) }
end

operation "Array#-", 200 do |size|
  list = numbers(size)
  evens = list.select(&:even?)
  -> { list - evens }
end

operation "Enumerable#each_slice", 100 do |size|
  list = numbers(size)
  -> { list.each_slice(4).map(&:sum) }
end

operation "Enumerable#each_cons", 30 do |size|
  list = numbers(size)
  -> { list.each_cons(2).count { |left, right| left < right } }
end

operation "Enumerable#flat_map", 50 do |size|
  list = numbers(size)
  -> { list.flat_map { |number| [number, number] } }
end

operation "Enumerable#group_by", 50 do |size|
  list = numbers(size)
  -> { list.group_by { |number| number % 100 } }
end

operation "Enumerable#tally", 100 do |size|
  list = words(size)
  -> { list.tally }
end

operation "Enumerable#min_by", 100 do |size|
  list = numbers(size)
  -> { list.min_by { |number| number % 1000 } }
end

operation "Enumerator#with_index", 50 do |size|
  list = numbers(size)
  -> { list.map.with_index { |number, index| number + index } }
end

operation "Enumerator::Lazy", 10 do |size|
  -> { (1..).lazy.map { |number| number * 3 }.select(&:even?).first(size) }
end

operation "Range#each", 200 do |size|
  lambda do
    total = 0
    (1..size).each { |number| total += number }
    total
  end
end

operation "Hash by integer", 50 do |size|
  list = numbers(size)
  lambda do
    table = {}
    list.each { |number| table[number] = number }
    list.sum { |number| table[number] }
  end
end

operation "Hash by symbol", 50 do |size|
  list = words(size).map(&:to_sym)
  lambda do
    table = {}
    list.each { |name| table[name] = 1 }
    list.sum { |name| table[name] }
  end
end

operation "Hash by string", 50 do |size|
  list = words(size)
  lambda do
    counts = Hash.new(0)
    list.each { |word| counts[word] += 1 }
    counts.size
  end
end

operation "Hash by array", 20 do |size|
  list = numbers(size).map { |number| number.divmod(100) }
  -> { list.to_h { |point| [point, true] }.size }
end

operation "Hash by multiples of a power of two", 50 do |size|
  list = Array.new(size) { |number| number << 32 }
  -> { list.to_h { |number| [number, true] }.size }
end

operation "Hash literal", 50 do |size|
  -> { Array.new(size) { |number| { id: number, name: "x", tags: nil } }.size }
end

operation "Hash#each", 100 do |size|
  table = numbers(size).tally
  lambda do
    total = 0
    table.each { |key, value| total += key * value }
    total
  end
end

operation "Hash#map", 100 do |size|
  table = numbers(size).tally
  -> { table.map { |key, value| key + value } }
end

operation "Hash#select", 100 do |size|
  table = numbers(size).tally
  -> { table.select { |key, _value| key.even? } }
end

operation "Hash#transform_values", 100 do |size|
  table = numbers(size).tally
  -> { table.transform_values { |value| value + 1 } }
end

operation "Hash#merge", 30 do |size|
  defaults = { colour: :red, size: 1 }
  -> { Array.new(size) { |number| defaults.merge(size: number) }.last }
end

operation "Hash#fetch", 100 do |size|
  list = numbers(size)
  table = list.tally
  -> { list.sum { |number| table.fetch(number + 1, 0) } }
end

operation "Hash#delete", 50 do |size|
  list = numbers(size)
  table = list.tally
  -> { table.dup.then { |copy| list.count { |number| copy.delete(number) } } }
end

operation "Set", 50 do |size|
  list = numbers(size)
  -> { list.each_with_object(Set.new) { |number, seen| seen << number unless seen.include?(number) }.size }
end

operation "Struct", 30 do |size|
  point = Struct.new(:x, :y)
  -> { Array.new(size) { |number| point.new(number, 1) }.count { |each| each == point.new(each.y, 1) } }
end

operation "Marshal", 10 do |size|
  list = words(size).zip(numbers(size))
  -> { Marshal.load(Marshal.dump(list)) }
end
