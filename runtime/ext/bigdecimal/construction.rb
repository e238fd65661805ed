# Making a BigDecimal from its parts, from other numbers, and from text.
class BigDecimal < Numeric
  module Make
    DIGITS = '\d+(?:_\d+)*'.freeze
    NUMBER = /\A\s*([-+]?)(?=\.?\d)(#{DIGITS})?(?:\.(#{DIGITS})?)?(?:[ed]([-+]?#{DIGITS}))?(?:_*\s*\z())?/i
    WORDS = { "Infinity" => Float::INFINITY, "+Infinity" => Float::INFINITY, "-Infinity" => -Float::INFINITY,
              "NaN" => Float::NAN }.freeze
    LARGEST_POWER = 2**63 - 1

    class << self
      def special(float) = assemble(0, 0, float)

      # As the result of a computation, which the program may have asked to raise.
      def outcome(float)
        Modes.check(float)
        special(float)
      end

      def finite(coefficient, power)
        return special(0.0) if coefficient == 0
        return outcome((coefficient <=> 0) * (power > 0 ? Float::INFINITY : 0.0)) if power.abs >= LARGEST_POWER
        return assemble(coefficient, power, nil) if coefficient % 10 != 0

        digits = coefficient.to_s
        zeros = digits.size - 1
        zeros -= 1 while digits.getbyte(zeros) == 48
        zeros = digits.size - 1 - zeros
        assemble(coefficient / 10**zeros, power + zeros, nil)
      end

      def digit_count(integer) = integer == 0 ? 0 : integer.abs.to_s.size

      # A rounded quotient of Integers, the divisor being positive.
      def divide(dividend, divisor, mode)
        quotient, rest = dividend.abs.divmod(divisor)
        quotient += 1 if rest != 0 && away_from_zero?(mode, dividend < 0, rest * 2 <=> divisor, quotient)
        dividend < 0 ? -quotient : quotient
      end

      def digits_wanted(digits)
        digits = Primitive.to_long(digits)
        digits < 0 ? raise(ArgumentError, "negative precision") : digits
      end

      # Nil for anything but the core real numbers.
      def operand(value)
        case value
        when BigDecimal then value
        when Integer then finite(value, 0)
        when Float then from_float(value, 0)
        when Rational then from_rational(value, 0)
        end
      end

      def convert(value, digits)
        case value
        when BigDecimal, Integer then operand(value)
        when Float then from_float(value, digits || 0)
        when Rational then from_rational(value, digits || raise(ArgumentError, "can't omit precision for a Rational."))
        when Complex then convert(real_part(value), digits)
        else from_object(value)
        end
      end

      # Nil if `strict` and the text is malformed.
      def parse(text, strict)
        word = WORDS[text.strip]
        return outcome(word) if word

        sign, whole, fraction, exponent, complete = captures(text)
        return if strict && !complete

        fraction = fraction.to_s.delete("_")
        coefficient = "#{sign}#{whole}#{fraction}".to_i
        coefficient == 0 ? special(sign == "-" ? -0.0 : 0.0) : finite(coefficient, exponent.to_i - fraction.size)
      end

      private

      def assemble(coefficient, power, special)
        Primitive.allocate_plain(BigDecimal).__send__(:initialize, coefficient, power, special)
      end

      def away_from_zero?(mode, negative, beyond_half, quotient)
        case mode
        when ROUND_UP then true
        when ROUND_HALF_UP then beyond_half >= 0
        when ROUND_HALF_DOWN then beyond_half > 0
        when ROUND_HALF_EVEN then beyond_half > 0 || (beyond_half == 0 && quotient.odd?)
        when ROUND_CEILING then !negative
        when ROUND_FLOOR then negative
        end
      end

      def captures(text) = RVM.keeping_last_match { NUMBER.match(text.b)&.captures }

      def from_float(float, digits)
        return outcome(float) if float == 0 || !float.finite?
        raise ArgumentError, "precision too large." if digits > BigDecimal.double_fig

        parse(digits == 0 ? float.to_s : format("%.*e", digits - 1, float), true)
      end

      def from_rational(rational, digits) = finite(rational.numerator, 0).div(rational.denominator, digits)

      def real_part(complex)
        return complex.real if complex.imaginary == 0

        raise ArgumentError, "Unable to make a BigDecimal from non-zero imaginary number"
      end

      def from_object(value)
        text = Primitive.try_to_str(value)
        unless text
          raise TypeError, "can't convert #{[nil, true, false].include?(value) ? value.inspect : value.class} " \
                           "into BigDecimal"
        end
        raise ArgumentError, "string contains null byte" if text.include?("\0")

        parse(text, true) || raise(ArgumentError, "invalid value for BigDecimal(): \"#{text}\"")
      end
    end
  end
  private_constant :Make

  singleton_class.undef_method(:new)

  def self.allocate = raise(TypeError, "allocator undefined for #{self}")
  def self.interpret_loosely(text) = Make.parse(Primitive.to_str(text), false)

  def self._load(text)
    size, colon, number = Primitive.to_str(text).partition(":")
    unless colon == ":" && size.count("^0-9") == 0
      raise TypeError, "load failed: invalid character in the marshaled string"
    end

    Make.convert(number, nil)
  end

  def initialize(coefficient, power, special) # rubocop:disable Lint/MissingSuper
    @__coefficient = coefficient
    @__power = power
    @__special = special
    freeze
  end

  module ::Kernel
    def BigDecimal(value, digits = nil, exception: true)
      digits &&= Make.digits_wanted(digits)
      begin
        Make.convert(value, digits)
      rescue ArgumentError, TypeError
        raise if exception
      end
    end
    module_function :BigDecimal
  end
end
