# Moving data between files and streams.
module RVM
  module Transfers
    CHUNK = 65_536

    class << self
      def with_file(path, options, default_flags)
        path = Primitive.to_path(path)
        file = Streams.open_path(File.allocate, path, mode_for(options, default_flags))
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
        length &&= Primitive.to_long(length)
        offset &&= Primitive.to_long(offset)
        unless stream?(source, :readpartial) || stream?(source, :read)
          return with_file(source, { binmode: true }, File::RDONLY) { |file| copy(file, target, length, offset) }
        end
        return File.open(target, "wb") { |file| copy(source, file, length, offset) } unless stream?(target, :write)

        source = underlying(source)
        target = underlying(target)
        raise ArgumentError, "cannot specify src_offset for non-IO" if offset && !(IO === source)

        Primitive.io_check_readable(source) if IO === source
        Primitive.io_check_writable(target) if IO === target
        copy_chunks(source, target, length, offset)
      end

      private

      def mode_for(options, default_flags)
        return OpenMode.new(nil, options, nil, default_flags) unless options[:open_args]

        arguments = Primitive.to_ary(options[:open_args]).dup
        keywords = Primitive.hash?(arguments.last) ? arguments.pop : {}
        OpenMode.new(arguments[0], keywords, arguments[1])
      end

      # A Pathname has `read` and `write` too, but stands for a file to open.
      def stream?(object, method)
        object.respond_to?(method) && (object.respond_to?(:to_io) || !object.respond_to?(:to_path))
      end

      # A Tempfile is its file, but a stream that decompresses or decrypts is not the IO under it.
      def underlying(stream) = (stream.respond_to?(:to_path) && IO.try_convert(stream)) || stream

      def copy_chunks(source, target, length, offset)
        total = 0
        until total == length
          size = length ? [length - total, CHUNK].min : CHUNK
          chunk = read_chunk(source, size, offset && offset + total) or break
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
