# Elementary functions of BigDecimals, each to a given number of digits.
require "bigdecimal"

module BigMath
  Primitive.load_builtin_feature(:"bigdecimal/series")

  module Operands
    # Yields the value as a BigDecimal unless it is NaN.
    def self.with(value, digits, name)
      raise ArgumentError, "Zero or negative precision for #{name}" if Primitive.to_long(digits) <= 0
      unless [BigDecimal, Integer, Float, Rational].any? { |klass| klass === value }
        raise ArgumentError, "#{value.inspect} can't be coerced into BigDecimal"
      end

      number = BigDecimal(value, Rational === value ? digits.to_int + 2 * BigDecimal.double_fig : 0)
      return number if number.nan?

      BigDecimal.save_limit do
        BigDecimal.limit(0)
        yield number, digits.to_int
      end
    end

    # Enough places for a function whose result may be as small as the number's last digit.
    def self.series(number, digits) = Series.new(digits + number.scale + [number.exponent, 0].max)
  end
  private_constant :Operands

  Primitive.load_builtin_feature(:"bigdecimal/derived_math")
  Primitive.load_builtin_feature(:"bigdecimal/special_math")

  module_function

  def PI(digits)
    Operands.with(1, digits, :PI) { Series.new(digits).then { |series| series.to_decimal(series.pi, digits) } }
  end

  def E(digits) = Operands.with(1, digits, :E) { BigMath.exp(1, digits) }
  def sqrt(value, digits) = Operands.with(value, digits, :sqrt) { |number, count| number.sqrt(count) }

  def exp(value, digits)
    Operands.with(value, digits, :exp) do |number, count|
      next number > 0 ? number : BigDecimal(0) if number.infinite?

      series = Series.new(count + [number.exponent, 0].max)
      tens, rest = series.from(number).divmod(series.log_of_ten)
      series.to_decimal(series.exp(rest), count)._decimal_shift(tens)
    end
  end

  def log(value, digits)
    raise Math::DomainError, "Complex argument for BigMath.log" if Complex === value

    Operands.with(value, digits, :log) do |number, count|
      raise Math::DomainError, "Negative argument for log" if number < 0
      next -BigDecimal::INFINITY if number.zero?
      next number if number.infinite?

      series = Series.new(count + number.n_significant_digits)
      tens = number.exponent - 1
      series.to_decimal(series.log(series.from(number._decimal_shift(-tens))) + tens * series.log_of_ten, count)
    end
  end

  def sin(value, digits)
    Operands.with(value, digits, :sin) do |number, count|
      next BigDecimal::NAN if number.infinite?

      series = Operands.series(number, count)
      series.to_decimal(series.sin(series.from(number)), count)
    end
  end

  def cos(value, digits)
    Operands.with(value, digits, :cos) do |number, count|
      next BigDecimal::NAN if number.infinite?

      series = Operands.series(number, count)
      series.to_decimal(series.sin(series.from(number) + series.pi / 2), count)
    end
  end

  def tan(value, digits)
    Operands.with(value, digits, :tan) do |number, count|
      working = count + BigDecimal.double_fig
      BigMath.sin(number, working).div(BigMath.cos(number, working), count)
    end
  end

  def atan(value, digits)
    Operands.with(value, digits, :atan) do |number, count|
      series = Operands.series(number, count)
      series.to_decimal(number.infinite? ? series.pi / 2 * number.infinite? : series.atan(series.from(number)), count)
    end
  end
end
