# Opening, closing and iterating over a StringIO.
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

  class << self
    def new(...)
      Primitive.warn("#{self}::new() does not take block; use #{self}::open() instead") if block_given?
      super
    end

    def open(*arguments, **options)
      io = allocate
      io.__send__(:initialize, *arguments, **options)
      return io unless block_given?

      begin
        yield io
      ensure
        Primitive.stringio_attach(io, nil, IO::RDONLY)
        Primitive.stringio_set_access(io, false, false)
      end
    end
  end

  def initialize(string = String.new(encoding: Encoding.default_external), mode = nil, **options)
    string = Primitive.to_str(string) unless string.nil?
    usual = string&.frozen? ? IO::RDONLY : IO::RDWR
    if mode.nil? && options.empty?
      Primitive.stringio_attach(self, string, usual)
    else
      mode = RVM::OpenMode.new(mode, options, nil, usual)
      raise Errno::EACCES if string&.frozen? && mode.writable?

      string&.clear if mode.flags & IO::TRUNC != 0
      Primitive.stringio_attach(self, string, mode.flags)
      Primitive.stringio_set_encoding(self, mode.external)
      set_encoding_by_bom if mode.bom?
    end
  end

  def initialize_copy(other)
    Primitive.stringio_share(self, Primitive.convert_to(other, StringIO, :to_strio))
    self
  end

  def reopen(*arguments, **options)
    Primitive.check_frozen(self)
    if arguments.empty?
      Primitive.stringio_set_access(self, true, true)
      rewind
    elsif arguments.size == 1 && !Primitive.string?(arguments[0])
      initialize_copy(arguments[0]).pos = 0
    else
      StringIO.instance_method(:initialize).bind_call(self, *arguments, **options)
    end
    self
  end

  def string=(text)
    text = Primitive.to_str(text) unless text.nil?
    Primitive.stringio_attach(self, text, text&.frozen? ? IO::RDONLY : IO::RDWR)
  end

  def close = Primitive.stringio_set_access(self, false, false)
  def closed? = closed_read? && closed_write?

  def close_read
    raise IOError, "closing non-duplex IO for reading" if Primitive.stringio_access(self) == IO::WRONLY

    Primitive.stringio_set_access(self, false, !closed_write?)
  end

  def close_write
    raise IOError, "closing non-duplex IO for writing" if Primitive.stringio_access(self) == IO::RDONLY

    Primitive.stringio_set_access(self, !closed_read?, false)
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
  def binmode = set_encoding(Encoding::BINARY)
  def inspect = Primitive.default_to_s(self)

  def sync=(wanted)
    wanted
  end

  def set_encoding(external, _internal = nil, _options = nil, **)
    named = !external.nil? && !(Encoding === external)
    external = RVM::OpenMode.parse_encodings(Primitive.to_str(external))[0] if named
    external ||= Encoding.default_external
    Primitive.stringio_set_encoding(self, external)
    string.force_encoding(external) if string && !closed_write? && !string.frozen?
    self
  end

  def set_encoding_by_bom
    Primitive.check_frozen(self)
    return if closed_read? || pos != 0

    encoding, length = RVM::Streams.byte_order_mark(string.byteslice(0, 4).b)
    return unless encoding

    self.pos = length
    Primitive.stringio_set_encoding(self, encoding)
    encoding
  end

  def seek(amount, whence = SEEK_SET)
    amount = Primitive.to_long(amount)
    raise IOError, "closed stream" if closed?

    base = { SEEK_SET => 0, SEEK_CUR => pos, SEEK_END => size }[Primitive.to_long(whence || SEEK_SET)]
    raise Errno::EINVAL, "Invalid whence" unless base

    self.pos = base + amount
    0
  end

  def ungetbyte(byte)
    Primitive.stringio_unread(self, Primitive.integer?(byte) ? (byte & 0xFF).chr : byte || "")
  end

  def ungetc(character)
    Primitive.stringio_check_readable(self)
    text = Primitive.integer?(character) ? character.chr(external_encoding) : Primitive.to_str(character || "")
    text = Primitive.try_transcode(text, external_encoding) || text unless text.encoding == external_encoding
    Primitive.stringio_unread(self, text)
  end

  def readchar = getc || raise(EOFError, "end of file reached")
  def readbyte = getbyte || raise(EOFError, "end of file reached")
  def readline(...) = gets(...) || raise(EOFError, "end of file reached")
  def syswrite(text) = write(text)
  def write_nonblock(text, **) = write(text)

  def sysread(length = nil, buffer = nil)
    read(length, buffer) or raise EOFError, "end of file reached"
  end
  alias readpartial sysread

  def read_nonblock(length, buffer = nil, exception: true)
    read(length, buffer) || (raise EOFError, "end of file reached" if exception)
  end

  def pread(length, offset, buffer = nil)
    length = Primitive.to_long(length)
    raise ArgumentError, "negative string size (or size too big): #{length}" if length < 0
    return buffer || String.new if length == 0

    offset = Primitive.to_long(offset)
    raise Errno::EINVAL, "pread: Invalid offset argument: #{offset}" if offset < 0

    Primitive.stringio_check_readable(self)
    raise EOFError, "end of file reached" if offset >= size

    bytes = string.byteslice(offset, length).b
    return bytes unless buffer

    buffer = Primitive.to_str(buffer)
    buffer.replace(bytes.force_encoding(buffer.encoding))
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

  def readlines(*arguments, chomp: false, **)
    separator, limit = Primitive.line_request(arguments)
    raise ArgumentError, "invalid limit: 0 for readlines" if limit == 0

    lines = []
    while (line = Primitive.stringio_read_line(self, separator, limit, chomp))
      lines << line
    end
    lines
  end

  def each_byte
    return to_enum(:each_byte) unless block_given?

    while (byte = getbyte)
      yield byte
    end
    self
  end

  def each_char
    return to_enum(:each_char) unless block_given?

    while (character = getc)
      yield character
    end
    self
  end

  def each_codepoint
    return to_enum(:each_codepoint) unless block_given?

    each_char { |character| yield character.ord }
  end
end
