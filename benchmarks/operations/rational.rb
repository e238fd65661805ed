# Rationals.

operation "Rational" do |size|
  list = numbers(size)
  -> { list.count { |number| Rational(number, 12) + Rational(1, 3) > 100 } }
end
