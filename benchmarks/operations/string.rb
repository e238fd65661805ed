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

operation_on_words("String#*") { |word| word * 3 }
operation_on_words("String#<=>") { |word| word <=> "middle" }
operation_on_words("String#dup", &:dup)
operation_on_words("String#-@", &:-@)
operation_on_words("String.new") { |word| String.new(word) }
operation_on_words("String#replace") { |word| (+"").replace(word) }
operation_on_words("String#prepend") { |word| word.dup.prepend("un") }
operation_on_words("String#insert") { |word| word.dup.insert(2, "-") }
operation_on_words("String#[]=") { |word| word.dup[1, 2] = "x" }
operation_on_words("String#[] with a Range") { |word| word[1..-2] }
operation_on_words("String#slice!") { |word| word.dup.slice!(0, 2) }
operation_on_words("String#byteslice") { |word| word.byteslice(1, 3) }
operation_on_words("String#end_with?") { |word| word.end_with?("a", "ing") }
operation_on_words("String#delete_prefix") { |word| word.delete_prefix("r") }
operation_on_words("String#chomp", "%s\n", &:chomp)
operation_on_words("String#chop", &:chop)
operation_on_words("String#center") { |word| word.center(20, "*") }
operation_on_words("String#capitalize", &:capitalize)
operation_on_words("String#downcase in UTF-8", "É%s", &:downcase)
operation_on_words("String#casecmp") { |word| word.casecmp("Middle") }
operation_on_words("String#casecmp?") { |word| word.casecmp?("Middle") }
operation_on_words("String#reverse", &:reverse)
operation_on_words("String#succ", "%sz", &:succ)
operation_on_words("String#ord", &:ord)
operation_on_words("String#hex", "ff%s", &:hex)
operation_on_words("String#to_f", "12.5%s", &:to_f)
operation_on_words("String#partition", "key=%s") { |word| word.partition("=") }
operation_on_words("String#rpartition", "a/b/%s") { |word| word.rpartition("/") }
operation_on_words("String#split of short lines", "%s:a:b") { |word| word.split(":", 2) }
operation_on_words("String#tr of words", "%s-%s") { |word| word.tr("-", "_") }
operation_on_words("String#tr of words with ranges") { |word| word.tr("a-zA-Z", "n-za-mN-ZA-M") }
operation_on_words("String#delete of words") { |word| word.delete("aeiou") }
operation_on_words("String#count of words") { |word| word.count("a-m") }
operation_on_words("String#squeeze of words", "%s  %s") { |word| word.squeeze(" ") }
operation_on_words("String#dump", "%s\t", &:dump)
operation_on_words("String#undump", '"%s\n"', &:undump)
operation_on_words("String#upto") { |word| word.upto(word.succ).to_a }

operation_on_prose("String#bytes", &:bytes)
operation_on_prose("String#sum", &:sum)
operation_on_prose("String#each_line") { |text| text.each_line(&:size) }
operation_on_prose("String#lines with chomp") { |text| text.lines(chomp: true) }
operation_on_prose("String#each_char") { |text| text.each_char(&:ord) }
operation_on_prose("String#codepoints", accented: true, &:codepoints)
operation_on_prose("String#grapheme_clusters", accented: true, &:grapheme_clusters)
operation_on_prose("String#count") { |text| text.count("aeiou") }
operation_on_prose("String#count of newlines") { |text| text.count("\n") }
operation_on_prose("String#delete") { |text| text.delete("aeiou") }
operation_on_prose("String#squeeze", &:squeeze)
operation_on_prose("String#tr in UTF-8", accented: true) { |text| text.tr("éü", "eu") }
operation_on_prose("String#tr_s") { |text| text.tr_s("a-m", "*") }
operation_on_prose("String#swapcase", &:swapcase)
operation_on_prose("String#upcase in UTF-8", accented: true, &:upcase)
operation_on_prose("String#reverse in UTF-8", accented: true, &:reverse)
operation_on_prose("String#inspect of a text", accented: true, &:inspect)
operation_on_prose("String#include? that fails") { |text| text.include?("a needle") }
operation_on_prose("String#rindex") { |text| text.rindex("a needle") }
operation_on_prose("String#hash") { |text| text.hash.class }
