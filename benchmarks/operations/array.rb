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
