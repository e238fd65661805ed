# The debug gem of the Ruby that runs this test, on rvm.

DEBUGGEE = <<~RUBY.freeze
  def price(count, rate = 2)
    base = count * rate
    base + 1
  end
  def total(last)
    sum = 0
    1.upto(last) do |count|
      sum += price(count)
      binding.break if count == 4000
    end
    sum
  end
  p total(4001), defined?(RubyVM)
RUBY

def debugged(commands, *options, script: DEBUGGEE)
  env = { "RVM_RUBY_HOME" => RbConfig::CONFIG["prefix"], "HOME" => Dir.pwd, "RUBY_DEBUG_NO_COLOR" => "1",
          "RUBY_DEBUG_NO_RELINE" => "1" }
  result = rvm(*options, script: script, stdin: commands.join("\n") << "\n", env: env)
  assert result.success?, result.stdout + result.stderr
  result.stdout
end

test "the debugger stops at a line, steps, and shows frames and locals" do
  commands = ["break 2", "continue", "next", "info locals", "backtrace", "finish", "delete 0", "continue", "continue"]
  output = debugged(commands, "-rdebug/start")
  assert_match(/#0\tObject#price\(count=1, rate=2\) at script.rb:2.*at script.rb:3.*^base = 2$/m, output)
  assert_match(/#1\tblock \{\|count=1\|\} in .*:8\n.*Integer#upto.*\n.*Object#total\(last=4001\)/, output)
  assert_match(/script.rb:4 #=> 3/, output)
  assert_match(/16016003\nnil\n\z/, output)
end

test "a statement that is only a variable has a stop of its own" do
  assert_match(/#0\tObject#total\(last=4001\) at script.rb:11\n/, debugged(["break 11", "c", "c", "c"], "-rdebug/start"))
end

test "in compiled code, the debugger reads and changes locals, and steps into inlined methods" do
  commands = ["frame 2", "p [:last, last]", "frame 0", "eval sum = 0", "break 3", "c", "p [:base, base]", "c"]
  output = debugged(commands, "-rdebug", "-j:wait", "-j:threshold=50")
  assert_match(/\[:last, 4001\].*\[:base, 8002\].*\b8003\nnil\n\z/m, output)
end

test "the callers of a breakpoint that loads the debugger itself have their locals" do
  script = DEBUGGEE.sub("binding.break if count == 4000", "").sub("base + 1", <<~RUBY)
    (require "debug"; debugger) if count == 4000
    base + 1
  RUBY
  output = debugged(["frame 1", "p [:sum, sum]", "continue"], "-j:wait", "-j:threshold=50", script: script)
  assert_match(/\[:sum, 15999999\]/, output)
end
