# Decimal numbers of any precision. Most methods are native; here are those that yield, and powers.
class BigDecimal
  VERSION = "4.0.1".freeze
  BASE = 1_000_000_000

  SIGN_NaN = 0
  SIGN_POSITIVE_ZERO = 1
  SIGN_NEGATIVE_ZERO = -1
  SIGN_POSITIVE_FINITE = 2
  SIGN_NEGATIVE_FINITE = -2
  SIGN_POSITIVE_INFINITE = 3
  SIGN_NEGATIVE_INFINITE = -3

  NAN = BigDecimal("NaN")
  INFINITY = BigDecimal("Infinity")

  Primitive.autoload_embedded(Object, :BigMath, "ext/bigdecimal/math.rb")

  module Powers
    def self.exponent_from(value, digits)
      case value
      when BigDecimal then value
      when Integer, Float then BigDecimal(value)
      when Rational then BigDecimal(value, [digits, 2 * BigDecimal.double_fig].max)
      else raise ArgumentError, "#{value.inspect} can't be coerced into BigDecimal"
      end
    end

    # Where the result can only be 0, 1 or infinite, without its sign.
    def self.extreme(base, exponent)
      growth = (base.abs <=> 1) * (exponent <=> 0)
      BigDecimal(growth == 0 ? 1 : growth > 0 ? INFINITY : 0)
    end

    def self.infinite(base, exponent)
      result = extreme(base, exponent)
      return result if base >= 0 || result.zero?

      raise Math::DomainError, "Result undefined for negative base raised to infinite power"
    end

    def self.of_zero(zero, exponent)
      negative = zero.sign < 0 && exponent < 0 && exponent % 2 == 1
      negative ? -extreme(zero, exponent) : extreme(zero, exponent)
    end

    def self.of_negative(base, exponent, digits)
      real = exponent.frac.zero? || (base.infinite? && exponent < 0)
      raise Math::DomainError, "Computation results in complex number" unless real

      result = (-base).power(exponent, digits)
      exponent % 2 == 1 ? -result : result
    end

    def self.exact(base, count)
      count < 0 ? 1 / Primitive.decimal_whole_power(base, -count) : Primitive.decimal_whole_power(base, count)
    end

    def self.default_digits(base, exponent)
      digits = [base.n_significant_digits, exponent.n_significant_digits, BigDecimal.double_fig].max
      digits += BigDecimal.double_fig
      BigDecimal.limit == 0 ? digits : [digits, BigDecimal.limit].min
    end

    def self.rounded(base, exponent, digits)
      working = digits + BigDecimal.double_fig + [exponent.exponent, 0].max
      if exponent.frac.zero? && exponent.exponent < 40
        result = by_squaring(base, exponent.abs.to_i, working)
        return exponent < 0 ? BigDecimal(1).div(result, digits) : result.mult(1, digits)
      end
      working += base.exponent.abs.digits.size
      BigMath.exp(BigMath.log(base, working).mult(exponent, working), digits)
    end

    def self.by_squaring(base, count, digits)
      (count.bit_length - 1).downto(0).inject(BigDecimal(1)) do |result, bit|
        square = result.mult(result, digits)
        count[bit] == 1 ? square.mult(base, digits) : square
      end
    end
  end
  private_constant :Powers

  def self.save_rounding_mode
    earlier = mode(ROUND_MODE)
    yield
  ensure
    mode(ROUND_MODE, earlier)
  end

  def self.save_exception_mode
    earlier = mode(EXCEPTION_ALL)
    yield
  ensure
    mode(EXCEPTION_ALL, false)
    mode(earlier, true) unless earlier == 0
  end

  def self.save_limit
    earlier = limit
    yield
  ensure
    limit(earlier)
  end

  def precision_scale = [precision, scale]

  def **(other)
    case other
    when Integer, BigDecimal, Float, Rational then power(other)
    when nil then raise TypeError, "wrong argument type NilClass"
    else other.coerce(self).inject(:**)
    end
  end

  def power(other, digits = 0)
    digits = Primitive.to_long(digits)
    raise ArgumentError, "Negative precision for power" if digits < 0

    unlimited = digits == 0 && BigDecimal.limit == 0
    return Powers.exact(self, other) if unlimited && Primitive.integer?(other) && sign == SIGN_POSITIVE_FINITE

    exponent = Powers.exponent_from(other, digits == 0 ? n_significant_digits : digits)
    return BigDecimal(NAN) if nan? || exponent.nan?
    return BigDecimal(1) if exponent.zero?
    return Powers.infinite(self, exponent) if exponent.infinite?
    return Powers.of_zero(self, exponent) if zero?
    return Powers.of_negative(self, exponent, digits) if sign < 0
    return Powers.extreme(self, exponent) if infinite? || self == 1
    return Powers.exact(self, exponent.to_i) if unlimited && exponent.frac.zero?

    Powers.rounded(self, exponent, digits == 0 ? Powers.default_digits(self, exponent) : digits)
  end
end
