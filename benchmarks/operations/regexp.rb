# Regular expressions, and the methods of String that search with one.

operation "String#gsub with a block" do |size|
  text = prose(size)
  -> { text.gsub(/[a-e]\w+/, &:upcase) }
end

operation "String#scan" do |size|
  text = prose(size)
  -> { text.scan(/\w+/) }
end

operation "Regexp#match?" do |size|
  list = words(size)
  -> { list.count { |word| /[aeiou].*z/.match?(word) } }
end

operation "Regexp#match" do |size|
  list = words(size).map { |word| "#{word}@example.org" }
  -> { list.map { |address| /(\w+)@(\w+)/.match(address)[1] } }
end
