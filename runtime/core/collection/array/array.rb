# Making an Array, and reading, searching and changing it where a block may take part.
class Array
  def initialize(size = (no_size = true; 0), value = (no_value = true; nil))
    if no_value && !Primitive.fixnum?(size) && (other = Primitive.try_to_ary(size))
      return Primitive.array_replace(self, other)
    end
    return Primitive.array_initialise_filled(self, size, value) unless block_given?
    size = Primitive.array_prepare(self, size)
    Primitive.warn_if_verbose("given block not used") if no_size
    Primitive.warn_always("block supersedes default value argument") unless no_value
    index = 0
    while index < size
      Primitive.array_store(self, index, yield(index))
      index += 1
    end
    self
  end

  def to_a = Primitive.same?(Primitive.class_of(self), Array) ? self : Primitive.array_copy(self)
  def to_ary = self
  def deconstruct = self

  def to_h
    hash = {}
    index = 0
    while index < Primitive.array_length(self)
      element = Primitive.array_at(self, index)
      Primitive.hash_store_pair(hash, block_given? ? yield(element) : element, index)
      index += 1
    end
    hash
  end

  def fetch(index, default = (no_default = true; nil))
    Primitive.warn_always("block supersedes default value argument") if block_given? && !no_default
    position = Primitive.fixnum?(index) ? index : Primitive.to_long(index)
    size = Primitive.array_length(self)
    return Primitive.array_at(self, position < 0 ? position + size : position) if position >= -size && position < size
    return yield index if block_given?
    raise IndexError, "index #{position} outside of array bounds: #{-size}...#{size}" if no_default
    default
  end

  def fetch_values(*indices, &block) = indices.map! { |index| fetch(index, &block) }

  def fill(first = (no_first = true; nil), second = nil, third = (no_third = true; nil))
    unless block_given?
      raise ArgumentError, "wrong number of arguments (given 0, expected 1..3)" if no_first
      return Primitive.array_fill(self, first, second, third)
    end
    raise ArgumentError, "wrong number of arguments (given 3, expected 0..2)" unless no_third
    index, stop = Primitive.array_fill_bounds(self, first, second)
    while index < stop
      value = yield index
      break if index >= Primitive.array_length(self)
      Primitive.array_store(self, index, value)
      index += 1
    end
    self
  end

  def index(wanted = (no_value = true; nil))
    unless no_value
      Primitive.warn_always("given block not used") if block_given?
      return Primitive.array_index_of(self, wanted)
    end
    return Primitive.enumerator(self, :index) unless block_given?
    index = 0
    while index < Primitive.array_length(self)
      return index if yield Primitive.array_at(self, index)
      index += 1
    end
    nil
  end
  alias find_index index

  def rindex(wanted = (no_value = true; nil))
    unless no_value
      Primitive.warn_always("given block not used") if block_given?
      return Primitive.array_last_index_of(self, wanted)
    end
    return Primitive.enumerator(self, :rindex) unless block_given?
    index = Primitive.array_length(self)
    while (index -= 1) >= 0
      return index if yield Primitive.array_at(self, index)
      index = Primitive.array_length(self) if index > Primitive.array_length(self)
    end
    nil
  end

  def find(if_none = nil)
    return Primitive.make_enumerator(self, :find, [if_none].compact, nil, nil) unless block_given?
    index = 0
    while index < Primitive.array_length(self)
      element = Primitive.array_at(self, index)
      return element if yield element
      index += 1
    end
    if_none&.call
  end
  alias detect find

  def rfind(if_none = nil)
    return Primitive.make_enumerator(self, :rfind, [if_none].compact, nil, nil) unless block_given?
    Each.stored_in_reverse(self) { |element| return element if yield element }
    if_none&.call
  end

  def bsearch
    return Primitive.enumerator(self, :bsearch) unless block_given?
    index = Search.between(0, Primitive.array_length(self)) { |middle| yield Primitive.array_at(self, middle) }
    index && Primitive.array_at(self, index)
  end

  def bsearch_index
    return Primitive.enumerator(self, :bsearch_index) unless block_given?
    Search.between(0, Primitive.array_length(self)) { |index| yield Primitive.array_at(self, index) }
  end

  def delete(unwanted)
    removed = Primitive.array_delete(self, unwanted)
    return removed[0] if removed
    yield unwanted if block_given?
  end

  def uniq(&block) = block ? Each.distinct_by(self, &block) : Primitive.array_distinct(self)

  def uniq!(&block)
    Primitive.check_frozen(self)
    distinct = block ? Each.distinct_by(self, &block) : Primitive.array_distinct(self)
    Primitive.array_replace(self, distinct) unless distinct.size == Primitive.array_length(self)
  end

  def zip(*others)
    size = Primitive.array_length(self)
    others.map! { |other| Primitive.try_to_ary(other) || Each.leading(other, size) }
    return Primitive.array_zip(self, others) unless block_given?
    spread = Primitive.block_arity > 1
    partner = others[0] if spread && others.size == 1
    index = 0
    while index < Primitive.array_length(self)
      element = Primitive.array_at(self, index)
      if partner
        yield element, Primitive.array_at(partner, index)
      else
        row = Primitive.array_zip_row(element, others, index)
        spread ? yield(*row) : yield(row)
      end
      index += 1
    end
  end

  def sort_by!
    return Primitive.sized_enumerator(self, :sort_by!) unless block_given?
    Primitive.check_frozen(self)
    Primitive.array_length(self) > 1 ? Primitive.array_replace(self, sort_by { |element| yield element }) : self
  end

  def max(count = nil, &block)
    return Primitive.array_leaders(self, count, 1, Primitive.block_as_proc) unless count.nil?
    block ? Extremes.of_array(self, 1, &block) : Primitive.array_extreme(self, 1)
  end

  def min(count = nil, &block)
    return Primitive.array_leaders(self, count, -1, Primitive.block_as_proc) unless count.nil?
    block ? Extremes.of_array(self, -1, &block) : Primitive.array_extreme(self, -1)
  end

  def minmax = block_given? ? super : [Primitive.array_extreme(self, -1), Primitive.array_extreme(self, 1)]

  def sum(total = 0)
    quick = Primitive.array_sum(self, total) unless block_given?
    return quick if quick
    index = 0
    while index < Primitive.array_length(self)
      value = Primitive.array_at(self, index)
      value = yield value if block_given?
      index += 1
      unless Primitive.integer?(value) && Primitive.integer?(total)
        sum = Sum.new(total)
        sum.add(value)
        while index < Primitive.array_length(self)
          value = Primitive.array_at(self, index)
          sum.add(block_given? ? yield(value) : value)
          index += 1
        end
        return sum.result
      end
      total += value
    end
    total
  end
end
