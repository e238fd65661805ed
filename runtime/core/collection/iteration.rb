# The loops and accumulators that the collection classes share. They are private constants of Enumerable, so that every
# class that includes it can name them.
module Enumerable
  module Each
    # Yields what `each` yields, as one value: nil for none, and an Array for several.
    def self.element(source)
      if Primitive.array?(source) && Primitive.builtin_each?(source)
        index = 0
        while index < Primitive.array_length(source)
          yield Primitive.array_at(source, index)
          index += 1
        end
      elsif single?(source)
        source.each { |element| yield element }
      else
        source.__send__(:each) { |*values| yield values.size <= 1 ? values[0] : values }
      end
    end

    # Whether `each` is known to yield one value at a time.
    def self.single?(source)
      known = Primitive.array?(source) || Primitive.range?(source) || Primitive.hash?(source)
      known && Primitive.builtin_each?(source)
    end

    def self.pack(values) = values.size <= 1 ? values[0] : values

    # Yields an Array's elements, whatever its `each` does.
    def self.stored(array)
      index = 0
      while index < Primitive.array_length(array)
        yield Primitive.array_at(array, index)
        index += 1
      end
    end

    # Keeps the elements that the block accepts, and those that it never gets to. True if any was removed.
    def self.keep(array)
      Primitive.check_frozen(array)
      index = kept = 0
      begin
        while index < Primitive.array_length(array)
          element = Primitive.array_at(array, index)
          if yield element
            Primitive.array_store(array, kept, element) if kept != index
            kept += 1
          end
          index += 1
        end
      ensure
        Primitive.array_slice_out(array, kept, index - kept) if kept != index
      end
      kept != index
    end

    # Yields a Hash's keys, values and their positions. No key can be added meanwhile.
    def self.entry(hash)
      Primitive.hash_begin_iteration(hash)
      begin
        position = -1
        while (position = Primitive.hash_next(hash, position + 1)) >= 0
          yield Primitive.hash_key_at(hash, position), Primitive.hash_value_at(hash, position), position
        end
      ensure
        Primitive.hash_end_iteration(hash)
      end
    end

    def self.check_iterable(source)
      return if Primitive.responds_to?(source, :each)
      raise TypeError, "wrong argument type #{Primitive.class_of(source)} (must respond to :each)"
    end

    def self.leading(source, count)
      taken = []
      return taken if count == 0
      check_iterable(source)
      element(source) { |value| break if (taken << value).size >= count }
      taken
    end

    def self.take(source, count)
      count = Primitive.to_long(count)
      raise ArgumentError, "attempt to take negative size" if count < 0
      taken = []
      element(source) { |value| break if (taken << value).size >= count } if count > 0
      taken
    end

    # Yields what `any?` and its like make of each element.
    def self.verdict(source, no_pattern, pattern, block)
      return source.__send__(:each) { |*values| yield block.yield(*values) } if block && no_pattern
      Primitive.warn_always("given block not used") if block
      element(source) { |value| yield no_pattern ? value : pattern === value }
    end

    # What `inject` gives with an operator, or nil unless that is a plain sum of whole numbers.
    def self.sum_of_fixnums(array, start, operator)
      return unless Primitive.same?(operator, :+) && Primitive.array_length(array) > 0
      total = Primitive.array_sum(array, start) if Primitive.builtin_each?(array) && Primitive.builtin_plus?(0)
      total if Primitive.integer?(total)
    end

    def self.append_flattened(result, value)
      list = Primitive.try_to_ary(value)
      list ? result.concat(list) : result << value
    end

    # `regexp === value`, without setting $~.
    def self.matches?(regexp, value)
      text = Primitive.symbol?(value) ? value : Primitive.try_to_str(value)
      text ? regexp.match?(text) : false
    end

    def self.store_pair(hash, element)
      pair = Primitive.try_to_ary(element)
      raise TypeError, "wrong element type #{Primitive.class_of(element)} (expected array)" unless pair
      raise ArgumentError, "element has wrong array length (expected 2, was #{pair.size})" unless pair.size == 2
      hash[pair[0]] = pair[1]
    end

    # A Proc that gives the next element of each source, or nil for one that has run out.
    def self.companions(sources)
      lists = sources.map { |source| Primitive.try_to_ary(source) }
      index = -1
      return proc { (index += 1) && lists.map { |list| list[index] } } if lists.all?
      sources.each { |source| check_iterable(source) }
      enumerators = nil
      proc do
        enumerators ||= sources.map { |source| source.to_enum(:each) }
        Array.new(sources.size) do |column|
          enumerators[column]&.next
        rescue StopIteration
          enumerators[column] = nil
        end
      end
    end

    def self.size_of(source) = Primitive.responds_to?(source, :size) ? source.size : nil

    def self.cycle_enumerator(source, count)
      counter = proc do
        size = size_of(source)
        next size if size.nil? || size == 0
        count.nil? ? Float::INFINITY : size * [Primitive.to_long(count), 0].max
      end
      Primitive.make_enumerator(source, :cycle, [count].compact, nil, counter)
    end
  end

  module Search
    # The first Integer from `low` and below `high` that a `bsearch` block accepts.
    def self.between(low, high)
      found = nil
      while low < high
        middle = low + (high - low) / 2
        verdict = yield middle
        found = middle if Primitive.same?(verdict, true)
        direction = direction_of(verdict)
        return middle if direction == 0
        direction < 0 ? high = middle : low = middle + 1
      end
      found
    end

    def self.direction_of(verdict)
      return 1 unless verdict
      return -1 if Primitive.same?(verdict, true)
      return Primitive.compare_values(verdict, 0) if Primitive.kind_of?(verdict, Numeric)
      raise TypeError, "wrong argument type #{Primitive.class_of(verdict)} (must be numeric, true, false or nil)"
    end
  end

  # Adds anything, and keeps track of the rounding error while it adds Floats (Kahan and Babuska's method).
  class Sum
    def initialize(total)
      @total = total
      @error = 0.0
      @real = real?(total)
    end

    def add(value)
      return add_float(value) if @real && Primitive.float?(value) && Primitive.float?(@total)
      @real &&= real?(value)
      return add_float(value.to_f) if @real && (Primitive.float?(value) || Primitive.float?(@total))
      @total = result + value
      @error = 0.0
    end

    def result = @error.zero? ? @total : @total + @error

    private

    def real?(value) = Primitive.integer?(value) || Primitive.float?(value) || Primitive.rational?(value)

    def add_float(value)
      total = @total.to_f
      @total = sum = total + value
      @error += total.abs >= value.abs ? (total - sum) + value : (value - sum) + total if sum.finite?
    end
  end

  private_constant :Each, :Search, :Sum
end
