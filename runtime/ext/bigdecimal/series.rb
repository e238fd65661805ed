# Elementary functions in fixed point: each number is an Integer count of 1/unit.
module BigMath
  class Series
    GUARD_DIGITS = 20

    attr_reader :unit

    # Works to so many places after the point.
    def initialize(places)
      @places = places + GUARD_DIGITS
      @unit = 10**@places
    end

    def from(decimal) = decimal._decimal_shift(@places).to_i
    def to_decimal(number, digits) = BigDecimal(number)._decimal_shift(-@places).add(0, digits)

    # Machin's formula.
    def pi = 16 * odd_powers(@unit / 5, -1) - 4 * odd_powers(@unit / 239, -1)
    def log_of_ten = log(10 * @unit)

    # For a number of at most a few units.
    def exp(number) = sum(@unit) { |term, index| term * number / (@unit * index) }

    # For a number from a tenth to ten. Four square roots bring it close to 1.
    def log(number)
      4.times { number = sqrt(number) }
      32 * odd_powers((number - @unit) * @unit / (number + @unit), 1)
    end

    def sin(angle)
      angle %= 2 * pi
      square = angle * angle / @unit
      sum(angle) { |term, index| -term * square / (@unit * 2 * index * (2 * index + 1)) }
    end

    # Each step halves the angle.
    def atan(number)
      3.times { number = number * @unit / (@unit + sqrt(@unit + number * number / @unit)) }
      8 * odd_powers(number, -1)
    end

    private

    def sqrt(number) = Integer.sqrt(number * @unit)

    # x + sign * x**3 / 3 + x**5 / 5 + ...
    def odd_powers(number, sign)
      square = sign * number * number / @unit
      sum(number) { |term, index| term * square * (2 * index - 1) / (@unit * (2 * index + 1)) }
    end

    # The block makes each term from the one before.
    def sum(term)
      total = index = 0
      while term.abs > 1
        total += term
        term = yield term, index += 1
      end
      total
    end
  end
  private_constant :Series
end
