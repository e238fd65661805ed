# Fractions of two Integers, always in lowest terms and with a positive denominator.
module RVM
  module Fractions
    # The fraction with the smallest denominator between two positive ones, from their continued fractions.
    def self.simplest(low, high)
      numerator, denominator, earlier_numerator, earlier_denominator = 1, 0, 0, 1
      until (term = low.ceil) < high
        term -= 1
        numerator, earlier_numerator = term * numerator + earlier_numerator, numerator
        denominator, earlier_denominator = term * denominator + earlier_denominator, denominator
        low, high = 1 / (high - term), 1 / (low - term)
      end
      Primitive.make_rational(term * numerator + earlier_numerator, term * denominator + earlier_denominator)
    end

    def self.simplest_near(number, margin)
      return -simplest_near(-number, margin) if number < 0
      low = number - margin
      high = number + margin
      low == high ? number.to_r : simplest(low, high)
    end

    def self.exact?(value) = Primitive.integer?(value) || Primitive.rational?(value)

    def self.inexact(rational, operator, other)
      return rational.to_f.__send__(operator, other) if Primitive.float?(other)
      Primitive.coerce_and_apply(rational, operator, other)
    end
  end
end

class Rational
  Fractions = RVM::Fractions
  private_constant :Fractions

  def numerator = @__numerator
  def denominator = @__denominator

  def +(other)
    return Fractions.inexact(self, :+, other) unless Fractions.exact?(other)
    numerator = @__numerator * other.denominator + other.numerator * @__denominator
    Primitive.make_rational(numerator, @__denominator * other.denominator)
  end

  def -(other)
    return Fractions.inexact(self, :-, other) unless Fractions.exact?(other)
    numerator = @__numerator * other.denominator - other.numerator * @__denominator
    Primitive.make_rational(numerator, @__denominator * other.denominator)
  end

  def *(other)
    return Fractions.inexact(self, :*, other) unless Fractions.exact?(other)
    Primitive.make_rational(@__numerator * other.numerator, @__denominator * other.denominator)
  end

  def /(other)
    return Fractions.inexact(self, :/, other) unless Fractions.exact?(other)
    Primitive.make_rational(@__numerator * other.denominator, @__denominator * other.numerator)
  end
  alias quo /

  def fdiv(other)
    return to_f / 0.0 if other == 0
    quotient = self / other
    Primitive.rational?(quotient) ? quotient.to_f : quotient
  end

  def **(other)
    return Fractions.inexact(self, :**, other) unless Fractions.exact?(other)
    if other.denominator == 1
      exponent = other.numerator
      top, bottom = exponent < 0 ? [@__denominator, @__numerator] : [@__numerator, @__denominator]
      return Primitive.make_rational(top**exponent.abs, bottom**exponent.abs)
    end
    raise ZeroDivisionError, "divided by 0" if @__numerator == 0 && other < 0
    self == 0 || self == 1 ? self : to_f**other.to_f
  end

  def <=>(other)
    return @__numerator * other.denominator <=> other.numerator * @__denominator if Fractions.exact?(other)
    Primitive.float?(other) ? to_f <=> other : Primitive.coerce_and_compare(self, other)
  end

  def ==(other)
    return @__numerator == other.numerator && @__denominator == other.denominator if Fractions.exact?(other)
    return (to_f <=> other) == 0 if Primitive.float?(other)
    other == self ? true : false
  end

  def coerce(other)
    return [other.to_r, self] if Fractions.exact?(other)
    return [other, to_f] if Primitive.float?(other)
    raise TypeError, "#{Primitive.class_of(other)} can't be coerced into Rational" unless Primitive.complex?(other)
    Primitive.same?(other.imaginary, 0) ? [Rational(other.real), self] : [other, Primitive.make_complex(self, 0)]
  end

  def -@ = Primitive.make_rational(-@__numerator, @__denominator)
  def abs = @__numerator < 0 ? -self : self
  alias magnitude abs
  def zero? = @__numerator == 0
  def positive? = @__numerator > 0
  def negative? = @__numerator < 0
  def to_i = truncate
  def to_f = @__numerator.fdiv(@__denominator)
  def to_r = self
  def hash = [Rational, @__numerator, @__denominator].hash
  def to_s = @__numerator.to_s << "/" << @__denominator.to_s
  def inspect = to_s.prepend("(") << ")"

  def rationalize(tolerance = (exact = true; nil))
    return self if exact
    Fractions.simplest_near(self, tolerance.abs)
  end

  private def marshal_dump = [@__numerator, @__denominator]
end
