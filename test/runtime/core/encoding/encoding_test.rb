# Encodings, and converting between them.

test "text survives a round trip" do
  { "UTF-16BE" => "a€😀", "UTF-32LE" => "a😀", "UTF-16" => "é", "ISO-8859-1" => "é", "Windows-1252" => "€",
    "Shift_JIS" => "\\日本", "EUC-JP" => "日本", "ISO-2022-JP" => "a日本b", "UTF8-MAC" => "é" }.each do |name, text|
    converted = text.encode(name)
    assert_equal [name, text], [converted.encoding.name, converted.encode("UTF-8")]
  end
  assert_equal ["\xFE\xFF\0a".b, "\e$BF|\e(B".b], ["a".encode("UTF-16").b, "日".encode("ISO-2022-JP").b]
  assert_equal "\x93\xFA".b, "\xC6\xFC".encode("Shift_JIS", "EUC-JP").b
end

test "what cannot be converted is described" do
  error = assert_raises(Encoding::UndefinedConversionError, "U+20AC from UTF-8 to ISO-8859-1") do
    "€".encode("ISO-8859-1")
  end
  assert_equal ["€", Encoding::ISO_8859_1], [error.error_char, error.destination_encoding]
  error = assert_raises(Encoding::InvalidByteSequenceError, '"\xE3" followed by "a" on UTF-8') do
    "\xE3a".encode("UTF-16LE")
  end
  assert_equal ["a", false], [error.readagain_bytes, error.incomplete_input?]
  assert_raises(Encoding::ConverterNotFoundError, "code converter not found (UTF-8 to none)") { "é".encode("none") }
end

test "replacements and decorations leave the last match alone" do
  "x" =~ /x/
  assert_equal "a??", "a€\xFF".encode("US-ASCII", invalid: :replace, undef: :replace)
  assert_equal "EUR", "€".encode("US-ASCII", fallback: { "€" => "EUR" })
  assert_equal '"&lt;&#xE9;&quot;"', '<é"'.encode("US-ASCII", xml: :attr)
  assert_equal ["a\nb\n", "a\r\n"], ["a\r\nb\r".encode(universal_newline: true), "a\n".encode(newline: :crlf)]
  assert_equal "x", $&
end

test "a character is kept, replaced as asked, or refused" do
  [["\u{E0067}", "Windows-1252"], ["¥", "Shift_JIS"], ["¥", "EUC-JP"], ["é", "ISO-2022-JP"],
   ["ｱ", "ISO-2022-JP"]].each do |character, name|
    assert_raises(Encoding::UndefinedConversionError) { character.encode(name) }
    assert_equal "a?b", "a#{character}b".encode(name, undef: :replace).b
  end
  assert_equal [0x5E9, 0x5C1], "\xF9\xD1".encode("UTF-8", "Windows-1255").codepoints
  assert_raises(Encoding::InvalidByteSequenceError) { "\x85".encode("UTF-8", "EUC-JP") }
  assert_equal ["\xED\xA0\xBD\xED\xB8\x80".b, 1], ["😀".encode("CESU-8").b, "😀".encode("CESU-8").size]
end

test "every byte of a table comes back as it went in" do
  %w[ISO-8859-2 ISO-8859-15 KOI8-R Windows-1251 Windows-1255 IBM437 macRoman].each do |name|
    known = (0..255).map { |byte| byte.chr(name) }.reject { |text| text.encode("UTF-8", replace: "").empty? }
    assert known.size > 220
    assert_equal known.join, known.join.encode("UTF-8").encode(name)
  end
end

test "a Converter takes its input in pieces" do
  converter = Encoding::Converter.new("UTF-8", "UTF-16BE")
  assert_equal ["", "\x20\xAC".b, ""],
               [converter.convert("\xE2\x82").b, converter.convert("\xAC").b, converter.finish.b]
  converter = Encoding::Converter.new("EUC-JP", "ISO-8859-1")
  source = +"a\xA4bc"
  result = +""
  assert_equal [:invalid_byte_sequence, "a", "c"], [converter.primitive_convert(source, result), result, source]
  assert_equal [:finished, "abc"], [converter.primitive_convert(source, result), result]
end

test "invalid bytes and mixed encodings" do
  assert_equal ["a\uFFFDb", "a<e381>"], ["a\xFFb".scrub, "a\xE3\x81".scrub { |bytes| "<#{bytes.unpack1("H*")}>" }]
  assert_equal [Encoding::BINARY, nil], [("a" + "\xFF".b).encoding, Encoding.compatible?("é", "\xFF".b)]
  assert_raises(Encoding::CompatibilityError) { "é" + "\xFF".b }
  assert_equal [Encoding::Windows_31J, "ASCII-8BIT"], [Encoding.find("sjis"), Encoding.aliases["BINARY"]]
end

test "normal forms" do
  assert_equal ["é", "e\u0301", "fi"],
               ["e\u0301".unicode_normalize, "é".unicode_normalize(:nfd), "ﬁ".unicode_normalize(:nfkc)]
  refute "e\u0301".unicode_normalized?
  assert_raises(Encoding::CompatibilityError) { "\xFF".b.unicode_normalize }
end
