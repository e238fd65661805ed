# Packing values into bytes.

operation "Array#pack and String#unpack" do |size|
  list = numbers(size)
  -> { list.pack("N*").unpack("N*") }
end

operation_on_words("Array#pack of a record") { |word| [1, word.size, word, 2.5].pack("Cna8G") }
operation_on_words("String#unpack of a record", "%s%s%s") { |word| word.unpack("Cna4N") }
operation_on_words("String#unpack1") { |word| word.unpack1("N") }
operation_on_prose("Base64") { |text| [text].pack("m").unpack1("m") }
operation_on_prose("Hexadecimal digits") { |text| text.unpack("H*").pack("H*") }
operation_on_prose("Packing bytes") { |text| text.unpack("C*").pack("C*") }
operation_on_prose("Packing code points", accented: true) { |text| text.unpack("U*").pack("U*") }
