# Opening, closing and configuring an IO.
class IO
  module WaitReadable; end
  module WaitWritable; end
  class TimeoutError < IOError; end
  class EAGAINWaitReadable < Errno::EAGAIN; include WaitReadable; end
  class EAGAINWaitWritable < Errno::EAGAIN; include WaitWritable; end
  class EINPROGRESSWaitReadable < Errno::EINPROGRESS; include WaitReadable; end
  class EINPROGRESSWaitWritable < Errno::EINPROGRESS; include WaitWritable; end
  EWOULDBLOCKWaitReadable = EAGAINWaitReadable
  EWOULDBLOCKWaitWritable = EAGAINWaitWritable

  class << self
    def new(...)
      warn "#{self}::new() does not take block; use #{self}::open() instead", uplevel: 0 if block_given?
      super
    end

    def for_fd(descriptor, mode = nil, **options) = RVM::Streams.adopt(allocate, descriptor, mode, options)
    def try_convert(object) = Primitive.try_convert_to_io(object)

    def open(*arguments, **options)
      io = new(*arguments, **options)
      return io unless block_given?

      begin
        yield io
      ensure
        RVM::Streams.close_quietly(io)
      end
    end

    def sysopen(path, mode = nil, permissions = nil)
      mode = RVM::OpenMode.new(mode, {}, permissions)
      Primitive.open_file(path, mode.flags, mode.permissions)
    end

    def pipe(external = nil, internal = nil, **options)
      reader, writer = ends = Primitive.make_pipe.zip([File::RDONLY, File::WRONLY]).map do |descriptor, flags|
        allocate.tap { |io| io.__send__(:initialize, descriptor, flags) }
      end
      writer.sync = true
      Primitive.io_set_encodings(writer, nil, nil, nil)
      ends.each(&:binmode) if options[:binmode]
      reader.set_encoding(external, internal, **options) if external || !options[:binmode]
      return ends unless block_given?

      begin
        yield reader, writer
      ensure
        ends.each { |io| RVM::Streams.close_quietly(io) }
      end
    end

    def popen(*arguments, **options, &block) = RVM::Launch.popen(self, arguments, options, &block)
  end

  def initialize(descriptor, mode = nil, **options) = RVM::Streams.adopt(self, descriptor, mode, options)

  def initialize_copy(other)
    other = RVM::Streams.to_io(other)
    return self if equal?(other)

    other.flush
    Primitive.io_attach(self, Primitive.duplicate_descriptor(other.fileno), false, false)
    Primitive.io_set_writer(self, Primitive.io_writer(other)&.dup)
    RVM::Streams.copy_settings(self, other)
  end

  def reopen(target, mode = nil, **options)
    Primitive.check_frozen(self)
    other = IO.try_convert(target) if mode.nil? && options.empty?
    return RVM::Streams.reopen_as_copy(self, other) if other

    RVM::Streams.reopen_path(self, Primitive.to_path(target), mode, options)
  end

  def to_io = self
  def path = @__path&.dup
  alias to_path path
  def stat = RVM::FileModes.stat(self)
  def timeout = @__timeout
  def binmode? = fileno && @__binary ? true : false
  def pid = fileno && @__pid

  def timeout=(seconds)
    RVM::Streams.interval(seconds)
    @__timeout = seconds
  end

  def inspect
    descriptor = Primitive.io_descriptor(self)
    return Kernel.instance_method(:to_s).bind_call(self) if descriptor < -1

    state = descriptor < 0 ? "(closed)" : nil
    "#<#{self.class}:#{@__path ? [@__path, *state].join(" ") : state || "fd #{descriptor}"}>"
  end

  def close
    return if closed?

    begin
      Primitive.io_writer(self)&.close
    ensure
      Primitive.io_close(self)
      child = @__pid
      @__pid = nil if child
      Primitive.set_child_status(Process::Status.wait(child)) if child
    end
    nil
  end

  def closed?
    descriptor = Primitive.io_descriptor(self)
    raise IOError, "uninitialized stream" if descriptor < -1

    descriptor < 0
  end

  def close_read
    return if closed?

    writer = Primitive.io_writer(self)
    raise IOError, "closing non-duplex IO for reading" if !writer && Primitive.io_writable?(self) && !@__duplex
    return close unless writer

    Primitive.io_close(self)
    Primitive.io_set_writer(self, nil)
    writer.flush.autoclose = false
    Primitive.io_attach(self, writer.fileno, false, true)
    self.sync = true
    nil
  end

  def close_write
    return if closed?

    writer = Primitive.io_writer(self)
    Primitive.io_set_writer(self, nil)
    return writer.close if writer
    return close unless Primitive.io_readable?(self)
    raise IOError, "closing non-duplex IO for writing" unless @__duplex
  end

  def binmode
    fileno
    @__binary = true
    Primitive.io_set_encodings(self, Encoding::BINARY, nil, nil)
    Primitive.io_writer(self)&.binmode
    self
  end

  def set_encoding(external, internal = nil, **options)
    if !internal.nil?
      external = Primitive.to_encoding(external)
      internal = internal != "-" && Primitive.to_encoding(internal)
    elsif !external.nil? && !(Encoding === external)
      external, internal = RVM::OpenMode.parse_encodings(Primitive.to_str(external))
    end
    raise ArgumentError, "newline decorator with binary mode" if @__binary && RVM::OpenMode.converts_newlines?(options)

    external, internal = RVM::OpenMode.settle(external, internal)
    wide = !(external || Encoding.default_external).ascii_compatible?
    if wide && Primitive.io_readable?(self) && !@__binary && !internal
      raise ArgumentError, "ASCII incompatible encoding needs binmode"
    end

    Primitive.io_set_encodings(self, external, internal, RVM::OpenMode.conversion(options, false))
    self
  end

  def set_encoding_by_bom
    Primitive.check_frozen(self)
    raise ArgumentError, "ASCII incompatible encoding needs binmode" unless binmode?
    raise ArgumentError, "encoding conversion is set" if internal_encoding

    current = Primitive.io_encodings(self)[0]
    raise ArgumentError, "encoding is set to #{current} already" if current && current != Encoding::BINARY

    encoding = Primitive.io_readable?(self) ? RVM::Streams.read_byte_order_mark(self) : nil
    set_encoding(encoding) if encoding
    encoding
  end

  def fcntl(command, argument = nil) = Primitive.io_control(self, command, argument, false)
  def ioctl(command, argument = nil) = Primitive.io_control(self, command, argument, true)
  def close_on_exec? = Primitive.io_close_on_exec?(self)

  def close_on_exec=(closes)
    [self, *Primitive.io_writer(self)].each { |io| Primitive.io_set_close_on_exec(io, closes) }
  end

  def advise(advice, offset = 0, length = 0)
    raise TypeError, "wrong argument type #{advice.class} (expected Symbol)" unless Primitive.symbol?(advice)

    number = %i[normal random sequential willneed dontneed noreuse].index(advice)
    raise NotImplementedError, "Unsupported advice: #{advice.inspect}" unless number

    Primitive.advise_descriptor(fileno, offset || 0, length || 0, number)
  end
end
