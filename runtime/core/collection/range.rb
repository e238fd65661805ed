# Range's iterators.
class Range
  module Walk
    def self.refuse(value) = raise(TypeError, "can't iterate from #{Primitive.class_of(value)}")

    def self.range(range, &block)
      each(Primitive.range_begin(range), Primitive.range_end(range), Primitive.range_excludes_end?(range), &block)
      range
    end

    def self.reverse_size(range)
      first = Primitive.range_begin(range)
      last = Primitive.range_end(range)
      refuse(last) if last.nil?
      return Primitive.integer?(last) ? Float::INFINITY : refuse(last) if first.nil?
      return Primitive.kind_of?(last, Numeric) ? range.size : refuse(last) if Primitive.integer?(first)
      refuse(last) unless Primitive.responds_to?(first, :succ)
    end

    def self.each(first, last, exclusive)
      if Primitive.symbol?(first) && (last.nil? || Primitive.symbol?(last))
        return each(first.to_s, last&.to_s, exclusive) { |name| yield name.to_sym }
      end
      first = Primitive.try_to_str(first) || first
      return first.upto(last, exclusive) { |text| yield text } if Primitive.string?(first) && !last.nil?
      refuse(first) unless Primitive.responds_to?(first, :succ)
      value = first
      while (order = last.nil? ? -1 : Primitive.loose_order(value, last)) < 0
        yield Primitive.string?(value) ? value.dup : value
        value = value.succ
      end
      yield value if order == 0 && !exclusive
    end

    # For anything but numbers: adds the step again and again.
    def self.add(value, last, exclusive, step)
      direction = last.nil? ? -1 : Primitive.loose_order(value, last)
      return exclusive || yield(value) if direction == 0
      return unless last.nil? || direction == Primitive.loose_order(value, value + step)
      while (order = last.nil? ? -1 : Primitive.loose_order(value, last)) == direction
        yield value
        value += step
      end
      yield value if order == 0 && !exclusive
    end

    def self.text?(value) = Primitive.string?(value) || Primitive.symbol?(value)

    # Whether it has an end, and each that it has is of this class.
    def self.ends_are?(range, klass)
      first = Primitive.range_begin(range)
      last = Primitive.range_end(range)
      return Primitive.kind_of?(last, klass) if first.nil?
      Primitive.kind_of?(first, klass) && (last.nil? || Primitive.kind_of?(last, klass))
    end

    def self.numeric?(range) = ends_are?(range, Numeric)

    def self.default_step(range)
      return 1 if Primitive.kind_of?(range.begin, Numeric) || text?(range.begin) || numeric?(range)
      raise ArgumentError, "step is required for non-numeric ranges"
    end

    def self.step(range, name, arguments, &block)
      step = arguments.fetch(0) { default_step(range) }
      raise ArgumentError, "step can't be 0" if Primitive.kind_of?(range.begin, Numeric) && step == 0
      return step_enumerator(range, name, arguments, step) unless block
      raise ArgumentError, "#step iteration for beginless ranges is meaningless" if range.begin.nil?
      each_step(range.begin, range.end, range.exclude_end?, step, &block)
      range
    end

    def self.step_enumerator(range, name, arguments, step)
      if Primitive.kind_of?(step, Numeric) && numeric?(range)
        origin = [range, name, arguments, nil]
        Enumerator::ArithmeticSequence.__send__(:between, range.begin, range.end, step, range.exclude_end?, origin)
      else
        raise ArgumentError, "#step for non-numeric beginless ranges is meaningless" if range.begin.nil?
        Primitive.make_enumerator(range, name, arguments, nil, nil)
      end
    end

    def self.each_step(first, last, exclusive, step, &block)
      if [first, last || 0, step].all?(Numeric)
        RVM::Steps.each(first, last, step, exclusive, &block)
      elsif text?(first) && Primitive.fixnum?(step)
        index = -1
        each(first, last, exclusive) { |value| yield value if (index += 1) == 0 || (step > 0 && index % step == 0) }
      else
        add(first, last, exclusive, step, &block)
      end
    end
  end

  module Halving
    include Enumerable # For its private constants.

    def self.floats?(range) = (Primitive.float?(range.begin) || Primitive.float?(range.end)) && Walk.numeric?(range)

    def self.floats(range)
      low = Primitive.float_to_ordinal(range.begin || -Float::INFINITY)
      high = Primitive.float_to_ordinal(range.end || Float::INFINITY) + (range.exclude_end? ? 0 : 1)
      found = Search.between(low, high) { |ordinal| yield Primitive.ordinal_to_float(ordinal) }
      found && Primitive.ordinal_to_float(found)
    end

    # A missing end is found by reaching twice as far each time.
    def self.integers(range, &block)
      low = range.begin
      high = range.end && Each.last_integer(range) + 1
      reach = 1
      reach *= 2 while high.nil? && Search.direction_of(yield(low + reach)) == 1
      reach *= 2 while low.nil? && Search.direction_of(yield(range.end - reach)) == -1
      Search.between(low || range.end - reach, high || low + reach + 1, &block)
    end
  end
  private_constant :Walk, :Halving

  def each
    return Primitive.sized_enumerator(self, :each) unless block_given?
    number = Primitive.range_begin(self)
    last = Primitive.range_end(self)
    unless Primitive.integer?(number) && Primitive.integer?(last)
      return Walk.range(self, &Primitive.block_as_proc)
    end
    last -= 1 if Primitive.range_excludes_end?(self)
    while number <= last
      yield number
      number += 1
    end
    self
  end

  def reverse_each
    first = Primitive.range_begin(self)
    number = Primitive.range_end(self)
    unless block_given?
      return Primitive.enumerator_with_size(self, :reverse_each, proc { Walk.reverse_size(self) })
    end
    Walk.refuse(nil) if number.nil?
    return super unless Primitive.integer?(number) && (first.nil? || Primitive.integer?(first))
    number -= 1 if Primitive.range_excludes_end?(self)
    while first.nil? || number >= first
      yield number
      number -= 1
    end
    self
  end

  def step(step = (no_step = true; 1))
    number = Primitive.range_begin(self)
    last = Primitive.range_end(self)
    counts = Primitive.integer?(number) && Primitive.integer?(last) && Primitive.integer?(step)
    unless block_given? && counts && step > 0
      return Walk.step(self, :step, no_step ? [] : [step], &Primitive.block_as_proc)
    end
    last -= 1 if Primitive.range_excludes_end?(self)
    while number <= last
      yield number
      number += step
    end
    self
  end

  def %(step, &block) = Walk.step(self, :%, [step], &block)

  def to_a
    raise RangeError, "cannot convert endless range to an array" if Primitive.range_end(self).nil?
    Primitive.range_fixnums(self) || Each.list(self)
  end
  alias entries to_a

  def to_set(...)
    raise RangeError, "cannot convert endless range to a set" if Primitive.range_end(self).nil?
    super
  end

  def first(count = (no_count = true; nil))
    raise RangeError, "cannot get the first element of beginless range" if Primitive.range_begin(self).nil?
    return Primitive.range_begin(self) if no_count
    count = Primitive.to_long(count)
    raise ArgumentError, "negative array size (or size too big)" if count < 0
    taken = []
    __send__(:each) do |value|
      break if taken.size >= count
      taken << value
    end
    taken
  end

  def last(count = (no_count = true; nil))
    last = Primitive.range_end(self)
    raise RangeError, "cannot get the last element of endless range" if last.nil?
    return last if no_count
    first = Primitive.range_begin(self)
    counts = Primitive.integer?(last) && (first.nil? || Primitive.integer?(first))
    return Each.list(self).last(count) unless counts && Primitive.builtin_each?(self)
    count = Primitive.to_long(count)
    raise ArgumentError, "negative array size" if count < 0
    last = Each.last_integer(self)
    ([last - count + 1, first].compact.max..last).to_a
  end

  def size
    first = Primitive.range_begin(self)
    last = Primitive.range_end(self)
    if Primitive.integer?(first)
      return Primitive.range_size(self) if Primitive.integer?(last)
      return unless last.nil? || Primitive.kind_of?(last, Numeric)
      RVM::Steps.count(first, last, 1, Primitive.range_excludes_end?(self))
    elsif !Primitive.responds_to?(first, :succ)
      Walk.refuse(first)
    end
  end

  def count(*arguments)
    return super if block_given? || !arguments.empty?
    return Float::INFINITY if Primitive.range_begin(self).nil? || Primitive.range_end(self).nil?
    Primitive.range_size(self) || super
  end

  def bsearch(&block)
    if block && Each.integers?(self)
      return Search.between(Primitive.range_begin(self), Each.last_integer(self) + 1, &block)
    end
    floats = Halving.floats?(self)
    unless floats || Walk.ends_are?(self, Integer)
      raise TypeError, "can't do binary search for #{Primitive.class_of(self.begin)}"
    end
    return Primitive.enumerator(self, :bsearch) unless block
    floats ? Halving.floats(self, &block) : Halving.integers(self, &block)
  end
end
