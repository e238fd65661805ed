# Strings: their parts, searching, rewriting and comparing.

test "indexing counts characters, from either end" do
  text = +"añb€c"
  assert_equal ["ñ", "€c", "ñb€", nil, "", nil], [text[1], text[-2..], text[1, 3], text[5], text[5, 1], text[-6]]
  text[1..2] = "-"
  assert_equal ["a-€c", 4, 6], [text, text.size, text.bytesize]
  assert_equal ["€", "a-c"], [text.slice!(2), text]
  assert_raises(IndexError, "index 9 out of string") { text[9] = "x" }
  assert_raises(FrozenError) { "a".freeze << "b" }
end

test "positions in a long UTF-8 String stay right as it changes" do
  characters = Array.new(600) { |index| %w[a é € 😀][index * index % 7 % 4] }
  text = characters.join
  check = lambda do
    positions = [0, 599, 300, 299, 420, 33, -1, -500, characters.size]
    assert_equal characters.values_at(*positions), (positions.map { |position| text[position] })
    assert_equal [characters.size, characters.rindex("€")], [text.size, text.rindex("€")]
  end
  check.call
  [text, characters].each { |sequence| sequence << "ü" }
  check.call
  [text, characters].each { |sequence| sequence[10] = "ß" }
  check.call
  [text, characters].each { |sequence| sequence.insert(2, "😀").reverse! }
  check.call
  text.setbyte(text.b.index("a"), 0xFF)
  assert_equal [false, characters.size], [text.valid_encoding?, text.size]
end

test "walking along a long UTF-8 String by index takes linear time" do
  text = "é" * 40_000
  assert_equal 40_000, ((0...text.size).count { |index| text[index] == "é" })
end

test "eating a long String from the front takes linear time" do
  rest = "é word, " * 5000
  count = 0
  count += 1 while (rest = /\A\S+ /.match(rest)&.post_match)
  assert_equal 10_000, count
  assert_equal 5000, ("あ word," * 5000).encode("Shift_JIS").split(",").size
end

test "a part of a valid String is valid only between characters" do
  text = "aé€b".dup.tap(&:valid_encoding?)
  assert_equal [true, false, true], [text[3].ascii_only?, text.byteslice(2, 4).valid_encoding?, text[1].valid_encoding?]
  text[1, 2] = "x"
  assert text.ascii_only?
end

test "slices and copies do not see each other's changes" do
  original = "x" * 1000
  part = original[100, 800]
  copy = original.dup
  original[100] = "a"
  part << "b"
  assert_equal ["a", "x", "xb", "x" * 1000], [original[100], part[0], part[-2..], copy]
end

test "searching" do
  text = "déjà vu, déjà"
  assert_equal [9, 9, 11, nil], [text.index("déjà", 1), text.rindex(/d.jà/), text.byterindex("d"), text.index("z")]
  assert_equal 5, "blablabla".rindex(/.{3}/, 5)
  assert_equal 41, "#{"a" * 42}b".index("ab")
  assert_equal [["a", "=", "b=c"], ["a=b", "=", "c"]], ["a=b=c".partition("="), "a=b=c".rpartition(/=/)]
  assert_equal [true, false], ["é".start_with?("x", /é/), "é".start_with?("\xC3")]
end

test "splitting" do
  assert_equal [%w[a é c], ["a", "b  c "], ["a\0b"]], [" a \té\nc ".split, " a b  c ".split(" ", 2), "a\0b".split]
  assert_equal [["a", "", "b"], ["a", "", "b", ""]], ["a,,b,".split(","), "a,,b,".split(",", -1)]
  assert_equal %w[a - b], "a-b".split(/(-)|(x)/)
  assert_equal [["a\n", "b"], %w[a b], ["a\n\n", "b"]],
               ["a\nb".lines, "a\r\nb".lines(chomp: true), "a\n\n\nb".lines("")]
  assert_equal ["e\u0301", "🇫🇷"], "e\u0301🇫🇷".grapheme_clusters
end

test "substitution" do
  assert_equal "2/1 \\", "1-2 x".gsub(/(\d)-(?:(\d))/, '\2/\1').sub("x") { "\\" }
  assert_equal ["-a-é-", "&lt;>"], ["aé".gsub("", "-"), "<>".gsub(/</, "<" => "&lt;")]
  seen = []
  "a1b2".gsub(/\d/) { seen << $~ }
  assert_equal [[1, 2], [3, 4]], (seen.map { |match| match.offset(0) })
  assert_equal [[%w[a 1], %w[b 2]], "b2"], ["a1b2".scan(/(\w)(\d)/), $&]
  assert_nil (+"a").gsub!(/b/, "c")
end

test "character sets" do
  assert_equal %w[hippo h*ll* hero], ["hello".tr("el", "ip"), "hello".tr("^hl", "*"), "hello".tr_s("l", "r")]
  assert_equal ["a\\", "cafe", 3], ["a\\b".delete("\\b"), "café".tr("é", "e"), "a-b-".count("a\\-")]
  assert_equal "a bb", "a   bb".squeeze(" ")
  assert_raises(ArgumentError) { "a".delete("z-a") }
end

test "case" do
  assert_equal %w[STRASSE Élan éLAN İ], ["straße".upcase, "éLAN".capitalize, "Élan".swapcase, "i".upcase(:turkic)]
  assert_equal [0, -1, 1, true], ["aB".casecmp("Ab"), "a".casecmp("AB"), "b".casecmp("A"), "Ä".casecmp?("ä")]
end

test "trimming, padding, counting on and numbers" do
  assert_equal ["a", "a\n", "é", "*-a*-*"], [" a\0".strip, "a\n\r\n".chomp, "é€".chop, "a".center(6, "*-")]
  assert_equal %w[aaa Ba0 2.0 100], %w[zz Az9 1.9 99].map(&:succ)
  assert_equal %w[08 09 10], "08".upto("10").to_a
  assert_equal [-12, 12, 1000, 0, 2**64, 255], [*%w[-12 12a 1_000 - 18446744073709551616].map(&:to_i), "ff".hex]
end

test "inspect, dump and undump" do
  text = "é\n\"\#{\e"
  assert_equal '"\u00E9\n\"\#{\e"', text.dump
  assert_equal text, text.dump.undump
  assert_equal '"\xFF"', "\xFF".inspect
  wide = "é".encode("UTF-16LE")
  assert_equal wide, wide.dump.undump
  assert_raises(RuntimeError, "unterminated dumped string") { '"a'.undump }
end

test "Symbols" do
  assert_equal [":a?", ':"a b"', ":[]=", ':"9"'], [:a?, :"a b", :[]=, :"9"].map(&:inspect)
  assert_equal [true, true, :AB, 2, "b"], [:ab.start_with?(/a/), :a=.end_with?("="), :ab.upcase, :ab.size, :ab[1]]
  assert_same :ab.name, :ab.name
  assert_same :ab.to_proc, :ab.to_proc
  assert_raises(EncodingError) { "\xFF".to_sym }
end

test "a frozen String is deduplicated in place" do
  text = "made #{rand}".freeze
  assert_same text, -text
  assert_same text, -text.dup
end

test "a title-case letter swaps both of its parts" do
  assert_equal ["dŽ", "\u1F00\u0399"], ["ǅ".swapcase, "ᾈ".swapcase]
end

test "succ counts in the letters of the encoding" do
  assert_equal ["ba", "b0", "\xE0-".b], ["az".succ, "a9".succ, "ß-".encode("ISO-8859-1").succ.b]
end

test "a range in tr leaves out codes that are not characters" do
  from, to = %w[ﾏ-ﾓ マ-モ].map { |list| list.encode("Shift_JIS") }
  assert_equal "マミムメモ", "ﾏﾐﾑﾒﾓ".encode("Shift_JIS").tr(from, to).encode("UTF-8")
end

test "to_i reads as far as the number goes" do
  assert_equal [12, 1000, 255, 5, 0, 10**20],
               ["12px".to_i, "1_000".to_i, "0xff".hex, "0b101".to_i(2), "-".to_i, "1#{"0" * 20}".to_i]
end

test "setbyte keeps positions right" do
  text = "é#{"a" * 200}é"
  assert_equal 202, text.size
  text.setbyte(100, 98)
  assert_equal ["b", 202], [text[99], text.size]
  text.setbyte(0, 98)
  assert_equal [false, 203], [text.valid_encoding?, text.size]
end

test "title case differs from upper case" do
  assert_equal %w[აბგ ᾈα ʼN Ssa], %w[აბგ ᾀα ŉ ßa].map(&:capitalize)
end

test "iterators that stop early do not read the rest" do
  text = "é b\n" * 500_000
  firsts = Array.new(2000) do
    [text.each_line.first, text.each_codepoint.first, text.each_grapheme_cluster.first, text.split { |word| break word }]
  end
  assert_equal [["é b\n", 0xE9, "é", "é"]], firsts.uniq
end

test "split yields the fields that it would return" do
  [[",", 0], [",", -1], [/(,)/, 0], [/,/, 3], ["", 0]].each do |arguments|
    assert_equal ",a,,b,,".split(*arguments), ",a,,b,,".enum_for(:split, *arguments).to_a
  end
end

test "tr tells apart lists of the same bytes in other encodings, and recovers from a bad one" do
  assert_equal "xe", "ée".tr("é", "x")
  assert_equal "xxe", "ée".b.tr("é".b, "x")
  assert_raises(ArgumentError) { "abc".tr("z-a", "xy") }
  assert_equal "xxe", "ée".b.tr("é".b, "x")
end
