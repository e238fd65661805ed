# BigDecimal's arithmetic. Sums and products are exact unless digits are asked for; a quotient has 16 more digits than
# its wider operand, and at least 32.
class BigDecimal < Numeric
  def +(other) = with_operand(:+, other) { |operand| sum(operand).limited }
  def -(other) = with_operand(:-, other) { |operand| sum(-operand).limited }
  def *(other) = with_operand(:*, other) { |operand| product(operand).limited }
  def /(other) = with_operand(:/, other) { |operand| quotient(operand, 0) }

  def add(other, digits) = to_digits_wanted(:+, other, digits) { |operand, count| sum(operand, count) }
  def sub(other, digits) = to_digits_wanted(:-, other, digits) { |operand, count| sum(-operand, count) }
  def mult(other, digits) = to_digits_wanted(:*, other, digits) { |operand| product(operand) }
  def quo(other, digits = 0) = to_digits_wanted(:quo, other, digits) { |operand, count| quotient(operand, count) }

  def div(other, digits = nil)
    return to_digits_wanted(:/, other, digits) { |operand, count| quotient(operand, count) } if digits

    with_operand(:div, other) { |operand| floored_division(operand)[0].to_i }
  end

  def divmod(other)
    with_operand(:divmod, other) { |operand| floored_division(operand).then { |whole, rest| [whole.to_i, rest] } }
  end

  def %(other) = with_operand(:%, other) { |operand| floored_division(operand)[1] }
  alias modulo %

  def remainder(other)
    with_operand(:remainder, other) do |operand|
      rest = abs.floored_division(operand.abs)[1]
      sign < 0 && !rest.zero? ? -rest : rest
    end
  end

  def sqrt(digits)
    digits = Make.digits_wanted(digits)
    raise FloatDomainError, "sqrt of 'NaN'(Not a Number)" if nan?
    raise FloatDomainError, "sqrt of negative value" if sign < SIGN_NEGATIVE_ZERO
    return self if @__special

    digits = n_significant_digits + BigDecimal.double_fig if digits == 0
    shift = 2 * digits + 2 + @__power % 2
    square = @__coefficient * 10**shift
    root = Integer.sqrt(square)
    inexact(root, (@__power - shift) / 2, root * root != square).limited(digits)
  end

  def **(other) = power(other)

  def power(other, digits = 0)
    digits = Make.digits_wanted(digits || 0)
    times = Make.operand(other) or raise TypeError, "wrong argument type #{other.class} (expected scalar Numeric)"
    return NAN if nan? || times.nan?
    return Make.finite(1, 0) if times.zero?

    whole = times.finite? && times.frac.zero?
    raise Math::DomainError, "Computation results in complex number" if sign < SIGN_NEGATIVE_ZERO && !whole
    return special_power(times, whole && times.to_i.odd?) if @__special || times.special? || abs == 1

    whole ? whole_power(times.to_i, digits) : fractional_power(times, digits)
  end

  protected

  # An operand too small to reach the digits wanted only has to be there to be rounded by.
  def sum(other, digits = 0)
    return special_sum(other) if @__special || other.special?
    return other.sum(self, digits) if digits > 0 && other.exponent > exponent

    negligible = [exponent - digits, @__power].min - 2 if digits > 0
    other = Make.finite(other.coefficient <=> 0, negligible) if negligible && other.exponent < negligible
    left, right = aligned_with(other)
    Make.finite(left + right, [@__power, other.power_of_ten].min)
  end

  def product(other)
    return Make.outcome(stand_in * other.stand_in) if @__special || other.special?

    Make.finite(@__coefficient * other.coefficient, @__power + other.power_of_ten)
  end

  def quotient(other, digits)
    return special_quotient(other) if @__special || other.special?

    digits = default_digits(other) if digits == 0
    shift = [digits + 1 + other.n_significant_digits - n_significant_digits, 0].max
    whole, rest = (@__coefficient.abs * 10**shift).divmod(other.coefficient.abs)
    result = inexact(whole, @__power - other.power_of_ten - shift, rest != 0)
    (sign == other.sign ? result : -result).limited(digits)
  end

  def floored_division(other)
    return [NAN, NAN] if nan? || other.nan? || (infinite? && other.infinite?)
    raise ZeroDivisionError, "divided by 0" if other.zero?
    return [quotient(other, 0), NAN] if infinite?
    return [Make.special(0.0), self] if zero? || (other.infinite? && sign * other.sign > 0)
    return [Make.finite(-1, 0), other] if other.infinite?

    whole, rest = aligned_with(other).inject(:divmod)
    [Make.finite(whole, 0), Make.finite(rest, [@__power, other.power_of_ten].min)]
  end

  def width = [exponent, 0].max + scale

  private

  def with_operand(operator, other)
    operand = Make.operand(other)
    operand ? yield(operand) : Primitive.coerce_and_apply(self, operator, other)
  end

  def to_digits_wanted(operator, other, digits)
    digits = Make.digits_wanted(digits)
    other = Make.convert(other, digits + BigDecimal.double_fig) if Primitive.rational?(other) && digits > 0
    with_operand(operator, other) { |operand| yield(operand, digits).limited(digits) }
  end

  def default_digits(other)
    return BigDecimal.limit if BigDecimal.limit > 0

    [width, other.width, BigDecimal.double_fig].max + BigDecimal.double_fig
  end

  # One more digit stands for all that was cut off, so that rounding still goes the right way.
  def inexact(coefficient, power, cut_short) = Make.finite(coefficient * 10 + (cut_short ? 1 : 0), power - 1)

  def special_sum(other)
    return other if zero? && !other.special?

    other.zero? && !@__special ? self : Make.outcome(stand_in + other.stand_in)
  end

  def special_quotient(other)
    result = Make.outcome(stand_in / other.stand_in)
    by_zero = other.zero? && finite? && !zero?
    by_zero && Modes.exceptions.anybits?(EXCEPTION_ZERODIVIDE) ? raise(ZeroDivisionError, "divided by 0") : result
  end

  def special_power(times, odd)
    magnitude = (abs <=> 1) * (times <=> 0)
    result = magnitude == 0 ? Make.finite(1, 0) : Make.outcome(magnitude > 0 ? Float::INFINITY : 0.0)
    sign < 0 && odd ? -result : result
  end

  def whole_power(times, digits)
    return Make.finite(1, 0).quotient(whole_power(-times, 0), digits) if times < 0

    Make.finite(@__coefficient**times, @__power * times).limited(digits)
  end

  def fractional_power(times, digits)
    digits = default_digits(times) if digits == 0
    working = digits + BigDecimal.double_fig + [times.exponent, 0].max
    BigMath.exp(BigMath.log(self, working).product(times), digits)
  end
end
