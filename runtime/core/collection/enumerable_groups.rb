# The methods of Enumerable that order elements or gather them into groups.
module Enumerable
  module Extremes
    # `direction` is 1 for the greatest elements, and -1 for the least.
    def self.find(source, direction, count, &block)
      return leaders(source, direction, count, Primitive.block_as_proc) unless count.nil?
      empty = true
      best = nil
      Each.element(source) do |element|
        if empty
          best = element
          empty = false
        elsif !block && Primitive.fixnum?(element) && Primitive.fixnum?(best)
          best = element if direction > 0 ? element > best : element < best
        elsif order(element, best, &block) * direction > 0
          best = element
        end
      end
      best
    end

    def self.of_array(array, direction)
      best = Primitive.array_at(array, 0)
      index = 0
      while (index += 1) < Primitive.array_length(array)
        element = Primitive.array_at(array, index)
        order = yield element, best
        order = Primitive.order_sign(order, element, best) unless Primitive.fixnum?(order)
        best = element if direction > 0 ? order > 0 : order < 0
      end
      best
    end

    def self.order(left, right)
      return Primitive.order_sign(yield(left, right), left, right) if block_given?
      return left <=> right if Primitive.fixnum?(left) && Primitive.fixnum?(right)
      Primitive.compare_values(left, right)
    end

    # The block, if any, gives an element's key.
    def self.leaders(source, direction, count, comparison = nil)
      leaders = Primitive.begin_leaders(count, direction, comparison) or return []
      Each.element(source) do |element, several|
        key = element
        key = several && Primitive.block_arity > 1 ? yield(*element) : yield(element) if block_given?
        Primitive.add_to_leaders(leaders, key, element)
      end
      Primitive.leaders_result(leaders)
    end

    def self.find_by(source, direction)
      empty = true
      best = best_key = nil
      Each.element(source) do |element, several|
        key = several && Primitive.block_arity > 1 ? yield(*element) : yield(element)
        if Primitive.fixnum?(key) && Primitive.fixnum?(best_key)
          next unless direction > 0 ? key > best_key : key < best_key
        else
          next unless empty || Primitive.compare_values(key, best_key) * direction > 0
        end
        best = element
        best_key = key
        empty = false
      end
      best
    end

    def self.both_by(source)
      empty = true
      least = greatest = least_key = greatest_key = nil
      Each.element(source) do |element, several|
        key = several && Primitive.block_arity > 1 ? yield(*element) : yield(element)
        fixnums = Primitive.fixnum?(key) && Primitive.fixnum?(least_key) && Primitive.fixnum?(greatest_key)
        if empty || (fixnums ? key < least_key : Primitive.compare_values(key, least_key) < 0)
          least = element
          least_key = key
        end
        if empty || (fixnums ? key > greatest_key : Primitive.compare_values(key, greatest_key) > 0)
          greatest = element
          greatest_key = key
        end
        empty = false
      end
      [least, greatest]
    end
  end

  module Slices
    def self.check_size(size, complaint)
      size = Primitive.to_long(size)
      raise ArgumentError, complaint if size <= 0
      size
    end

    def self.count(size, length) = size.nil? || size == Float::INFINITY ? size : (size + length - 1).div(length)

    def self.of_array(array, length)
      start = 0
      while start < Primitive.array_length(array)
        yield Primitive.array_part(array, start, length)
        start += length
      end
      array
    end

    def self.of_fixnums(range, length)
      first = Primitive.range_begin(range)
      last = Each.last_integer(range)
      while first <= last
        yield Primitive.range_fixnums(first..(last - first < length ? last : first + length - 1))
        first += length
      end
      range
    end

    # Cuts between two neighbours wherever the block's answer is `cutting`.
    def self.between(source, cutting)
      Enumerator.new do |yielder|
        slice = nil
        Each.element(source) do |element|
          next slice << element if slice && (yield(slice[-1], element) ? !cutting : cutting)
          yielder << slice if slice
          slice = [element]
        end
        yielder << slice if slice
        nil
      end
    end

    def self.chunk(source, yielder)
      key = slice = nil
      Each.element(source) do |element|
        next_key = yield element
        next slice << element if slice && Primitive.same?(key, next_key) && !Primitive.same?(key, :_alone)
        reserved = Primitive.symbol?(next_key) && next_key.start_with?("_")
        if reserved && next_key != :_alone && next_key != :_separator
          raise "symbols beginning with an underscore are reserved"
        end
        next slice << element if slice && !reserved && Primitive.elements_equal?(key, next_key)
        yielder << [key, slice] if slice
        key = next_key
        slice = key.nil? || Primitive.same?(key, :_separator) ? nil : [element]
      end
      yielder << [key, slice] if slice
      nil
    end
  end
  private_constant :Extremes, :Slices

  def sort(&block) = Each.list(self).sort!(&block)

  def sort_by
    return Primitive.sized_enumerator(self, :sort_by) unless block_given?
    elements = []
    keys = []
    Each.element(self) do |element, several|
      keys << (several && Primitive.block_arity > 1 ? yield(*element) : yield(element))
      elements << element
    end
    Primitive.array_sorted_by_keys(elements, keys)
  end

  def max(count = nil, &block) = Extremes.find(self, 1, count, &block)
  def min(count = nil, &block) = Extremes.find(self, -1, count, &block)

  def minmax(&block)
    elements = Each.list(self)
    [elements.min(&block), elements.max(&block)]
  end

  def max_by(count = nil, &block)
    return Primitive.make_enumerator(self, :max_by, [count].compact, nil, :size) unless block
    count.nil? ? Extremes.find_by(self, 1, &block) : Extremes.leaders(self, 1, count, &block)
  end

  def min_by(count = nil, &block)
    return Primitive.make_enumerator(self, :min_by, [count].compact, nil, :size) unless block
    count.nil? ? Extremes.find_by(self, -1, &block) : Extremes.leaders(self, -1, count, &block)
  end

  def minmax_by(&block) = block ? Extremes.both_by(self, &block) : Primitive.sized_enumerator(self, :minmax_by)

  def group_by
    return Primitive.sized_enumerator(self, :group_by) unless block_given?
    groups = {}
    Each.element(self) do |element, several|
      key = several && Primitive.block_arity > 1 ? yield(*element) : yield(element)
      (group = Primitive.hash_lookup(groups, key, nil)) ? group << element : groups[key] = [element]
    end
    groups
  end

  def partition
    return Primitive.sized_enumerator(self, :partition) unless block_given?
    accepted = []
    rejected = []
    Each.element(self) do |element, several|
      verdict = several && Primitive.block_arity > 1 ? yield(*element) : yield(element)
      (verdict ? accepted : rejected) << element
    end
    [accepted, rejected]
  end

  def tally(counts = {})
    counts = Primitive.convert_to(counts, Hash, :to_hash)
    Primitive.check_frozen(counts)
    return Primitive.hash_tally_all(counts, self) if Each.plain_array?(self)
    Each.element(self) { |element| Primitive.hash_tally(counts, element) }
    counts
  end

  def each_slice(size, &block)
    length = Slices.check_size(size, "invalid slice size")
    unless block_given?
      counter = proc { Slices.count(Each.size_of(self), length) }
      return Primitive.enumerator_with_size(self, :each_slice, counter, size)
    end
    return Slices.of_array(self, length, &block) if Each.plain_array?(self)
    return Slices.of_fixnums(self, length, &block) if Each.fixnums?(self)
    slice = []
    Each.element(self) do |element|
      next if (slice << element).size < length
      full = slice
      slice = []
      yield full
    end
    yield slice unless slice.empty?
    self
  end

  def each_cons(size)
    length = Slices.check_size(size, "invalid size")
    unless block_given?
      counter = proc { (count = Each.size_of(self)) && [count - length + 1, 0].max }
      return Primitive.enumerator_with_size(self, :each_cons, counter, size)
    end
    window = []
    Each.element(self) do |element|
      window.shift if window.size == length
      yield Primitive.array_copy(window) if (window << element).size == length
    end
    self
  end

  def chunk(&block)
    return Primitive.sized_enumerator(self, :chunk) unless block
    Enumerator.new { |yielder| Slices.chunk(self, yielder, &block) }
  end

  def slice_when(&block)
    raise ArgumentError, "tried to create Proc object without a block" unless block
    Slices.between(self, true, &block)
  end

  def chunk_while(&block)
    raise ArgumentError, "tried to create Proc object without a block" unless block
    Slices.between(self, false, &block)
  end

  def slice_before(pattern = (no_pattern = true; nil), &block)
    raise ArgumentError, "wrong number of arguments (given 1, expected 0)" if block && !no_pattern
    raise ArgumentError, "wrong number of arguments (given 0, expected 1)" if !block && no_pattern
    Enumerator.new do |yielder|
      slice = nil
      Each.element(self) do |element|
        next slice << element if !(block ? block.call(element) : pattern === element) && slice
        yielder << slice if slice
        slice = [element]
      end
      yielder << slice if slice
      nil
    end
  end

  def slice_after(pattern = (no_pattern = true; nil), &block)
    raise ArgumentError, "both pattern and block are given" if block && !no_pattern
    raise ArgumentError, "wrong number of arguments (given 0, expected 1)" if !block && no_pattern
    Enumerator.new do |yielder|
      slice = []
      Each.element(self) do |element|
        slice << element
        next unless block ? block.call(element) : pattern === element
        yielder << slice
        slice = []
      end
      yielder << slice unless slice.empty?
      nil
    end
  end
end
