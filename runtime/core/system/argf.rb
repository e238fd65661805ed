# ARGF: the files named in ARGV, or else standard input, read as one stream.
argf_class = Class.new do
  include Enumerable
  Primitive.define_printing(self)

  def initialize(*paths)
    @__input = RVM::InputFiles.new(paths)
  end

  def initialize_copy(_original)
    @__input = @__input.dup
    @__input.paths = argv.dup
    @__input.counts_globally = false
  end

  def argv = @__input.paths
  def to_s = "ARGF"
  alias inspect to_s
  def file = @__input.current
  def to_io = file.to_io
  def filename = file && @__input.name
  alias path filename
  def lineno = @__input.line_number
  def binmode? = @__input.binary
  def inplace_mode = @__input.backup_suffix
  def external_encoding = @__input.encodings[0] || Encoding.default_external
  def internal_encoding = @__input.encodings.empty? ? @__input.default_internal_encoding : @__input.encodings[1]
  def closed? = file.closed?
  def fileno = @__input.stream("").fileno
  alias to_i fileno
  def tell = @__input.stream(" to tell").tell
  alias pos tell
  def seek(...) = @__input.stream(" to seek").seek(...)
  def to_write_io = (file && @__input.output) || raise(IOError, "not opened for writing")
  def write(*texts) = to_write_io.write(*texts)
  def getc = @__input.read(&:getc)
  def getbyte = @__input.read(&:getbyte)
  def readchar = getc || raise(EOFError, "end of file reached")
  def readbyte = getbyte || raise(EOFError, "end of file reached")
  def gets(*arguments, **options) = Primitive.set_last_line(@__input.line(arguments, options))
  def readline(...) = gets(...) || raise(EOFError, "end of file reached")
  def readpartial(length, buffer = nil) = @__input.read_some(buffer) { |io| io.readpartial(length, buffer) }

  def readlines(*arguments, **options)
    raise ArgumentError, "invalid limit: 0 for readlines" if Primitive.line_request(arguments)[1] == 0

    each_line(*arguments, **options).to_a
  end
  alias to_a readlines

  def read_nonblock(length, buffer = nil, exception: true)
    Primitive.to_boolean(exception, :exception)
    @__input.read_some(buffer) { |io| io.read_nonblock(length, buffer, exception: exception) || raise(EOFError) }
  rescue EOFError
    raise if exception
  end

  def lineno=(number)
    @__input.line_number = Primitive.to_long(number)
  end

  def pos=(position)
    @__input.stream(" to set position").pos = position
  end

  def inplace_mode=(suffix)
    suffix &&= Primitive.to_str(suffix)
    suffix = suffix.encode(Encoding::UTF_8) if suffix && !suffix.encoding.ascii_compatible?
    raise ArgumentError, "string contains null byte" if suffix && suffix.b.include?("\0")

    @__input.backup_suffix = suffix && suffix.dup.freeze
  end

  def eof?
    raise IOError, "closed stream" unless @__input.open?

    file.eof?
  end
  alias eof eof?

  def rewind
    stream = @__input.stream(" to rewind")
    @__input.take_back_lines(stream.lineno)
    stream.rewind
  end

  def binmode
    @__input.use_binary
    self
  end

  def set_encoding(...)
    stream = @__input.stream(" to set encoding").set_encoding(...)
    @__input.encodings = [stream.external_encoding, stream.internal_encoding]
    self
  end

  def skip
    @__input.finish_file
    self
  end

  def close
    @__input.open?
    @__input.finish_file
    self.lineno = 0 if argv.empty?
    self
  end

  def read(length = nil, buffer = nil)
    result = buffer && Primitive.to_str(buffer).clear
    while @__input.open?
      part = file.read(length)
      result = result ? result << part : part if part
      break if length && (length -= part ? part.bytesize : 0) <= 0

      @__input.finish_file or break
    end
    result
  end

  def each_line(*arguments, **options)
    return to_enum(:each_line, *arguments, **options) unless block_given?

    raise ArgumentError, "invalid limit: 0 for each_line" if Primitive.line_request(arguments)[1] == 0

    while (line = @__input.line(arguments, options))
      yield line
    end
    self
  end
  alias each each_line

  { each_byte: :getbyte, each_char: :getc }.each do |name, reader|
    define_method(name) do |&block|
      return to_enum(name) unless block

      while (item = @__input.read(&reader))
        block.call(item)
      end
      self
    end
  end

  def each_codepoint = block_given? ? each_char { |character| yield character.ord } : to_enum(:each_codepoint)
end

module RVM
  class InputFiles
    attr_accessor :paths, :backup_suffix, :encodings, :counts_globally
    attr_reader :binary, :name, :line_number, :output

    def initialize(paths)
      @paths = paths
      @line_number = 0
      @binary = false
      @encodings = []
      @name = "-"
    end

    def line_number=(number)
      @line_number = number
      Primitive.set_line_number(number) if @counts_globally
    end

    def take_back_lines(count) = @line_number -= count
    def default_internal_encoding = @file ? Encoding.default_internal : Encoding.default_external

    def use_binary
      @binary = true
      @encodings = [Encoding::BINARY]
      @file.binmode if @state == :file
    end

    # Whether there is a file to read, opening the next one if need be.
    def open?
      @state = nil if @state == :standard_input && !@paths.empty?
      return true if @state == :file

      if !@paths.empty?
        open_next until @state == :file || @paths.empty?
      elsif @state != :finished
        warn "Can't do inplace edit for stdio", uplevel: 0 if @backup_suffix && @state != :standard_input
        @file = $stdin
        @state = :standard_input
      end
      @state != :finished
    end

    def current = open?.then { @file }
    def stream(purpose) = open? ? @file : raise(ArgumentError, "no stream#{purpose}")

    # False for standard input, after which nothing follows.
    def finish_file
      return false unless @state == :file

      @file.close unless @file.equal?($stdin)
      @output&.flush unless @output&.closed?
      @output = nil
      @state = :finished
    end

    def read
      while open?
        result = yield @file
        return result if result || !finish_file
      end
    end

    def line(arguments, options)
      plain = @state == :file && arguments.empty? && options.empty?
      line = (plain && @file.gets) || read { |io| io.gets(*arguments, **options) }
      self.line_number += 1 if line
      line
    end

    def read_some(buffer)
      buffer&.clear
      raise EOFError, "end of file reached" unless open?

      begin
        yield @file
      rescue EOFError
        raise if !finish_file || @paths.empty?

        buffer || String.new
      end
    end

    private

    def open_next
      @state = :finished
      @name = Primitive.to_path(@paths.shift)
      @file = @name == "-" ? $stdin : File.open(@name)
      return if @backup_suffix && !start_output

      @file.binmode if @binary
      @file.set_encoding(*@encodings) unless @encodings.empty?
      @state = :file
    end

    # Editing in place: what the program prints takes the place of the file that it reads.
    def start_output
      return warn("Can't do inplace edit for stdio; skipping", uplevel: 0) if @name == "-"
      return unless move_aside

      $stdout.close if $stdout.equal?(@last_output)
      $stdout = @last_output = @output = File.open(@name, "w", 0o600)
      @output.chmod(@file.stat.mode & 0o7777)
    end

    def move_aside
      backup = @name + @backup_suffix
      @backup_suffix.empty? ? File.unlink(@name) : File.rename(@name, backup)
    rescue SystemCallError => e
      @file.close
      attempt = @backup_suffix.empty? ? "remove #{@name}" : "rename #{@name} to #{backup}"
      warn "Can't #{attempt}: #{Primitive.errno_text(e.errno)}, skipping file", uplevel: 0
    end
  end
end

argf_class.set_temporary_name("ARGF.class")
ARGF = argf_class.new
Primitive.get_ivar(ARGF, :@__input).then do |input|
  input.paths = ARGV
  input.counts_globally = true
end
