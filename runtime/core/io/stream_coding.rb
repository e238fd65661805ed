# Converting what a stream reads and writes, where that takes an Encoding::Converter.
module RVM
  module StreamCoding
    HANDLERS = %i[invalid undef replace].freeze
    NEWLINES = %i[universal crlf cr lf].freeze

    class << self
      # [the options that matter, whether reading unifies newlines, whether writing decorates]
      def examine(options, text, binary)
        newlines = newlines_in(options)
        raise ArgumentError, "newline decorator with binary mode" if binary && !newlines.empty?

        kept = options.slice(*HANDLERS, :fallback, :xml)
        newlines.each { |name| kept[:"#{name}_newline"] = true }
        "".encode(Encoding::UTF_16LE, **kept)
        kept.delete(:universal_newline)
        decorates = kept[:xml] || newlines.any? { |name| name != :universal }
        [kept.freeze, newlines.empty? ? text && options[:universal_newline] != false : newlines.include?(:universal), decorates]
      end

      def decoder(external, internal, options, unifies_newlines)
        options = options ? options.slice(*HANDLERS) : {}
        options[:universal_newline] = true if unifies_newlines
        Encoding::Converter.new(internal ? external : "", internal || "", **options)
      end

      private

      def newlines_in(options)
        chosen = options[:newline]
        return NEWLINES.select { |name| options[:"#{name}_newline"] } if chosen.nil?
        return [chosen] if NEWLINES.include?(chosen)

        raise ArgumentError, "unexpected value for newline option#{": #{chosen}" if Primitive.symbol?(chosen)}"
      end
    end

    # Text goes first to an encoding that has no state, and from there through a converter that lasts from one write to
    # the next. That one writes byte order marks, shifts and the quotes around an attribute.
    class Encoder
      UNFINISHED = {}.compare_by_identity

      def initialize(stream, external, options)
        options ||= {}
        external = nil if external == Encoding::BINARY
        stateless = external && Encoding::Converter.asciicompat_encoding(external)
        @quotes = options[:xml] == :attr
        @middle = stateless || external
        @options = options
        @converter = Encoding::Converter.new(@middle, external, **options.slice(*HANDLERS)) if stateless
        @stream = stream
        @begun = false
        finish_at_exit if @quotes || (stateless && stateless != Encoding::UTF_8)
      end

      def convert(text)
        text = @middle ? text.encode(@middle, **@options) : decorate(text)
        text = text.byteslice((@begun ? 1 : 0)...-1) if @quotes
        @begun = true
        @converter ? @converter.convert(text) : text
      end

      def finish
        UNFINISHED.delete(@stream)
        ending = @quotes ? '"' : ""
        @converter ? @converter.convert(ending).b << @converter.finish.b : ending
      end

      private

      def decorate(text)
        return text.b.encode(**@options.except(*HANDLERS)) if text.encoding.ascii_compatible?

        raise ArgumentError,
              "ASCII incompatible string written for text mode IO without encoding conversion: #{text.encoding}"
      end

      # The stream is kept until then, since the collector could not write the ending.
      def finish_at_exit
        UNFINISHED[@stream] = true
        Shutdown.before_output_ends = -> { UNFINISHED.keys.each { |stream| Primitive.io_finish_encoding(stream) } }
      end
    end
  end
end
