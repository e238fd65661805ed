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
