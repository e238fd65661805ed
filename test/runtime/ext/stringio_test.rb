# StringIO.
require "stringio"

test "writing overwrites, extends and fills gaps" do
  io = StringIO.new(+"abc")
  io << "X"
  io.pos = 5
  io.printf("%d", 1)
  io.puts
  assert_equal "Xbc\0\0001\n", io.string
  io.truncate(2)
  assert_equal [2, "ab!"], [io.size, StringIO.new(+"ab", "a").tap { |appending| appending.write("!") }.string]
end

test "reading lines, characters and bytes" do
  io = StringIO.new(+"é1\r\n\n\nb\nc")
  assert_equal ["é", "1", "b\nc", 3, nil], [io.gets(1), io.gets(chomp: true), io.gets(""), io.lineno, io.getc]
  io.rewind
  io.ungetc("à")
  assert_equal ["à", 0xC3, "\xA9".b], [io.readchar, io.getbyte, io.read(1)]
  assert_raises(EOFError) { StringIO.new.readline }
end

test "access follows the mode and the String" do
  assert_raises(IOError, "not opened for writing") { StringIO.new("a".freeze).write("b") }
  assert_raises(IOError, "not opened for reading") { StringIO.new(+"a", "w").read }
  assert_raises(Errno::EACCES) { StringIO.new("a".freeze, "r+") }
  assert StringIO.open(+"a") { |io| io }.closed?
end

test "written text is converted, or widens an ASCII String" do
  assert_equal "\xE9".b, StringIO.new("".encode("ISO-8859-1")).tap { |io| io << "é" }.string.b
  assert_equal "é", StringIO.new("".encode("US-ASCII")).tap { |io| io << "é" }.string
end

test "a copy shares the position" do
  io = StringIO.new("abc")
  io.dup.getc
  assert_equal "bc", io.read
end

test "print goes through a replaced write, and putc does not" do
  io = Class.new(StringIO) { def write(text) = super(text.upcase) }.new
  io.print "a"
  io.putc "b"
  assert_equal "Ab", io.string
end
