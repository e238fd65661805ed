# The methods of Enumerable that order elements or gather them into groups.
module Enumerable
  module Extremes
    # `direction` is 1 for the greatest elements, and -1 for the least.
    def self.find(source, direction, count, &block)
      return Leaders.new(count, direction, block).among(source) { |element| element } unless count.nil?
      empty = true
      best = nil
      Each.element(source) do |element|
        best = element if empty || order(element, best, &block) * direction > 0
        empty = false
      end
      best
    end

    def self.order(left, right)
      return Primitive.order_sign(yield(left, right), left, right) if block_given?
      return left <=> right if Primitive.fixnum?(left) && Primitive.fixnum?(right)
      Primitive.compare_values(left, right)
    end

    def self.find_by(source, direction)
      empty = true
      best = best_key = nil
      Each.element(source) do |element|
        key = yield element
        next unless empty || order(key, best_key) * direction > 0
        best = element
        best_key = key
        empty = false
      end
      best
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

    # Cuts between two neighbours wherever the block says so.
    def self.between(source)
      Enumerator.new do |yielder|
        slice = nil
        Each.element(source) do |element|
          next slice << element if slice && !yield(slice[-1], element)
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
  Primitive.autoload_embedded(self, :Leaders, "core/collection/leaders.rb")
  private_constant :Extremes, :Leaders, :Slices

  def sort(&block) = entries.sort(&block)

  def sort_by
    return Primitive.sized_enumerator(self, :sort_by) unless block_given?
    elements = []
    keys = []
    Each.element(self) do |element|
      keys << yield(element)
      elements << element
    end
    Primitive.array_sorted_by_keys(elements, keys)
  end

  def max(count = nil, &block) = Extremes.find(self, 1, count, &block)
  def min(count = nil, &block) = Extremes.find(self, -1, count, &block)

  def minmax(&block)
    elements = entries
    [Extremes.find(elements, -1, nil, &block), Extremes.find(elements, 1, nil, &block)]
  end

  def max_by(count = nil)
    return Primitive.make_enumerator(self, :max_by, [count].compact, nil, :size) unless block_given?
    return Extremes.find_by(self, 1) { |element| yield element } if count.nil?
    Leaders.new(count, 1, nil).among(self) { |element| yield element }
  end

  def min_by(count = nil)
    return Primitive.make_enumerator(self, :min_by, [count].compact, nil, :size) unless block_given?
    return Extremes.find_by(self, -1) { |element| yield element } if count.nil?
    Leaders.new(count, -1, nil).among(self) { |element| yield element }
  end

  def minmax_by
    return Primitive.sized_enumerator(self, :minmax_by) unless block_given?
    keyed = []
    Each.element(self) { |element| keyed << [yield(element), element] }
    [keyed.min_by(&:first)&.last, keyed.max_by(&:first)&.last]
  end

  def group_by
    return Primitive.sized_enumerator(self, :group_by) unless block_given?
    groups = {}
    Each.element(self) do |element|
      key = yield element
      (group = Primitive.hash_lookup(groups, key, nil)) ? group << element : groups[key] = [element]
    end
    groups
  end

  def partition
    return Primitive.sized_enumerator(self, :partition) unless block_given?
    accepted = []
    rejected = []
    Each.element(self) { |element| (yield(element) ? accepted : rejected) << element }
    [accepted, rejected]
  end

  def tally(counts = {})
    counts = Primitive.convert_to(counts, Hash, :to_hash)
    Primitive.check_frozen(counts)
    Each.element(self) { |element| Primitive.hash_tally(counts, element) }
    counts
  end

  def each_slice(size)
    length = Slices.check_size(size, "invalid slice size")
    unless block_given?
      counter = proc { Slices.count(Each.size_of(self), length) }
      return Primitive.enumerator_with_size(self, :each_slice, counter, size)
    end
    return Slices.of_array(self, length) { |slice| yield slice } if Primitive.array?(self) && Each.single?(self)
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
    Slices.between(self, &block)
  end

  def chunk_while(&block)
    raise ArgumentError, "tried to create Proc object without a block" unless block
    Slices.between(self) { |before, after| !block.call(before, after) }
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
