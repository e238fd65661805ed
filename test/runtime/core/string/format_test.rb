# Kernel#format, Array#pack and String#unpack.

test "integers" do
  assert_equal "+0042|2a  |0b101|..f01|-ff", format("%+05d|%-4x|%#b|%x|%+x", 42, 42, 5, -255, -255)
  assert_equal "1180591620717411303424 017 12", format("%d %#o %d", 2**70, 15, "12")
end

test "floats, with near ties rounded to even" do
  assert_equal "  3.14|1.0e+20|0.0001|Inf|0.33", format("%6.2f|%.1e|%g|%f|%.2f", 3.14159, 1e20, 1e-4, 1 / 0.0, 1 / 3r)
  assert_equal %w[2.68 5.02 5.02 0.12 1.00 2.67], ([2.675, 5.015, 5.025, 0.125, 1.005, 2.6749].map { "%.2f" % _1 })
end

test "text, positions and names" do
  assert_equal "   é|ab|:a|€|b a", format("%4s|%.2s|%p|%c|", "é", "abc", :a, 0x20AC) + format("%2$s %1$s", "a", "b")
  assert_equal "1 02", format("%{a} %<b>02d", a: 1, b: 2)
  assert_raises(KeyError, "key<c> not found") { format("%<c>d", a: 1) }
  ["%d", "%", "%y", "%1$"].each { |layout| assert_raises(ArgumentError) { layout % [] } }
end

test "packing and unpacking are inverses" do
  { "CcnNvq>" => [255, -1, 258, 1 << 31, 1, -2], "eG" => [0.5, -1.25], "A4Z*a2" => %w[ab cd ef], "U*" => [233, 0x1F600],
    "B4H4" => %w[1010 c0de], "w2" => [300, 2**70], "m" => ["ab" * 50], "m0" => ["\xFF\xFE".b], "u" => ["abcd"],
    "M" => ["a=\xE9".b] }.each do |layout, values|
    assert_equal values, values.pack(layout).unpack(layout)
  end
  assert_equal ["\x01\x02".b, "YQ==", "YWI=\n"], [[258].pack("n"), ["a"].pack("m0"), ["ab"].pack("m")]
  assert_equal [Encoding::UTF_8, Encoding::BINARY], [[1].pack("U").encoding, [1, 1].pack("UC").encoding]
  assert_equal [[1, nil], 2], ["\1".unpack("CC"), "\1\2".unpack1("C", offset: 1)]
  assert_raises(ArgumentError, "invalid base64") { "YQ=".unpack1("m0") }
  assert_raises(ArgumentError, "too few arguments") { [].pack("C") }
end

test "a subnormal number in hexadecimal starts with 1" do
  assert_equal "0x1p-1074", format("%a", 5e-324)
end

test "unpack yields only what is there" do
  found = []
  "a".unpack("C3") { |number| found << number }
  assert_equal [[97], [97, nil, nil]], [found, "a".unpack("C3")]
end

test "compressed integers of any size" do
  numbers = [0, 127, 128, 2**56, (2**62) - 1, 2**64, 3**100_000]
  assert_equal [numbers, "\0\x7F\x81\0".b], [numbers.pack("w*").unpack("w*"), numbers.first(3).pack("w*")]
end
