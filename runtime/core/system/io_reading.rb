# Iterating over an IO, waiting for it, and reading or writing a whole file at once.
class IO
  class << self
    def read(path, length = nil, offset = nil, **options)
      raise ArgumentError, "negative offset #{offset} given" if offset && (offset = Primitive.to_long(offset)) < 0

      RVM::Transfers.with_file(path, options, File::RDONLY) do |file|
        file.seek(offset) if offset
        file.read(length)
      end
    end

    def binread(path, length = nil, offset = nil)
      RVM::Transfers.with_file(path, { binmode: true }, File::RDONLY) do |file|
        file.seek(offset) if offset
        file.read(length)
      end
    end

    def write(path, text, offset = nil, **options) = RVM::Transfers.write(path, text, offset, options, false)
    def binwrite(path, text, offset = nil, **options) = RVM::Transfers.write(path, text, offset, options, true)

    def readlines(path, *arguments, chomp: false, **options)
      RVM::Transfers.with_file(path, options, File::RDONLY) { |file| file.readlines(*arguments, chomp: chomp) }
    end

    def foreach(path, *arguments, chomp: false, **options, &block)
      return to_enum(:foreach, path, *arguments, chomp: chomp, **options) unless block

      separator, limit = Primitive.line_request(arguments)
      raise ArgumentError, "invalid limit: 0 for foreach" if limit == 0

      RVM::Transfers.with_file(path, options, File::RDONLY) do |file|
        file.each_line(separator, limit, chomp: chomp, &block)
      end
      Primitive.set_last_line(nil)
    end

    def copy_stream(source, target, length = nil, offset = nil) = RVM::Transfers.copy(source, target, length, offset)

    def select(readers, writers = nil, urgent = nil, timeout = nil)
      RVM::Readiness.select([readers, writers, urgent], timeout)
    end
  end

  def each_line(*arguments, chomp: false, **)
    return to_enum(:each_line, *arguments, chomp: chomp) unless block_given?

    separator, limit = Primitive.line_request(arguments)
    raise ArgumentError, "invalid limit: 0 for each_line" if limit == 0

    while (line = Primitive.io_read_line(self, separator, limit, chomp))
      yield line
    end
    self
  end
  alias each each_line

  def readlines(*arguments, chomp: false, **)
    separator, limit = Primitive.line_request(arguments)
    raise ArgumentError, "invalid limit: 0 for readlines" if limit == 0

    lines = []
    while (line = Primitive.io_read_line(self, separator, limit, chomp))
      lines << line
    end
    lines
  end

  def each_byte
    return to_enum(:each_byte) unless block_given?

    while (byte = Primitive.io_read_byte(self))
      yield byte
    end
    self
  end

  def each_char
    return to_enum(:each_char) unless block_given?

    while (character = Primitive.io_read_character(self))
      yield character
    end
    self
  end

  def each_codepoint
    return to_enum(:each_codepoint) unless block_given?

    each_char { |character| yield character.ord }
  end

  def ungetbyte(byte)
    Primitive.io_check_readable(self)
    Primitive.io_unread(self, Primitive.integer?(byte) ? (byte & 0xFF).chr : byte) unless byte.nil?
  end

  def ungetc(character)
    Primitive.io_check_readable(self)
    encoding = external_encoding || Encoding.default_external
    text = Primitive.integer?(character) ? character.chr(internal_encoding || encoding) : Primitive.to_str(character)
    Primitive.io_unread(self, internal_encoding ? text.encode(encoding) : text)
  end

  def read_nonblock(length, buffer = nil, exception: true)
    RVM::Streams.check_boolean(exception, :exception)
    raise ArgumentError, "negative length #{length} given" if (length = Primitive.to_long(length)) < 0
    return readpartial(length, buffer) if Primitive.io_ready_for_nonblocking_read?(self) || length == 0
    raise EAGAINWaitReadable, "read would block" if exception

    :wait_readable
  rescue EOFError
    raise if exception
  end

  def write_nonblock(text, exception: true)
    RVM::Streams.check_boolean(exception, :exception)
    count = Primitive.io_write_without_blocking(self, text)
    raise EAGAINWaitWritable, "write would block" if exception && !count

    count || :wait_writable
  end

  def wait_readable(timeout = nil)
    Primitive.io_check_readable(self)
    Primitive.io_has_input?(self) || (wait(READABLE, timeout) && self)
  end

  def wait_writable(timeout = nil)
    Primitive.io_check_writable(self)
    (Primitive.io_writer(self) || self).wait(WRITABLE, timeout) && self
  end

  def wait_priority(timeout = nil)
    Primitive.io_check_readable(self)
    Primitive.io_has_input?(self) || (wait(PRIORITY, timeout) && self)
  end

  def wait(*arguments) = RVM::Readiness.wait(self, arguments)
end
