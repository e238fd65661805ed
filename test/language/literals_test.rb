# Literals of every kind.

test "numbers" do
  assert_equal [255, 8, 8, 5, 1000, 10], [0xff, 0o10, 010, 0b101, 1_000, 0d10]
  assert_equal [1500.0, 0.015], [1.5e3, 1.5e-2]
  assert_equal [Rational(3, 2), Complex(0, 2), Complex(0, Rational(1, 2))], [1.5r, 2i, 0.5ri]
  assert_equal 1 << 64, 18_446_744_073_709_551_616
  assert_equal(-4, -2**2)
end

test "strings and symbols" do
  assert_equal [7, 9, 27, 32, 65, 65, 1, 0xe9], "\a\t\e\s\101\x41\C-a\u00e9".codepoints
  assert_equal "a\\n'", 'a\n\''
  assert_equal ["a (b) 3", "a\#{1}", "ab"], [%(a (b) #{1 + 2}), %q(a#{1}), "a" "b"]
  assert_equal [["a b", "c"], %w[a3 b], [:a, :b3]], [%w[a\ b c], %W[a#{3} b], %I[a b#{3}]]
  assert_equal ["a", :"a b", :a3, :[]=], [?a, %s(a b), :"a#{3}", "[]=".to_sym]
end

test "heredocs" do
  first, second = <<~ONE, <<-'TWO'
    a #{1 + 1}
      b
  ONE
   raw #{x}\n
  TWO
  assert_equal "a 2\n  b\n", first
  assert_equal "   raw \#{x}\\n\n", second
end

test "collections and ranges" do
  x = 1
  assert_equal({ x: 1, "y z": 2, 3 => 4, w: 5 }, { x:, "y z": 2, 3 => 4, **{ w: 5 }, **nil })
  assert_equal [1, 2, 3, 4], [*nil, x, *2..3, *4]
  assert_equal [Range.new(1, nil), Range.new(nil, 2, true)], [(1..), (...2)]
end

test "string literals are fresh unless a magic comment freezes them" do
  strings = Array.new(2) { "text" }
  refute strings[0].equal?(strings[1]) || strings[0].frozen?
  assert eval("# frozen_string_literal: true\n'text'").frozen?
  assert_equal Encoding::ISO_8859_1, eval("# encoding: iso-8859-1\n__ENCODING__".b)
end

test "a magic comment takes every name of an encoding" do
  names = Encoding.name_list - %w[locale external filesystem internal]
  names.select { |name| Encoding.find(name).ascii_compatible? && !name.match?(/:|utf-8-mac/i) }.each do |name|
    assert_equal Encoding.find(name), eval("# coding: #{name}\n__ENCODING__".b)
  end
  assert_equal Encoding::UTF_8, eval("# Its coding: utf-8.\n__ENCODING__".b)
  assert_equal [0x83, 0x5C], eval("# coding: csWindows31J\n'\x83\x5C'".b).bytes
end

test "regexps and their frame-local match" do
  assert_equal 1, "xaby" =~ /(a)(b)(c)?/
  assert_equal ["x", "ab", "y", "a", "b", nil], [$`, $&, $', $1, $+, $3]
  Class.new { def match_elsewhere = "z" =~ /z/ }.new.match_elsewhere
  assert_equal "ab", $~[0]
  /(?<year>\d+)/ =~ "in 1999"
  assert_equal "1999", year
  assert_equal [/1/, /1/], ([1, 2].map { |n| /#{n}/o })
end
