# Numbers and times.

operation "Integer#to_s", 100 do |size|
  list = numbers(size)
  -> { list.map(&:to_s) }
end

operation "Integer#divmod", 100 do |size|
  list = numbers(size)
  -> { list.map { |number| number.divmod(7) } }
end

operation "Integer, big", 20 do |size|
  -> { (1..size).inject(1) { |product, number| product * number % (2**255 - 19) } }
end

operation "Float#to_s", 20 do |size|
  list = numbers(size).map { |number| number / 7.0 }
  -> { list.map(&:to_s) }
end

operation "Float#round", 100 do |size|
  list = numbers(size).map { |number| number / 7.0 }
  -> { list.map { |number| number.round(2) } }
end

operation "Math.sqrt", 100 do |size|
  list = numbers(size)
  -> { list.map { |number| Math.sqrt(number) } }
end

operation "Rational", 20 do |size|
  list = numbers(size)
  -> { list.count { |number| Rational(number, 12) + Rational(1, 3) > 100 } }
end

operation "Complex", 20 do |size|
  list = numbers(size)
  -> { list.map { |number| (Complex(number, 1) * Complex(2, 3)).real } }
end

operation "Random#rand", 100 do |size|
  -> { Random.new(1).then { |random| Array.new(size) { random.rand(100) } } }
end

operation "Time#+", 20 do |size|
  start = Time.utc(2020)
  -> { Array.new(size) { |hours| (start + hours * 3600).day } }
end

operation "Time#strftime", 10 do |size|
  list = numbers(size).map { |number| Time.at(number * 1000).utc }
  -> { list.map { |time| time.strftime("%Y-%m-%d %H:%M") } }
end
