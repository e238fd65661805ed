# The errors of conversions between encodings. conversion.cpp sets their variables.
class Encoding
  class ConverterNotFoundError < EncodingError; end

  class UndefinedConversionError < EncodingError
    def error_char = @__bytes
  end

  class InvalidByteSequenceError < EncodingError
    def error_bytes = @__bytes
    def readagain_bytes = @__looked_ahead
    def incomplete_input? = @__incomplete
  end

  [UndefinedConversionError, InvalidByteSequenceError].each do |error_class|
    error_class.class_eval do
      def source_encoding = @__source
      def destination_encoding = @__destination
      def source_encoding_name = @__source_name
      def destination_encoding_name = @__destination_name
    end
  end
end
