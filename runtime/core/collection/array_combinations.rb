# The ways of choosing and arranging an Array's elements.
class Array
  module Choices
    # Yields each list of `length` elements. After position `i` the next may start at `i + advance`, or anywhere if
    # `advance` is nil; `used` is nil unless no position may repeat.
    def self.each(pool, length, advance, used)
      return if length < 0
      return yield [] if length == 0
      positions = [-1]
      until positions.empty?
        position = positions[-1]
        used[position] = false if used && position >= 0
        position += 1
        position += 1 while used && used[position]
        next positions.pop if position >= pool.size - (advance == 1 ? length - positions.size : 0)
        positions[-1] = position
        used[position] = true if used
        next yield pool.values_at(*positions) if positions.size == length
        positions << (advance ? position + advance - 1 : -1)
      end
    end

    def self.arrangements(size, length) = length < 0 || length > size ? 0 : (size - length + 1..size).inject(1, :*)

    def self.binomial(size, length)
      return 0 if length < 0 || length > size
      length = [length, size - length].min
      arrangements(size, length) / arrangements(length, length)
    end
  end
  private_constant :Choices

  def combination(length)
    count = Primitive.to_long(length)
    unless block_given?
      return Primitive.enumerator_with_size(self, :combination, proc { Choices.binomial(size, count) }, length)
    end
    Choices.each(Primitive.array_copy(self), count, 1, nil) { |choice| yield choice }
    self
  end

  def repeated_combination(length)
    count = Primitive.to_long(length)
    unless block_given?
      counter = proc { count == 0 ? 1 : Choices.binomial(size + count - 1, count) }
      return Primitive.enumerator_with_size(self, :repeated_combination, counter, length)
    end
    Choices.each(Primitive.array_copy(self), count, 0, nil) { |choice| yield choice }
    self
  end

  def permutation(length = nil)
    count = Primitive.to_long(length) unless length.nil?
    unless block_given?
      counter = proc { Choices.arrangements(size, count || size) }
      return Primitive.make_enumerator(self, :permutation, [count].compact, nil, counter)
    end
    count ||= size
    Choices.each(Primitive.array_copy(self), count, nil, []) { |choice| yield choice } if count <= size
    self
  end

  def repeated_permutation(length)
    count = Primitive.to_long(length)
    unless block_given?
      return Primitive.enumerator_with_size(self, :repeated_permutation, proc { count < 0 ? 0 : size**count }, length)
    end
    Choices.each(Primitive.array_copy(self), count, nil, nil) { |choice| yield choice }
    self
  end

  def product(*others)
    lists = [self, *others].map { |list| Primitive.array_copy(Primitive.to_ary(list)) }
    count = lists.inject(1) { |total, list| total * list.size }
    raise RangeError, "too big to product" if count >= 1 << 60 && !block_given?
    rows = Primitive.new_array(count) unless block_given?
    positions = Array.new(lists.size, 0)
    row = lists.map(&:first)
    count.times do
      rows ? rows << Primitive.array_copy(row) : yield(Primitive.array_copy(row))
      column = lists.size
      while (column -= 1) >= 0
        position = positions[column] = (positions[column] + 1) % lists[column].size
        row[column] = lists[column][position]
        break if position > 0
      end
    end
    rows || self
  end
end
