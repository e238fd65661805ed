# Writes a gzip file to anything with a `write` method.
module Zlib
  class GzipWriter < GzipFile
    def self.open(path, *settings, **options, &block) = wrap(File.open(path, "wb"), *settings, **options, &block)

    def initialize(io, level = nil, strategy = nil, **options)
      super()
      attach(io, Deflate.new(level, -MAX_WBITS, nil, strategy), options)
      @__level = level || DEFAULT_COMPRESSION
      @__os_code = OS_CODE
      @__started = false
    end

    def mtime=(time)
      @__mtime = before_header { Integer(time) }
    end

    def orig_name=(name)
      @__name = before_header { up_to_null(name) }
    end

    def comment=(comment)
      @__comment = before_header { up_to_null(comment) }
    end

    def pos = to_io && @__stream.total_in
    alias tell pos
    alias total_in pos
    def total_out = to_io && @__stream.total_out

    def write(*objects)
      objects.sum do |object|
        bytes = @__internal_encoding ? object.to_s.encode(@__encoding) : object.to_s
        @__crc = Zlib.crc32(bytes, crc)
        emit(@__stream.deflate(bytes, @__sync ? SYNC_FLUSH : NO_FLUSH))
        bytes.bytesize
      end
    end

    def flush(flush = SYNC_FLUSH)
      emit(to_io && @__stream.flush(flush))
      @__io.flush if @__io.respond_to?(:flush)
      self
    end

    def <<(object)
      write(object)
      self
    end

    def print(*objects) = write_as(:print, objects)
    def puts(*objects) = write_as(:puts, objects)
    def printf(*arguments) = write_as(:printf, arguments)
    def putc(character) = write_as(:putc, [character])

    private

    def write_as(name, arguments)
      require "stringio"
      text = StringIO.new(String.new)
      result = text.__send__(name, *arguments)
      write(text.string)
      result
    end

    def before_header
      raise GzipFile::Error, "header is already written" if to_io && @__started

      yield
    end

    def up_to_null(text)
      text = Primitive.to_str(text)
      text.byteslice(0, text.b.index("\0") || text.bytesize)
    end

    def header
      flags = (@__name ? HAS_NAME : 0) | (@__comment ? HAS_COMMENT : 0)
      @__mtime ||= Process.clock_gettime(Process::CLOCK_REALTIME, :second)
      fixed = [MAGIC, DEFLATED, flags, @__mtime, LEVEL_FLAGS.fetch(@__level, 0), @__os_code].pack(HEADER)
      [@__name, @__comment].compact.inject(fixed) { |bytes, text| bytes << text.b << 0 }
    end

    def emit(bytes)
      bytes = header << bytes unless @__started
      @__started = true
      @__io.write(bytes) unless bytes.empty?
    end

    def conclude = emit(@__stream.finish << [@__crc, @__stream.total_in].pack("VV"))
  end
end
