# What every number can do, in terms of the few methods that a subclass defines.
class Numeric
  def coerce(other)
    Primitive.same?(Primitive.class_of(self), Primitive.class_of(other)) ? [other, self] : [Float(other), Float(self)]
  end

  def +@ = self

  def -@
    zero, number = Primitive.coerce_pair(0, self)
    zero - number
  end

  def <=>(other) = Primitive.same?(self, other) || self == other ? 0 : nil

  def eql?(other)
    return false unless Primitive.same?(Primitive.class_of(self), Primitive.class_of(other))
    Primitive.same?(self, other) || self == other ? true : false
  end

  def integer? = false
  def real? = true
  def finite? = true
  def infinite? = nil
  def zero? = self == 0 ? true : false
  def nonzero? = zero? ? nil : self
  def positive? = Primitive.fixnum?(self) ? self > 0 : Primitive.positive?(self)
  def negative? = Primitive.fixnum?(self) ? self < 0 : Primitive.negative?(self)
  def to_int = to_i
  def abs = Primitive.negative?(self) ? -self : self
  alias magnitude abs

  def floor(...) = Float(self).floor(...)
  def ceil(...) = Float(self).ceil(...)
  def round(...) = Float(self).round(...)
  def truncate(...) = Float(self).truncate(...)

  def div(other)
    raise ZeroDivisionError, "divided by 0" if 0 == other
    (self / other).floor
  end

  def fdiv(other) = Float(self) / other
  def %(other) = self - other * div(other)
  alias modulo %
  def divmod(other) = [div(other), self % other]

  def remainder(other)
    number = self
    number, other = Primitive.coerce_pair(self, other) unless Primitive.kind_of?(other, Numeric)
    rest = number % other
    return rest if rest == 0
    opposite = (Primitive.negative?(number) && Primitive.positive?(other)) ||
               (Primitive.positive?(number) && Primitive.negative?(other))
    return rest unless opposite
    Primitive.float?(other) && other.infinite? ? number : rest - other
  end

  def quo(other)
    return fdiv(other) if Primitive.float?(other)
    Primitive.convert_to(self, Rational, :to_r) / other
  end

  def numerator = to_r.numerator
  def denominator = to_r.denominator

  def real = self
  def imaginary = 0
  alias imag imaginary
  def abs2 = self * self
  def arg = self < 0 ? Math::PI : 0
  alias angle arg
  alias phase arg
  def rectangular = [self, 0]
  alias rect rectangular
  def polar = [abs, arg]
  def conjugate = self
  alias conj conjugate
  def to_c = Primitive.make_complex(self, 0)
  def i = Primitive.make_complex(0, self)

  def dup = self

  def clone(freeze: true)
    return self if freeze == true || freeze.nil?
    raise ArgumentError, "can't unfreeze #{Primitive.class_of(self)}" if freeze == false
    raise ArgumentError, "unexpected value for freeze: #{Primitive.class_of(freeze)}"
  end

  def singleton_method_added(name) # rubocop:disable Lint/MissingSuper
    singleton_class.remove_method(name)
    raise TypeError, "can't define singleton method \"#{name}\" for #{Primitive.class_of(self)}"
  end
end

# These are written in Ruby so that the JIT can inline them.
class Float
  def to_f = self
  def zero? = self == 0
  def positive? = self > 0.0
  def negative? = self < 0.0
end
