require "stringio"
require "zlib"

test "checksums" do
  assert_equal 907060870, Zlib.crc32("hello")
  assert_equal 907060870, Zlib.crc32("llo", Zlib.crc32("he"))
  assert_equal 103547413, Zlib.adler32("hello")
  assert_equal 907060870, Zlib.crc32_combine(Zlib.crc32("he"), Zlib.crc32("llo"), 3)
end

test "data is compressed and expanded, whole or in pieces" do
  data = Random.new(1).bytes(50_000) + "x" * 50_000
  packed = Zlib.deflate(data, Zlib::BEST_COMPRESSION)
  stream = Zlib::Inflate.new
  assert(Zlib.inflate(packed) == data)
  assert(packed.bytes.each_slice(999).map { |piece| stream.inflate(piece.pack("C*")) }.join == data)
  assert_equal [true, 100000, false], [stream.finished?, stream.total_out, stream.closed?]
  assert_nil(stream.close)
  assert_raises(Zlib::Error, "stream is not ready") { stream.finish }
  assert_equal [16384, 1696], Zlib::Inflate.new.to_enum(:inflate, packed).map(&:size).uniq
end

test "a dictionary has to be supplied" do
  packed = Zlib::Deflate.new.tap { |stream| stream.set_dictionary("hello") }.deflate("hello!", Zlib::FINISH)
  assert_raises(Zlib::NeedDict, "need dictionary") { Zlib.inflate(packed) }
  assert_equal "hello!", Zlib::Inflate.new.tap { |stream| stream.add_dictionary("hello") }.inflate(packed)
end

test "gzip files carry a header and are read by lines" do
  writer = Zlib::GzipWriter.new(StringIO.new("".b))
  writer.orig_name = "notes"
  writer.mtime = 86_400
  writer.puts("één", "two", "three")
  reader = Zlib::GzipReader.new(StringIO.new(writer.finish.string), encoding: "UTF-8")
  assert_equal ["notes", 86400], [reader.orig_name, reader.mtime.to_i]
  assert_equal "é", reader.getc
  assert_equal "én\n", reader.gets
  assert_equal "tw", reader.read(2)
  assert_equal ["o\n", "three\n"], reader.readlines
  assert_equal [true, 3], [reader.eof?, reader.lineno]
  assert_raises(EOFError, "end of file reached") { reader.readchar }
end

test "a long gzip file is read in many pieces, and what follows it is left over" do
  lines = Array.new(3000) { |number| "#{number**7}\n" }
  packed = Zlib.gzip(lines.join)
  reader = Zlib::GzipReader.new(StringIO.new("#{packed}tail"))
  assert_equal lines, reader.each_line.to_a
  assert_equal "tail", reader.unused
  reader.rewind
  assert_equal lines.join, reader.read
  assert_equal lines.join * 2, Zlib::GzipReader.zcat(StringIO.new(packed * 2))
end

test "damaged data is refused" do
  packed = Zlib.gzip("hello")
  assert_equal "hello", Zlib.gunzip(packed)
  assert_raises(Zlib::DataError, "incorrect header check") { Zlib.inflate("nonsense") }
  assert_raises(Zlib::BufError, "buffer error") { Zlib.inflate(Zlib.deflate("hello")[0..-3]) }
  assert_raises(Zlib::GzipFile::Error, "not in gzip format") { Zlib.gunzip("nonsense, and more") }
  assert_raises(Zlib::GzipFile::NoFooter, "footer is not found") { Zlib.gunzip(packed[0..-9]) }
  assert_raises(Zlib::GzipFile::CRCError, "invalid compressed data -- crc error") do
    Zlib.gunzip("#{packed[0..-9]}12345678")
  end
end

test "a gzip reader hands over all the data before it complains of the footer" do
  reader = Zlib::GzipReader.new(StringIO.new(Zlib.gzip("one\ntwo\n")[0...-8]))
  assert_equal "one\ntwo\n", reader.read
  assert_raises(Zlib::GzipFile::NoFooter) { reader.read }
end

test "data that waited for a dictionary comes with the next call" do
  packed = Zlib::Deflate.new.tap { |stream| stream.set_dictionary("status") }.deflate("status: ok", Zlib::FINISH)
  stream = Zlib::Inflate.new
  assert_raises(Zlib::NeedDict) { stream.inflate(packed) }
  stream.set_dictionary("status")
  assert_equal "status: ok", stream.inflate("")
end

test "a stream refuses to be used from its own block, or before it is initialised" do
  stream = Zlib::Inflate.new
  assert_raises(ThreadError) { stream.inflate(Zlib.deflate("0" * 100_000)) { stream.inflate("") } }
  assert_raises(Zlib::Error) { Zlib::Deflate.allocate << "a" }
  assert_raises(Zlib::GzipFile::Error) { Zlib::GzipReader.allocate.read }
end
