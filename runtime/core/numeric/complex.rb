# Complex numbers, whose parts are any real numbers and keep their exactness.
class Complex
  module Parts
    def self.real?(value) = Primitive.kind_of?(value, Numeric) && value.real?
    def self.negative?(part) = Primitive.float?(part) ? !part.nan? && Primitive.sign_bit?(part) : part < 0
    def self.whole(value) = Primitive.rational?(value) && value.denominator == 1 ? value.numerator : value

    def self.check(value)
      return value.real if Primitive.complex?(value) && value.imaginary == 0
      real?(value) ? value : raise(TypeError, "not a real")
    end

    # Infinity times zero counts as zero here, so that one infinite part does not make the other NaN.
    def self.product(left, right)
      product = left * right
      return product unless Primitive.float?(product) && product.nan?
      left, right = right, left if left == 0
      Primitive.float?(left) && left.infinite? && right == 0 ? left.infinite?.to_f * right : product
    end

    # Divides by the larger part first, which keeps the intermediate numbers in range.
    def self.with_real_divisor(real, imaginary, divisor, operator)
      if divisor.real.abs > divisor.imaginary.abs
        ratio = divisor.imaginary.__send__(operator, divisor.real)
        [real + imaginary * ratio, imaginary - real * ratio, divisor.real * (1 + ratio * ratio)]
      else
        ratio = divisor.real.__send__(operator, divisor.imaginary)
        [real * ratio + imaginary, imaginary * ratio - real, divisor.imaginary * (1 + ratio * ratio)]
      end
    end

    def self.divide(complex, other, operator)
      real, imaginary = complex.rectangular
      if Primitive.complex?(other)
        real, imaginary, other = with_real_divisor(real, imaginary, other, operator)
      elsif !real?(other)
        return Primitive.coerce_and_apply(complex, operator, other)
      end
      Primitive.make_complex(whole(real.__send__(operator, other)), whole(imaginary.__send__(operator, other)))
    end

    def self.power(base, exponent)
      return power(Primitive.make_rational(1, 1) / base, -exponent) if exponent < 0
      return base if exponent == 1
      half = power(base * base, exponent / 2)
      exponent.odd? ? half * base : half
    end

    def self.text(complex, name)
      imaginary = complex.imaginary.abs.__send__(name)
      sign = negative?(complex.imaginary) ? "-" : "+"
      "#{complex.real.__send__(name)}#{sign}#{imaginary}#{"*" unless imaginary.end_with?(*"0".."9")}i"
    end

    def self.real_part(complex, target)
      return complex.real if !Primitive.float?(complex.imaginary) && complex.imaginary == 0
      raise RangeError, "can't convert #{complex} into #{target}"
    end
  end
  private_constant :Parts

  I = Primitive.make_complex(0, 1)

  undef_method :%, :div, :divmod, :floor, :ceil, :modulo, :remainder, :round, :step, :truncate, :i
  undef_method :<, :<=, :>, :>=, :between?, :clamp, :positive?, :negative?

  def self.rectangular(real, imaginary = 0) = Primitive.make_complex(Parts.check(real), Parts.check(imaginary))
  singleton_class.alias_method :rect, :rectangular

  def self.polar(radius, angle = 0)
    radius = Parts.check(radius)
    angle = Parts.check(angle)
    return Primitive.make_complex(radius, 0.0) if Primitive.same?(radius, 0) || Primitive.same?(angle, 0)
    return Primitive.make_complex(-radius, 0.0) if angle == Math::PI
    return Primitive.make_complex(0.0, radius) if angle == Math::PI / 2
    Primitive.make_complex(radius * Math.cos(angle), radius * Math.sin(angle))
  end

  def real = @__real
  def imaginary = @__imaginary
  alias imag imaginary
  def real? = false
  def rectangular = [@__real, @__imaginary]
  alias rect rectangular
  def abs = Math.hypot(@__real.to_f, @__imaginary.to_f)
  alias magnitude abs
  def abs2 = @__real * @__real + @__imaginary * @__imaginary
  def arg = Math.atan2(@__imaginary.to_f, @__real.to_f)
  alias angle arg
  alias phase arg
  def polar = [abs, arg]
  def conjugate = Primitive.make_complex(@__real, -@__imaginary)
  alias conj conjugate
  def -@ = Primitive.make_complex(-@__real, -@__imaginary)
  def finite? = @__real.finite? && @__imaginary.finite?
  def infinite? = @__real.infinite? || @__imaginary.infinite? ? 1 : nil

  def +(other)
    return Primitive.make_complex(@__real + other.real, @__imaginary + other.imaginary) if Primitive.complex?(other)
    return Primitive.coerce_and_apply(self, :+, other) unless Parts.real?(other)
    Primitive.make_complex(@__real + other, @__imaginary)
  end

  def -(other)
    return Primitive.make_complex(@__real - other.real, @__imaginary - other.imaginary) if Primitive.complex?(other)
    return Primitive.coerce_and_apply(self, :-, other) unless Parts.real?(other)
    Primitive.make_complex(@__real - other, @__imaginary)
  end

  def *(other)
    if Primitive.complex?(other)
      real = Parts.product(@__real, other.real) - Parts.product(@__imaginary, other.imaginary)
      imaginary = Parts.product(@__real, other.imaginary) + Parts.product(@__imaginary, other.real)
      return Primitive.make_complex(real, imaginary)
    end
    return Primitive.coerce_and_apply(self, :*, other) unless Parts.real?(other)
    Primitive.make_complex(@__real * other, @__imaginary * other)
  end

  def /(other) = Parts.divide(self, other, :quo)
  alias quo /
  def fdiv(other) = Parts.divide(self, other, :fdiv)

  def **(other)
    other = other.real if Primitive.complex?(other) && Primitive.same?(other.imaginary, 0)
    other = Parts.whole(other)
    return Primitive.make_complex(1, 0) if Primitive.same?(other, 0)
    return Primitive.make_complex(0, 0) if self == 0 && Primitive.kind_of?(other, Numeric)
    return Parts.power(self, other) if Primitive.fixnum?(other)
    radius, angle = polar
    if Primitive.complex?(other)
      logarithm = Math.log(radius)
      radius = Math.exp(other.real * logarithm - other.imaginary * angle)
      return Complex.polar(radius, angle * other.real + other.imaginary * logarithm)
    end
    Parts.real?(other) ? Complex.polar(radius**other, angle * other) : Primitive.coerce_and_apply(self, :**, other)
  end
  alias pow **

  def ==(other)
    return @__real == other.real && @__imaginary == other.imaginary ? true : false if Primitive.complex?(other)
    equal = Parts.real?(other) ? @__real == other && @__imaginary == 0 : other == self
    equal ? true : false
  end

  def <=>(other)
    return Primitive.coerce_and_compare(self, other) unless Primitive.kind_of?(other, Numeric)
    return unless @__imaginary == 0
    return @__real <=> other if other.real?
    @__real <=> other.real if other.imaginary == 0
  end

  def eql?(other)
    Primitive.complex?(other) && rectangular.map(&:class) == other.rectangular.map(&:class) && self == other
  end

  def hash = [Complex, @__real, @__imaginary].hash

  def coerce(other)
    return [other, self] if Primitive.complex?(other)
    raise TypeError, "#{Primitive.class_of(other)} can't be coerced into Complex" unless Parts.real?(other)
    [Primitive.make_complex(other, 0), self]
  end

  def denominator = @__real.denominator.lcm(@__imaginary.denominator)

  def numerator
    real, imaginary = rectangular.map { |part| part.numerator * (denominator / part.denominator) }
    Primitive.make_complex(real, imaginary)
  end

  def to_c = self
  def to_i = Parts.real_part(self, Integer).to_i
  def to_f = Parts.real_part(self, Float).to_f
  def to_r = (@__imaginary == 0 ? @__real : Parts.real_part(self, Rational)).to_r
  def rationalize(...) = Parts.real_part(self, Rational).rationalize(...)
  def to_s = Parts.text(self, :to_s)
  def inspect = "(#{Parts.text(self, :inspect)})"

  private def marshal_dump = [@__real, @__imaginary]
end
