# The steps that IO, File and their like share in opening and reopening.
module RVM
  module Streams
    class << self
      def to_io(object)
        IO.try_convert(object) or raise TypeError, "no implicit conversion of #{object.nil? ? "nil" : object.class} into IO"
      end

      def close_quietly(io)
        io.close unless io.respond_to?(:closed?) && io.closed?
      rescue IOError => error
        raise unless error.message == "closed stream"
      end

      # A timeout in seconds, or nil.
      def interval(seconds)
        return if seconds.nil?
        raise TypeError, "can't convert #{seconds.class} into time interval" unless Numeric === seconds
        raise ArgumentError, "time interval must not be negative" if seconds < 0
        raise FloatDomainError, "NaN" if Primitive.float?(seconds) && seconds.nan?

        seconds.to_f
      end

      def adopt(io, descriptor, mode = nil, **options)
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
        io.seek(0, :END) if mode.flags & File::APPEND != 0 && File.file?(io)
        io
      end

      def attach(io, descriptor, mode, path)
        external, internal, conversion = mode.settings
        Primitive.io_attach(io, descriptor, mode.readable?, mode.writable?)
        io.instance_variable_set(:@__path, path && Primitive.string_copy(path))
        io.instance_variable_set(:@__binary, mode.binary?)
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
        %i[@__path @__binary @__pid @__timeout].each { |name| io.instance_variable_set(name, other.instance_variable_get(name)) }
        io.sync = other.sync
        io.lineno = other.lineno if Primitive.io_readable?(other)
        io
      end

      def reopen_as_copy(io, other)
        io.flush
        other.flush
        if io.fileno <= 2 && ((io.fileno == 0 && !Primitive.io_readable?(other)) || (io.fileno > 0 && !Primitive.io_writable?(other)))
          raise ArgumentError, "#{io.path} can't change access mode from #{io.fileno == 0 ? '"r" to "w"' : '"w" to "r"'}"
        end

        Primitive.replace_descriptor(other.fileno, io.fileno)
        Primitive.io_take_class(io, other)
        copy_settings(io, other)
      end

      def reopen_path(io, path, mode, options)
        descriptor = Primitive.io_descriptor(io)
        mode = OpenMode.new(mode, options, nil, descriptor < 0 ? File::RDONLY : flags_for_reopening(io))
        return open_path(io, path, mode) if descriptor < 0

        io.flush
        fresh = Primitive.open_file(path, mode.flags, mode.permissions)
        Primitive.replace_descriptor(fresh, descriptor)
        Primitive.close_descriptor(fresh)
        attach(io, descriptor, mode, path)
      end

      private

      def flags_for_reopening(io)
        return File::RDONLY unless Primitive.io_writable?(io)

        appends = Primitive.descriptor_flags(io.fileno) & File::APPEND
        (Primitive.io_readable?(io) ? File::RDWR : File::WRONLY | (appends == 0 ? File::TRUNC : 0)) | File::CREAT | appends
      end
    end
  end
end
