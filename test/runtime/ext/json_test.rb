require "json"

test "a key of a String subclass is written as a plain string" do
  markup = Class.new(String) { def to_json(*) = "true" }
  assert_equal '{"a":true}', JSON.generate({ markup.new("a") => markup.new("b") })
end
Coordinates = Struct.new(:x) { def to_json(*details) = { json_class: "Coordinates", x: x }.to_json(*details) }
def Coordinates.json_create(fields) = new(fields["x"])

test "documents are parsed" do
  assert_equal({ "a" => [1, -25.0, true, nil], "b" => {} }, JSON.parse('{"a": [1, -2.5e1, true, null], "b": {}}'))
  assert_equal "é😀\n/", JSON.parse('"\u00e9\ud83d\ude00\n\/"')
  assert_equal 123456789012345678901234567890, JSON.parse("123456789012345678901234567890")
  assert_equal [1], JSON.parse("/* note */ [1] // more")
  assert_equal ["é"], JSON.parse('["é"]'.encode("UTF-16LE"))
  assert_equal({ "ab" => 1, "aab" => 2, "acb" => 3 }, JSON.parse('{"ab": 1, "aab": 2, "acb": 3}'))
end

test "options change what is parsed" do
  assert_equal({ a: { b: 1 } }, JSON.parse('{"a": {"b": 1}}', symbolize_names: true))
  assert(JSON.parse('[["a"]]', freeze: true)[0][0].frozen?)
  assert_equal [1], JSON.parse("[1,]", allow_trailing_comma: true)
  assert_equal "[-Infinity]", JSON.parse("[-Infinity]", allow_nan: true).inspect
  assert_equal "1.10", JSON.parse("1.10", decimal_class: String)
  assert_equal Set[1], JSON.parse("[1, 1]", array_class: Set)
  assert_equal 3, JSON.parse(Coordinates.new(3).to_json, create_additions: true).x
  assert_nil(JSON.load(""))
  assert_equal [2], JSON.load("[1]", proc { |value| Integer === value ? value + 1 : value })
end

test "malformed documents are refused with a position" do
  assert_raises(JSON::ParserError, "unexpected end of input at line 1 column 1") { JSON.parse("") }
  assert_raises(JSON::ParserError, "expected ',' or ']' after array value at line 1 column 4") { JSON.parse("[1 2]") }
  assert_raises(JSON::ParserError, "expected object key, got 'a:' at line 1 column 2") { JSON.parse("{a: 1}") }
  assert_raises(JSON::ParserError, "invalid number: '01]' at line 1 column 2") { JSON.parse("[01]") }
  assert_raises(JSON::ParserError, "unexpected end of input, expected closing \" at line 1 column 6") do
    JSON.parse('"open')
  end
  assert_raises(JSON::ParserError, "incomplete surrogate pair at '\\ud800\"' at line 1 column 2") do
    JSON.parse('"\ud800"')
  end
  assert_raises(JSON::ParserError, "unexpected token 'NaN' at line 1 column 1") { JSON.parse("NaN") }
  assert_raises(JSON::ParserError, "unexpected token at end of stream '1' at line 1 column 3") { JSON.parse("1 1") }
  assert_raises(JSON::ParserError, "duplicate key \"a\" at line 1 column 1") do
    JSON.parse('{"a":1,"a":2}', allow_duplicate_key: false)
  end
  assert_raises(TypeError, "no implicit conversion of nil into String") { JSON.parse(nil) }
end

test "nesting is limited in both directions" do
  assert_equal [], JSON.parse("#{"[" * 100}#{"]" * 100}").flatten
  assert_raises(JSON::NestingError, "nesting of 101 is too deep") { JSON.parse("[" * 100_000) }
  assert_raises(JSON::NestingError) { JSON.generate([[1]], max_nesting: 1) }
  assert_raises(ArgumentError, "exceed depth limit") { JSON.dump([[1]], 1) }
end

test "values are generated" do
  assert_equal("{\"a\":[1,2.0,null],\"3\":\"b\",\"c\":\"1..2\"}",
               JSON.generate({ a: [1, 2.0, nil], 3 => :b, "c" => 1..2 }))
  assert_equal "\"q\\\"\\\\\\n\\u0001é\"", "q\"\\\n\u0001é".to_json
  assert_equal '"[1e+20,0.0000001,1e-12,1180591620717411303424]"', JSON.generate([1e20, 1e-7, 1e-12, 2**70]).inspect
  assert_equal "\"\\\"\\\\u00e9\\\\ud83d\\\\ude00\\\"\"", JSON.generate("é😀", ascii_only: true).inspect
  assert_equal "\"<\\/\\u2028\"", JSON.generate("</\u2028", script_safe: true)
  assert_equal([2, 11, 9, 6, 35, 13, 6, 4, 1],
               JSON.pretty_generate({ a: [], b: [Coordinates.new(1)] }).lines.map(&:size))
  assert_equal "[{ }]", JSON.generate([JSON::Fragment.new("{ }")])
  assert_equal "[[1,2]]", JSON::Coder.new { |object| object.to_a }.dump([1..2])
end

test "a long document survives the round trip" do
  document = Array.new(300) { |size| { "text" => "é\n#{"x" * size * 17}", "size" => size } }
  assert_equal document, JSON.parse(JSON.pretty_generate(document))
end

test "what JSON cannot hold is refused" do
  assert_raises(JSON::GeneratorError, "NaN not allowed in JSON") { JSON.generate(Float::NAN) }
  assert_raises(JSON::GeneratorError, "source sequence is illegal/malformed utf-8") { JSON.generate("\xff") }
  assert_raises(JSON::GeneratorError, "Range not allowed in JSON") { JSON.generate([1..2], strict: true) }
end

test "a key whose to_s is of a String subclass is written by its to_json" do
  shouting = Class.new(String) do
    def to_s = self
    def to_json(*) = "\"#{upcase}\""
  end
  assert_equal '{"KEY":1}', JSON.generate({ shouting.new("key") => 1 })
end

test "objects with the same names stay apart" do
  list = JSON.parse('[{"a":1,"b":2},{"a":3,"b":4},{"b":5,"a":6},{"a":7,"a":8},{"a":9,"a":0}]', allow_duplicate_key: true)
  list[0]["c"] = 0
  assert_equal [[["a", 3], ["b", 4]], [["b", 5], ["a", 6]], [["a", 8]], [["a", 0]]], list.drop(1).map(&:to_a)
end

test "numbers with few decimals are read and written exactly" do
  random = Random.new(1)
  numbers = Array.new(2000) { (random.rand(10**random.rand(1..16)) - 5) / (10.0**random.rand(0..3)) } + [-0.0, 0.0001]
  numbers.reject! { |number| number >= 1e15 }
  assert_equal numbers.inspect.delete(" "), JSON.generate(numbers)
  assert_equal numbers.inspect, JSON.parse(numbers.inspect).inspect
end

test "an escape is found at any place in a string" do
  (0..20).to_a.product(["\"", "\\", "\n", "\0"]) do |place, special|
    text = "é! #[]#{"x" * 14}".insert(place, special)
    assert_equal [text], JSON.parse(JSON.generate([text]))
  end
end

test "a name is not mistaken for an earlier one that it resembles" do
  assert_equal [["a\\b"], ["a\b"], ["a"], ["a\"b"], ["a"], ["ab"]],
               JSON.parse('[{"a\\\\b":1},{"a\\b":1},{"a":1},{"a\\"b":1},{"a":1},{"ab":1}]').map(&:keys)
end

test "a Symbol is written as its name, unless it has a to_json of its own" do
  assert_equal '["plain","two\\nlines","é"]', JSON.generate([:plain, :"two\nlines", :é])
  Symbol.define_method(:to_json) { |*| size.to_s }
  assert_equal "[5]", JSON.generate([:plain])
ensure
  Symbol.remove_method(:to_json)
end

test "an escape is found at any place in a long string" do
  [0, 15, 16, 33, 69, 70].each do |place|
    assert_equal %(["#{("x" * 70).insert(place, "\\t")}"]), JSON.generate([("x" * 70).insert(place, "\t")])
  end
end
