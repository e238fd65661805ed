# The error and gamma functions of BigMath.
module BigMath
  # Each method works to so many digits, of which the last few may be wrong.
  class Special
    LOG_OF_TEN = Math.log(10)

    def initialize(digits)
      @digits = digits + BigDecimal.double_fig
    end

    def erf(x) = far?(x) ? (1 - far_erfc(x.abs).round(@digits)) * (x <=> 0) : near_erf(x)

    def erfc(x)
      return 1 - erf(x) if x <= 0
      return far_erfc(x) if far?(x)

      cancelled = (x * x / LOG_OF_TEN).ceil
      1 - Special.new(@digits + cancelled).erf(x)
    end

    # The logarithm of the magnitude to so many places, by the reflection formula if x is not positive.
    def log_gamma(x)
      return log(pi.div(sin_of_half_turns(x).abs, @digits)) - log_gamma(1 - x) if x < 0

      steps = x < @digits ? @digits : 0
      product = steps.times.inject(BigDecimal(1)) { |partial, step| partial.mult(x + step, @digits) }
      stirling(x + steps) - log(product)
    end

    def self.pole?(x) = x <= 0 && x.frac.zero?
    def self.gamma_sign(x) = x < 0 && x.floor.odd? ? -1 : 1

    private

    def pi = BigMath.PI(@digits)
    def log(x) = BigMath.log(x, @digits)
    def sin_of_half_turns(x) = BigMath.sin(pi * (x - x.round), @digits)
    def bell(x) = BigMath.exp(-x * x, @digits).div(pi.sqrt(@digits), @digits)

    # Whether the terms of the asymptotic series get small enough before they grow again.
    def far?(x) = x * x > (@digits + 2) * LOG_OF_TEN

    def near_erf(x) = 2 * bell(x) * sum(x) { |term, index| (term * 2 * x * x).div(2 * index + 1, @digits) }

    def far_erfc(x)
      return BigDecimal(0) if x.infinite?

      bell(x).div(x, @digits) * sum(BigDecimal(1)) { |term, index| (term * (1 - 2 * index)).div(2 * x * x, @digits) }
    end

    # For an x no less than the number of digits.
    def stirling(x)
      tangents = tangent_numbers(@digits / 2)
      power = x
      corrections = tangents.each.with_index(1).sum do |tangent, index|
        divisor = power * ((2 * index - 1) * 4**index * (4**index - 1))
        power = power.mult(-x * x, @digits)
        BigDecimal(tangent).div(divisor, @digits).round(@digits)
      end
      (x - BigDecimal("0.5")) * log(x) - x + log(2 * pi) / 2 + corrections
    end

    # 1, 2, 16, 272, ..., which give the Bernoulli numbers. They end every other row of Seidel's triangle.
    def tangent_numbers(count)
      row = [1]
      Array.new(2 * count) do
        total = 0
        row = [0, *row.reverse.map { |number| total += number }]
        total
      end.each_slice(2).map(&:first)
    end

    # The block makes each term from the one before.
    def sum(term)
      total = term
      (1..).each do |index|
        term = yield term, index
        return total if term.zero? || term.exponent < total.exponent - @digits

        total = total.add(term, @digits)
      end
    end
  end
  private_constant :Special

  module_function

  def erf(value, digits) = Operands.with(value, digits, :erf) { |x, count| Special.new(count).erf(x).add(0, count) }
  def erfc(value, digits) = Operands.with(value, digits, :erfc) { |x, count| Special.new(count).erfc(x).add(0, count) }

  def gamma(value, digits)
    Operands.with(value, digits, :gamma) do |x, count|
      next x if x.infinite? == 1
      raise Math::DomainError, "Numerical argument is out of domain - gamma" if x.infinite? || Special.pole?(x)

      logarithm = Special.new(count + x.exponent.abs).log_gamma(x)
      (BigMath.exp(logarithm, count + BigDecimal.double_fig) * Special.gamma_sign(x)).add(0, count)
    end
  end

  def lgamma(value, digits)
    sign = 1
    logarithm = Operands.with(value, digits, :lgamma) do |x, count|
      next BigDecimal::INFINITY if x.infinite? || Special.pole?(x)
      next BigDecimal(0) if [1, 2].include?(x)

      sign = Special.gamma_sign(x)
      # Near a zero of the function, the result is about as small as the last digit of x.
      Special.new(count + x.n_significant_digits).log_gamma(x).add(0, count)
    end
    [logarithm, sign]
  end
end
