# Formatting with a template.

operation "Kernel#format" do |size|
  list = numbers(size)
  -> { list.map { |number| format("%05d %s %.2f", number, "of", number / 7.0) } }
end
