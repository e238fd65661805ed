# etc, fcntl, io/nonblock and io/console.
require "etc"
require "fcntl"
require "io/console"
require "io/nonblock"
require "io/wait"

# Linux's requests to unlock a new pseudo-terminal and to get its number.
TIOCSPTLCK = 0x40045431
TIOCGPTN = 0x80045430

def with_terminal
  File.open("/dev/ptmx", File::RDWR | File::NOCTTY) do |keyboard|
    keyboard.sync = true
    keyboard.ioctl(TIOCSPTLCK, [0].pack("i"))
    keyboard.ioctl(TIOCGPTN, number = String.new)
    File.open("/dev/pts/#{number.unpack1("i")}", File::RDWR | File::NOCTTY) { |terminal| yield terminal, keyboard }
  end
end

test "users, groups and limits" do
  root = Etc.getpwuid(0)
  assert_equal [root, 0], [Etc.getpwnam(root.name), Etc.getgrnam(Etc.getgrgid(0).name).gid]
  assert Etc::Passwd.each.include?(root)
  assert_raises(ArgumentError, "can't find user for no one") { Etc.getpwnam("no one") }
  assert Etc.nprocessors >= 1 && Etc.sysconf(Etc::SC_PAGESIZE) >= 4096
  assert_equal "Linux", Etc.uname[:sysname]
end

test "a descriptor's blocking mode" do
  IO.pipe do |reader, _|
    reader.nonblock = false
    assert_equal [true, false], [reader.nonblock { reader.nonblock? }, reader.nonblock?]
    assert_equal Fcntl::O_RDONLY, reader.fcntl(Fcntl::F_GETFL) & Fcntl::O_ACCMODE
    assert_raises(Errno::ENOTTY) { reader.winsize }
  end
end

test "a terminal's size, modes and keys" do
  with_terminal do |terminal, keyboard|
    terminal.winsize = [30, 100]
    assert_equal [[30, 100], false, true], [terminal.winsize, terminal.noecho(&:echo?), terminal.echo?]
    terminal.raw do
      keyboard.write("k")
      assert_equal "k", terminal.getch
      terminal.goto(1, 2).cursor_up(-1).flush
      assert_equal "\e[2;3H\e[1B", keyboard.read(10)
    end
  end
end
