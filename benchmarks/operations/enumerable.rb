# The methods of Enumerable.

operation "Enumerable#each_slice" do |size|
  list = numbers(size)
  -> { list.each_slice(4).map(&:sum) }
end

operation "Enumerable#each_cons" do |size|
  list = numbers(size)
  -> { list.each_cons(2).count { |left, right| left < right } }
end

operation "Enumerable#flat_map" do |size|
  list = numbers(size)
  -> { list.flat_map { |number| [number, number] } }
end

operation "Enumerable#group_by" do |size|
  list = numbers(size)
  -> { list.group_by { |number| number % 100 } }
end

operation "Enumerable#tally" do |size|
  list = words(size)
  -> { list.tally }
end

operation "Enumerable#min_by" do |size|
  list = numbers(size)
  -> { list.min_by { |number| number % 1000 } }
end

operations "Enumerable#", ->(size) { numbers(size) }, {
  "chunk" => ->(list) { list.chunk { _1.even? }.count },
  "chunk_while" => ->(list) { list.chunk_while { |left, right| left < right }.to_a },
  "each_with_object" => ->(list) { list.each_with_object([]) { |item, copy| copy << item } },
  "filter_map" => ->(list) { list.filter_map { _1 * 2 if _1.even? } },
  "grep" => ->(list) { list.grep(0..500) },
  "inject with a symbol" => ->(list) { list.inject(:^) },
  "max_by with a count" => ->(list) { list.max_by(5) { -_1 } },
  "minmax_by" => ->(list) { list.minmax_by { -_1 } },
  "partition" => ->(list) { list.partition { _1.even? } },
  "slice_before" => ->(list) { list.slice_before { _1.even? }.to_a }
}

# A collection that has only `each`.
class Shelf
  include Enumerable

  def initialize(items) = @items = items
  def each(&block) = @items.each(&block)
end

operations "Enumerable of one's own: ", ->(size) { Shelf.new(numbers(size)) }, {
  "all?" => ->(shelf) { shelf.all? { _1 >= 0 } },
  "count" => ->(shelf) { shelf.count { _1.even? } },
  "each_with_index" => ->(shelf) { shelf.each_with_index { |item, index| item + index }.first },
  "find" => ->(shelf) { shelf.find { _1 < 0 } },
  "include?" => ->(shelf) { shelf.include?(-1) },
  "inject" => ->(shelf) { shelf.inject { |total, item| total + item } },
  "map" => ->(shelf) { shelf.map { _1 + 1 } },
  "max" => ->(shelf) { shelf.max },
  "select" => ->(shelf) { shelf.select { _1.even? } },
  "sort" => ->(shelf) { shelf.sort },
  "sum" => ->(shelf) { shelf.sum },
  "to_a" => ->(shelf) { shelf.to_a },
  "uniq" => ->(shelf) { shelf.uniq },
  "zip" => ->(shelf) { shelf.zip([1, 2]) }
}
