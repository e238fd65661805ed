# Encodings that are another one in a wrapping: a byte order mark, escape sequences, or decomposed accents.
#
# A framing serves one direction of one conversion, and keeps its state from one piece of text to the next. `inner` is
# the encoding of what `wrap` takes and `unwrap` gives, both as binary Strings.
module RVM
  module Framings
    def self.for(encoding)
      case encoding
      when Encoding::UTF_16 then ByteOrderMark.new(Encoding::UTF_16BE, Encoding::UTF_16LE)
      when Encoding::UTF_32 then ByteOrderMark.new(Encoding::UTF_32BE, Encoding::UTF_32LE)
      when Encoding::ISO_2022_JP then Escapes.new(Encoding::EUC_JP)
      when Encoding::CP50220, Encoding::CP50221 then Escapes.new(Encoding::CP51932)
      when Encoding::UTF8_MAC then Decomposed.new(Encoding::UTF_8)
      else Plain.new(encoding)
      end
    end

    class Plain
      attr_reader :inner

      def initialize(inner)
        @inner = inner
      end

      def wrap(bytes) = bytes
      def unwrap(bytes) = bytes
      def ending = ""
    end

    class ByteOrderMark < Plain
      def initialize(big_endian, little_endian)
        super(big_endian)
        @orders = [big_endian, little_endian]
      end

      def wrap(bytes)
        return bytes if @started || bytes.empty?

        @started = true
        mark(@inner) + bytes
      end

      def unwrap(bytes)
        return bytes if @started || bytes.empty?

        @started = true
        @inner = @orders.find { |order| bytes.start_with?(mark(order)) } || @inner
        bytes.delete_prefix(mark(@inner))
      end

      private

      def mark(encoding) = 0xFEFF.chr(encoding).b
    end

    # ISO-2022-JP holds EUC-JP's two-byte characters without their high bits, between escape sequences.
    class Escapes < Plain
      LOW = "\x21-\x7E".b.freeze
      HIGH = "\xA1-\xFE".b.freeze

      def wrap(bytes)
        runs = bytes.each_char.chunk(&:ascii_only?)
        runs.map { |ascii, run| shift(!ascii) + run.join.tr(HIGH, LOW) }.join.b
      end

      def unwrap(bytes)
        first, *escaped = bytes.split("\e", -1)
        escaped.inject(raise_bits(first || bytes)) do |result, part|
          @wide = part.start_with?("$")
          result << raise_bits(part[2..] || "")
        end
      end

      def ending = shift(false)

      private

      def raise_bits(bytes) = @wide ? bytes.tr(LOW, HIGH) : bytes.b

      def shift(wide)
        return "" if wide == (@wide || false)

        @wide = wide
        wide ? "\e$B" : "\e(B"
      end
    end

    class Decomposed < Plain
      def wrap(bytes) = normalize(bytes, :nfd)
      def unwrap(bytes) = normalize(bytes, :nfc)

      private

      def normalize(bytes, form)
        text = bytes.dup.force_encoding(@inner)
        text.valid_encoding? ? text.unicode_normalize(form).b : bytes
      end
    end
  end
end
