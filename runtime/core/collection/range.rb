# Range's iterators.
class Range
  module Walk
    def self.refuse(value) = raise(TypeError, "can't iterate from #{Primitive.class_of(value)}")

    def self.range(range, &block)
      each(range.begin, range.end, range.exclude_end?, &block)
      range
    end

    def self.reverse_counter(range)
      proc do
        next range.size if range.begin && range.end && (Primitive.integer?(range.end) || !Primitive.integer?(range.begin))
        next range.size if Primitive.integer?(range.begin) && Primitive.kind_of?(range.end, Numeric)
        range.begin.nil? && Primitive.integer?(range.end) ? Float::INFINITY : refuse(range.end)
      end
    end

    def self.each(first, last, exclusive)
      if Primitive.symbol?(first) && (last.nil? || Primitive.symbol?(last))
        return each(first.to_s, last&.to_s, exclusive) { |name| yield name.to_sym }
      end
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

    def self.step(range, name, arguments, &block)
      first = range.begin
      last = range.end
      numeric = Primitive.kind_of?(first, Numeric)
      textual = Primitive.string?(first) || Primitive.symbol?(first)
      numeric_end = Primitive.kind_of?(last, Numeric)
      step = arguments.fetch(0) do
        numeric || textual || (first.nil? && numeric_end) ? 1 : raise(ArgumentError, "step is required for non-numeric ranges")
      end
      numeric_step = Primitive.kind_of?(step, Numeric)
      raise ArgumentError, "step can't be 0" if numeric && step == 0
      if !block && numeric_step && (numeric ? last.nil? || numeric_end : first.nil? && numeric_end)
        origin = [range, name, arguments, nil]
        return Enumerator::ArithmeticSequence.__send__(:between, first, last, step, range.exclude_end?, origin)
      end
      raise ArgumentError, "#step #{block ? "iteration for beginless" : "for non-numeric beginless"} ranges is meaningless" if first.nil?
      return Primitive.make_enumerator(range, name, arguments, nil, nil) unless block
      if numeric && numeric_step
        RVM::Steps.each(first, last, step, range.exclude_end?, &block)
      elsif textual && Primitive.fixnum?(step)
        index = -1
        each(first, last, range.exclude_end?) { |value| yield value if step > 0 ? (index += 1) % step == 0 : (index += 1) == 0 }
      else
        add(first, last, range.exclude_end?, step, &block)
      end
      range
    end
  end
  private_constant :Walk

  def each
    return Primitive.sized_enumerator(self, :each) unless block_given?
    number = Primitive.range_begin(self)
    last = Primitive.range_end(self)
    return Walk.range(self, &Primitive.block_as_proc) unless Primitive.integer?(number) && Primitive.integer?(last)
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
    return Primitive.enumerator_with_size(self, :reverse_each, Walk.reverse_counter(self)) unless block_given?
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
    unless block_given? && Primitive.integer?(number) && Primitive.integer?(last) && Primitive.integer?(step) && step > 0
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

  def map
    number = Primitive.range_begin(self)
    last = Primitive.range_end(self)
    return super unless block_given? && Primitive.fixnum?(number) && Primitive.fixnum?(last) && Primitive.builtin_each?(self)
    last -= 1 if Primitive.range_excludes_end?(self)
    result = Primitive.new_array(last >= number && last - number < 1_000_000 ? last - number + 1 : 0)
    while number <= last
      Primitive.array_push(result, yield(number))
      number += 1
    end
    result
  end
  alias collect map

  def to_a
    raise RangeError, "cannot convert endless range to an array" if Primitive.range_end(self).nil?
    Primitive.range_fixnums(self) || super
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
    each do |value|
      break if taken.size >= count
      taken << value
    end
    taken
  end

  def last(count = (no_count = true; nil))
    last = Primitive.range_end(self)
    raise RangeError, "cannot get the last element of endless range" if last.nil?
    return last if no_count
    return to_a.last(count) unless Primitive.integer?(last) && Primitive.integer?(self.begin)
    count = Primitive.to_long(count)
    raise ArgumentError, "negative array size" if count < 0
    last -= 1 if exclude_end?
    ([last - count + 1, self.begin].max..last).to_a
  end

  def size
    first = Primitive.range_begin(self)
    last = Primitive.range_end(self)
    if Primitive.integer?(first)
      return RVM::Steps.count(first, last, 1, exclude_end?) if last.nil? || Primitive.kind_of?(last, Numeric)
    elsif !Primitive.responds_to?(first, :succ)
      Walk.refuse(first)
    end
    nil
  end

  def count(*arguments)
    return super if block_given? || !arguments.empty?
    return Float::INFINITY if self.begin.nil? || self.end.nil?
    Primitive.integer?(self.begin) && Primitive.integer?(self.end) ? size : super
  end

  def sum(total = 0)
    number = Primitive.range_begin(self)
    last = Primitive.range_end(self)
    return super if block_given? || !(Primitive.integer?(number) && Primitive.integer?(last) && Primitive.integer?(total))
    last -= 1 if exclude_end?
    last < number ? total : total + (last - number + 1) * (last + number) / 2
  end

  def bsearch(&block)
    first = self.begin
    last = self.end
    if (Primitive.float?(first) || Primitive.float?(last)) && [first, last].all? { |bound| bound.nil? || Numeric === bound }
      return Primitive.enumerator(self, :bsearch) unless block
      low = Primitive.float_to_ordinal(first || -Float::INFINITY)
      high = Primitive.float_to_ordinal(last || Float::INFINITY) + (exclude_end? ? 0 : 1)
      found = Search.between(low, high) { |ordinal| yield Primitive.ordinal_to_float(ordinal) }
      return found && Primitive.ordinal_to_float(found)
    end
    return Primitive.enumerator(self, :bsearch) unless block
    unless (first || last) && [first, last].compact.all?(Integer)
      raise TypeError, "can't do binary search for #{Primitive.class_of(first)}"
    end
    return Search.between(first, exclude_end? ? last : last + 1, &block) if first && last
    reach = 1
    reach *= 2 while Search.direction_of(yield(first ? first + reach : last - reach)) == (first ? 1 : -1)
    first ? Search.between(first, first + reach + 1, &block) : Search.between(last - reach, exclude_end? ? last : last + 1, &block)
  end
end
