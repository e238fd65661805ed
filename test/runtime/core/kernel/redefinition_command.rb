# The core library is partly written in Ruby, but a program's definitions must not show through it.

test "top-level methods named after Kernel's functions change nothing in the core library" do
  assert_equal "#<Method: Object#twice(a) script.rb:4>\nqueue empty\n", rvm(script: <<~RUBY).stdout
    def format(*) = "mine"
    def raise(*) = nil
    def proc = nil
    def twice(a) = a * 2
    p method(:twice)
    begin
      Queue.new.pop(true)
    rescue ThreadError => e
      puts e.message
    end
  RUBY
end

test "replacing methods of Array, Hash and String changes nothing in the core library" do
  assert_equal "#<struct Point x=1>\n:mine\n1\n", rvm(script: <<~RUBY).stdout
    class Array; def map = :mine; def join(*) = :mine; def compact = :mine; end
    class Hash; def to_a = :mine; def fetch(*) = :mine; end
    class String; def start_with?(*) = :mine; end
    class NilClass; def nil? = false; end
    Point = Struct.new(:x)
    p Point.new(1), [1].map, Thread.new { 1 }.value
  RUBY
end

test "a replaced Proc#call is reached through a block parameter" do
  script = <<~RUBY
    def run(&block) = block.call
    9.times { run { 1 } }
    Proc.prepend(Module.new { def call = super + 1 })
    p(run { 1 })
  RUBY
  [[], %w[-j:wait -j:threshold=2 -j:no-store]].each { |flags| assert_equal "2\n", rvm(*flags, script: script).stdout }
end

test "an exception is raised although its backtrace method is broken" do
  ["undef backtrace", "def backtrace(extra) = extra", "def backtrace = raise"].each do |change|
    script = "class Exception; #{change}; end; begin; raise 'boom'; rescue => e; puts e.message; end"
    assert_equal "boom\n", rvm(script: script).stdout
  end
end

test "replacing methods is warned of" do
  assert_equal <<~TEXT, rvm("-w", "-W:performance", script: <<~RUBY).stderr
    script.rb:1: warning: Redefining 'Float#%' disables interpreter and JIT optimizations
    script.rb:3: warning: method redefined; discarding old one
    script.rb:2: warning: previous definition of one was here
    script.rb:4: warning: redefining 'object_id' may cause serious problems
  TEXT
    class Float; undef %; end
    class Pair; def one = 1; def two = 2
      alias one two
      attr_reader :object_id
    end
    module Tools; module_function; def tool = 1; module_function :tool; end
  RUBY
end

test "a built-in library does not take over a constant of the program" do
  assert_match(/Zlib is not a module \(Integer\) \(TypeError\)/, rvm(script: "Zlib = 1; require 'zlib'").stderr)
end

test "an interrupt that arrives during a finalizer is not lost" do
  assert_equal "stop\n", rvm(script: <<~RUBY).stdout
    started = Queue.new
    finalizer = proc { started << 1; sleep 0.05 }
    Thread.new { started.pop; Thread.main.raise("stop") }
    begin
      20.times { ObjectSpace.define_finalizer(Object.new, finalizer) }
      GC.start
      sleep 10
    rescue RuntimeError => e
      puts e.message
    end
    exit!($stdout.flush && true)
  RUBY
end

test "a replaced each, size or conversion shows only where CRuby would call it" do
  assert_equal "[[1, 2], {1 => 2}, [3], [[1, 3]], [2], Set[1], [1, 2]]\n[[:mine], 9, 1.0]\n", rvm(script: <<~RUBY).stdout
    class Array; def each = yield(:mine); def size = 9; def to_a = :mine; def <<(_) = :mine; def [](*) = :mine; end
    class Hash; def each = :mine; def size = 9; def []=(*); end; end
    class Range; def begin = :mine; end
    class Integer; def times = :mine; def to_f = 1.0; end
    p [(1..2).first(2), Hash[[[1, 2]]], { 1 => 3 }.fetch_values(1), [1].product([3]), (1..2).max(1), Set[1], 1.step(2).to_a]
    p [[1].each_with_object([]) { |element, list| list.push(element) }, [1].each_entry.size, Math.sqrt(4)]
  RUBY
end
