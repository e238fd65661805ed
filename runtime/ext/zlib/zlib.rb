# The errors of Zlib, and the methods of its gzip files that yield.
module Zlib
  VERSION = "3.2.3".freeze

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

  class GzipFile
    class Error < Zlib::Error
      attr_reader :input

      def inspect = @input ? "#{super.chop}, input=#{@input.inspect}>" : super
    end

    class NoFooter < Error; end
    class CRCError < Error; end
    class LengthError < Error; end

    def self.wrap(*arguments, **options)
      file = new(*arguments, **options)
      return file unless block_given?

      begin
        yield file
      ensure
        file.close unless file.closed?
      end
    end

    def self.wrap_file(file, settings, options, &block)
      wrap(file, *settings, **options, &block)
    rescue StandardError
      file.close
      raise
    end
    private_class_method :wrap_file
  end

  class GzipWriter
    def self.open(path, *settings, **options, &block) = wrap_file(File.open(path, "wb"), settings, options, &block)
  end

  class GzipReader
    def self.open(path, *settings, **options, &block) = wrap_file(File.open(path, "rb"), settings, options, &block)

    # Reads each of several gzip files that follow one another.
    def self.zcat(io, options = nil, &block)
      text = nil
      until io.eof?
        reader = new(io, options)
        block ? reader.each_line(&block) : (text = text ? text << reader.read : reader.read)
        unused = reader.unused
        reader.finish
        io.pos -= unused.bytesize if unused
      end
      text
    end

    def each(*arguments, chomp: false)
      return to_enum(:each, *arguments, chomp: chomp) unless block_given?

      separator, limit = Primitive.line_request(arguments)
      raise ArgumentError, "invalid limit: 0 for each_line" if limit == 0

      while (line = Primitive.gzip_read_line(self, separator, limit, chomp))
        yield line
      end
      self
    end
    alias each_line each

    def each_byte
      return to_enum(:each_byte) unless block_given?

      while (byte = Primitive.gzip_read_byte(self))
        yield byte
      end
    end

    def each_char
      return to_enum(:each_char) unless block_given?

      while (character = Primitive.gzip_read_character(self))
        yield character
      end
    end
  end
end
