# IO.copy_stream, between files, IOs and whatever else reads or writes.
module RVM
  module Transfers
    CHUNK = 16_384

    class << self
      def copy(source, target, length, offset)
        length &&= Primitive.to_long(length)
        offset &&= Primitive.to_long(offset)
        unless stream?(source, :readpartial) || stream?(source, :read)
          return File.open(Primitive.to_path(source), "rb") { |file| copy(file, target, length, offset) }
        end
        unless stream?(target, :write)
          return File.open(Primitive.to_path(target), "wb") { |file| copy(source, file, length, offset) }
        end

        source = underlying(source)
        target = underlying(target)
        return Primitive.io_copy(source, target, length, offset) if IO === source && IO === target
        raise ArgumentError, "cannot specify src_offset for non-IO" if offset && !(IO === source)

        Primitive.io_check_readable(source) if IO === source
        Primitive.io_check_writable(target) if IO === target
        copy_chunks(source, target, length, offset)
      end

      private

      # A Pathname has `read` and `write` too, but stands for a file to open.
      def stream?(object, method)
        object.respond_to?(method) && (object.respond_to?(:to_io) || !object.respond_to?(:to_path))
      end

      # A Tempfile is its file, but a stream that decompresses or decrypts is not the IO under it.
      def underlying(stream) = (stream.respond_to?(:to_path) && IO.try_convert(stream)) || stream

      def copy_chunks(source, target, length, offset)
        total = 0
        chunk = String.new
        reader = source.respond_to?(:readpartial) ? :readpartial : :read
        until total == length
          size = length && length > 0 ? [length - total, CHUNK].min : CHUNK
          break unless read_chunk(source, reader, size, offset && offset + total, chunk)

          total += chunk.bytesize
          IO === target ? Primitive.io_write_bytes(target, chunk) : target.write(chunk)
        end
        total
      end

      def read_chunk(source, reader, size, offset, chunk)
        offset ? source.pread(size, offset, chunk) : source.__send__(reader, size, chunk)
      rescue EOFError
        nil
      end
    end
  end
end
