# Reading and writing files and pipes.
require_relative "../../../support/scratch"

test "lines, with a byte order mark, CRLF, accents and no last newline" do
  in_scratch_folder do
    File.binwrite("a", "\uFEFFé\r\n\r\nlast")
    assert_equal ["é", "", "last"], File.readlines("a", chomp: true, encoding: "bom|utf-8")
    assert_equal "é\n\nlast", File.read("a", mode: "rt:bom|utf-8")
    File.open("a", "r:utf-8") do |file|
      assert_equal ["\uFEFF", "é", "\r\n", 1, "\r\n"], [file.getc, file.gets(1), file.gets, file.lineno, $_]
      assert_equal ["\r\nlast", true, nil, ""], [file.gets(nil), file.eof?, file.read(1), file.read]
      assert_raises(EOFError) { file.readline }
    end
  end
end

test "reads and writes share one position" do
  in_scratch_folder do
    File.open("a", "w+") do |file|
      file.puts("one", ["two"])
      file.rewind
      file.gets
      file << "T"
      assert_equal [5, "wo", "\n"], [file.pos, file.read(2), file.sysread(1)]
      file.ungetbyte(65)
      assert_equal ["A", "Two"], [file.getc, file.pread(3, 4)]
    end
    File.write("a", "x", mode: "a")
    assert_equal ["one\nTwo\nx", 9], [File.read("a"), IO.copy_stream("a", "b")]
    assert_raises(IOError, "not opened for writing") { File.open("a") { |file| file.write("x") } }
    assert_raises(Errno::EEXIST) { File.open("a", "wx") }
  end
end

test "text is converted on its way in and out" do
  in_scratch_folder do
    File.write("a", "é\n", encoding: "UTF-16LE")
    assert_equal ["\xE9\0\n\0".b, ["é\n"]], [File.binread("a"), File.readlines("a", mode: "rb:UTF-16LE:UTF-8")]
    File.open("a", "w:UTF-16") { |file| file << "a\n" << "b" }
    assert_equal ["\xFE\xFF\0a\0\n\0b".b, %W[a\n b]], [File.binread("a"), File.readlines("a", mode: "rb:UTF-16:UTF-8")]
    File.write("a", "a\rb\r\nc")
    assert_equal %W[a\n b\n c], File.readlines("a", mode: "rt")
  end
end

test "a full disk raises" do
  assert_raises(Errno::ENOSPC) { File.write("/dev/full", "x") }
  file = File.open("/dev/full", "w")
  file.write("x")
  assert_raises(Errno::ENOSPC) { file.close }
  assert file.closed?
end

test "a pipe parks only the thread that waits for it" do
  IO.pipe do |reader, writer|
    reading = Thread.new { reader.read }
    writer.write("x" * 300_000)
    writer.close
    assert_equal 300_000, reading.value.size
  end
end

test "opening a FIFO waits for its other end, and not for data" do
  in_scratch_folder do
    File.mkfifo("fifo")
    opener = Thread.new { File.open("fifo") }
    File.open("fifo", "w") { |writer| writer << opener.value.class }
    assert_equal "File", opener.value.read
  end
end

test "waiting, not waiting, and closing under a waiter" do
  IO.pipe do |reader, writer|
    assert_equal [:wait_readable, nil], [reader.read_nonblock(1, exception: false), IO.select([reader], nil, nil, 0)]
    writer.write("ab")
    assert_equal [[[reader], [writer], []], "ab"], [IO.select([reader], [writer]), reader.readpartial(9)]
    waiter = Thread.new { assert_raises(IOError) { reader.gets } }
    Thread.pass until waiter.stop?
    reader.close
    waiter.join
    assert_raises(Errno::EPIPE) { writer.write("c") }
  end
end

test "IO::Buffer" do
  buffer = IO::Buffer.new(8)
  buffer.set_value(:U16, 0, 0x6869)
  buffer.slice(2, 2).set_string("!?")
  assert_equal ["hi!?", 0x6968], [buffer.get_string(0, 4), buffer.get_value(:u16, 0)]
  assert_raises(ArgumentError) { buffer.get_value(:U64, 1) }
  assert_raises(IO::Buffer::AccessError) { IO::Buffer.for("a").set_string("b") }
  in_scratch_folder do
    File.write("a", "abc")
    File.open("a", "r+") { |file| IO::Buffer.map(file).tap { |map| map.set_string("X", 1) }.free }
    assert_equal "aXc", File.read("a")
  end
end
