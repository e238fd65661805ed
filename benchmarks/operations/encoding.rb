# Encodings, and converting between them.

operation_on_words("Encoding.find") { Encoding.find("iso-8859-15").name }
operation_on_words("Encoding.compatible?") { |word| Encoding.compatible?(word, "é").name }
operation_on_words("String#force_encoding") { |word| word.b.force_encoding("UTF-8") }
operation_on_words("String#encode of ASCII") { |word| word.encode("UTF-8") }
operation_on_words("String#encode of words", "é%s") { |word| word.encode("ISO-8859-1").bytesize }
operation_on_words("String#unicode_normalize of words", "é%s") { |word| word.unicode_normalize(:nfd).bytesize }

operation_on_prose("String#valid_encoding?", accented: true) { |text| text.b.force_encoding("UTF-8").valid_encoding? }
operation_on_prose("String#ascii_only?") { |text| text.b.force_encoding("UTF-8").ascii_only? }
operation_on_prose("String#scrub", accented: true) { |text| text.b.force_encoding("US-ASCII").scrub }
operation_on_prose("String#encode to UTF-16", accented: true) { |text| text.encode("UTF-16LE").encode("UTF-8") }
operation_on_prose("String#encode by table", accented: true) { |text| text.encode("Windows-1252").encode("UTF-8") }
operation_on_prose("String#encode replacing", accented: true) { |text| text.b.encode("UTF-8", undef: :replace) }
operation_on_prose("String#encode newlines") { |text| text.encode(newline: :crlf) }

operation_on_prose "Encoding::Converter#convert", accented: true do |text|
  converter = Encoding::Converter.new("UTF-8", "EUC-JP")
  text.lines.sum { |line| converter.convert(line).bytesize }
end
