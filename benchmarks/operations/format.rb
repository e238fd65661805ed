# Formatting with a template.

operation "Kernel#format" do |size|
  list = numbers(size)
  -> { list.map { |number| format("%05d %s %.2f", number, "of", number / 7.0) } }
end

operation_on_words("String#% with widths") { |word| "%-10s|%3d" % [word, word.size] }
operation_on_words("Kernel#format with names") { |word| format("%<word>s is %{size}", word: word, size: 5) }
operation_on_words("Kernel#format in hexadecimal") { |word| format("%02x%08b", word.ord, word.size) }
operation_on_words("Kernel#format with exponents") { |word| format("%.3e %g", word.sum / 3.0, word.size / 7.0) }
