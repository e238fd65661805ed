# The standard streams and ARGF, as seen from outside the process.

test "buffered output is flushed on every kind of exit" do
  ["", "exit 2", "abort", "raise", "Process.kill(:TERM, $$); sleep", "exec 'true'", "throw :none"].each do |ending|
    result = rvm("-e", "file = File.open('kept', 'w'); file << 'b'; print 'a'; #{ending}")
    assert_equal [ending, "a", "b"], [ending, result.stdout, File.read("kept")]
  end
end

test "output is not repeated by a fork, and comes before a child's" do
  assert_equal "abc\n", rvm("-e", "print 'a'; Process.wait(fork { print 'b' }); system('echo c')").stdout
end

test "output that cannot be written at exit is an error" do
  result = rvm("-e", "$stdout.reopen('/dev/full', 'w'); puts 1")
  assert_match(/No space left on device/, result.stderr)
  refute result.success?
  assert rvm("-e", "$stdout.reopen('/dev/full', 'w'); puts 1; $stdout.flush rescue nil").success?
end

test "a short read leaves the rest of standard input for a child" do
  assert_equal "cd", rvm("-e", "$stdin.read(2); system('cat')", stdin: "abcd").stdout
end

test "ARGF reads the named files as one stream" do
  write_file("a", "1\n2")
  write_file("b", "3\n")
  result = rvm(script: "ARGF.each_line { |line| p [ARGF.filename, $., line] }", args: %w[a - b], stdin: "in\n")
  assert_equal %(["a", 1, "1\\n"]\n["a", 2, "2"]\n["-", 3, "in\\n"]\n["b", 4, "3\\n"]\n), result.stdout
end

test "no buffer is kept for good after a large write or a long line, nor for a dropped zlib stream" do
  result = rvm(script: <<~RUBY)
    require "zlib"
    def megabytes = File.read("/proc/self/status")[/VmRSS:\\s*(\\d+)/, 1].to_i / 1024
    line = "x" * 4_000_000 + "\\n"
    pipes = Array.new(30) do
      reader, writer = IO.pipe
      Thread.new { writer.write(line) }
      reader.gets
      [reader, writer]
    end
    40_000.times { Zlib::Deflate.new << "abc" }
    print pipes.size, " ", megabytes < 80
  RUBY
  assert_equal "30 true", result.stdout
end

test "Process.argv0 is the script's name, whatever $0 is set to" do
  assert_equal "-e", rvm("-e", "$0 = 'other'; print Process.argv0").stdout
end
