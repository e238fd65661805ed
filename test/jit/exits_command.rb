# Leaving compiled code: the interpreter finds every frame, variable and object as it would have left them itself.

require_relative "../support/jit"

# Calls that make `hot` compile, with no loop or block that would be compiled in its place.
def warm(arguments) = "hot(#{arguments})\n" * 7

test "an exit in an inlined method finishes its callers, and repeats no effect" do
  result = assert_compiled_run "[#{(2**62 + 1) * 2 + 3}, 8]", <<~RUBY
    $calls = 0
    def inner(n) = ($calls += 1) && n + 2
    def middle(n) = inner(n) * 2
    def hot(n) = 3 + middle(n)
    #{warm(1)}
    p [hot(2**62 - 1), $calls]
  RUBY
  assert_equal 1, row_of(result, "Object#hot").exits
end

test "an exit in an inlined block finishes the iterator" do
  assert_compiled_run "12.5", <<~RUBY
    def hot(list, sum = 0) = list.each { |item| sum += item } && sum
    #{warm("[1, 2]")}
    p hot([1, 2, 2.5, 3, 4])
  RUBY
end

test "a backtrace shows inlined frames" do
  frames = ["1:in 'Integer#/'", "1:in 'Object#inner'", "2:in 'block in Object#hot'", "2:in 'Array#map'",
            "2:in 'Object#hot'", "11:in '<main>'"]
  assert_compiled_run frames.map { "script.rb:#{_1}" }.join("\n"), <<~RUBY
    def inner(n) = 6 / n
    def hot(n) = [n].map { |item| inner(item) }
    #{warm(1)}begin
      hot(0)
    rescue ZeroDivisionError => e
      puts e.backtrace
    end
  RUBY
end

test "break, return and throw run the ensure clauses that they pass" do
  assert_compiled_run "[:broke, :returned, :thrown, 0]\n11", <<~RUBY
    $ensured = 0
    def guarded
      yield
    ensure
      $ensured += 1
    end
    def hot(n) = guarded { n == 1 and break :broke; n == 2 and return :returned; n == 3 and throw :out, :thrown; n }
    #{warm(0)}
    p [hot(1), hot(2), catch(:out) { hot(3) }, hot(0)], $ensured
  RUBY
end

test "a block that is captured late shares its variables" do
  assert_compiled_run "[12, 13]", <<~RUBY
    def run(keep, &block) = keep ? ($kept = block).call : yield
    def hot(keep, count = 10) = run(keep) { count += 1 } && count + 1
    #{warm(false)}
    p [hot(true), $kept.call + 1]
  RUBY
end

test "short-lived objects are not allocated" do
  assert_compiled_run "0", <<~RUBY
    Pair = Struct.new(:left, :right)
    class Box
      attr_reader :value
      def initialize(value) = @value = value
    end
    def hot(n) = Box.new([n, Pair.new(n, 1e300 * n)]).value[1].left + (1..n).end
    def allocated = GC.stat(:total_allocated_objects)
    #{warm(2)}
    before = allocated
    #{warm(2) * 10}
    p (allocated - before) / 70 # Reading the count allocates a little.
  RUBY
end

test "removed objects are rebuilt with their identities and cycles" do
  assert_compiled_run "[true, true, 2.5, 1.0e+300]", <<~RUBY
    class Link
      attr_accessor :other, :value
      def initialize(value) = (@value, @other = value, nil)
    end
    def hot(n)
      first = Link.new(n)
      second = Link.new(1e300)
      both = [first, second]
      first.other = second
      second.other = first
      first.value += 1
      return 0 if n.integer?

      [both[0].equal?(first), first.other.other.equal?(first), first.value, both[1].value]
    end
    #{warm(1)}
    p hot(1.5)
  RUBY
end

test "a replaced loop hands its variables back" do
  assert_compiled_run "[100, 50.0, #{3**100}]", <<~RUBY, names: ["loop in <main>"]
    count, half, power = 0, 0.0, 1
    while count < 100
      half += 0.5
      power *= 3
      count += 1
    end
    p [count, half, power]
  RUBY
end

test "a method whose loop was replaced is compiled whole once it has been called often" do
  assert_compiled_run "[200000]", <<~RUBY, options: %w[-j:wait]
    def hot
      count = 0
      count += 1 while count < 200_000
      count
    end
    p [#{"hot, " * 200}].uniq
  RUBY
end

test "a Struct made with fewer values than members has nil in the rest, and Data refuses" do
  assert_compiled_run "[[2, nil, nil], [nil, nil, nil], [nil], :refused]", <<~RUBY
    Triple = Struct.new(:first, :second, :third)
    Named = Struct.new(:name, keyword_init: true)
    Point = Data.define(:x, :y)
    def point(n) = (Point.new(n) rescue :refused)
    def hot(n) = [Triple.new(n).to_a, Triple.new.to_a, Named.new.to_a, point(n)]
    #{warm(2)}
    p hot(2)
  RUBY
end

test "an iterator's loop is replaced along with its block" do
  assert_compiled_run "[1225, :left]", <<~RUBY, names: ["loop in Integer#times with block in <main>"]
    sum = 0
    ending = 100.times { |n| n < 50 ? sum += n : (break :left) }
    p [sum, ending]
  RUBY
end

{
  "a method" => "def leaf = 100",
  "a singleton method" => "def self.leaf = 100",
  "a prepended module" => "Object.prepend(Module.new { def leaf = 100 })",
  "a constant" => "Object.send(:remove_const, :STEP)\nObject.const_set(:STEP, 100)",
  "an operator" => "Integer.class_eval { def *(other) = 100 }"
}.each do |what, change|
  test "running code sees #{what} change during a call" do
    assert_compiled_run "102", <<~RUBY
      STEP = 2
      def leaf = STEP * 1
      def hot(action) = leaf + (action.call && leaf)
      harmless = 1.method(:itself)
      #{warm("harmless")}
      def change = (#{change})
      p hot(method(:change))
    RUBY
  end
end

test "an unrelated definition cancels nothing" do
  result = assert_compiled_run "0", <<~RUBY
    STEP = 1
    def leaf = STEP
    def hot(n) = leaf + n
    #{warm(1)}
    class Other
      STEP = 2
      def leaf = 2
      def +(other) = 3
    end
    p RVM::JIT.stats[:invalidated]
  RUBY
  assert_equal 1, row_of(result, "Object#hot").versions
end

test "a fiber that is suspended in cancelled code resumes correctly" do
  assert_compiled_run "11", <<~RUBY
    def leaf = 1
    def hot(pause) = leaf + (pause.call && leaf)
    #{warm("1.method(:itself)")}
    fiber = Fiber.new { hot(Fiber.method(:yield)) }
    fiber.resume
    def leaf = 10
    GC.start
    p fiber.resume(true)
  RUBY
end

test "tracing sees the calls that were inlined" do
  assert_compiled_run "[:hot, :leaf]", <<~RUBY
    def leaf = 1
    def hot(n) = leaf + n
    #{warm(1)}
    calls = []
    TracePoint.new(:call) { |event| calls << event.method_id }.enable { hot(1) }
    p calls
  RUBY
end

test "a recursion that exits at every level overflows the stack like any other" do
  assert_compiled_run "[SystemStackError, SystemStackError]", <<~RUBY, options: [*EAGER, "-j:force-exit=1"]
    def hot(n) = n == 0 ? 0 : 1 + hot(n - 1)
    def overflow
      hot(-1)
    rescue SystemStackError => e
      e.class
    end
    #{warm(1)}
    p [overflow, Fiber.new { overflow }.resume]
  RUBY
end

test "a handler that calls again at the end of the stack stays within it" do
  assert_compiled_run "true", <<~RUBY, options: [*EAGER, "-j:force-exit=2"]
    $retries = 0
    def hot(n)
      n == 0 ? 0 : 1 + hot(n - 1)
    rescue SystemStackError
      ($retries += 1) < 5000 ? hot(n - 1) : 0
    end
    #{warm(1)}
    p Fiber.new { hot(-1) }.resume > 100
  RUBY
end

test "a mixin shows in the test of an object whose singleton class no call has looked into" do
  assert_compiled_run "true", <<~RUBY
    module Tagged; end
    def hot = @value || Tagged === self
    subject = Object.new
    singleton = class << subject; self; end
    unbound = Object.instance_method(:hot)
    #{"unbound.bind_call(subject)\n" * 7}
    singleton.include(Tagged)
    p unbound.bind_call(subject)
  RUBY
end

test "return and break pass through ensure clauses without an exit" do
  result = assert_compiled_run "[[4, :small], [:inner, :last, :outer, :inner, :outer], false]", <<~RUBY
    LOCK = Mutex.new
    def guarded(name)
      yield
    ensure
      $log << name
    end
    def hot(n)
      guarded(:outer) do
        guarded(:inner) { LOCK.synchronize { return :small if n < 2 } }
        guarded(:last) { break n * 2 }
      end
    end
    $log = []
    #{"hot(1); hot(2)\n" * 7}$log = []
    p [[hot(2), hot(1)], $log, LOCK.locked?]
  RUBY
  assert_equal 0, row_of(result, "Object#hot").exits
end

%w[return break].each do |jump|
  test "a #{jump} goes on after an exit in the ensure clause that held it up" do
    result = assert_compiled_run "[7, [nil, 2.5], [:last]]", <<~RUBY
      def error = $!
      def inner(n)
        yield
      ensure
        $seen = [error, n + 1]
      end
      def outer(n, &)
        inner(n, &)
        raise "not reached"
      ensure
        $last = [:last]
      end
      def hot(n) = outer(n) { #{jump} 7 }
      #{warm(1)}$last = nil
      p [hot(1.5), $seen, $last]
    RUBY
    assert_equal 1, row_of(result, "Object#hot").exits
  end
end

test "an ensure clause can overrule the return that it holds up" do
  assert_compiled_run "[:returned, [:overruled], :raised]", <<~RUBY
    def guarded(n)
      yield
    ensure
      return :overruled if n == 1
      raise "instead" if n == 2
    end
    def hot(n) = [guarded(n) { return :returned }]
    #{"hot(0); hot(1)\n" * 4}p [hot(0), hot(1), (hot(2) rescue :raised)]
  RUBY
end

test "return and break cross from one unit to another without an exit" do
  names = ["Object#hot", "Object#apart", "block in Object#hot"]
  options = [*EAGER, "-j:no-inline"]
  result = assert_compiled_run "[[:returned, 1], [:broke, 2], [:stayed, 3]]", <<~RUBY, names: names, options: options
    def apart = yield
    def hot(n, seen = 0)
      outcome = apart do
        seen = n
        return [:returned, seen] if n == 1
        break :broke if n == 2
        :stayed
      end
      [outcome, seen]
    end
    #{"hot(1); hot(2); hot(3)\n" * 5}p [hot(1), hot(2), hot(3)]
  RUBY
  assert_equal([0, 0, 0], names.map { |name| row_of(result, name).exits })
end

test "a compiled block cannot return to a method that has ended" do
  block_only = { options: [*EAGER, "-j:no-inline"], names: ["block in Object#hot"] }
  assert_compiled_run %(["unexpected return", "break from proc-closure"]), <<~RUBY, **block_only
    def keep(&block) = $kept = block
    def hot = keep { |how| how == 1 ? (return) : (break) }
    def attempt(how) = ($kept.call(how) rescue $!.message)
    hot
    #{"attempt(1); attempt(2)\n" * 5}p [attempt(1), attempt(2)]
  RUBY
end
