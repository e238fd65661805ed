# Making Rationals and Complex numbers from other objects, and from text.
module RVM
  # A match made by the core library would otherwise show in the program's $~.
  def self.keeping_last_match
    earlier = $~
    yield
  ensure
    $~ = earlier
  end
end

class Numeric
  module Conversions
    # The patterns are compiled on first use.
    def self.decimal = "(?:\\d+(?:_\\d+)*(?:\\.(?:\\d+(?:_\\d+)*)?)?|\\.\\d+(?:_\\d+)*)(?:[eE][-+]?\\d+(?:_\\d+)*)?"
    def self.rational_pattern = @rational_pattern ||= /\A\s*([-+]?#{decimal})(?:\/(#{decimal}))?\s*/

    def self.complex_pattern
      real = "#{decimal}(?:/\\d+(?:_\\d+)*)?"
      @complex_pattern ||= /\A\s* (?: ([-+]?#{real}) @ ([-+]?#{real})
                                    | ([-+]?(?:#{real})?) [ij]
                                    | ([-+]?#{real}) (?: ([-+](?:#{real})?) [ij] )? ) \s*/ix
    end

    # Nil if the text is malformed.
    def self.scan(pattern, text, strict)
      unless text.encoding.ascii_compatible?
        raise Encoding::CompatibilityError, "ASCII incompatible encoding: #{text.encoding}"
      end
      raise ArgumentError, "string contains null byte" if strict && text.include?("\0")
      match = RVM.keeping_last_match { pattern.match(text.b) }
      return match if match && (!strict || match.post_match.empty?)
      raise ArgumentError, "invalid value for convert(): #{text.inspect}" if strict
    end

    def self.exact_decimal(text)
      digits, _, exponent = text.delete("_").downcase.partition("e")
      whole, _, fraction = digits.partition(".")
      (whole + fraction).to_i.to_r * 10**(exponent.to_i - fraction.size)
    end

    def self.parse_rational(text, strict)
      match = scan(rational_pattern, text, strict)
      match ? exact_decimal(match[1]) / exact_decimal(match[2] || "1") : 0.to_r
    end

    def self.parse_part(text)
      return parse_rational(text, false) if text.include?("/")
      return "#{text}1".to_i if text.count("0-9") == 0
      text.count(".eE") > 0 ? text.to_f : text.to_i
    end

    def self.parse_complex(text, strict)
      radius, angle, only_imaginary, real, imaginary = scan(complex_pattern, text, strict)&.captures
      return Complex.polar(parse_part(radius), parse_part(angle)) if radius
      Primitive.make_complex(parse_part(real || "0"), parse_part(only_imaginary || imaginary || "0"))
    end

    def self.attempt(exception)
      unless [true, false].include?(exception)
        raise ArgumentError, "expected true or false as exception: #{exception.inspect}"
      end
      begin
        yield
      rescue StandardError => e
        raise if exception || Encoding::CompatibilityError === e
      end
    end

    def self.simple?(value) = Primitive.integer?(value) || Primitive.float?(value)
    def self.plain(value) = Primitive.complex?(value) && Primitive.same?(value.imaginary, 0) ? value.real : value

    def self.rational_operand(value)
      raise TypeError, "can't convert nil into Rational" if Primitive.same?(value, nil)
      value = plain(value)
      return value.to_r if Primitive.float?(value)
      return value if Primitive.kind_of?(value, Numeric)
      text = Primitive.try_to_str(value)
      text ? parse_rational(text, true) : attempt(false) { Integer.try_convert(value) } || value
    end

    def self.rational(operands)
      numerator, denominator = operands.map { |operand| rational_operand(operand) }
      return Primitive.convert_to(numerator, Rational, :to_r) if operands.size == 1
      numerator, denominator = [numerator, denominator].map do |part|
        Primitive.kind_of?(part, Numeric) ? part : Primitive.convert_to(part, Rational, :to_r)
      end
      (attempt(false) { Primitive.convert_to(numerator, Rational, :to_r) } || numerator) / denominator
    end

    def self.complex(operands)
      raise TypeError, "can't convert nil into Complex" if operands.any?(NilClass)
      real, imaginary = operands.map { |part| plain(Primitive.string?(part) ? parse_complex(part, true) : part) }
      return real if Primitive.complex?(real) && (imaginary.nil? || Primitive.same?(imaginary, 0))
      if imaginary.nil?
        return Primitive.convert_to(real, Complex, :to_c) unless Primitive.kind_of?(real, Numeric)
        return real.real? ? Primitive.make_complex(real, 0) : real
      end
      raise TypeError, "not a real" unless Primitive.kind_of?(real, Numeric) && Primitive.kind_of?(imaginary, Numeric)
      real.real? & imaginary.real? ? Primitive.make_complex(real, imaginary) : real + imaginary * Complex::I
    end
  end

  module ::Kernel
    def Rational(numerator, denominator = (single = true; 1), exception: true)
      if Primitive.integer?(numerator) && Primitive.integer?(denominator) && Primitive.same?(exception, true)
        return Primitive.make_rational(numerator, denominator)
      end
      Conversions.attempt(exception) { Conversions.rational(single ? [numerator] : [numerator, denominator]) }
    end

    def Complex(real, imaginary = (single = true; 0), exception: true)
      if Conversions.simple?(real) && Conversions.simple?(imaginary) && Primitive.same?(exception, true)
        return Primitive.make_complex(real, imaginary)
      end
      Conversions.attempt(exception) { Conversions.complex(single ? [real] : [real, imaginary]) }
    end
    module_function :Rational, :Complex
  end

  class ::String
    def to_r = Conversions.parse_rational(self, false)
    def to_c = Conversions.parse_complex(self, false)
  end

  class ::NilClass
    def to_r = Primitive.make_rational(0, 1)
    def rationalize(_tolerance = nil) = to_r
    def to_c = Primitive.make_complex(0, 0)
  end

  private_constant :Conversions
end
