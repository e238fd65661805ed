# The steps that IO, File and their like share in opening and reopening.
module RVM
  module Streams
    class << self
      def to_io(object) = Primitive.convert_to(object, IO, :to_io)

      def check_boolean(value, name)
        return if value == true || value == false

        raise ArgumentError, "expected true or false as #{name}: #{value.inspect}"
      end

      def close_quietly(io)
        io.close unless Primitive.responds_to?(io, :closed?) && io.closed?
      rescue IOError => error
        raise unless error.message == "closed stream"
      end

      # A timeout in seconds, or nil.
      def interval(seconds)
        return if seconds.nil?
        raise TypeError, "can't convert #{seconds.class} into time interval" unless Numeric === seconds
        raise ArgumentError, "time interval must not be negative" if seconds < 0
        raise RangeError, "NaN out of Time range" if Primitive.float?(seconds) && seconds.nan?

        seconds.to_f
      end

      def adopt(io, descriptor, mode, options)
        descriptor = Primitive.to_long(descriptor)
        actual = Primitive.descriptor_flags(descriptor)
        mode = OpenMode.new(mode, options, nil, actual)
        access = actual & OpenMode::ACCESS
        raise Errno::EINVAL if access != File::RDWR && access != mode.flags & OpenMode::ACCESS

        attach(io, descriptor, mode, options[:path] && Primitive.to_str(options[:path]))
        io.autoclose = options[:autoclose] if options.key?(:autoclose)
        io.sync = true if descriptor == 2
        io
      end

      def open_path(io, path, mode)
        path = Primitive.to_path(path)
        mode.settings
        descriptor = Primitive.open_file(path, mode.flags, mode.permissions)
        attach(io, descriptor, mode, mode.flags & File::TMPFILE == File::TMPFILE ? nil : path)
      end

      def attach(io, descriptor, mode, path)
        external, internal, conversion = mode.settings
        Primitive.io_attach(io, descriptor, mode.readable?, mode.writable?)
        Primitive.set_ivar(io, :@__path, path && Primitive.string_copy(path))
        Primitive.set_ivar(io, :@__binary, mode.binary?)
        marked = mode.bom? && mode.readable? && read_byte_order_mark(io)
        external, internal = OpenMode.settle(marked, mode.internal) if marked
        Primitive.io_set_encodings(io, external, internal, conversion)
        io
      end

      # The encoding that these bytes announce and the length of its mark, or nil.
      def byte_order_mark(start)
        name = %w[UTF-32LE UTF-32BE UTF-8 UTF-16LE UTF-16BE].find { |each| start.start_with?(0xFEFF.chr(each).b) }
        name && [Encoding.find(name), 0xFEFF.chr(name).bytesize]
      end

      def read_byte_order_mark(io)
        start = io.read(4) or return
        encoding, length = byte_order_mark(start)
        io.ungetbyte(start.byteslice((length || 0)..))
        encoding
      end

      def copy_settings(io, other)
        Primitive.io_attach(io, io.fileno, Primitive.io_readable?(other), Primitive.io_writable?(other))
        external, internal, conversion = Primitive.io_encodings(other)
        Primitive.io_set_encodings(io, external, internal, conversion)
        %i[@__path @__binary @__pid @__timeout].each do |name|
          Primitive.set_ivar(io, name, Primitive.get_ivar(other, name))
        end
        io.sync = other.sync
        io.lineno = other.lineno if Primitive.io_readable?(other)
        io
      end

      def reopen_as_copy(io, other)
        io.flush
        other.flush
        check_standard_access(io, Primitive.io_readable?(other), Primitive.io_writable?(other))
        Primitive.replace_descriptor(other.fileno, io.fileno)
        Primitive.io_take_class(io, other)
        copy_settings(io, other)
      end

      def reopen_path(io, path, mode, options)
        descriptor = Primitive.io_descriptor(io)
        mode = OpenMode.new(mode, options, nil, descriptor < 0 ? File::RDONLY : flags_for_reopening(io))
        return open_path(io, path, mode) if descriptor < 0

        check_standard_access(io, mode.readable?, mode.writable?)
        io.flush
        fresh = Primitive.open_file(path, mode.flags, mode.permissions)
        Primitive.replace_descriptor(fresh, descriptor)
        Primitive.close_descriptor(fresh)
        attach(io, descriptor, mode, path)
      end

      private

      def check_standard_access(io, readable, writable)
        return if io.fileno > 2 || (io.fileno == 0 ? readable : writable)

        change = io.fileno == 0 ? '"r" to "w"' : '"w" to "r"'
        raise ArgumentError, "#{io.path} can't change access mode from #{change}"
      end

      def flags_for_reopening(io)
        return File::RDONLY unless Primitive.io_writable?(io)

        appends = Primitive.descriptor_flags(io.fileno) & File::APPEND
        return File::RDWR | File::CREAT | appends if Primitive.io_readable?(io)

        File::WRONLY | File::CREAT | (appends.nonzero? || File::TRUNC)
      end
    end
  end
end
