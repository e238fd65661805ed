# Strings, symbols and regular expressions.

operation "String#<<", 100 do |size|
  list = words(size)
  -> { list.each_with_object(+"") { |word, text| text << word << " " } }
end

operation "String#+", 100 do |size|
  list = words(size)
  -> { list.map { |word| word + "s" } }
end

operation "String interpolation", 50 do |size|
  list = words(size)
  -> { list.map { |word| "#{word}: #{word.size}" } }
end

operation "Array#join", 200 do |size|
  list = words(size)
  -> { list.join(", ") }
end

operation "String#split", 200 do |size|
  text = prose(size)
  -> { text.split }
end

operation "String#split with a separator", 200 do |size|
  text = words(size).join(",")
  -> { text.split(",") }
end

operation "String#lines", 1000 do |size|
  text = prose(size)
  -> { text.lines }
end

operation "String#chars", 20 do |size|
  text = prose(size)
  -> { text.chars }
end

operation "String#each_byte", 20 do |size|
  text = prose(size)
  lambda do
    total = 0
    text.each_byte { |byte| total += byte }
    total
  end
end

operation "String#[]", 100 do |size|
  text = prose(size)
  -> { Array.new(size) { |index| text[index, 3] } }
end

operation "String#[] in UTF-8", 50 do |size|
  list = words(size).map { |word| "é#{word}" }
  -> { list.map { |word| word[1, 3] } }
end

operation "String#index", 1000 do |size|
  text = prose(size)
  lambda do
    position = count = 0
    count += 1 while (position = text.index("\n", position + 1))
    count
  end
end

operation "String#include?", 100 do |size|
  list = words(size)
  -> { list.count { |word| word.include?("ab") } }
end

operation "String#start_with?", 100 do |size|
  list = words(size)
  -> { list.count { |word| word.start_with?("a") } }
end

operation "String#sub", 30 do |size|
  list = words(size)
  -> { list.map { |word| word.sub("a", "the") } }
end

operation "String#gsub", 50 do |size|
  text = prose(size)
  -> { text.gsub(" ", "_") }
end

operation "String#gsub with a block", 20 do |size|
  text = prose(size)
  -> { text.gsub(/[a-e]\w+/, &:upcase) }
end

operation "String#tr", 500 do |size|
  text = prose(size)
  -> { text.tr("a-m", "n-z") }
end

operation "String#upcase", 100 do |size|
  list = words(size)
  -> { list.map(&:upcase) }
end

operation "String#strip", 100 do |size|
  list = words(size).map { |word| "  #{word}\n" }
  -> { list.map(&:strip) }
end

operation "String#==", 100 do |size|
  list = words(size)
  -> { list.count { |word| word == "rvm" } }
end

operation "String#to_sym", 100 do |size|
  list = words(size)
  -> { list.map(&:to_sym) }
end

operation "String#to_i", 100 do |size|
  list = numbers(size).map(&:to_s)
  -> { list.sum(&:to_i) }
end

operation "String#ljust", 50 do |size|
  list = words(size)
  -> { list.map { |word| word.ljust(12) } }
end

operation "String#inspect", 30 do |size|
  list = words(size)
  -> { list.map(&:inspect) }
end

operation "String#scan", 20 do |size|
  text = prose(size)
  -> { text.scan(/\w+/) }
end

operation "Regexp#match?", 30 do |size|
  list = words(size)
  -> { list.count { |word| /[aeiou].*z/.match?(word) } }
end

operation "Regexp#match", 10 do |size|
  list = words(size).map { |word| "#{word}@example.org" }
  -> { list.map { |address| /(\w+)@(\w+)/.match(address)[1] } }
end

operation "Kernel#format", 20 do |size|
  list = numbers(size)
  -> { list.map { |number| format("%05d %s %.2f", number, "of", number / 7.0) } }
end

operation "Array#pack and String#unpack", 200 do |size|
  list = numbers(size)
  -> { list.pack("N*").unpack("N*") }
end
