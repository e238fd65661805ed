# Regular expressions and their matches.

def offsets_of(pattern, subjects)
  subjects.map { |subject| pattern.match(subject)&.then { |match| Array.new(match.size) { match.byteoffset(_1) } } }
end

test "a pattern matches the same once it is hot" do
  subjects = ["", "ab\n", "aab-12 Sst", "x\nAB\n\n", "é1 ſK-ß$", "a{,2} \v\t", "\xFFa".b]
  [/(a)|(b)/, /^$/, /\Aa*?b\Z/, /(?<n>\w+)-?(?<n>\d{,2})/, /[^\W\d]+/i, /a{,2}|\{/, /(?i)ab|x/, /a(?i)b|x/, /ss/i,
   /. # comment
    \h/mx, /[a[b-d]]++\s/, /(a*)*b/, /(\S)*+\n|/, /(?<=a)b(?!\d)/, /(.)\1/, /\b[[:alpha:]]+\b/, /[[:punct:]]/, /^?a/,
   /[\]\-]|\x41/, /a{2}?b/, /(?m:.)\z/, Regexp.new("(a)(?<n>b)")].each do |pattern|
    cold = offsets_of(pattern, subjects)
    2000.times { subjects.each { |subject| pattern.match?(subject) } }
    assert_equal [pattern, cold], [pattern, offsets_of(pattern, subjects)]
  end
end

test "a look-behind may end a pattern" do
  assert_equal ["file.txt", "path/", "path/"],
               ["file".sub(/(?<=\w)\z/, ".txt"), "path".sub(%r{(?<!/)\z}, "/"), "path/".sub(%r{(?<!/)\z}, "/")]
end

test "=~ gives the start of the attempt, before any \\K" do
  assert_equal [2, 9, 9], ["a price: 42" =~ /price: \K\d+/, $~.begin(0), "a price: 42".index(/price: \K\d+/)]
end

test "names of groups and properties" do
  assert_equal "42", /(?<@id>\d+)/.match("no 42")[:@id]
  assert_match Regexp.new("\\p{AlPhA}".encode("EUC-JP"), Regexp::FIXEDENCODING), "a"
end

test "an interpolated escape keeps the encoding that it came in" do
  high = /[\x80-\xBF]/n
  assert_equal [Encoding::BINARY, true], [/#{high}+/.encoding, /#{high}+/.match?("\x90".b)]
  assert_raises(RegexpError, /encoding mismatch/) { /é#{high}/ }
end

test "a deep pattern compiles or raises, also in a Fiber" do
  [["(?:", ")"], ["(", ")*"], ["[", "]"], ["(?=", ")"]].product([300, 3000, 30_000]) do |(opening, closing), depth|
    outcome = Fiber.new do
      Regexp.new("#{opening * depth}a#{closing * depth}").match?("a")
    rescue RegexpError, SystemStackError
      :refused
    end.resume
    assert [true, :refused].include?(outcome)
  end
end

test "malformed patterns are refused" do
  ["(?<=a+)", "a{2,1}", "[\\d-a]", "(?<a>.)\\1", "(\\g<1>)", "\\p{Nothing}"].each do |source|
    assert_raises(RegexpError) { Regexp.new(source) }
  end
end

test "shorthands are ASCII, and brackets and boundaries are not" do
  assert_equal [%w[caf], %w[café], [], ["$"]],
               ["café".scan(/\w+/), "café".scan(/[[:alpha:]]+\b/), "٣".scan(/\d/), "é$".scan(/[[:punct:]]/)]
  assert_equal "és", "és"[/(?u)\w+/]
  assert_equal "s", "és"[/[^\W]/i]
end

test "assertions may be repeated" do
  assert_equal ["ab", "a", "a"], ["ab"[Regexp.new("a^?b")], "a"[Regexp.new("(?=a)*a")], "a"[Regexp.new("(?:\\b|x)+a")]]
end

test "a search that would backtrack for ever fails at once" do
  refute(/^(a*)*$/.match?("#{"a" * 5000}x"))
  refute(/(\w+\s?)+;/.match?("some words " * 30))
end

test "a match is found beyond places where backtracking would never end" do
  assert_equal [5002, 5003], /(a|aa)+$/.match("#{"a" * 5000}b\na").offset(0)
  assert_equal ["é é;", "é"], /(\p{L}+ \s?)+ ;/x.match("#{"some words " * 300}!é é;").to_a
  assert_equal ["aab", ""], /^(a*)*b/.match("#{"a" * 300}\naab").to_a
  assert_match(/#{"a?" * 40}#{"a" * 40}/, "a" * 40)
  assert_equal 0, "ab#{"a" * 300}".rindex(/(?:(?=a)a|a)+b/)
end

test "a search that fails from every start takes linear time" do
  assert_equal 600_001, "#{"ab" * 300_000}\nac".index(/(?:a|b)+c/)
  assert_equal 300_001, "#{"<" * 300_000}\n<>".index(/<.*?>/)
end

test "a timeout stops a search" do
  pattern = Regexp.new('^(a*)*\1b?$', timeout: 0.01)
  assert_raises(Regexp::TimeoutError) { pattern.match?("#{"a" * 100}x") }
end

test "a search that needs a deep stack finishes" do
  assert_equal 600_000, ("ab" * 300_000)[/(a|b)*/].size
end

test "MatchData" do
  subject = +"é 2024-01!"
  match = /(?<year>\d+)-(?<month>\d+)(?<day>-\d+)?/.match(subject)
  subject.clear
  assert_equal ["é ", "!", [2, 6], [3, 7]],
               [match.pre_match, match.post_match, match.offset(:year), match.byteoffset(1)]
  assert_equal({ "year" => "2024", "month" => "01", "day" => nil }, match.named_captures)
  assert_equal [{ month: "01" }, ["2024", nil]], [match.deconstruct_keys([:month]), match.values_at(1, :day)]
  assert_raises(IndexError, "undefined group name reference: hour") { match[:hour] }
end

test "a thread or fiber has its own last match" do
  "main" =~ /.+/
  threads = %w[one two].map do |word|
    Thread.new do
      before = $~
      word =~ /.+/
      Thread.pass
      [before, $&]
    end
  end
  assert_equal [[nil, "one"], [nil, "two"]], threads.map(&:value)
  assert_equal ["b", "main"], [Fiber.new { "b"[/b/] && $& }.resume, $&]
end

test "building and showing patterns" do
  assert_equal(/a\.b|(?i-mx:c)/, Regexp.union("a.b", /c/i))
  assert_equal ["(?mi-x:a)", "/a\\/b/x", 'a\ \n\*'],
               [/a/im.to_s, Regexp.new("a/b", "x").inspect, Regexp.escape("a \n*")]
  assert_same(/a/.class, Regexp.try_convert(/a/).class)
  assert_raises(RegexpError, "premature end of char-class: /[a/") { Regexp.new("[a") }
  assert_equal [true, false], [Regexp.linear_time?(/(a|b*)+\d{2}/), Regexp.linear_time?(/(a)\1/)]
end

test "encodings that do not fit are refused" do
  assert_raises(ArgumentError) { /a/.match?("\xFF") }
  assert_raises(Encoding::CompatibilityError) { /é/.match?("é".encode("ISO-8859-1")) }
  assert_equal 1, "éa".encode("ISO-8859-1") =~ /a/
end

test "the Age property covers all that a version of Unicode had assigned" do
  assert_equal %w[a €], "a€₹😀".scan(/\p{Age=3.2}/)
  assert_equal %w[₹ 😀], "a€₹😀".scan(/\p{^AGE=3.2}/)
  assert_equal %w[a 😀], "a€₹😀".scan(/[a\P{age=6.0}]/)
  assert_equal ["abc"], Array.new(2000) { "abc"[/\p{Age=1.1}+/] }.uniq
  assert_raises(RegexpError) { Regexp.new('\p{Age=3.3}') }
end
