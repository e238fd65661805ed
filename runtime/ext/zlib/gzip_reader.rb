# Reads a gzip file from anything with a `read` method, expanding only as much as is asked for.
module Zlib
  class GzipReader < GzipFile
    include Enumerable

    READ_SIZE = 2048
    LONGEST_CHARACTER = 4
    private_constant :READ_SIZE, :LONGEST_CHARACTER

    def self.open(path, **options, &block) = wrap(File.open(path, "rb"), **options, &block)

    # Reads each of several gzip files that follow one another.
    def self.zcat(io, **options, &block)
      text = nil
      until io.eof?
        reader = new(io, **options)
        block ? reader.each_line(&block) : (text = text ? text << reader.read : reader.read)
        io.pos -= reader.unused.to_s.bytesize
        reader.finish
      end
      text
    end

    def initialize(io, options = nil, **keywords)
      super()
      attach(io, Inflate.new(-MAX_WBITS), options || keywords)
      start
    end

    def lineno = to_io && @__lineno

    def lineno=(number)
      @__lineno = to_io && Primitive.to_long(number)
    end

    def pos = to_io && @__stream.total_out - @__buffer.bytesize
    alias tell pos
    def total_in = to_io && @__stream.total_in
    def total_out = to_io && @__stream.total_out
    def eof? = !fill(1)
    alias eof eof?

    def unused
      return unless to_io && @__stream.finished? && @__buffer.empty?

      check_footer
      @__raw.dup unless @__raw.empty?
    end

    def rewind
      to_io.seek(-@__read_count, IO::SEEK_CUR)
      @__stream.reset
      start
      0
    end

    def read(length = nil, buffer = nil)
      bytes = length.nil? ? read_rest : read_bytes(length) { |wanted| fill(wanted) }
      buffer ? buffer.replace(bytes || "") && bytes && buffer : bytes
    end

    def readpartial(length, buffer = nil)
      bytes = present(read_bytes(length) { fill(1) })
      buffer ? buffer.replace(bytes) : bytes
    end

    def getbyte = read(1)&.getbyte(0)
    def readbyte = present(getbyte)
    def readchar = present(getc)
    def readline(...) = present(gets(...))

    def getc
      fill(LONGEST_CHARACTER)
      as_text(take(labelled(@__buffer.byteslice(0, LONGEST_CHARACTER))[0].bytesize)) unless eof?
    end

    def ungetbyte(byte)
      to_io
      @__buffer.prepend(Primitive.string?(byte) ? byte.b[0] : (Primitive.to_int(byte) & 0xff).chr)
      nil
    end

    def ungetc(character)
      return ungetbyte(character) if Primitive.integer?(character)

      to_io
      @__buffer.prepend(Primitive.to_str(character).b)
      nil
    end

    def gets(separator = $/, limit = nil, chomp: false)
      return gets($/, separator, chomp: chomp) unless separator.nil? || Primitive.try_to_str(separator)

      limit = Primitive.to_long(limit) unless limit.nil?
      line = next_line(separator&.to_str&.b, (limit if limit && limit >= 0), chomp)
      Primitive.set_last_line(line) if line
      line
    end

    def each(*arguments, **options)
      return to_enum(:each, *arguments, **options) unless block_given?
      raise ArgumentError, "invalid limit: 0 for each_line" if arguments.last == 0

      while (line = gets(*arguments, **options))
        yield line
      end
      self
    end
    alias each_line each

    def readlines(*arguments, **options) = each(*arguments, **options).to_a

    def each_byte
      return to_enum(:each_byte) unless block_given?

      yield getbyte until eof?
    end

    def each_char
      return to_enum(:each_char) unless block_given?

      yield getc until eof?
    end

    private

    def start
      @__raw = String.new
      @__buffer = String.new
      @__read_count = @__lineno = @__crc = 0
      @__checked = false
      read_header
    end

    def read_more
      chunk = @__io.respond_to?(:readpartial) ? @__io.readpartial(READ_SIZE) : @__io.read(READ_SIZE)
      return false if chunk.nil?

      @__read_count += chunk.bytesize
      @__raw << chunk.b
    rescue EOFError
      false
    end

    def take_raw(count, error = GzipFile::Error, complaint = "not in gzip format")
      read_more or refuse(error, complaint) while @__raw.bytesize < count
      @__raw.slice!(0, count)
    end

    def take_raw_text
      read_more or refuse(GzipFile::Error, "not in gzip format") until @__raw.include?("\0")
      @__raw.slice!(0..@__raw.index("\0")).chop
    end

    def refuse(error_class, complaint)
      error = error_class.new(complaint)
      error.instance_variable_set(:@input, @__raw.dup) unless @__raw.empty?
      raise error
    end

    def read_header
      magic, method, flags, @__mtime, level_flag, @__os_code = take_raw(HEADER_SIZE).unpack(HEADER)
      raise GzipFile::Error, "not in gzip format" unless magic == MAGIC
      raise GzipFile::Error, "unsupported compression method" unless method == DEFLATED
      raise GzipFile::Error, format("unknown flags 0x%02x", flags) if flags >= HAS_COMMENT << 1

      @__level = LEVEL_FLAGS.key(level_flag) || DEFAULT_COMPRESSION
      take_raw(take_raw(2).unpack1("v")) if flags.anybits?(HAS_EXTRA)
      @__name = take_raw_text if flags.anybits?(HAS_NAME)
      @__comment = take_raw_text if flags.anybits?(HAS_COMMENT)
      take_raw(2) if flags.anybits?(HAS_HEADER_CRC)
    end

    def check_footer
      return if @__checked

      @__checked = true
      crc, length = take_raw(FOOTER_SIZE, NoFooter, "footer is not found").unpack("VV")
      raise CRCError, "invalid compressed data -- crc error" unless crc == @__crc
      raise LengthError, "invalid compressed data -- length error" unless length == @__stream.total_out & 0xffff_ffff
    end

    def conclude
      check_footer if @__stream.finished? && @__buffer.empty?
    end

    # Expands until so many bytes are waiting. False if the data ends sooner.
    def fill(count)
      to_io
      until @__buffer.bytesize >= count || @__stream.finished?
        raise GzipFile::Error, "unexpected end of file" if @__raw.empty? && !read_more

        bytes = @__stream.inflate(@__raw)
        @__raw = @__stream.flush_next_out
        @__crc = Zlib.crc32(bytes, @__crc)
        @__buffer << bytes
      end
      conclude
      @__buffer.bytesize >= count
    end

    def take(count)
      bytes = @__buffer.byteslice(0, count)
      @__buffer = @__buffer.byteslice(bytes.bytesize..)
      bytes
    end

    def present(result) = result || raise(EOFError, "end of file reached")
    def labelled(bytes) = bytes.force_encoding(@__encoding)
    def as_text(bytes) = @__internal_encoding ? labelled(bytes).encode(@__internal_encoding) : labelled(bytes)

    def read_rest
      fill(Float::INFINITY)
      text = as_text(take(@__buffer.bytesize))
      conclude
      text
    end

    def read_bytes(length)
      length = Primitive.to_long(length)
      raise ArgumentError, "negative length #{length} given" if length < 0

      yield length
      take(length) unless length > 0 && @__buffer.empty?
    end

    def next_line(separator, limit, chomp)
      return as_text(String.new) if limit == 0

      paragraph = separator == ""
      separator = "\n\n" if paragraph
      skip_newlines if paragraph
      return if eof?

      line = take(line_length(separator, limit))
      skip_newlines if paragraph
      @__lineno += 1
      as_text(chomp && separator ? line.chomp(separator) : line)
    end

    def skip_newlines
      take(1) while fill(1) && @__buffer.start_with?("\n")
    end

    def line_length(separator, limit)
      searched = 0
      until (found = separator && @__buffer.byteindex(separator, searched))
        searched = [@__buffer.bytesize - separator.bytesize, 0].max if separator
        break if (limit && @__buffer.bytesize >= limit) || !fill(@__buffer.bytesize + 1)
      end
      length = found ? found + separator.bytesize : @__buffer.bytesize
      limit && limit <= length ? whole_characters(limit) : length
    end

    # A limit never cuts a character in two.
    def whole_characters(limit)
      fill(limit + LONGEST_CHARACTER)
      lengths = limit...limit + LONGEST_CHARACTER
      lengths.find { |length| labelled(@__buffer.byteslice(0, length))[-1].valid_encoding? } || limit
    end
  end
end
