# Complex numbers.

operation "Complex" do |size|
  list = numbers(size)
  -> { list.map { |number| (Complex(number, 1) * Complex(2, 3)).real } }
end
