# BigDecimal's settings, which each fiber has its own of: how to round, what raises, and a limit on digits.
class BigDecimal < Numeric
  EXCEPTION_ALL = 0xff
  EXCEPTION_INFINITY = 1
  EXCEPTION_OVERFLOW = 1
  EXCEPTION_NaN = 2
  EXCEPTION_UNDERFLOW = 4
  EXCEPTION_ZERODIVIDE = 16
  ROUND_MODE = 256
  ROUND_UP = 1
  ROUND_DOWN = 2
  ROUND_HALF_UP = 3
  ROUND_HALF_DOWN = 4
  ROUND_CEILING = 5
  ROUND_FLOOR = 6
  ROUND_HALF_EVEN = 7

  module Modes
    EXCEPTIONS = :"BigDecimal.exception_mode"
    ROUNDING = :"BigDecimal.rounding_mode"
    LIMIT = :"BigDecimal.precision_limit"
    KNOWN_EXCEPTIONS = EXCEPTION_INFINITY | EXCEPTION_NaN | EXCEPTION_UNDERFLOW | EXCEPTION_ZERODIVIDE
    NAMES = { up: ROUND_UP, down: ROUND_DOWN, truncate: ROUND_DOWN, half_up: ROUND_HALF_UP, default: ROUND_HALF_UP,
              half_down: ROUND_HALF_DOWN, half_even: ROUND_HALF_EVEN, banker: ROUND_HALF_EVEN,
              ceiling: ROUND_CEILING, ceil: ROUND_CEILING, floor: ROUND_FLOOR }.freeze

    class << self
      def exceptions = Thread.current[EXCEPTIONS] || 0
      def rounding = Thread.current[ROUNDING] || ROUND_HALF_UP

      def rounding_from(mode)
        return half_rounding(mode[:half]) if Hash === mode
        return NAMES.fetch(mode) { raise ArgumentError, "invalid rounding mode (#{mode})" } if Symbol === mode

        number = Primitive.to_long(mode)
        NAMES.value?(number) ? number : raise(ArgumentError, "invalid rounding mode")
      end

      def keeping(setting)
        earlier = Thread.current[setting]
        yield
      ensure
        Thread.current[setting] = earlier
      end

      def check(special)
        refuse(special) if special != 0 && exceptions.anybits?(special.nan? ? EXCEPTION_NaN : EXCEPTION_INFINITY)
      end

      def refuse(special)
        raise FloatDomainError, "Computation results in '#{special}'#{" (Not a Number)" if special.nan?}"
      end

      private

      def half_rounding(name)
        return rounding if name.nil?

        NAMES.fetch(:"half_#{name.to_s.downcase}") { raise ArgumentError, "invalid rounding mode (#{name})" }
      end
    end
  end
  private_constant :Modes

  class << self
    def double_fig = Float::DIG + 1
    def save_rounding_mode(&block) = Modes.keeping(Modes::ROUNDING, &block)
    def save_exception_mode(&block) = Modes.keeping(Modes::EXCEPTIONS, &block)
    def save_limit(&block) = Modes.keeping(Modes::LIMIT, &block)

    def mode(which, setting = nil)
      return exception_mode(which, setting) if Primitive.to_long(which).anybits?(EXCEPTION_ALL)
      raise ArgumentError, "first argument for BigDecimal.mode invalid" unless which == ROUND_MODE

      Thread.current[Modes::ROUNDING] = Modes.rounding_from(setting) unless setting.nil?
      Modes.rounding
    end

    def limit(digits = nil)
      earlier = Thread.current[Modes::LIMIT] || 0
      return earlier if digits.nil?
      raise ArgumentError, "argument must be positive" if (digits = Primitive.to_long(digits)) < 0

      Thread.current[Modes::LIMIT] = digits
      earlier
    end

    private

    def exception_mode(which, wanted)
      return Modes.exceptions if wanted.nil?
      raise ArgumentError, "second argument must be true or false" unless [true, false].include?(wanted)

      which &= Modes::KNOWN_EXCEPTIONS
      Thread.current[Modes::EXCEPTIONS] = wanted ? Modes.exceptions | which : Modes.exceptions & ~which
    end
  end
end
