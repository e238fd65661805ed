# Random numbers within bounds, on top of a generator's words and reals.
class Random
  module Draw
    def self.invalid(bound) = raise(ArgumentError, "invalid argument - #{Primitive.inspect(bound)}")

    # Nil if nothing lies within the bound.
    def self.within(generator, bound)
      return in_range(generator, bound) if Primitive.range?(bound)
      if Primitive.float?(bound)
        raise Errno::EDOM unless bound.finite?
        return bound > 0.0 ? real(generator) * bound : nil
      end
      bound = Primitive.to_int(bound)
      bound > 0 ? integer(generator, bound - 1) : nil
    end

    def self.in_range(generator, range)
      first = Primitive.range_begin(range)
      last = Primitive.range_end(range)
      if Primitive.fixnum?(first) && Primitive.fixnum?(last) && first < last
        return first + integer(generator, last - first - (Primitive.range_excludes_end?(range) ? 1 : 0))
      end
      raise Errno::EDOM if first.nil? || last.nil?
      invalid(range) unless Primitive.responds_to?(last, :-)
      width = last - first
      whole = !Primitive.float?(width) && Primitive.responds_to?(width, :to_int)
      return real_in_range(generator, range, width) unless whole
      limit = Primitive.to_int(width) - (range.exclude_end? ? 1 : 0)
      limit < 0 ? nil : first + integer(generator, limit)
    end

    def self.real_in_range(generator, range, width)
      width = Primitive.to_float(width)
      raise Errno::EDOM if width.nan?
      return width == 0 && !range.exclude_end? ? range.begin + 0.0 : nil if width <= 0
      inclusive = !range.exclude_end? && Primitive.kind_of?(generator, Random)
      fraction = inclusive ? Primitive.random_real_including_one(generator) : real(generator)
      return range.begin + fraction * width if width.finite?
      low = range.begin / 2.0
      high = range.end / 2.0
      raise Errno::EDOM unless low.finite? && high.finite?
      (fraction - 0.5) * (high - low) * 2 + (high + low)
    end

    # A generator is a Random, or anything with a `bytes` method.
    def self.real(generator)
      return Primitive.random_real(generator) if Primitive.kind_of?(generator, Random)
      Math.ldexp(integer(generator, (1 << 53) - 1), -53)
    end

    def self.integer(generator, limit)
      return Primitive.random_integer(generator, limit) if Primitive.kind_of?(generator, Random)
      bits = limit.bit_length
      count = (bits + 7) / 8
      number = limit + 1
      number = generator.bytes(count).unpack1("H*").to_i(16) >> (count * 8 - bits) while number > limit
      number
    end

    def self.source(formatter)
      Primitive.same?(formatter, Random) || !formatter.respond_to?(:bytes, true) ? Primitive.default_random : formatter
    end
  end
  private_constant :Draw

  module Formatter
    def random_number(bound = nil)
      generator = Draw.source(self)
      Draw.invalid(bound) unless bound.nil? || Primitive.range?(bound) || Primitive.kind_of?(bound, Numeric)
      (bound && Draw.within(generator, bound)) || Draw.real(generator)
    end

    def rand(bound = (unbounded = true; nil))
      generator = Draw.source(self)
      unbounded ? Draw.real(generator) : (!bound.nil? && Draw.within(generator, bound)) || Draw.invalid(bound)
    end
  end
  include Formatter
  extend Formatter

  def self.rand(bound = (unbounded = true; nil))
    unbounded ? Primitive.random_real(Primitive.default_random) : Primitive.default_random.rand(bound)
  end

  def self.bytes(count) = Primitive.default_random.bytes(count)
  def self.seed = Primitive.default_random.seed

  def rand(bound = (unbounded = true; nil))
    return Primitive.random_real(self) if unbounded
    return Primitive.random_integer(self, bound - 1) if Primitive.fixnum?(bound) && bound > 0
    (!bound.nil? && Draw.within(self, bound)) || Draw.invalid(bound)
  end

  def ==(other)
    Primitive.same?(Primitive.class_of(self), Primitive.class_of(other)) &&
      marshal_dump == other.__send__(:marshal_dump)
  end

  private

  def initialize_copy(other) = marshal_load(other.__send__(:marshal_dump))
  def state = marshal_dump[0]
  def left = marshal_dump[1]

  def marshal_load(dump)
    Primitive.check_frozen(self)
    raise TypeError, "wrong argument type #{Primitive.class_of(dump)} (expected Array)" unless Primitive.array?(dump)
    raise ArgumentError, "wrong dump data" unless dump.size.between?(1, 3)
    Primitive.random_load_state(self, dump[0], dump[1] || 1, dump[2] || 0)
    self
  end
end
