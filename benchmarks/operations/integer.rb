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
