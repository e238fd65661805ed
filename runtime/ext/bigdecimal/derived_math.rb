# The functions of BigMath that follow from its logarithm, exponential, square root and arc tangent.
module BigMath
  module Derived
    # Yields the number, and enough digits to make up for what a formula loses by cancellation.
    def self.with(value, digits, name, domain = nil)
      Operands.with(value, digits, name) do |number, count|
        raise Math::DomainError, "Out of domain argument for #{name}" if domain && !domain.cover?(number)

        BigDecimal(yield(number, count + BigDecimal.double_fig + number.scale)).add(0, count)
      end
    end

    def self.logarithm(value, digits, base)
      with(value, digits, :"log#{base}") do |number, working|
        BigMath.log(number, working).div(BigMath.log(base, working), working)
      end
    end

    def self.hyperbolic(number, working, sign)
      BigMath.exp(number, working).add(sign * BigMath.exp(-number, working), working).div(2, working)
    end
  end
  private_constant :Derived

  module_function

  def log2(value, digits) = Derived.logarithm(value, digits, 2)
  def log10(value, digits) = Derived.logarithm(value, digits, 10)
  def log1p(value, digits) = Derived.with(value, digits, :log1p, -1..) { |x, working| BigMath.log(x + 1, working) }
  def sinh(value, digits) = Derived.with(value, digits, :sinh) { |x, working| Derived.hyperbolic(x, working, -1) }
  def cosh(value, digits) = Derived.with(value, digits, :cosh) { |x, working| Derived.hyperbolic(x, working, 1) }

  def expm1(value, digits)
    Derived.with(value, digits, :expm1) { |x, working| BigMath.exp(x, working).sub(1, working) }
  end

  def tanh(value, digits)
    Derived.with(value, digits, :tanh) do |x, working|
      1 - BigDecimal(2).div(BigMath.exp(2 * x.clamp(-2 * working, 2 * working), working) + 1, working)
    end
  end

  def asin(value, digits)
    Derived.with(value, digits, :asin, -1..1) { |x, working| BigMath.atan2(x, (1 - x * x).sqrt(working), working) }
  end

  def acos(value, digits)
    Derived.with(value, digits, :acos, -1..1) { |x, working| BigMath.atan2((1 - x * x).sqrt(working), x, working) }
  end

  def asinh(value, digits)
    Derived.with(value, digits, :asinh) do |x, working|
      BigMath.log(x.abs + (x * x + 1).sqrt(working), working) * (x <=> 0)
    end
  end

  def acosh(value, digits)
    Derived.with(value, digits, :acosh, 1..) { |x, working| BigMath.log(x + (x * x - 1).sqrt(working), working) }
  end

  def atanh(value, digits)
    Derived.with(value, digits, :atanh, -1..1) do |x, working|
      BigMath.log((1 + x).div(1 - x, working), working).div(2, working)
    end
  end

  def atan2(rise, run, digits)
    Operands.with(run, digits, :atan2) do |x|
      Derived.with(rise, digits, :atan2) do |y, working|
        angle = y.zero? ? y : BigMath.atan(y.div(x, working), working)
        x.sign > 0 ? angle : angle + BigMath.PI(working) * (y.sign <=> 0)
      end
    end
  end

  def hypot(first, second, digits)
    Operands.with(first, digits, :hypot) do |x|
      Operands.with(second, digits, :hypot) { |y, count| (x * x + y * y).sqrt(count) }
    end
  end

  def cbrt(value, digits)
    Derived.with(value, digits, :cbrt) do |x, working|
      BigMath.exp(BigMath.log(x.abs, working).div(3, working), working) * (x <=> 0)
    end
  end

  def frexp(value) = BigDecimal(value, 0).then { |x| [x._decimal_shift(-x.exponent), x.exponent] }
  def ldexp(value, exponent) = BigDecimal(value, 0)._decimal_shift(exponent)
end
