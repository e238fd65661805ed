# Zlib. Results are compared unpacked, since the packed bytes depend on the version of the C library.
require "stringio"
require "zlib"

# The block gets the text, or what `pack` makes of it.
def with_text(name, pack = :itself.to_proc, &work)
  operation(name) do |size|
    input = pack.call(prose(size))
    -> { work.call(input) }
  end
end

def unzipping(name, &work)
  with_text(name, Zlib.method(:gzip)) { |packed| Zlib::GzipReader.wrap(StringIO.new(packed), &work) }
end

with_text("Zlib.crc32") { |text| text.each_line.inject(0) { |sum, line| Zlib.crc32(line, sum) } }
with_text("Zlib.adler32") { |text| Zlib.adler32(text) }
with_text("Zlib.deflate") { |text| Zlib.deflate(text).empty? }
with_text("Zlib.gzip") { |text| Zlib.gzip(text).empty? }
with_text("Zlib.inflate", Zlib.method(:deflate)) { |packed| Zlib.inflate(packed) }
with_text("Zlib.gunzip", Zlib.method(:gzip)) { |packed| Zlib.gunzip(packed) }

with_text("Zlib::Deflate#<<") do |text|
  stream = text.each_line.inject(Zlib::Deflate.new, :<<)
  stream.finish
  stream.total_in.tap { stream.close }
end

with_text("Zlib::GzipWriter#puts") do |text|
  Zlib::GzipWriter.wrap(StringIO.new) { |file| text.split { |word| file.puts(word) } && file.pos }
end

unzipping("Zlib::GzipReader#read", &:read)
unzipping("Zlib::GzipReader#each_line") { |file| count_yields(file, :each_line) }
unzipping("Zlib::GzipReader#each_byte") { |file| count_yields(file, :each_byte) }
