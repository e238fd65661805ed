# Complex numbers.

operation "Complex" do |size|
  list = numbers(size)
  -> { list.map { |number| (Complex(number, 1) * Complex(2, 3)).real } }
end

operations "Complex#", ->(size) { numbers(size).map { Complex(_1 / 7.0, 1.5) } }, {
  "* and +" => ->(list) { list.map { _1 * _1 + _1 } },
  "**" => ->(list) { list.map { _1**3 } },
  "/" => ->(list) { list.map { _1 / list[0] } },
  "==" => ->(list) { list.count(list[0]) },
  "abs" => ->(list) { list.map { _1.abs } },
  "polar" => ->(list) { list.map { Complex.polar(*_1.polar) } },
  "to_s and back" => ->(list) { list.map { _1.to_s.to_c } }
}
