# The errors of conversions between encodings.
class Encoding
  class ConverterNotFoundError < EncodingError; end

  class UndefinedConversionError < EncodingError
    def error_char = @__failure&.character
  end

  class InvalidByteSequenceError < EncodingError
    def error_bytes = @__failure&.bytes
    def readagain_bytes = @__failure&.unread&.then { |bytes| bytes unless bytes.empty? }
    def incomplete_input? = @__failure && @__failure.kind == :incomplete_input
  end

  [UndefinedConversionError, InvalidByteSequenceError].each do |error_class|
    error_class.class_eval do
      def source_encoding = @__failure&.from
      def destination_encoding = @__failure&.to
      def source_encoding_name = source_encoding&.name
      def destination_encoding_name = destination_encoding&.name
    end
  end
end
