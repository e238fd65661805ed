# The errors of IO, and its methods that yield.
class IO
  module WaitReadable; end
  module WaitWritable; end
  class TimeoutError < IOError; end

  class << self
    def open(*arguments, **options)
      io = Primitive.io_construct(self, arguments, options)
      return io unless block_given?

      begin
        yield io
      ensure
        Primitive.io_close_quietly(io)
      end
    end

    def pipe(external = nil, internal = nil, **options)
      ends = Primitive.io_make_pipe(self, external, internal, options)
      return ends unless block_given?

      reader, writer = ends
      begin
        yield ends
      ensure
        begin
          Primitive.io_close_quietly(reader)
        ensure
          Primitive.io_close_quietly(writer)
        end
      end
    end

    def popen(*arguments, **options, &block) = RVM::Launch.popen(self, arguments, options, &block)
    def copy_stream(source, target, length = nil, offset = nil) = RVM::Transfers.copy(source, target, length, offset)

    def foreach(path, *arguments, chomp: false, **options)
      return to_enum(:foreach, path, *arguments, chomp: chomp, **options) unless block_given?

      separator, limit = Primitive.line_request(arguments)
      raise ArgumentError, "invalid limit: 0 for foreach" if limit == 0

      file = Primitive.io_open_to_read(path, options)
      begin
        while (line = Primitive.io_read_line(file, separator, limit, chomp))
          yield Primitive.set_last_line(line)
        end
      ensure
        file.close
      end
      Primitive.set_last_line(nil)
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

    while (code = Primitive.io_read_code_point(self))
      yield code
    end
    self
  end
end
