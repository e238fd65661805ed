# Converting a stream of text between encodings, piece by piece.
class Encoding::Converter
  RVM::ConversionOptions::FLAGS.each { |name, bits| const_set(name, bits) }

  class << self
    def search_convpath(...) = new(...).convpath

    def asciicompat_encoding(encoding)
      case RVM::Conversion.find(encoding)
      when Encoding::ISO_2022_JP then Encoding::STATELESS_ISO_2022_JP
      when Encoding::CP50220, Encoding::CP50221 then Encoding::CP51932
      when Encoding::IBM037 then Encoding::ISO_8859_1
      when Encoding::UTF_16, Encoding::UTF_16BE, Encoding::UTF_16LE then Encoding::UTF_8
      when Encoding::UTF_32, Encoding::UTF_32BE, Encoding::UTF_32LE then Encoding::UTF_8
      end
    end
  end

  def initialize(source, destination = nil, flags = nil, **options)
    if destination.nil?
      decorators, steps = Primitive.to_ary(source).partition { |step| Primitive.string?(step) }
      source, destination = steps.empty? ? ["", ""] : [steps.first[0], steps.last[1]]
      flags = decorators.sum { |name| RVM::ConversionOptions::DECORATORS.fetch(name) }
    end
    encodings = [source, destination].map { |encoding| RVM::Conversion.find(encoding) }
    encodings = [nil, nil] if encodings == ["", ""]
    @__conversion = RVM::Conversion.new(*encodings, RVM::ConversionOptions.new(flags || options))
    @__input = String.new
    @__result = :source_buffer_empty
  end

  def source_encoding = @__conversion.from
  def destination_encoding = @__conversion.to
  def inspect = "#<#{self.class}: #{source_encoding} to #{destination_encoding}>"
  def replacement = @__conversion.replacement.dup
  def last_error = @__failure && @__conversion.error_for(@__failure)

  def replacement=(text)
    @__conversion.replacement = RVM::ConversionOptions.new({ replace: Primitive.to_str(text) }).replacement
  end

  def ==(other)
    Encoding::Converter === other && convpath == other.convpath && replacement == other.replacement &&
      @__conversion.options.flags == Primitive.get_ivar(other, :@__conversion).options.flags
  end

  def convpath
    steps = @__conversion.steps
    position = steps.empty? || destination_encoding.ascii_compatible? ? -1 : -2
    steps.insert(position, *@__conversion.options.decorators)
  end

  def convert(text)
    raise ArgumentError, "converter already finished" if @__result == :finished

    run_or_raise(Primitive.to_str(text).dup, PARTIAL_INPUT)
  end

  def finish = run_or_raise(nil, 0)

  def primitive_convert(source, destination, offset = nil, size = nil, flags = nil, **options)
    offset &&= Primitive.to_long(offset)
    size &&= Primitive.to_long(size)
    options = flags if Primitive.hash?(flags)
    partial = flags.nil? || Primitive.hash?(flags) ? options[:partial_input] : flags & PARTIAL_INPUT != 0
    destination = Primitive.to_str(destination)
    source &&= Primitive.to_str(source)
    check_room(destination, offset, size)
    advance(source, !partial)
    deliver(destination, offset || destination.bytesize, size)
    @__result
  end

  def primitive_errinfo
    return [@__result, nil, nil, nil, nil] unless @__failure

    [@__result, @__failure.from.name, @__failure.to.name, @__failure.bytes, @__failure.unread]
  end

  def putback(most = nil)
    count = @__failure ? [@__input.bytesize, *most].min : 0
    @__input.slice!(@__input.bytesize - count, count).force_encoding(source_encoding)
  end

  def insert_output(text)
    @__conversion.insert(Primitive.to_str(text)) or raise ArgumentError, "too big string"
    nil
  end

  private

  def check_room(destination, offset, size)
    raise ArgumentError, "negative output_byteoffset" if offset&.negative?
    raise ArgumentError, "output_byteoffset too big" if offset && offset > destination.bytesize
    raise ArgumentError, "negative output_bytesize" if size&.negative?
  end

  # What follows a failure goes back to the caller, but for the bytes that the conversion has already looked at.
  def advance(source, last)
    @__input, @__failure = @__conversion.run(@__input + @__conversion.unwrap(source ? source.b : String.new), last)
    rest = @__failure ? @__input.slice!(@__failure.unread.bytesize..) : ""
    source&.replace(rest.force_encoding(source.encoding))
    @__conversion.finish if last && !@__failure
    @__result = @__failure&.kind || (last ? :finished : :source_buffer_empty)
  end

  def deliver(destination, offset, size)
    output = @__conversion.output
    encoding = destination_encoding || destination.encoding
    destination.force_encoding(Encoding::BINARY)[offset..] = output.slice!(0, size || output.bytesize)
    destination.force_encoding(encoding)
    @__result = :destination_buffer_full unless output.empty? || @__failure
  end

  def run_or_raise(source, flags)
    result = String.new
    primitive_convert(source, result, nil, nil, flags)
    raise last_error if @__failure

    result
  end
end
