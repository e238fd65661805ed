# Counting from one number towards another: Numeric#step, and what Range#step and arithmetic sequences share with it.
module RVM
  module Steps
    def self.floats?(first, limit, unit)
      (Primitive.float?(first) || Primitive.float?(limit) || Primitive.float?(unit)) &&
        !Primitive.kind_of?(first, Complex) && !Primitive.kind_of?(unit, Complex)
    end

    def self.float_limit(limit, unit)
      return Primitive.to_float(limit) unless limit.nil?
      unit < 0 ? -Float::INFINITY : Float::INFINITY
    end

    def self.each_float(first, limit, unit, exclusive)
      first = Primitive.to_float(first)
      unit = Primitive.to_float(unit)
      limit = float_limit(limit, unit)
      count = Primitive.float_step_count(first, limit, unit, exclusive)
      return count > 0 && yield(first) if unit.infinite?
      index = 0
      while index < count
        number = index * unit + first
        number = limit if !exclusive && (unit >= 0 ? limit < number : number < limit)
        yield number
        index += 1
      end
    end

    def self.each(number, limit, unit, exclusive, &block)
      return each_float(number, limit, unit, exclusive, &block) if floats?(number, limit, unit)
      ascending = limit.nil? || Primitive.positive?(unit)
      until !limit.nil? && ((ascending ? number > limit : number < limit) || (exclusive && number == limit))
        yield number
        number += unit
      end
    end

    def self.count(first, limit, unit, exclusive)
      if floats?(first, limit, unit)
        unit = Primitive.to_float(unit)
        return Primitive.float_step_count(first, float_limit(limit, unit), unit, exclusive)
      end
      return Float::INFINITY if limit.nil? || unit == 0
      return 0 if unit > 0 ? first > limit : first < limit
      steps = (limit - first).div(unit)
      exclusive && first + steps * unit == limit ? steps : steps + 1
    end

    def self.counting_enumerator(first, name, limit, unit)
      counter = proc { first > limit && unit > 0 ? 0 : count(first, limit, unit, false) }
      Primitive.enumerator_with_size(first, name, counter, limit)
    end

    def self.start(first, arguments, keywords, &block)
      limit, unit = bounds(arguments, keywords)
      raise ArgumentError, "step can't be 0" if unit == 0
      if block
        raise TypeError, "step must be numeric" if arguments.size == 2 && unit.nil?
        unit = 1 if unit.nil?
        unit.>(0) if floats?(first, limit, unit) # Refuses a step that is no number.
        each(first, limit, unit, false, &block)
        return first
      end
      unit = 1 if unit.nil?
      if Primitive.kind_of?(unit, Numeric) && (limit.nil? || Primitive.kind_of?(limit, Numeric))
        origin = [first, :step, arguments, keywords]
        return Enumerator::ArithmeticSequence.__send__(:between, first, limit, unit, false, origin)
      end
      counter = proc { unit > 0 && count(first, limit, unit, false) }
      Primitive.make_enumerator(first, :step, arguments, keywords, counter)
    end

    def self.bounds(arguments, keywords)
      raise ArgumentError, "to is given twice" if keywords.key?(:to) && arguments.size > 0
      raise ArgumentError, "step is given twice" if keywords.key?(:by) && arguments.size > 1
      [keywords.fetch(:to, arguments[0]), keywords.fetch(:by, arguments.fetch(1, 1))]
    end
  end
end

class Numeric
  def step(limit = (no_limit = true; nil), unit = (no_unit = true; 1), to: (no_to = true; nil), by: (no_by = true; nil))
    limit = to if no_limit
    unit = by if no_unit && !no_by
    whole = Primitive.integer?(self) && Primitive.integer?(limit) && Primitive.integer?(unit)
    if whole && (no_to || no_limit) && (no_by || no_unit) && block_given? && unit != 0
      number = self
      if unit > 0
        while number <= limit
          yield number
          number += unit
        end
      else
        while number >= limit
          yield number
          number += unit
        end
      end
      return self
    end
    arguments = []
    arguments << limit unless no_limit
    arguments << unit unless no_unit
    keywords = {}
    keywords[:by] = by unless no_by
    keywords[:to] = to unless no_to
    RVM::Steps.start(self, arguments, keywords, &Primitive.block_as_proc)
  end
end
