# Strings.

operation "String#<<" do |size|
  list = words(size)
  -> { list.each_with_object(+"") { |word, text| text << word << " " } }
end

operation "String#+" do |size|
  list = words(size)
  -> { list.map { |word| word + "s" } }
end

operation "String interpolation" do |size|
  list = words(size)
  -> { list.map { |word| "#{word}: #{word.size}" } }
end

operation "String#split" do |size|
  text = prose(size)
  -> { text.split }
end

operation "String#split with a separator" do |size|
  text = words(size).join(",")
  -> { text.split(",") }
end

operation "String#lines" do |size|
  text = prose(size)
  -> { text.lines }
end

operation "String#chars" do |size|
  text = prose(size)
  -> { text.chars }
end

operation "String#each_byte" do |size|
  text = prose(size)
  lambda do
    total = 0
    text.each_byte { |byte| total += byte }
    total
  end
end

operation "String#[]" do |size|
  text = prose(size)
  -> { Array.new(size) { |index| text[index, 3] } }
end

operation "String#[] in UTF-8" do |size|
  list = words(size).map { |word| "é#{word}" }
  -> { list.map { |word| word[1, 3] } }
end

operation "String#index" do |size|
  text = prose(size)
  lambda do
    position = count = 0
    count += 1 while (position = text.index("\n", position + 1))
    count
  end
end

operation "String#include?" do |size|
  list = words(size)
  -> { list.count { |word| word.include?("ab") } }
end

operation "String#start_with?" do |size|
  list = words(size)
  -> { list.count { |word| word.start_with?("a") } }
end

operation "String#sub" do |size|
  list = words(size)
  -> { list.map { |word| word.sub("a", "the") } }
end

operation "String#gsub" do |size|
  text = prose(size)
  -> { text.gsub(" ", "_") }
end

operation "String#tr" do |size|
  text = prose(size)
  -> { text.tr("a-m", "n-z") }
end

operation "String#upcase" do |size|
  list = words(size)
  -> { list.map(&:upcase) }
end

operation "String#strip" do |size|
  list = words(size).map { |word| "  #{word}\n" }
  -> { list.map(&:strip) }
end

operation "String#==" do |size|
  list = words(size)
  -> { list.count { |word| word == "rvm" } }
end

operation "String#to_sym" do |size|
  list = words(size)
  -> { list.map(&:to_sym) }
end

operation "String#to_i" do |size|
  list = numbers(size).map(&:to_s)
  -> { list.sum(&:to_i) }
end

operation "String#ljust" do |size|
  list = words(size)
  -> { list.map { |word| word.ljust(12) } }
end

operation "String#inspect" do |size|
  list = words(size)
  -> { list.map(&:inspect) }
end
