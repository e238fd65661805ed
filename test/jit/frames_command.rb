# Compiled code keeps less of a frame than the interpreter does. These programs must not be able to tell.

require_relative "../support/jit"

def seven_times(call) = "#{call}\n" * 7

# Each is a way to read the caller's frame that the JIT cannot find by the name of the call.
{
  "send with a literal name" => "Regexp.send(:last_match, 0)",
  "a Method" => "READER.call(0)",
  "an alias" => "Regexp.latest(0)",
  "Regexp#~" => "line.gets && ~/b/ && 'b'"
}.each do |route, expression|
  test "$~ and $_ can be read through #{route}" do
    assert_compiled_run "b", <<~RUBY
      require "stringio"
      READER = Regexp.method(:last_match)
      Regexp.singleton_class.alias_method :latest, :last_match
      def hot(line) = line.string =~ /b/ && #{expression}
      #{seven_times("hot(StringIO.new('ab'))")}
      puts hot(StringIO.new("ab"))
    RUBY
  end
end

test "a send that first names eval after compilation finds the variables and the block" do
  assert_compiled_run "[2, true]", <<~RUBY
    def hot(name, text)
      unread = 1 + 1
      $effect = true
      send(name, text)
    end
    #{seven_times("hot(:String, '') {}")}
    p hot(:eval, "[unread, block_given?]") {}
  RUBY
end

# Each calls a harmless method while it is compiled, and then `eval` from the same place.
{
  "Method#call" => ["callee.call(text)", "method(:String)", "method(:eval)"],
  "bind_call" => ["callee.bind_call(self, text)", "method(:String).unbind", "method(:eval).unbind"],
  "a Method's Proc" => ["[text].map(&callee)[0]", "method(:String).to_proc", "method(:eval).to_proc"],
  "send" => ["send(callee, text)", ":String", ":eval"],
  "public_send" => ["Kernel.public_send(callee, text)", ":String", ":eval"],
  "an alias" => ["callee.run(text)", "Class.new { def run(text) = text }.new",
                 "Class.new { public alias_method :run, :eval }.new"]
}.each do |route, (call, harmless, reader)|
  test "the first read of a compiled frame through #{route} finds its variables and its match" do
    assert_compiled_run '[2, "b"]', <<~RUBY
      def hot(callee, text)
        unread = 1 + 1
        "abc" =~ /b/
        #{call}
      end
      harmless = #{harmless}
      #{seven_times("hot(harmless, '')")}
      reader = #{reader}
      #{seven_times("hot(harmless, '')")}
      p hot(reader, "[unread, $&]")
    RUBY
  end
end

test "an inlined method's block is one Proc, however often it is asked for" do
  assert_compiled_run "[true, false]", <<~RUBY
    def converted(&block) = block
    def twice(&block) = [block, converted(&block)]
    def hot = [1, 2].map { twice {} }
    #{seven_times("hot")}
    first, second = hot
    p [first[0].equal?(first[1]), first[0].equal?(second[0])]
  RUBY
end

test "a block is still the same Proc after the exit that its capture causes" do
  assert_compiled_run "true", <<~RUBY
    def keep(wanted, &block) = ($kept = block if wanted)
    def relay(wanted, &block) = send(+"keep", wanted, &block) && block.equal?($kept)
    def hot(wanted) = relay(wanted) {}
    #{seven_times("hot(false)")}
    p hot(true)
  RUBY
end

test "each turn of a loop passes a new Proc" do
  assert_compiled_run "20", <<~RUBY
    def converted(&block) = block
    def hot(procs = {}.compare_by_identity)
      procs[converted {}] = true while (@turns = @turns.to_i + 1) <= 20
      procs.size
    end
    #{seven_times("@turns = 0; hot")}
    @turns = 0
    p hot
  RUBY
end

# Each makes an object, keeps what is needed to watch it, and asks whether it is still there.
{
  "a finalizer" => ["Tempfile.new", "held.path", "File.exist?(watch)"],
  "a weak reference" => ["Object.new", "WeakRef.new(held)", "watch.weakref_alive?"],
  "a lock" => ["File.open(rand.to_s, 'w')", "held.flock(File::LOCK_EX) && held.path",
               "File.open(watch) { !_1.flock(File::LOCK_EX | File::LOCK_NB) }"],
  "a pipe" => ["IO.pipe", "held.first", "watch.read_nonblock(1, exception: false) == :wait_readable"],
  "a descriptor" => ["File.open(__FILE__)", "held.fileno", "File.exist?(\"/proc/self/fd/\#{watch}\")"],
  "ObjectSpace" => ["Watched.new", "Watched", "ObjectSpace.each_object(watch).count > 0"]
}.each do |means, (making, watching, asking)|
  test "a variable that is never read again keeps its object alive for #{means}" do
    assert_compiled_run "[true]", <<~RUBY
      autoload :Tempfile, "tempfile"
      autoload :WeakRef, "weakref"
      class Watched; end
      def collect(depth = 50) = depth == 0 ? GC.start : collect(depth - 1)
      def hot
        held = #{making}
        watch = #{watching}
        collect
        #{asking}
      end
      answers = []
      #{seven_times("answers << hot; collect") * 2}
      p answers.uniq
    RUBY
  end
end

test "a block's binding shows the variables that its method no longer reads, with no warning in the source" do
  assert_compiled_run "[8, 14]", <<~RUBY
    def peek(&block) = $late ? block.send(%w[bin ding].join).eval("[dead, yield]") : yield
    def hot(n)
      dead = n + 1
      peek { n }
    end
    #{"hot(1) { 2 }\n" * 7}
    $late = true
    p hot(7) { 14 }
  RUBY
end
