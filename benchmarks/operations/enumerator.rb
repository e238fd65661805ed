# Enumerators, eager and lazy.

operation "Enumerator#with_index" do |size|
  list = numbers(size)
  -> { list.map.with_index { |number, index| number + index } }
end

operation "Enumerator::Lazy" do |size|
  -> { (1..).lazy.map { |number| number * 3 }.select(&:even?).first(size) }
end

operation "Enumerator#next" do |size|
  list = numbers(size)
  -> { list.each.then { |cursor| Array.new(size) { cursor.next } } }
end

operations "Enumerator#", ->(size) { numbers(size) }, {
  "+" => ->(list) { (list.each + list).to_a },
  "each_with_index, then map" => ->(list) { list.each_with_index.map { |item, index| item + index } },
  "each_with_index, then to_h" => ->(list) { list.each_with_index.to_h },
  "each_with_index of a few" => ->(list) { list.sum { |item| [item, 1].each_with_index.map { _1 + _2 }.size } },
  "initialize" => ->(list) { Enumerator.new { |output| list.each { output << _1 } }.to_a },
  "produce" => ->(list) { Enumerator.produce(1) { _1 + 1 }.take(list.size) },
  "product" => ->(list) { Enumerator.product(list, [1, 2]).count },
  "times, then map" => ->(list) { list.size.times.map { _1 } },
  "with_object" => ->(list) { list.each.with_object([]) { |item, copy| copy << item } }
}

operations "Enumerator::Lazy#", ->(size) { numbers(size) }, {
  "drop and take_while" => ->(list) { list.lazy.drop(5).take_while { _1 >= 0 }.to_a },
  "filter_map" => ->(list) { list.lazy.filter_map { _1 if _1.even? }.to_a },
  "flat_map" => ->(list) { list.lazy.flat_map { [_1, _1] }.to_a },
  "reject and uniq" => ->(list) { list.lazy.reject { _1.even? }.uniq.to_a },
  "with_index" => ->(list) { list.lazy.with_index.to_a },
  "zip" => ->(list) { list.lazy.zip(list).to_a },
  "first of a few" => ->(list) { list.map { |item| [item, 1].lazy.map { _1 + 1 }.first } }
}
