# Floats and Math.

operation "Float#to_s" do |size|
  list = numbers(size).map { |number| number / 7.0 }
  -> { list.map(&:to_s) }
end

operation "Float#round" do |size|
  list = numbers(size).map { |number| number / 7.0 }
  -> { list.map { |number| number.round(2) } }
end

operation "Math.sqrt" do |size|
  list = numbers(size)
  -> { list.map { |number| Math.sqrt(number) } }
end

operations "Float#", ->(size) { numbers(size).map { _1 / 7.0 } }, {
  "**" => ->(list) { list.map { _1**1.5 } },
  "divmod" => ->(list) { list.map { _1.divmod(2.5) } },
  "floor and ceil" => ->(list) { list.map { _1.floor + _1.ceil } },
  "floor with digits" => ->(list) { list.map { _1.floor(2) } },
  "max" => ->(list) { list.max },
  "rationalize" => ->(list) { list.map { _1.rationalize(0.001) } },
  "sort" => ->(list) { list.sort },
  "step" => ->(list) { 1.0.step(list.size, 0.5) { _1 } },
  "to_r" => ->(list) { list.map { _1.to_r } }
}

operations "Math.", ->(size) { numbers(size).map { _1 / 7.0 + 1 } }, {
  "atan2" => ->(list) { list.map { Math.atan2(_1, 2) } },
  "hypot" => ->(list) { list.map { Math.hypot(_1, 2) } },
  "log" => ->(list) { list.map { Math.log(_1) } },
  "log with a base" => ->(list) { list.map { Math.log(_1, 2).round(9) } },
  "sin and cos" => ->(list) { list.map { Math.sin(_1) + Math.cos(_1) } }
}
