# The methods of Float that follow from its arithmetic.
class Float
  def to_f = self
  def zero? = self == 0
  def positive? = self > 0.0
  def negative? = self < 0.0
  def coerce(other) = [Float(other), self]
  def quo(other) = self / other
  alias fdiv quo
  def numerator = finite? ? to_r.numerator : self
  def denominator = finite? ? to_r.denominator : 1

  def arg
    return self if nan?
    Primitive.sign_bit?(self) ? Math::PI : 0
  end
  alias angle arg
  alias phase arg

  def to_r
    fraction, exponent = Math.frexp(self)
    mantissa = Math.ldexp(fraction, MANT_DIG).to_i
    exponent -= MANT_DIG
    exponent < 0 ? Primitive.make_rational(mantissa, 1 << -exponent) : Primitive.make_rational(mantissa << exponent, 1)
  end

  def rationalize(tolerance = (exact = true; nil))
    return RVM::Fractions.simplest_near(self, tolerance.abs) unless exact
    exponent = Math.frexp(self)[1] - MANT_DIG
    exponent >= 0 ? to_r : to_r.rationalize(Primitive.make_rational(1, 1 << (1 - exponent)))
  end
end
