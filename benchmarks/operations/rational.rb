# Rationals.

operation "Rational" do |size|
  list = numbers(size)
  -> { list.count { |number| Rational(number, 12) + Rational(1, 3) > 100 } }
end

operations "Rational#", ->(size) { numbers(size).map { Rational(_1 + 1, 12) } }, {
  "* and /" => ->(list) { list.map { _1 * _1 / 7 } },
  "**" => ->(list) { list.map { _1**3 } },
  "hash" => ->(list) { list.uniq.size },
  "round" => ->(list) { list.map { _1.round(2) } },
  "<=> in sort" => ->(list) { list.sort },
  "+ in sum" => ->(list) { list.sum },
  "+ of many denominators" => ->(list) { list.sum { 1 / _1 }.denominator.bit_length },
  "to_f" => ->(list) { list.map { _1.to_f } },
  "to_s and back" => ->(list) { list.map { _1.to_s.to_r } }
}
