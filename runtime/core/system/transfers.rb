# Moving data between files and streams, and waiting until they are ready.
module RVM
  module Transfers
    CHUNK = 65_536
    HANG_UP = 0x18 # POLLERR and POLLHUP, after which a call does not block either.

    class << self
      def with_file(path, options, default_flags)
        path = Primitive.to_path(path)
        arguments = options[:open_args] && Primitive.to_ary(options[:open_args]).dup
        options = Primitive.hash?(arguments.last) ? arguments.pop : {} if arguments
        mode = arguments ? OpenMode.new(arguments[0], options, arguments[1]) : OpenMode.new(nil, options, nil, default_flags)
        file = Streams.open_path(File.allocate, path, mode)
        yield file
      ensure
        file&.close
      end

      def write(path, text, offset, options, binary)
        with_file(path, options, File::WRONLY | File::CREAT | (offset ? 0 : File::TRUNC)) do |file|
          file.binmode if binary
          file.seek(offset) if offset
          file.write(text)
        end
      end

      def copy(source, target, length, offset)
        unless stream?(source, :readpartial) || stream?(source, :read)
          return with_file(source, { binmode: true }, File::RDONLY) { |file| copy(file, target, length, offset) }
        end
        return File.open(target, "wb") { |file| copy(source, file, length, offset) } unless stream?(target, :write)
        raise ArgumentError, "cannot specify src_offset for non-IO" if offset && !(IO === source)

        Primitive.io_check_readable(source) if IO === source
        Primitive.io_check_writable(target) if IO === target
        copy_chunks(source, target, length && Primitive.to_long(length), offset)
      end

      def select(lists, timeout)
        timeout = timeout == Float::INFINITY ? nil : Streams.interval(timeout)
        watched = lists.zip([IO::READABLE, IO::WRITABLE, IO::PRIORITY]).each_with_index.flat_map do |(list, event), index|
          raise TypeError, "wrong argument type #{list.class} (expected Array)" unless list.nil? || Primitive.array?(list)

          list.to_a.map { |object| [side_for(Streams.to_io(object), event), event, object, index] }
        end
        events = poll(watched, timeout)
        ready = [[], [], []]
        watched.zip(events) { |(_, _, object, index), found| ready[index] << object if found != 0 }
        ready unless ready.all?(&:empty?)
      end

      def wait(io, arguments)
        if arguments.size == 2 && arguments.none?(Symbol)
          events = Primitive.to_long(arguments[0])
          raise ArgumentError, "Events must be positive integer!" unless events > 0

          return poll([[io, events]], Streams.interval(arguments[1]))[0].nonzero?
        end
        modes, timeouts = arguments.partition { |argument| Primitive.symbol?(argument) }
        raise ArgumentError, "timeout given more than once" if timeouts.size > 1

        events = modes.empty? ? IO::READABLE : modes.map { |mode| events_named(mode) }.inject(:|)
        io if poll([[io, events]], Streams.interval(timeouts[0]))[0] != 0
      end

      private

      # A Pathname has `read` and `write` too, but stands for a file to open.
      def stream?(object, method)
        object.respond_to?(method) && (object.respond_to?(:to_io) || !object.respond_to?(:to_path))
      end

      def side_for(io, event) = (event == IO::WRITABLE && Primitive.io_writer(io)) || io

      # For each [io, events], those of the events that are ready.
      def poll(watched, timeout)
        buffered = watched.map { |io, events| Primitive.io_has_input?(io) ? events & IO::READABLE : 0 }
        descriptors = watched.map { |io, _| io.fileno }
        found = Primitive.poll_descriptors(descriptors, watched.map { |_, events| events }, buffered.all?(0) ? timeout : 0)
        watched.each_with_index.map do |(_, events), index|
          buffered[index] | (events & (found[index] & HANG_UP == 0 ? found[index] : ~IO::PRIORITY))
        end
      end

      def events_named(mode)
        case mode
        when :r, :read, :readable then IO::READABLE
        when :w, :write, :writable then IO::WRITABLE
        when :rw, :read_write, :readable_writable then IO::READABLE | IO::WRITABLE
        else raise ArgumentError, "unsupported mode: #{mode}"
        end
      end

      def copy_chunks(source, target, length, offset)
        total = 0
        while total != length && (chunk = read_chunk(source, length ? [length - total, CHUNK].min : CHUNK, offset && offset + total))
          IO === target ? Primitive.io_write_bytes(target, chunk) : target.write(chunk)
          total += chunk.bytesize
        end
        total
      end

      def read_chunk(source, size, offset)
        return source.pread(size, offset) if offset

        buffer = String.new
        buffer if source.__send__(source.respond_to?(:readpartial) ? :readpartial : :read, size, buffer)
      rescue EOFError
        nil
      end
    end
  end
end
