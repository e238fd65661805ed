# StringScanner.
require "strscan"

test "scanning moves on only when it matches" do
  scanner = StringScanner.new("é = -0x1f;")
  assert_equal [nil, "é", 3, "-"], [scanner.scan(/=/), scanner.getch, scanner.skip(/\s*=\s*/), scanner.check("-")]
  assert_equal [-31, 10, 9, ";"], [scanner.scan_integer(base: 16), scanner.pos, scanner.charpos, scanner.rest]
  assert_equal [5, false], [scanner.unscan.pos, scanner.matched?]
  assert_raises(StringScanner::Error) { scanner.unscan }
  assert scanner.terminate.eos?
end

test "the last match" do
  scanner = StringScanner.new("on 1-2-3-4-5.")
  assert_equal "on 1-2", scanner.scan_until(/(?<a>\d)-(?<b>\d)(?<c>x)?/)
  assert_equal ["2", %w[1 2] + [nil], "on ", "-3-4-5."],
               [scanner[:b], scanner.captures, scanner.pre_match, scanner.post_match]
  scanner.scan(/(-)(3)(-)(4)(-)(5)/)
  assert_equal [7, "5", "-3-4-5"], [scanner.size, scanner[-1], scanner.dup.matched]
  assert_raises(IndexError) { scanner[:b] }
end

test "anchors follow the position unless they are fixed" do
  [[false, 300], [true, 1]].each do |fixed, expected|
    scanner = StringScanner.new("a" * 300, fixed_anchor: fixed)
    nil while scanner.skip(/\Aa/)
    assert_equal expected, scanner.pos
  end
end

test "the String may change under the scanner" do
  text = +"abc"
  scanner = StringScanner.new(text)
  scanner.scan(/a(bc)/)
  scanner << "d"
  assert_equal "d", scanner.peek(5)
  text.clear
  assert_equal [nil, nil, ""], [scanner[1], scanner.scan(//), scanner.rest]
end

test "named_captures has the names of a pattern that failed" do
  scanner = StringScanner.new("ab")
  scanner.scan(/(?<x>z)/)
  assert_equal({ "x" => nil }, scanner.named_captures)
  assert_equal({}, scanner.reset.named_captures)
end
