# The zlib library: its errors, checksums, and the functions that work on whole Strings.
module Zlib
  VERSION = "3.2.3".freeze
  DEF_MEM_LEVEL = 8

  # The operating systems that a gzip header can name, in the order of their numbers.
  %w[MSDOS AMIGA VMS UNIX VMCMS ATARI OS2 MACOS ZSYSTEM CPM TOPS20 WIN32 QDOS RISCOS].each_with_index do |name, code|
    const_set("OS_#{name}", code)
  end
  OS_UNKNOWN = 255
  OS_CODE = OS_UNIX

  class Error < StandardError; end
  class StreamEnd < Error; end
  class NeedDict < Error; end
  class DataError < Error; end
  class StreamError < Error; end
  class MemError < Error; end
  class BufError < Error; end
  class VersionError < Error; end
  class InProgressError < Error; end

  Primitive.load_builtin_feature(:"zlib/streams")
  Primitive.autoload_embedded(self, :GzipFile, "ext/zlib/gzip_file.rb")
  Primitive.autoload_embedded(self, :GzipReader, "ext/zlib/gzip_reader.rb")
  Primitive.autoload_embedded(self, :GzipWriter, "ext/zlib/gzip_writer.rb")

  module Checksum
    # Yields the bytes of a String or an IO, each time with the sum so far.
    def self.over(source, start, initial)
      raise RangeError, "bignum too big to convert into 'unsigned long'" if Integer === start && start.bit_length > 64

      sum = start.nil? ? initial : Primitive.to_int(start) & 0xffff_ffff
      return initial if source.nil?
      return yield source, sum unless IO === source

      while (chunk = source.read(1 << 16))
        sum = yield chunk, sum
      end
      sum
    end
  end
  private_constant :Checksum

  class << self
    def deflate(...) = Deflate.deflate(...)
    def inflate(...) = Inflate.inflate(...)

    def gzip(bytes, level: nil, strategy: nil)
      require "stringio"
      writer = GzipWriter.new(StringIO.new(String.new), level, strategy)
      writer.mtime = 0
      writer.write(Primitive.to_str(bytes))
      writer.finish.string
    end

    def gunzip(bytes)
      require "stringio"
      GzipReader.wrap(StringIO.new(Primitive.to_str(bytes).b), encoding: Encoding::BINARY, &:read)
    end
  end

  module_function

  def crc32(source = nil, start = nil)
    Checksum.over(source, start, 0) { |bytes, sum| Primitive.zlib_crc32(bytes, sum) }
  end

  def adler32(source = nil, start = nil)
    Checksum.over(source, start, 1) { |bytes, sum| Primitive.zlib_adler32(bytes, sum) }
  end
end
