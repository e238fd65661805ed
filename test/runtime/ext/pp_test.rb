require "pp" # rubocop:disable Lint/RedundantRequireStatement
Shelf = Struct.new(:label, :items)
def layout(object, width) = PP.pp(object, +"", width).lines(chomp: true)

test "what fits stays on one line, and the outermost group breaks first" do
  record = { name: "rvm", "tags" => %w[one two], "a b": { deep: [1..2, nil] } }
  assert_equal ["{name: \"rvm\", \"tags\" => [\"one\", \"two\"], \"a b\": {deep: [1..2, nil]}}"], layout(record, 79)
  assert_equal(["{name: \"rvm\",", " \"tags\" => [\"one\", \"two\"],", " \"a b\": {deep: [1..2, nil]}}"],
               layout(record, 30))
  assert_equal 9, layout(record, 12).size
  assert_equal '["#<struct Shelf", " label=:top,", " items=Set[1, 2]>"]', layout(Shelf.new(:top, Set[1, 2]), 20).inspect
  assert_equal ["\"one\\n\" +", "\"two\""], layout("one\ntwo", 8)
  assert(PP.singleline_pp(record, +"") == record.inspect)
end

test "cycles are cut" do
  list = [1]
  list << list << Shelf.new(list)
  assert_equal "\"[1, [...], #<struct Shelf label=[...], items=nil>]\\n\"", list.pretty_inspect.inspect
end

test "text is filled to a width" do
  fill = ->(printer) { %w[aa bb cc dd].each { |word| printer.tap { printer.text(word) }.fill_breakable } }
  assert_equal "aa bb\n cc dd\n ", PrettyPrint.format(+"", 6) { |printer| printer.nest(1) { fill.call(printer) } }
end

test "a subclass of Set and a File::Stat have layouts of their own" do
  assert_equal "#<Tags(): {:a, :b}>\n", Class.new(Set).set_temporary_name("Tags()")[:a, :b].pretty_inspect
  assert_match(/\A#<File::Stat\n dev=0x\h+,\n ino=\d+,\n mode=0\d+ \(directory rwx/, File.stat("/").pretty_inspect)
end

test "pp passes over a member whose reader is gone, and keeps a flagged Hash" do
  assert_equal "#<data kept=2>\n", Data.define(:gone, :kept) { remove_method :gone }.new(1, 2).pretty_inspect
  assert_equal "[{}]\n", [Hash.ruby2_keywords_hash({})].pretty_inspect
end
