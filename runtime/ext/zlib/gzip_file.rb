# What reading and writing the gzip format share: a header, raw deflated data, and a footer with its CRC and length.
module Zlib
  class GzipFile
    class Error < Zlib::Error
      attr_reader :input

      def inspect = @input ? "#{super.chop}, input=#{@input.inspect}>" : super
    end

    class NoFooter < Error; end
    class CRCError < Error; end
    class LengthError < Error; end

    MAGIC = "\x1f\x8b".b.freeze
    DEFLATED = 8
    HEADER = "a2CCVCC".freeze
    HEADER_SIZE = 10
    FOOTER_SIZE = 8
    HAS_HEADER_CRC = 2
    HAS_EXTRA = 4
    HAS_NAME = 8
    HAS_COMMENT = 16
    LEVEL_FLAGS = { BEST_COMPRESSION => 2, BEST_SPEED => 4 }.freeze
    private_constant :MAGIC, :DEFLATED, :HEADER, :HEADER_SIZE, :FOOTER_SIZE, :HAS_HEADER_CRC, :HAS_EXTRA, :HAS_NAME,
                     :HAS_COMMENT, :LEVEL_FLAGS

    def self.wrap(*arguments, **options)
      file = new(*arguments, **options)
      return file unless block_given?

      begin
        yield file
      ensure
        file.close unless file.closed?
      end
    end

    def to_io = @__io || raise(Error, "closed gzip stream")
    def closed? = @__io.nil?
    def crc = to_io && @__crc
    def level = to_io && @__level
    def os_code = to_io && @__os_code
    def mtime = to_io && Time.at(@__mtime || 0)
    def orig_name = to_io && @__name&.dup
    def comment = to_io && @__comment&.dup
    def sync = to_io && @__sync
    def external_encoding = @__encoding

    def sync=(wanted)
      @__sync = to_io && wanted ? true : false
    end

    def finish
      io = to_io
      begin
        conclude
      ensure
        @__io = nil
        @__stream.close
      end
      io
    end

    def close
      io = finish
      io.close if io.respond_to?(:close)
      io
    end

    private

    def attach(io, stream, options)
      @__io = io
      @__stream = stream
      @__crc = 0
      @__sync = false
      external, internal = options[:encoding].to_s.split(":")
      external = options[:external_encoding] || external
      @__encoding = external ? Encoding.find(external) : Encoding.default_external
      @__internal_encoding = options[:internal_encoding] || internal
      define_singleton_method(:path) { io.path } if io.respond_to?(:path)
    end
  end
end
