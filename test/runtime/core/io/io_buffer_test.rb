# IO::Buffer.
Warning[:experimental] = false

test "numbers of every width go in and out in either byte order" do
  buffer = IO::Buffer.new(32)
  assert_equal 26, buffer.set_values(%i[U16 s32 F32 S128], 0, [0x102, -2, 1.5, -2**100])
  assert_equal [0x201, 0xFFFF_FFFE, 1.5, -2**100], buffer.get_values(%i[u16 u32 F32 S128], 0)
  assert_equal [[0, 1], [1, 2]], buffer.each(:U8, 0, 2).to_a
  assert_raises(ArgumentError) { buffer.get_value(:u64, 25) }
  assert_raises(ArgumentError) { buffer.get_value(:u24, 0) }
end

test "a slice is valid only while its bytes are there" do
  buffer = IO::Buffer.new(8)
  slice = buffer.slice(4, 4)
  slice.set_string("abcd")
  assert_equal "\0\0\0\0abcd", buffer.get_string
  buffer.resize(6)
  assert_raises(IO::Buffer::InvalidatedError) { slice.get_string }
  slice = buffer.slice(0, 2)
  buffer.free
  refute slice.valid?
end

test "a borrowed String is locked, and its copies stay as they were" do
  text = "a" * 100
  copy = text.dup
  IO::Buffer.for(text) do |buffer|
    assert_raises(RuntimeError) { text.clear }
    buffer.xor!(IO::Buffer.for(" "))
  end
  assert_equal ["#{"A" * 100}!", "a" * 100], [text << "!", copy]
end

test "shared memory is shared with a child" do
  buffer = IO::Buffer.new(16, IO::Buffer::MAPPED | IO::Buffer::SHARED)
  Process.wait(fork { exit!(buffer.set_string("child")) })
  assert_equal "child", buffer.get_string(0, 5)
end

test "bytes move to and from a stream, which is not waited for if it does not block" do
  IO.pipe do |reader, writer|
    buffer = IO::Buffer.new(8)
    assert_equal(-Errno::EAGAIN::Errno, buffer.read(reader, 1))
    assert_equal [3, 3], [IO::Buffer.for("abc").write(writer), buffer.read(reader, 1, 2)]
    assert_equal "\0\0abc", buffer.get_string(0, 5)
  end
end
