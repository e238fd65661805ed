# ARGF: the files named in ARGV, or else standard input, read as one stream. argf.cpp knows which file is current.
argf_class = Class.new do
  include Enumerable
  Primitive.define_argf(self)

  def to_s = "ARGF"
  alias inspect to_s
  def to_io = file.to_io
  def closed? = file.closed?
  def fileno = Primitive.argf_stream(self, "").fileno
  alias to_i fileno
  def tell = Primitive.argf_stream(self, " to tell").tell
  alias pos tell
  def seek(...) = Primitive.argf_stream(self, " to seek").seek(...)
  def to_write_io = Primitive.argf_output(self) || raise(IOError, "not opened for writing")
  def write(*texts) = to_write_io.write(*texts)
  def readpartial(length, buffer = nil) = read_some(buffer) { |io| io.readpartial(length, buffer) }

  def read_nonblock(length, buffer = nil, exception: true)
    Primitive.to_boolean(exception, :exception)
    read_some(buffer) { |io| io.read_nonblock(length, buffer, exception: exception) || raise(EOFError) }
  rescue EOFError
    raise if exception
  end

  def pos=(position)
    Primitive.argf_stream(self, " to set position").pos = position
  end

  def inplace_mode=(suffix)
    suffix &&= Primitive.to_str(suffix)
    suffix = suffix.encode(Encoding::UTF_8) if suffix && !suffix.encoding.ascii_compatible?
    raise ArgumentError, "string contains null byte" if suffix && suffix.b.include?("\0")

    Primitive.argf_set_backup_suffix(self, suffix ? suffix.dup.freeze : nil)
  end

  def eof?
    raise IOError, "closed stream" unless Primitive.argf_open?(self)

    file.eof?
  end
  alias eof eof?

  def read(length = nil, buffer = nil)
    result = buffer && Primitive.to_str(buffer).clear
    while Primitive.argf_open?(self)
      part = file.read(length)
      result = result ? result << part : part if part
      break if length && (length -= part ? part.bytesize : 0) <= 0

      Primitive.argf_finish_file(self) or break
    end
    result
  end

  def each_line(*arguments, chomp: false, **)
    return to_enum(:each_line, *arguments, chomp: chomp) unless block_given?

    separator, limit = Primitive.line_request(arguments)
    raise ArgumentError, "invalid limit: 0 for each_line" if limit == 0

    while (line = Primitive.argf_read_line(self, separator, limit, chomp))
      yield line
    end
    self
  end
  alias each each_line

  def each_byte
    return to_enum(:each_byte) unless block_given?

    while (byte = Primitive.argf_read(self, :getbyte))
      yield byte
    end
    self
  end

  def each_char
    return to_enum(:each_char) unless block_given?

    while (character = Primitive.argf_read(self, :getc))
      yield character
    end
    self
  end

  def each_codepoint = block_given? ? each_char { |character| yield character.ord } : to_enum(:each_codepoint)

  private

  def read_some(buffer)
    buffer&.clear
    raise EOFError, "end of file reached" unless Primitive.argf_open?(self)

    begin
      yield file
    rescue EOFError
      raise if !Primitive.argf_finish_file(self) || argv.empty?

      buffer || String.new
    end
  end
end

module RVM
  # What the program prints takes the place of the file that it reads.
  module InPlaceEditing
    class << self
      # Gives the new file, or nil if this one has to be skipped.
      def start(file, name, suffix)
        return warn("Can't do inplace edit for stdio; skipping", uplevel: 0) if name == "-"
        return unless move_aside(file, name, suffix)

        $stdout.close if $stdout.equal?(@output)
        $stdout = @output = File.open(name, "w", 0o600)
        @output.chmod(file.stat.mode & 0o7777)
        @output
      end

      private

      def move_aside(file, name, suffix)
        suffix.empty? ? File.unlink(name) : File.rename(name, name + suffix)
      rescue SystemCallError => e
        file.close
        attempt = suffix.empty? ? "remove #{name}" : "rename #{name} to #{name + suffix}"
        warn "Can't #{attempt}: #{Primitive.errno_text(e.errno)}, skipping file", uplevel: 0
      end
    end
  end
end

argf_class.set_temporary_name("ARGF.class")
ARGF = argf_class.new
Primitive.argf_become_global(ARGF, ARGV)
