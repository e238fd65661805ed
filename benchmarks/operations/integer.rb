# Integers, small and big.

operation "Integer#to_s" do |size|
  list = numbers(size)
  -> { list.map(&:to_s) }
end

operation "Integer#divmod" do |size|
  list = numbers(size)
  -> { list.map { |number| number.divmod(7) } }
end

operation "Integer, big" do |size|
  -> { (1..size).inject(1) { |product, number| product * number % (2**255 - 19) } }
end

operations "Integer#", ->(size) { numbers(size) }, {
  "**" => ->(list) { list.map { _1**3 } },
  "[]" => ->(list) { list.sum { _1[3] } },
  "abs and pred" => ->(list) { list.map { _1.pred.abs } },
  "bit_length" => ->(list) { list.sum { _1.bit_length } },
  "ceildiv" => ->(list) { list.map { _1.ceildiv(7) } },
  "digits" => ->(list) { list.map { _1.digits } },
  "fdiv" => ->(list) { list.map { _1.fdiv(7) } },
  "gcd and lcm" => ->(list) { list.map { _1.gcd(360) + _1.lcm(12) } },
  "positive?" => ->(list) { list.count { _1.positive? } },
  "pow" => ->(list) { list.map { _1.pow(65_537, 1_000_003) } },
  "round" => ->(list) { list.map { _1.round(-2) } },
  "sqrt" => ->(list) { list.map { Integer.sqrt(_1) } },
  "step" => ->(list) { 1.step(list.size * 2, 2) { _1 } },
  "step with keywords" => ->(list) { list.each { |item| item.step(by: 2, to: item + 6) { _1 } } },
  "upto" => ->(list) { 1.upto(list.size) { _1 } }
}

operations "Integer, long: ", ->(size) { 7**(size * 4) }, {
  "*" => ->(number) { (number * (number + 1)).bit_length },
  "digits" => ->(number) { number.digits.sum },
  "divmod" => ->(number) { number.divmod(Integer.sqrt(number) + 1).sum.bit_length },
  "to_s" => ->(number) { number.to_s }
}
