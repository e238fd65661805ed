# The backtracker, with and without checkpoints, and PCRE2's machine code must find the same matches.

class PatternMaker
  CHARACTERS = ["a", "b", "c", "ab", "é", "É", "ß", "k", "1", " ", "\\n", "日", ".", "\\w", "\\W", "\\d", "\\s", "\\S",
                "[ab]", "[^a]", "[^\\W\\d]", "[\\w&&[^a]]", "[[:alpha:]]", "[^\\W[:upper:]]", "[[:^punct:]]", "\\p{Lu}",
                "[^\\p{Ll}1]", "[é-ü]"].freeze
  ANCHORS = ["^", "$", "\\A", "\\z", "\\Z", "\\b", "\\B", "\\G"].freeze
  GROUPS = ["(", "(", "(?:", "(?:", "(?>", "(?=", "(?!", "(?i:", "(?m:", "(?a:", "(?u:"].freeze
  QUANTIFIERS = ["*", "+", "?", "*?", "+?", "??", "*+", "++", "{2}", "{1,2}", "{,2}", "{2,}", "{1,2}?"].freeze
  ASCII = ["a", "a", "b", "b", "c", "A", "1", "_", "-", " ", "\n"].freeze
  BEYOND_ASCII = ["a", "b", "é", "É", "ß", "s", "日", "\u212A", "1", " ", "\n"].freeze

  def initialize(seed) = @random = Random.new(seed)

  def pattern
    Regexp.new(alternatives(2))
  rescue RegexpError
    retry
  end

  def subjects = [ASCII, BEYOND_ASCII].flat_map { |alphabet| Array.new(4) { some(7) { pick(alphabet) }.join } }

  private

  def pick(choices) = choices[@random.rand(choices.size)]
  def some(most, &item) = Array.new(1 + @random.rand(most), &item)
  def alternatives(depth) = some(2) { some(3) { item(depth) }.join }.join("|")

  def item(depth)
    case @random.rand(depth.zero? ? 12 : 20)
    when 0..9 then repeated(pick(CHARACTERS))
    when 10..11 then pick(ANCHORS)
    when 12 then "(?<#{pick(["=", "!"])}#{some(2) { pick(CHARACTERS) }.join("|")})"
    when 13 then "(#{pick(CHARACTERS)})\\1"
    else repeated("#{pick(GROUPS)}#{alternatives(depth - 1)})")
    end
  end

  def repeated(source) = @random.rand(3).zero? ? source + pick(QUANTIFIERS) : source
end

def groups_found(pattern, subject)
  match = pattern.match(subject)
  match && Array.new(match.size) { |group| match.byteoffset(group) }
end

# Many of the generated patterns are doubtful.
def silently
  verbose = $VERBOSE
  $VERBOSE = nil
  yield
ensure
  $VERBOSE = verbose
end

# The block's result, and how many searches this engine decided meanwhile.
def counting(engine)
  before = RVM.regexp_stats[engine]
  [yield, RVM.regexp_stats[engine] - before]
end

# Searches until machine code takes over, if it ever does. With a back-reference, one search might take for ever.
def warm(pattern, subjects)
  texts = subjects.map { |subject| subject * 10 }
  Regexp.timeout = 0.001
  (1..500).find { counting(:machine_code) { texts.each { |text| pattern.match?(text) } }.last > 0 }
rescue Regexp::TimeoutError
  nil
ensure
  Regexp.timeout = nil
end

test "generated patterns match alike cold and hot" do
  maker = PatternMaker.new(12)
  searches = Array.new(300) do
    pattern = silently { maker.pattern }
    subjects = maker.subjects
    cold, cold_count = counting(:backtracking) { subjects.map { |subject| groups_found(pattern, subject) } }
    subjects.partition(&:ascii_only?).each { |alike| warm(pattern, alike) }
    hot, hot_count = counting(:machine_code) { subjects.map { |subject| groups_found(pattern, subject) } }
    assert_equal [pattern, subjects.zip(cold)], [pattern, subjects.zip(hot)]
    [cold_count, hot_count].min
  end
  assert searches.sum > 1000, "only #{searches.sum} searches ran on both engines"
end

test "generated patterns match alike with checkpoints" do
  maker = PatternMaker.new(13)
  trap = "#{"~" * 20}\n"
  searches = Array.new(100) do
    source = silently { maker.pattern.source }
    next 0 if source.include?("\\1") # A back-reference rules checkpoints out.

    # The first alternative fails at the start of the text, but only after much backtracking.
    direct, trapped = silently { ["~*", "(?:~|~~?)*"].map { |start| /\A#{start}[!?]|(?<!~|\A)(?:#{source})/ } }
    subject = trap + maker.subjects.last
    found, count = counting(:with_checkpoints) { groups_found(trapped, subject) }
    assert_equal [source, subject, groups_found(direct, subject)], [source, subject, found]
    count
  end
  assert searches.sum > 40, "only #{searches.sum} searches used checkpoints"
end

test "Unicode sets hold the same characters cold and hot" do
  characters = [*0..0x300, *0x2000..0x2200, 0x3000, 0x4E00, 0x1D400, 0x1F600].map { |code| code.chr("UTF-8") }
  [/[[:alpha:]]/, /[^[:alnum:]]/, /[[:word:]]/, /[[:space:]]/, /\p{Upper}/, /[\p{Lower}_]/, /[^\W[:digit:]]/,
   /\b./m].each do |pattern|
    cold = characters.select { |character| character.rindex(pattern) } # Machine code only searches forwards.
    pattern.match?("é" * 200_000)
    assert_equal [pattern, cold], [pattern, characters.grep(pattern)]
  end
end
