require "stringio"
require "yaml"

test "documents are loaded" do
  assert_equal({ "a" => [1, 2.5, nil, true], "b" => "é\n" }, YAML.safe_load("a: [1, 2.5, ~, yes]\nb: |\n  é\n"))
  assert_equal [{"k" => "v"}, {"k" => "v"}], YAML.safe_load("- &x {k: v}\n- *x", aliases: true)
  assert_equal [1, "two"], YAML.load_stream(StringIO.new("--- 1\n--- two\n"))
  assert_equal "é", YAML.safe_load("é".encode("ISO-8859-1"))
  assert_equal 2, YAML.parse("\n\n- x").root.start_line
  assert_equal "#<KeyError: lost>", YAML.unsafe_load("!ruby/exception:KeyError {message: lost}").inspect
  assert_raises(ArgumentError, "undefined class/module Nope") { YAML.unsafe_load("!ruby/object:Nope {}") }
end

test "values are dumped" do
  assert_equal("---\na:\n- 1\n- b:\n:c: |-\n  two\n  lines\nd: '1'\n",
               { "a" => [1, { "b" => nil }], c: "two\nlines", "d" => "1" }.to_yaml)
  assert_equal "---\na:\n    b: 1\n", YAML.dump({ "a" => { "b" => 1 } }, indentation: 4)
  assert_equal "--- \"word word\n  word word\n  word \"\n", YAML.dump("word " * 5, line_width: 10)
  assert_equal "[1..2, Set[1], (1/1), \"\\xFF\"]", YAML.unsafe_load(YAML.dump([1..2, Set[1], 1r, "\xff".b])).inspect
end

test "malformed documents are refused with a position" do
  assert_raises(Psych::SyntaxError) { YAML.load("a: [1\nb: 2", filename: "in.yml") }
  assert_raises(Psych::SyntaxError, "(<unknown>): invalid leading UTF-8 octet at line 1 column 1") do
    YAML.load("a: \xff")
  end
  assert_raises(RuntimeError, "expected STREAM-START") { Psych::Emitter.new(StringIO.new).end_mapping }
end
