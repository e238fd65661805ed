# A conversion between two encodings, with its replacements, decorations and failures. String#encode runs one over a
# whole String, and Encoding::Converter runs one piece by piece.
module RVM
  class Conversion
    # The `bytes` that the step `from`..`to` could not convert, and the `unread` ones that it looked at after them.
    Failure = Struct.new(:kind, :from, :to, :bytes, :unread) do
      def character = bytes.dup.force_encoding(from)
    end

    class << self
      def encode(text, encodings, keywords)
        if encodings.size > 2
          raise ArgumentError, "wrong number of arguments (given #{encodings.size}, expected 0..2)"
        end

        keywords = { invalid: :replace, undef: :replace, **keywords } if encodings.empty? && Encoding.default_internal
        to = encodings.empty? ? Encoding.default_internal || text.encoding : find(encodings[0])
        from = encodings.size == 2 ? find(encodings[1]) : text.encoding
        result = convert(Primitive.string_copy(text), from, to, keywords)
        Primitive.class_of(text) == String ? result : text.dup.replace(result)
      end

      # The name itself if there is no such encoding.
      def find(encoding)
        return encoding if Encoding === encoding

        name = Primitive.to_str(encoding)
        Primitive.find_encoding(name) || name
      end

      private

      def convert(text, from, to, keywords)
        options = keywords.empty? ? @no_options ||= ConversionOptions.new(0) : ConversionOptions.new(keywords)
        if Encoding === from && Encoding === to && options.decorators.empty?
          text.force_encoding(from)
          return options.replaces_invalid? ? text.scrub(options.replacement&.encode(to)) : text if from == to
          return text.force_encoding(to) if text.ascii_only? && to.ascii_compatible?
        end
        conversion = from == to && Encoding === from ? new(nil, nil, options, from) : new(from, to, options)
        conversion.whole(text.b).force_encoding(to)
      end
    end

    attr_reader :from, :to, :options, :output

    # Without `from` and `to` it only decorates text, which is in `encoding`.
    def initialize(from, to, options, encoding = Encoding::BINARY)
      @from = from
      @to = to
      @options = options
      @source = Framings.for(from || encoding)
      @target = Framings.for(to || encoding)
      check_possible
      @output = String.new
      self.replacement = options.replacement if options.replacement
      insert('"') if options.quotes?
    end

    def replacement
      @replacement || (@target.inner.name.start_with?("UTF") ? "\uFFFD" : "?".encode(Encoding::US_ASCII))
    end

    def replacement=(text)
      converted(text) or raise Encoding::UndefinedConversionError, "replacement character setup failed"
      @replacement = text.ascii_only? || !@target.inner.ascii_compatible? ? text.dup : text.encode(@target.inner)
    end

    # The pairs of encodings that text passes through.
    def steps
      return [] unless @from

      path = [@from, @source.inner, Encoding::UTF_8, @target.inner, @to]
      path = path.values_at(0, 2, 4) unless [@source, @target].any?(Framings::Escapes)
      path.chunk_while { |left, right| left == right }.map(&:first).each_cons(2).to_a
    end

    def whole(bytes)
      _rest, failure = run(unwrap(bytes), true)
      raise error_for(failure) if failure

      finish
      @output
    end

    def unwrap(bytes) = @source.unwrap(bytes)

    # Adds to the output until it meets a failure that the options do not settle. Gives the rest, and that failure.
    def run(bytes, last)
      offset = 0
      while offset < bytes.bytesize
        piece, offset = convert_from(bytes, offset)
        emit(piece)
        break if offset == bytes.bytesize

        failure, length = diagnose(bytes, offset)
        break if failure.kind == :incomplete_input && !last

        offset += length
        return [bytes.byteslice(offset..), failure] unless settle(failure)
      end
      [bytes.byteslice(offset..), nil]
    end

    def finish
      return if @finished

      @finished = true
      insert('"') if @options.quotes?
      @output << @target.ending
    end

    def insert(text)
      bytes = converted(text) or return false
      @output << @target.wrap(bytes)
    end

    def error_for(failure)
      error = if failure.kind == :undefined_conversion
                Encoding::UndefinedConversionError.new(describe_undefined(failure))
              else
                Encoding::InvalidByteSequenceError.new(describe_invalid(failure))
              end
      Primitive.set_ivar(error, :@__failure, failure)
      error
    end

    private

    def check_possible
      possible = @from.nil? || (@from != @to && [@source, @target].all? { |side| convertible?(side.inner) })
      return if possible && !@options.conflicting?

      route = ("#{@from} to #{@to}" if @from)
      decorators = @options.decorators.join(",") unless @options.decorators.empty?
      raise Encoding::ConverterNotFoundError, "code converter not found (#{[*route, *decorators].join(" with ")})"
    end

    def convertible?(encoding) = Encoding === encoding && Primitive.convertible?(encoding)

    def converted(text)
      return text.b if text.encoding == @target.inner || (text.ascii_only? && @target.inner.ascii_compatible?)

      Primitive.try_transcode(text, @target.inner)&.b
    end

    # As much as converts without a failure, and the offset at which that ends.
    def convert_from(bytes, offset)
      @from ? Primitive.convert_bytes(bytes, offset, @source.inner, @target.inner) : [bytes, bytes.bytesize]
    end

    def emit(bytes)
      bytes = decorated(bytes) unless @options.decorators.empty?
      @output << @target.wrap(bytes)
    end

    def decorated(bytes)
      encoding = @target.inner
      bytes = bytes.dup.force_encoding(encoding).encode(Encoding::UTF_8).b unless encoding.ascii_compatible?
      # A CR LF may be split between two pieces.
      rest = @after_return ? bytes.delete_prefix("\n") : bytes
      @after_return = @options.unifies_newlines? && bytes.end_with?("\r") unless bytes.empty?
      result = @options.decorate(rest)
      encoding.ascii_compatible? ? result : result.encode(encoding, Encoding::UTF_8).b
    end

    # The failure at this offset, and how many bytes it covers.
    def diagnose(bytes, offset)
      source = @source.inner
      state, length = Primitive.examine_character(bytes, offset, source)
      culprit = bytes.byteslice(offset, length)
      second = source == Encoding::UTF_8 ? @to : Encoding::UTF_8
      return [Failure.new(:incomplete_input, @from, second, culprit, String.new), length] if state == :incomplete

      if state == :invalid
        began_well = Primitive.examine_character(culprit, 0, source)[0] == :incomplete
        unread = bytes.byteslice(offset + length, began_well ? unit_size : 0)
        return [Failure.new(:invalid_byte_sequence, @from, second, culprit, unread), length]
      end
      unicode = Primitive.try_transcode(culprit.dup.force_encoding(source), Encoding::UTF_8)
      step = unicode ? [Encoding::UTF_8, @target.inner, unicode.b] : [source, Encoding::UTF_8, culprit]
      [Failure.new(:undefined_conversion, *step, String.new), length]
    end

    def unit_size = 0.chr(@source.inner).bytesize

    def settle(failure)
      return @options.replaces_invalid? && insert(replacement) unless failure.kind == :undefined_conversion

      character = failure.character
      return insert(format("&#x%X;", character.ord)) if @options.writes_references? && failure.from == Encoding::UTF_8
      return insert(replacement) if @options.replaces_undefined?

      substitute = @options.fallback&.[](character)
      return false if substitute.nil?

      insert(Primitive.to_str(substitute)) or raise ArgumentError, "too big fallback string"
    end

    def describe_invalid(failure)
      return "incomplete #{failure.bytes.dump} on #{failure.from}" if failure.kind == :incomplete_input

      "#{failure.bytes.dump}#{" followed by #{failure.unread.dump}" unless failure.unread.empty?} on #{failure.from}"
    end

    def describe_undefined(failure)
      character = failure.from == Encoding::UTF_8 ? format("U+%04X", failure.character.ord) : failure.bytes.dump
      path = [@from, *steps.map(&:last)]
      if path.size == 2 && !@to.name.start_with?("Windows-125") && !@from.name.start_with?("Windows-125")
        return "#{character} from #{@from} to #{@to}"
      end

      "#{character} to #{converter_name(failure.to)} in conversion from #{@from} to " +
        path.drop(1).map { |encoding| converter_name(encoding) }.join(" to ")
    end

    def converter_name(encoding) = encoding.name.start_with?("Windows-125") ? encoding.name.upcase : encoding.name
  end
end
