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

operation_on_words("Regexp#=~") { |word| word =~ /[aeiou]{2}/ }
operation_on_words("Regexp#===") { |word| /\A[a-m]/ === word }
operation_on_words("Regexp ignoring case") { |word| word.match?(/\b(?:AB|RS)\w*/i) }
operation_on_words("Regexp with a property", "é%s") { |word| word[/\p{L}+/] }
operation_on_words("Regexp with interpolation") { |word| /\A#{word[0]}\w+/.match?(word) }
operation_on_words("Regexp.new") { |word| Regexp.new("(#{word})+\\s[a-z]*").source }
operation_on_words("Regexp.escape", "%s.rb (1)") { |word| Regexp.escape(word) }
operation_on_words("Regexp.union") { |word| Regexp.union(word, "a.b", /c/).source }
operation_on_words("Regexp#to_s") { /(?<key>\w+)=/i.to_s }
operation_on_words("Regexp.last_match") { |word| word =~ /(.)(.)/ && Regexp.last_match(2) }
operation_on_words("String#sub with groups") { |word| word.sub(/(\w)(\w)/, '\2\1') }
operation_on_words("String#gsub of words", "%s %s") { |word| word.gsub(/\s+/, "-") }
operation_on_words("String#gsub that finds nothing") { |word| word.gsub(/[<>&]/, "") }
operation_on_words("String#start_with? a Regexp") { |word| word.start_with?(/[r-t]/) }
operation_on_words("String#match") { |word| word.match(/(.)$/)[1] }

operation_on_prose("String#gsub with a Hash") { |text| text.gsub(/[ae]/, "a" => "4", "e" => "3") }
operation_on_prose("String#scan with groups", accented: true) { |text| text.scan(/(\S)(\S+)/) }
operation_on_prose("String#scan at boundaries", accented: true) { |text| text.scan(/\b[r-t]\w*\b/) }
operation_on_prose("String#split with a Regexp") { |text| text.split(/\s+/) }
operation_on_prose("String#rindex with a Regexp") { |text| text.rindex(/\d/) }
operation_on_prose("Regexp that fails on a text") { |text| text.match?(/(.*) (.*) (.*);/) }
operation_on_prose("Regexp with a back-reference") { |text| text.scan(/(\w)\1/) }

def operation_on_matches(name, &work)
  operation(name) do |size|
    matches = words(size).map { |word| /(?<user>\w+)@(?<host>\w+)/.match("to #{word}@example.org") }
    -> { matches.map(&work) }
  end
end

operation_on_matches("MatchData#[] with a name") { |match| match[:host] }
operation_on_matches("MatchData#captures", &:captures)
operation_on_matches("MatchData#named_captures", &:named_captures)
operation_on_matches("MatchData#names", &:names)
operation_on_matches("MatchData#offset") { |match| match.offset(1) }
operation_on_matches("MatchData#values_at") { |match| match.values_at(2, 1) }
operation_on_matches("MatchData#deconstruct_keys") { |match| match.deconstruct_keys([:user]).values }
operation_on_matches("MatchData#pre_match", &:pre_match)
