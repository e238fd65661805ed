# A packed executable as a process.

require_relative "../../support/packing"

test "all arguments are the script's, and its input and status are its own" do
  write_project("main.rb" => "p ARGV, $stdin.read, $0 == __FILE__, DATA.read\nexit 3\n__END__\ntail\n")
  pack
  result = run_tool("--version", "-e", "", "--", "-j", stdin: "input")
  assert_equal %(["--version", "-e", "", "--", "-j"]\n"input"\ntrue\n"tail\\n"\n), result.stdout
  assert_equal 3, result.status.exitstatus
end

test "a plain script takes less than 12 MB" do
  write_project("main.rb" => "puts 1")
  assert_match(/\AWrote \.\.\/tool, [\d.]+ MB\n  Program +main\.rb$/, pack)
  assert File.size("tool") < [12_000_000, File.size(RVM) * 1.1].max # An instrumented build is larger.
end

test "the launcher leaves no trace in the environment or among the descriptors" do
  write_project("main.rb" => 'p ENV["LD_PRELOAD"], Dir.glob("/proc/self/fd/*").count { File.symlink?(_1) && File.readlink(_1).include?("memfd") }')
  pack
  assert_equal "nil\n0\n", tool_output
  assert_equal %(""\n0\n), tool_output(env: { "LD_PRELOAD" => "" })
end

test "it can fork, start programs and handle signals" do
  write_project("main.rb" => <<~'RUBY')
    Process.wait(fork { puts File.read(__FILE__).size.positive? })
    print `/bin/echo child`
    trap("USR1") { puts :signal }
    Process.kill("USR1", $$)
  RUBY
  pack
  assert_equal "true\nchild\nsignal\n", tool_output
end

test "it can change its title" do
  skip_if_emulated "qemu-user makes up /proc/self/cmdline"
  write_project("main.rb" => 'Process.setproctitle("new"); puts File.read("/proc/self/cmdline")[0, 3]')
  pack
  assert_equal "new\n", tool_output
end

test "the runtime's own libraries come from the executable" do
  write_project("main.rb" => 'puts File.read("/proc/self/maps").scan(/lib(?:onig|mimalloc)\S*/), "É".match?(/é/i)')
  assert_match(/Shared libraries .*libonig/, pack)
  assert_equal "true\n", tool_output
end

test "the variables that are meant for another Ruby are not heeded" do
  write_project("main.rb" => 'require "shellwords"; p "a b".shellsplit, $VERBOSE')
  pack
  write_file("other/shellwords.rb", "abort 'the wrong one'")
  foreign = { "RUBYLIB" => File.expand_path("other"), "RUBYOPT" => "-w -rmissing", "RVMOPT" => "-Iother -w" }
  assert_equal %(["a", "b"]\nfalse\n), tool_output(env: foreign)
end

test "options given to the packer, and those of the #! line, are kept" do
  write_project("main.rb" => "#!/usr/bin/env ruby -s\np $VERBOSE, 'a'.frozen?, $flag, FIRST", "first.rb" => "FIRST = 1")
  pack("-w", "--enable=frozen-string-literal", "-r./first")
  assert_equal "true\ntrue\ntrue\n1\n", tool_output("-flag")
end

test "an error names the packed files, and has its hints" do
  write_project("main.rb" => "def outer = [].frist\nouter")
  pack
  report = run_tool.stderr
  assert_match(%r{\A/rvm-packed/app/main\.rb:1:in 'Object#outer': undefined method 'frist'}, report)
  assert_match(%r{\^{6}\nDid you mean\?  first\n\tfrom /rvm-packed/app/main\.rb:2}, report)
end

test "a cut executable says so, wherever it was cut" do
  write_project("main.rb" => "puts :ran")
  pack
  whole = File.binread("tool")
  [12_288, 20_000, whole.size / 2, whole.size - 1].each do |size|
    File.binwrite("tool", whole[0, size])
    result = run_tool
    assert_equal ["", 126], [result.stdout, result.status.exitstatus]
    assert_match(/\A\.\/tool: this executable is cut short/, result.stderr)
  end
end

test "an executable says that it is damaged even if that makes its runtime crash" do
  write_project("main.rb" => "puts :ran")
  pack
  whole = File.binread("tool")
  (0x30000..0xa0000).step(0x8000) do |place|
    File.binwrite("tool", whole.dup.tap { _1[place, 0x8000] = "\xff".b * 0x8000 })
    result = run_tool
    assert_equal ["", 126], [result.stdout, result.status.exitstatus]
    assert_match(/this executable is damaged/, result.stderr)
  end
end

test "the check leaves the program no child" do
  write_project("main.rb" => 'p((Process.wait rescue $!.class), File.read("/proc/thread-self/children"))')
  pack
  assert_equal "Errno::ECHILD\n\"\"\n", tool_output
end

test "a damaged executable says so, wherever the damage is" do
  write_project("main.rb" => "puts :ran")
  pack
  whole = File.binread("tool")
  [12_300, 20_000, whole.size / 2, whole.size - 100, whole.size - 1].each do |place|
    File.binwrite("tool", whole.dup.tap { _1.setbyte(place, _1.getbyte(place) ^ 1) })
    result = run_tool
    assert_equal ["", 126], [result.stdout, result.status.exitstatus]
    assert_match(/\A\.\/tool: this executable is damaged/, result.stderr)
  end
end
