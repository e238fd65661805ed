# Rules of the language that few programs meet.

test "defined? of an attribute assignment asks about the setter" do
  list = []
  assert_equal ["method", nil, "assignment"], [defined?(list[0] = 1), defined?(list.absent = 1), defined?(list[0] += 1)]
  eval("defined?(list.push(1).size); nil")
  assert_equal [], list
end

test "a backslash joins the lines of a squiggly heredoc after their indentation has gone" do
  assert_equal "a\nbc\n", eval("<<~A\n  a\n  b\\\n  c\nA\n")
  assert_equal "xA\n", eval("<<A\nx\\\nA\nA\n")
end

test "return in a singleton class body leaves the method around it" do
  object = Object.new
  def object.answer
    class << self
      return :inner
    end
    :outer
  end
  assert_equal :inner, object.answer
end

test "ensure clauses nested in one another all run, whether or not something is raised" do
  nested = (1..10).inject("nil") { |inner, level| "begin; yield #{level}; ensure; log << #{level}; #{inner}; end" }
  object = Object.new
  object.instance_eval("def run(log) = #{nested}")
  assert_equal 100, object.run(log = []) { |level| level * 10 }
  assert_equal 10.downto(1).to_a, log
  assert_raises(RuntimeError, "7") { object.run(log = []) { |level| raise level.to_s if level == 7 } }
  assert_equal 10, log.size
end

test "a class is announced as a constant before it is announced as a subclass" do
  events = []
  outer = Module.new { define_singleton_method(:const_added) { |name| events << name } }
  parent = Class.new { define_singleton_method(:inherited) { |_child| events << :inherited } }
  outer.module_eval("class Child < parent; end")
  assert_equal %i[Child inherited], events
end

test "refinements reach symbol blocks, to_proc and respond_to?" do
  refinements = Module.new do
    refine(Integer) { def doubled = self * 2 }
    refine(String) { def to_proc = proc { self } }
  end
  results = nil
  Module.new do
    using refinements
    results = [[1, 2].map(&:doubled), [1].map(&"text"), 1.respond_to?(:doubled)]
  end
  assert_equal [[2, 4], ["text"], true], results
end

test "a mixin that comes late changes calls that have already run" do
  base = Class.new { def name = :base }
  child = Class.new(base) { def name = [super] }
  object = child.new
  ask = -> { object.name }
  3.times { ask.call }
  child.include(Module.new { def name = :included })
  assert_equal [:included], ask.call
  child.prepend(Module.new { def name = :prepended })
  assert_equal :prepended, ask.call
end

test "near misses are syntax errors" do
  ["{:a!=>1}", "a = 1 rescue puts 2", "case 1\nelse 2\nend", "def m; class A; end; end"].each do |source|
    assert_raises(SyntaxError) { eval(source) }
  end
end

test "an ensure clause does not see the exception of a rescue clause that was left by a jump" do
  seen = :nothing
  [1].each do
    raise "rescued"
  rescue RuntimeError
    next
  ensure
    seen = $!
  end
  assert_nil seen
end

test "rare spellings" do
  holder = Module.new { def self.Call = yield }
  assert_equal 1, eval("holder::Call { 1 }")
  assert_equal 2, eval("def holder.memo = self::MEMO ||= 2; holder.memo")
  assert_equal [1, 2], eval("(\n  a,\n  b\n) = 1, 2\n[a, b]")
  assert_equal 3, eval("->key:\n3 { key }.call")
  assert_equal [true], eval("def holder.list(*all) = all; def holder.pass(...) = list(...,); holder.pass(not false)")
  assert_equal [:twin],
               Class.new { class_eval("def one; end; alias %s[twin] %s[one]; undef %s(one)") }.instance_methods(false)
end

test "empty keywords add nothing to an Array" do
  none = {}
  assert_equal [[], [1], [1, { a: 1 }]], [[**none], [1, **none], [1, **none, **{ a: 1 }]]
end

test "a lambda is placed at its opening brace" do
  assert_equal 2, eval("->(a,\nb) {\n}", nil, "text", 1).source_location[1]
end

test "a tracer of a global variable may assign to it" do
  trace_var(:$doubled) { $doubled *= 2 }
  $doubled = 4
  assert_equal 8, $doubled
ensure
  untrace_var(:$doubled)
end

test "a curried Proc passes on the block of its last call" do
  assert_equal 30, ->(a, b, &block) { block.call(a + b) }.curry[1].call(2) { _1 * 10 }
end

{
  "class << self; return; end" => "Invalid return",
  "x = begin; ensure return; end" => "void value",
  "def f(...) = g(&)" => "no anonymous block parameter",
  "*a&.b = 1" => "multiple assignment destination",
  "proc { _1; _1 = 2 }" => "Can't assign to numbered parameter",
  "def (1; 2).f; end" => "singleton method for literals",
  "case 1; in [a:]; end" => "implicit hash",
  "0x1.5" => "unexpected fraction",
  "x = \\ 1" => "escaped space",
  "<<``\n" => "unterminated heredoc"
}.each do |source, problem|
  test "#{source.inspect} is refused" do
    assert_raises(SyntaxError, Regexp.new(problem)) { eval(source) }
  end
end
