# Operations that compiled code does in place give the interpreter's results at their edges.
#
# Each expression becomes a method that is compiled for usual operands and then meets every pair of unusual ones: first
# in that version, which has to exit, and then in the versions that have learnt from the exits.

require_relative "../support/jit"

INTEGERS = "[0, 1, -1, 2, -7, 2**31, -2**31, 2**53 + 1, 2**62 - 1, -2**62, 2**62, -2**63, 2**64 + 5]".freeze
FLOATS = "[0.0, -0.0, 0.5, -0.5, 2.5, -7.25, 1e-320, 1e308, 2.0**53, 2.0**62, -2.0**62, 1/0.0, -1/0.0, 0/0.0]".freeze
INDEXES = "[0, 1, 2, 3, 5, -1, -3, -4, 2**62 - 1, -2**62, 2**64, 1.5, nil]".freeze

def edge_script(expressions, usual, lefts, rights) = <<~RUBY
  RVM::JIT.pause
  #{expressions.each_with_index.map { |expression, index| "def edge#{index}(a, b) = (#{expression})" }.join("\n")}
  NAMES = Array.new(#{expressions.size}) { :"edge\#{_1}" }
  def outcome(name, left, right)
    [send(name, left, right), left].inspect
  rescue StandardError => e
    [e.class, e.message].inspect
  end
  NAMES.each { |name| 6.times { send(name, #{usual}) } }
  3.times do
    RVM::JIT.resume
    RVM::JIT.wait
    RVM::JIT.pause
    NAMES.product(#{rights}) do |name, right|
      #{lefts}.each { |left| puts "\#{name}(\#{left.inspect}, \#{right.inspect}) \#{outcome(name, left, right)}" }
    end
  end
RUBY

def assert_edges(expressions, usual:, lefts:, rights:)
  script = edge_script(expressions, usual, lefts, rights)
  compiled = succeeding(*EAGER, "-j:no-osr", "-j:p", script: script)
  expected = succeeding(script: script).stdout.lines
  assert_nil(expected.zip(compiled.stdout.lines).find { |wanted, printed| wanted != printed })
  assert_equal [], (expressions.select.with_index { |_, index| row_of(compiled, "Object#edge#{index}").compiled.zero? })
end

def operators(names) = names.split.map { |name| "a #{name} b" }

test "integer arithmetic" do
  more = ["-a", "~a", "a.abs", "a**2", "a.div(b)", "a.divmod(b)", "a / 4", "a % 4", "a / -1", "a % -3", "a.to_f",
          "(a * b) & 0xffffffff", "(a * b + 1) % 1_000_003", "(a * a + b) % b", "(a & 255) * b", "(a + b) - b",
          "(a % 8 - 4) / 3", "(a >> 60) % 5", "[a, b].min", "[a, b].max", "(a..b).cover?(1)", "(a...b) === 2"]
  assert_edges operators("+ - * / % & | ^ < <= > >= == != <=>") + more, usual: "7, 2", lefts: INTEGERS, rights: INTEGERS
end

test "shifts and bits" do
  assert_edges operators("<< >>") + ["a[b]", "(a << b) & 0xffff", "(a << 40) & 0xff_ffff_ffff_ffff", "(a & 3) << b"],
               usual: "7, 2", lefts: INTEGERS, rights: "[0, 1, -1, 31, 60, 61, 62, 63, 64, 65, -63, -64, 200]"
end

test "float arithmetic" do
  more = %w[-a a.abs a.to_i a.floor a.ceil a.round a**2 Math.sqrt(a) Math.log(a) Math.sin(a) Math.exp(a)]
  more += ["a * b + a", "!(a < b)", "a + 0.0", "Math.atan2(a, b)"]
  assert_edges operators("+ - * / % ** < <= > >= == !=") + more, usual: "2.5, 2.0", lefts: FLOATS, rights: FLOATS
end

test "integers with floats" do
  expressions = operators("+ * / % < >= ==").flat_map { |forward| [forward, forward.tr("ab", "ba")] }
  assert_edges expressions, usual: "7, 2.5", lefts: INTEGERS, rights: FLOATS
end

test "arrays" do
  expressions = ["a[b]", "a.at(b)", "a[b] = 9", "a[b] += 1", "a << b", "a.pop", "a.shift", "a.first", "a.last",
                 "a.size", "a.empty?", "a == [1, 2, b]", "x, y = a\n[y, x]", "a[0] = 4\na[b] = 5\na[0]",
                 "[1, 2, 3][b]", "Array.new(b, 0)"]
  assert_edges expressions, usual: "[1, 2, 3], 1", rights: INDEXES,
                            lefts: "[[], [1], [1, 2, 3], [1, 2, 3].freeze, [*1..60].drop(2), Class.new(Array)[1, 2]]"
end

test "strings" do
  expressions = ["a.getbyte(b)", "a.setbyte(b, 200)\na.valid_encoding?", "a.size", "a.bytesize", "a.empty?",
                 "a[b]", "a << 'é'", "a << b", "a == 'é'"]
  lefts = %([+"", +"abc", +"é", "abc".freeze, "é".b, +"\\xff", "a".encode("UTF-16LE"), "x" * 300])
  assert_edges expressions, usual: "+'abc', 1", lefts: lefts, rights: INDEXES
end

test "hashes" do
  lefts = "[{}, { 1 => 2, 1.5 => 3 }, Hash.new(7), Hash.new { |_, key| [key] }, { 1 => 2 }.freeze, " \
          "{ 2**64 => 1 }.compare_by_identity, (0..20).to_h { [_1, _1] }]"
  assert_edges ["a[b]", "a[b] = 1", "a.key?(b)", "a.empty?", "a.each { |key, _| a[b] = key }"],
               usual: "{ 1 => 2 }, 1", lefts: lefts, rights: "[0, 1, 1.0, 1.5, 2**64, nil, :a, 'a', [1]]"
end

test "questions about an object" do
  expressions = ["a.respond_to?(:size)", "a.respond_to?(:puts)", "a.respond_to?(:absent)", "a.instance_of?(String)",
                 "a.to_s.class", "a.to_s.equal?(a)", "a.to_sym", "a.is_a?(Comparable)", "a.frozen?"]
  answering = "Class.new(String) { def respond_to_missing?(*) = true }.new('c')"
  hiding = "(+'d').tap { _1.singleton_class.send(:private, :size) }"
  assert_edges expressions, usual: "+'a', 1", lefts: "[+'a', 'b'.freeze, #{answering}, #{hiding}, :e, 1]", rights: "[1]"
end

test "respond_to? follows later definitions" do
  assert_compiled_run "[false, true, false, true]", <<~RUBY
    def hot(object) = object.respond_to?(:late)
    def settled = Array.new(12) { hot(1) }.last
    answers = [settled]
    class Integer; def late = 1; end
    answers << settled
    Integer.send(:private, :late)
    answers << settled
    class Integer; def respond_to_missing?(*) = true; end
    p answers << settled
  RUBY
end

# Each is a method that numbers, symbols and nil normally lack, and an expression that would call it.
{
  "class Integer; def to_ary = [1, 2]; end" => ["pass(5) { |_, second| second }", "2"],
  "class Integer; def method_missing(*) = [1, 2]; def respond_to_missing?(*) = true; end" =>
    ["pass(5) { |_, second| second }", "2"],
  "def nil.==(_) = true" => ["[1 == value, 1 != value, 1 === value]", "[true, false, true]"],
  "def nil.to_str = ''; def nil.==(_) = true" => ["'a' == value", "true"]
}.each do |definition, (expression, expected)|
  test "#{expression} follows #{definition}" do
    assert_compiled_run "[#{expected}, #{expected}]", <<~RUBY
      def pass(value) = yield(value)
      def hot(value) = #{expression}
      #{"hot(nil)\n" * 7}
      #{definition}
      first = hot(nil)
      #{"hot(nil)\n" * 20}
      p [first, hot(nil)]
    RUBY
  end
end

test "a literal that is compared or appended shows the changes made to it" do
  assert_compiled_run '[true, true, "-ab"]', <<~RUBY
    def hot(text)
      literal = "a"
      before = literal == "a"
      literal << "b"
      [before, text == literal, +"-" << literal]
    end
    #{"hot('ab')\n" * 7}
    p hot("ab")
  RUBY
end

test "a method with ** or ... is inlined where it is given no keywords" do
  result = assert_compiled_run "[[1, {}], [2, {late: 2}], [3, {}], false]", <<~RUBY, options: [*EAGER, "-j:v=2"]
    def last(value, **options) = [value, options]
    def middle(value, **options)
      options[:late] = value if value == $late
      last(value, **options)
    end
    def first(...) = middle(...)
    def hot(value) = first(value)
    $late = 0
    #{"hot(0); hot(1)\n" * 3}$late = 2
    p [hot(1), hot(2), hot(3), hot(1)[1].equal?(hot(1)[1])]
  RUBY
  %w[first middle last].each { |name| assert_match(/inlined Object##{name} /, result.stderr) }
end
