# The methods of StringIO that yield, and those that only answer as a file would.
module RVM
  # What io/console adds to, whichever of the two is loaded first.
  module Readable; end
end

class StringIO
  include RVM::Readable

  VERSION = "3.2.0".freeze
  MAX_LENGTH = (1 << 63) - 1
  SEEK_SET = IO::SEEK_SET
  SEEK_CUR = IO::SEEK_CUR
  SEEK_END = IO::SEEK_END

  def self.open(*arguments, **options)
    io = Primitive.io_construct(self, arguments, options)
    return io unless block_given?

    begin
      yield io
    ensure
      Primitive.stringio_release(io)
    end
  end

  def fcntl(*) = raise(NotImplementedError, "fcntl() function is unimplemented on this machine")
  def fileno = nil
  def pid = nil
  def internal_encoding = nil
  def flush = self
  def fsync = 0
  def sync = true
  def isatty = false
  alias tty? isatty
  def inspect = Primitive.default_to_s(self)

  def sync=(wanted)
    wanted
  end

  def each_line(*arguments, chomp: false, **)
    return to_enum(:each_line, *arguments, chomp: chomp) unless block_given?

    separator, limit = Primitive.line_request(arguments)
    raise ArgumentError, "invalid limit: 0 for each_line" if limit == 0

    while (line = Primitive.stringio_read_line(self, separator, limit, chomp))
      yield line
    end
    self
  end
  alias each each_line

  def each_byte
    return to_enum(:each_byte) unless block_given?

    while (byte = Primitive.stringio_read_byte(self))
      yield byte
    end
    self
  end

  def each_char
    return to_enum(:each_char) unless block_given?

    while (character = Primitive.stringio_read_character(self))
      yield character
    end
    self
  end

  def each_codepoint
    return to_enum(:each_codepoint) unless block_given?

    while (code = Primitive.stringio_read_code_point(self))
      yield code
    end
    self
  end
end
