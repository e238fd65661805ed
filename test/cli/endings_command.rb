# The ways that a program ends, and what the user then sees.

def ending_of(script)
  stdout, stderr, status = rvm(script: script)
  [stdout, stderr, status.exitstatus]
end

test "an uncaught exception is reported with its backtrace and cause" do
  result = rvm(script: "def a = raise(IOError, 'first')\nbegin\n  a\nrescue\n  raise 'second'\nend")
  assert_equal 1, result.status.exitstatus
  assert_equal <<~TEXT, result.stderr
    script.rb:5:in '<main>': second (RuntimeError)
    script.rb:1:in 'Object#a': first (IOError)
    \tfrom script.rb:3:in '<main>'
  TEXT
end

test "--backtrace-limit" do
  result = rvm("--backtrace-limit=1", script: "def a(n) = n.zero? ? raise('x') : a(n - 1)\na(4)")
  assert_equal "\t ... 4 levels...\n", result.stderr.lines.last
end

test "a syntax error shows its line" do
  result = rvm(script: "p 1\np(2 3)\n")
  assert_equal ["", 1], [result.stdout, result.status.exitstatus]
  assert_match(/script\.rb:2: syntax error.*> 2 \| p\(2 3\)\n +\| +\^/m, result.stderr)
end

test "a missing script" do
  assert_match(/No such file or directory -- absent.rb \(LoadError\)\n\z/, rvm("absent.rb").stderr)
end

test "at_exit handlers run last first, see the error and may change the status" do
  result = rvm(script: "at_exit { p 1; exit 4 }\nat_exit { p $!.status }\nexit 3")
  assert_equal ["3\n1\n", 4], [result.stdout, result.status.exitstatus]
  assert_equal ["", "why\n", 1], ending_of("abort 'why'")
  assert_equal ["", "", 5], ending_of("at_exit { p 1 }\nexit! 5")
end

test "Ctrl-C stops any loop" do
  ["loop {}", "nil while true", "sleep"].each do |code|
    IO.popen([RVM, "-e", "begin; puts; $stdout.flush; #{code}; rescue Interrupt; print :stopped; end"]) do |child|
      child.gets
      Process.kill("INT", child.pid)
      assert_equal "stopped", child.read
    end
  end
end

test "a closed pipe ends the program quietly" do
  IO.popen([RVM, "-e", "loop { puts 1 }", { err: "errors" }], &:gets)
  assert_equal ["", Signal.list["PIPE"]], [File.read("errors"), $?.termsig]
end

test "a deadlock is an error" do
  assert_match(/No live threads left. Deadlock\? \(fatal\)/, rvm("-e", "Queue.new.pop").stderr)
end

test "a thread that is stuck writing to a full pipe does not hold up the end" do
  script = "$reader, writer = IO.pipe\nThread.new { loop { writer.write('x' * 5000) } }\nsleep 0.05"
  assert rvm(script: script, timeout: 10).success?
end

test "an exit is shown as a cause, unless it is the one that started the exit handlers" do
  assert_match(/\(SystemExit\)/, rvm(script: 'begin; exit; ensure; raise "late"; end').stderr)
  assert_match(/\A.*late \(RuntimeError\)\n\z/, rvm(script: 'at_exit { raise "late" }; exit').stderr)
end
