# Sets.

operation "Set" do |size|
  list = numbers(size)
  -> { list.each_with_object(Set.new) { |number, seen| seen << number unless seen.include?(number) }.size }
end

operations "Set#", ->(size) { [Set.new(0...size), Set.new(size / 2...size * 3 / 2)] }, {
  "&" => ->((left, right)) { (left & right).size },
  "|" => ->((left, right)) { (left | right).size },
  "-" => ->((left, right)) { (left - right).size },
  "^" => ->((left, right)) { (left ^ right).size },
  "==" => ->((left, _)) { left == left.dup },
  "subset?" => ->((left, _)) { left.subset?(left.dup) },
  "disjoint?" => ->((left, right)) { left.disjoint?(right) },
  "add?" => ->((left, right)) { left.dup.then { |copy| right.count { copy.add?(_1) } } },
  "delete" => ->((left, right)) { left.dup.tap { |copy| right.each { copy.delete(_1) } }.size },
  "each" => ->((left, _)) { left.each { _1 }.size },
  "map" => ->((left, _)) { left.map { _1 + 1 } },
  "select!" => ->((left, _)) { left.dup.select! { _1.even? }.size },
  "classify" => ->((left, _)) { left.classify { _1 % 10 }.size }
}

operations "Set ", ->(size) { numbers(size) }, {
  "from an Array" => ->(list) { list.to_set.size },
  "of a few" => ->(list) { list.map { Set[_1, 1, 2] }.size },
  "as a key" => ->(list) { list.map { Set[_1 % 10, 1] }.uniq.size }
}
