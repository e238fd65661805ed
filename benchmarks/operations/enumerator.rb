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
