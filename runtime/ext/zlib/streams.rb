# Compressing and expanding piece by piece. A stream keeps the input that zlib has not taken yet, and the output that
# the program has not.
module Zlib
  class ZStream
    CHUNK = 16_384
    OK = 0
    STREAM_END = 1
    NEED_DICTIONARY = 2
    BUFFER_ERROR = -5
    ERRORS = { STREAM_END => StreamEnd, NEED_DICTIONARY => NeedDict, -2 => StreamError, -3 => DataError,
               -4 => MemError, BUFFER_ERROR => BufError, -6 => VersionError }.freeze
    private_constant :CHUNK, :OK, :STREAM_END, :NEED_DICTIONARY, :BUFFER_ERROR, :ERRORS

    def total_in = Primitive.zlib_counters(stream)[0]
    def total_out = Primitive.zlib_counters(stream)[1]
    def adler = Primitive.zlib_counters(stream)[2]
    def data_type = Primitive.zlib_counters(stream)[3]
    def avail_in = @__input.bytesize
    def avail_out = stream && @__room
    def finished? = stream && @__finished
    alias stream_end? finished?
    def closed? = @__stream ? false : true
    alias ended? closed?

    def avail_out=(size)
      @__room = Primitive.to_long(size)
    end

    def close
      Primitive.zlib_end(stream)
      @__stream = nil
    end
    alias end close

    def reset
      check(Primitive.zlib_reset(stream))
      clear
      nil
    end

    def finish(&block)
      run("", FINISH, &block)
      take_output(&block)
    end

    def flush_next_in = @__input.slice!(0..)
    def flush_next_out(&block) = stream && take_output(&block)

    private

    def stream = @__stream || raise(Error, "stream is not ready")

    def start
      @__stream = Primitive.zlib_stream
      clear
      check(yield(@__stream))
    end

    def clear
      @__input = String.new
      @__output = String.new
      @__room = 0
      @__finished = false
    end

    def check(status)
      raise ERRORS.fetch(status, Error), Primitive.zlib_message(@__stream, status) unless status == OK
    end

    # With a block, output is handed over in whole chunks, and what is left only when the stream ends.
    def take_output
      return if block_given? && !@__finished && @__output.bytesize < CHUNK

      output = @__output
      @__output = String.new
      return output unless block_given?

      yield output
      nil
    end

    def run(bytes, flush, &block)
      @__input = @__input.empty? ? bytes.b : @__input << bytes.b
      until finished?
        take_output(&block) if block
        room = block ? CHUNK - @__output.bytesize : @__output.bytesize.clamp(1024, 1 << 24)
        full_size = @__output.bytesize + room
        status, taken = Primitive.zlib_run(stream, @__input, @__output, room, flush)
        @__input = @__input.byteslice(taken..)
        @__room = full_size - @__output.bytesize
        break unless continue_after?(status, flush)
      end
    end

    def continue_after?(status, flush)
      return supply_dictionary if status == NEED_DICTIONARY && @__dictionaries.key?(adler)

      @__finished = status == STREAM_END
      harmless = @__finished || (status == BUFFER_ERROR && (@__room == 0 || flush != FINISH))
      check(status) unless harmless
      @__room == 0 || flush == FINISH
    end
  end

  class Deflate < ZStream
    def self.deflate(bytes, level = nil, &block)
      stream = new(level)
      stream.deflate(Primitive.to_str(bytes), FINISH, &block)
    ensure
      stream&.close
    end

    def initialize(level = nil, window_bits = nil, memory_level = nil, strategy = nil)
      super()
      start do |stream|
        Primitive.zlib_start_deflating(stream, level || DEFAULT_COMPRESSION, window_bits || MAX_WBITS,
                                       memory_level || DEF_MEM_LEVEL, strategy || DEFAULT_STRATEGY)
      end
    end

    def initialize_copy(_original)
      original_stream = stream
      @__stream = Primitive.zlib_stream
      @__input = @__input.dup
      @__output = @__output.dup
      check(Primitive.zlib_copy_deflating(@__stream, original_stream))
    end

    def deflate(bytes, flush = NO_FLUSH, &block)
      feed(bytes, flush || NO_FLUSH, &block)
      take_output(&block)
    end

    def <<(bytes)
      feed(bytes, NO_FLUSH)
      self
    end

    def flush(flush = SYNC_FLUSH, &block) = deflate("", flush || SYNC_FLUSH, &block)

    def params(level, strategy)
      settings = [level || DEFAULT_COMPRESSION, strategy || DEFAULT_STRATEGY]
      status = BUFFER_ERROR
      while status == BUFFER_ERROR
        status, = Primitive.zlib_change_parameters(stream, @__output, CHUNK, settings[0], settings[1])
      end
      check(status)
    end

    def set_dictionary(dictionary)
      check(Primitive.zlib_set_dictionary(stream, dictionary))
      dictionary
    end

    private

    def feed(bytes, flush, &block)
      return run("", FINISH, &block) if bytes.nil?

      bytes = Primitive.to_str(bytes)
      raise StreamError, "stream error" if finished? && !bytes.empty?

      run(bytes, flush, &block) unless bytes.empty? && flush == NO_FLUSH
    end
  end

  class Inflate < ZStream
    def self.inflate(bytes, &block)
      stream = new
      stream.__send__(:run, Primitive.to_str(bytes), SYNC_FLUSH, &block)
      stream.__send__(:run, "", FINISH, &block)
      stream.__send__(:take_output, &block)
    ensure
      stream&.close
    end

    def initialize(window_bits = nil)
      super()
      @__dictionaries = {}
      start { |stream| Primitive.zlib_start_inflating(stream, window_bits || MAX_WBITS) }
    end

    def inflate(bytes, buffer: nil, &block)
      raise TypeError, "buffer keyword must be a string" unless buffer.nil? || Primitive.try_to_str(buffer)

      output = expand(bytes, &block)
      buffer && output ? buffer.replace(output) : output
    end

    def <<(bytes)
      feed(bytes)
      pass_through
      self
    end

    def sync(bytes)
      @__input << Primitive.to_str(bytes).b
      status, taken = Primitive.zlib_synchronise(stream, @__input)
      @__input = @__input.byteslice(taken..)
      status == OK
    end

    def sync_point? = Primitive.zlib_sync_point(stream) == 1

    def add_dictionary(dictionary)
      @__dictionaries[Zlib.adler32(dictionary)] = dictionary
      nil
    end

    def set_dictionary(dictionary)
      check(Primitive.zlib_set_dictionary(stream, dictionary))
      run("", SYNC_FLUSH) unless @__input.empty?
      dictionary
    end

    private

    def expand(bytes, &block)
      if finished? && bytes
        @__output << Primitive.to_str(bytes).b
        return String.new
      end
      feed(bytes, &block)
      output = take_output(&block)
      pass_through
      output
    end

    def feed(bytes, &block) = bytes.nil? ? run("", FINISH, &block) : run(Primitive.to_str(bytes), SYNC_FLUSH, &block)

    # What follows the end of the compressed data comes out as it went in.
    def pass_through
      @__output << flush_next_in if finished?
    end

    def supply_dictionary
      check(Primitive.zlib_set_dictionary(stream, @__dictionaries[adler]))
      true
    end
  end
end
