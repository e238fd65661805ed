# Decimal numbers of any precision.
#
# A finite one is `coefficient * 10**power`, and its coefficient does not end in 0. NaN, the infinities and the two
# zeros behave as Floats do, so each of them is kept as that Float.
class BigDecimal < Numeric
  VERSION = "4.0.1".freeze
  BASE = 1_000_000_000

  SIGN_NaN = 0
  SIGN_POSITIVE_ZERO = 1
  SIGN_NEGATIVE_ZERO = -1
  SIGN_POSITIVE_FINITE = 2
  SIGN_NEGATIVE_FINITE = -2
  SIGN_POSITIVE_INFINITE = 3
  SIGN_NEGATIVE_INFINITE = -3

  %w[modes construction arithmetic formats].each { |part| Primitive.load_builtin_feature("bigdecimal/#{part}") }
  Primitive.autoload_embedded(Object, :BigMath, "ext/bigdecimal/math.rb")

  NAN = Make.special(Float::NAN)
  INFINITY = Make.special(Float::INFINITY)

  def nan? = @__special&.nan? || false
  def infinite? = @__special&.infinite?
  def finite? = @__special.nil? || @__special == 0
  def zero? = @__special == 0
  def nonzero? = zero? ? nil : self

  def sign
    return @__coefficient < 0 ? SIGN_NEGATIVE_FINITE : SIGN_POSITIVE_FINITE unless @__special
    return SIGN_NaN if nan?

    (zero? ? SIGN_POSITIVE_ZERO : SIGN_POSITIVE_INFINITE) * (Primitive.sign_bit?(@__special) ? -1 : 1)
  end

  def n_significant_digits = Make.digit_count(@__coefficient)
  def exponent = n_significant_digits + @__power
  def precision = n_significant_digits + [@__power, 0].max
  def scale = [-@__power, 0].max
  def precision_scale = [precision, scale]
  def hash = [BigDecimal, @__coefficient, @__power, sign].hash
  def dup = self
  alias clone dup

  def +@ = self
  def -@ = @__special ? Make.special(-@__special) : Make.finite(-@__coefficient, @__power)
  def abs = sign < 0 ? -self : self

  def coerce(other)
    [Make.operand(other) || raise(TypeError, "#{other.class} can't be coerced into BigDecimal"), self]
  end

  def <=>(other)
    return to_r <=> other if Primitive.rational?(other) && finite?

    operand = Make.operand(other) or return Primitive.coerce_and_compare(self, other)
    return stand_in <=> operand.stand_in if @__special || operand.special?
    return sign <=> operand.sign if sign != operand.sign
    return (exponent <=> operand.exponent) * (sign <=> 0) if exponent != operand.exponent

    left, right = aligned_with(operand)
    left <=> right
  end

  def ==(other)
    return (self <=> other) == 0 if Make.operand(other)

    Primitive.responds_to?(other, :coerce) && Primitive.coerce_and_apply(self, :==, other) ? true : false
  end
  alias === ==
  alias eql? ==

  %i[< <= > >=].each do |relation|
    define_method(relation) do |other|
      return Primitive.coerce_and_relate(self, relation, other) unless Make.operand(other)

      (self <=> other)&.__send__(relation, 0) || false
    end
  end

  def round(digits = (whole = true; 0), mode = (default_mode = true; nil))
    return rounded(0, Modes.rounding_from(digits)) if Hash === digits && default_mode

    result = rounded(Primitive.to_long(digits), default_mode ? Modes.rounding : Modes.rounding_from(mode))
    whole || (default_mode && digits < 1) ? result.to_i : result
  end

  { floor: ROUND_FLOOR, ceil: ROUND_CEILING, truncate: ROUND_DOWN }.each do |name, mode|
    define_method(name) { |digits = nil| digits ? rounded(Primitive.to_long(digits), mode) : rounded(0, mode).to_i }
  end

  def fix = rounded(0, ROUND_DOWN)

  def frac
    return self if @__special

    @__power >= 0 ? Make.special(0.0 * stand_in) : sum(-fix)
  end

  def to_i
    Modes.refuse(@__special) unless finite?
    exponent <= 0 ? 0 : Make.divide(@__coefficient * 10**[@__power, 0].max, 10**scale, ROUND_DOWN)
  end
  alias to_int to_i

  def to_r
    Modes.refuse(@__special) unless finite?
    Primitive.make_rational(@__coefficient * 10**[@__power, 0].max, 10**scale)
  end

  def to_f
    return @__special if @__special

    number = "#{@__coefficient}e#{@__power}".to_f
    lost = { Float::INFINITY => EXCEPTION_OVERFLOW, 0.0 => EXCEPTION_UNDERFLOW }[number.abs]
    raise FloatDomainError, "BigDecimal to Float conversion" if lost && Modes.exceptions.anybits?(lost)

    number
  end

  def _decimal_shift(places) = @__special ? self : Make.finite(@__coefficient, @__power + Primitive.to_long(places))

  protected

  def coefficient = @__coefficient
  def power_of_ten = @__power
  def special? = !@__special.nil?

  # A Float that has the same effect wherever the other operand is special.
  def stand_in = @__special || (@__coefficient < 0 ? -1.0 : 1.0)

  # Both coefficients, for the lesser of the two powers.
  def aligned_with(other)
    gap = @__power - other.power_of_ten
    gap < 0 ? [@__coefficient, other.coefficient * 10**-gap] : [@__coefficient * 10**gap, other.coefficient]
  end

  # To so many places after the point.
  def rounded(places, mode)
    dropped = -places - @__power
    return self if @__special || dropped <= 0

    # Dropping more digits than there are gives the same answer as dropping just one more.
    kept = Make.divide(@__coefficient, 10**[dropped, n_significant_digits + 1].min, mode)
    kept == 0 ? Make.special(0.0 * stand_in) : Make.finite(kept, -places)
  end

  # To so many digits in all, or as many as BigDecimal.limit says if that is 0.
  def limited(digits = 0)
    digits = BigDecimal.limit if digits == 0
    digits == 0 ? self : rounded(digits - exponent, Modes.rounding)
  end
end
