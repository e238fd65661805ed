require "pty"
require "io/console"

# All that a terminal shows until its program ends.
def screen_of(terminal)
  text = +""
  loop { text << terminal.readpartial(256) }
rescue Errno::EIO
  text
end

def on_terminal(*command)
  output, input, child = PTY.spawn(*command)
  yield input if block_given?
  [screen_of(output), Process.wait2(child)[1]]
ensure
  [output, input].each { |io| io&.close }
end

test "a program runs on a terminal that it controls" do
  screen, status = on_terminal({ "WORD" => "here" }, "test -t 0 && echo $WORD > /dev/tty; pwd; exit 3", chdir: "/")
  assert_equal ["here\r\n/\r\n", 3], [screen, status.exitstatus]
  assert_equal "\r\n24 99\r\n", on_terminal("read go; stty size") { |input| (input.winsize = [24, 99]) && input.puts }[0]
  assert_equal Signal.list["QUIT"], on_terminal("cat", rlimit_core: 0) { |input| input.write("\x1C") }[1].termsig
  assert_equal "kept\r\n", on_terminal("echo lost; echo kept >&2", out: File::NULL)[0]
end

test "a program that cannot start leaves nothing open" do
  before = Dir.children("/proc/self/fd").size
  assert_raises(Errno::ENOENT) { PTY.spawn("/nowhere/program") }
  assert_equal before, Dir.children("/proc/self/fd").size
end

test "check tells how a child ended" do
  result = PTY.spawn("read go; exit 4") do |output, input, child|
    assert_nil PTY.check(child)
    input.puts
    error = assert_raises(PTY::ChildExited, "pty - exited: #{child}") { sleep 0.005 until PTY.check(child, true) }
    assert_equal 4, error.status.exitstatus
    assert_nil PTY.check(child)
    [output, input].each(&:close)
  end
  assert_nil result
end

test "open gives both ends, and closes them after its block" do
  ends = PTY.open do |master, slave|
    assert_equal [IO, File, true], [master.class, slave.class, File.chardev?(slave.path)]
    master.write("ab\x7Fc\n")
    assert_equal "ac\n", slave.gets
    [master, slave]
  end
  assert_equal [true, true], ends.map(&:closed?)
end
