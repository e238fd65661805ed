# The loops and accumulators that the collection classes share. They are private constants of Enumerable, so that every
# class that includes it can name them.
module Enumerable
  module Each
    # Yields what `each` yields, as one value: nil for none, and an Array for several. The second value says whether
    # they were several, since a lambda that takes as many has to be given them apart.
    def self.element(source)
      if Primitive.array?(source) && Primitive.builtin_each?(source)
        index = 0
        while index < Primitive.array_length(source)
          yield Primitive.array_at(source, index), false
          index += 1
        end
      elsif single?(source)
        source.each { |element| yield element, false }
      else
        source.__send__(:each) do |*values|
          Primitive.array_length(values) <= 1 ? yield(Primitive.array_at(values, 0), false) : yield(values, true)
          nil
        end
      end
      nil
    end

    def self.plain_array?(source) = Primitive.array?(source) && Primitive.builtin_each?(source)

    # Whether `each` counts from one fixnum to another.
    def self.fixnums?(source)
      Primitive.range?(source) && Primitive.fixnum?(Primitive.range_begin(source)) &&
        Primitive.fixnum?(Primitive.range_end(source)) && Primitive.builtin_each?(source)
    end

    def self.integers?(source)
      Primitive.range?(source) && Primitive.integer?(Primitive.range_begin(source)) &&
        Primitive.integer?(Primitive.range_end(source))
    end

    def self.last_integer(range) = Primitive.range_end(range) - (Primitive.range_excludes_end?(range) ? 1 : 0)

    def self.sum_of_range(range)
      first = Primitive.range_begin(range)
      last = last_integer(range)
      last < first ? 0 : (last - first + 1) * (last + first) / 2
    end

    def self.map_fixnums(range)
      number = Primitive.range_begin(range)
      last = last_integer(range)
      result = Primitive.new_array(last >= number && last - number < 1_000_000 ? last - number + 1 : 0)
      while number <= last
        Primitive.array_push(result, yield(number))
        number += 1
      end
      result
    end

    def self.with_index(source, arguments)
      index = -1
      return source.each { |element| yield element, index += 1 } if arguments.empty? && single?(source)
      source.__send__(:each, *arguments) { |*values| yield values.size <= 1 ? values[0] : values, index += 1 }
    end

    # `inject`. If `empty`, the first element is the first total.
    def self.fold(source, empty, total)
      element(source) do |element|
        total = empty ? element : yield(total, element)
        empty = false
      end
      total
    end

    def self.fold_by_name(source, empty, total, no_operator, operator, has_block)
      raise ArgumentError, "wrong number of arguments (given 0, expected 1..2)" if empty
      Primitive.warn_if_verbose("given block not used") if has_block
      name = Primitive.to_member_name(no_operator ? total : operator)
      source = Primitive.range_fixnums(source) if fixnums?(source) && Primitive.range_size(source) <= 10_000
      if plain_array?(source)
        return Primitive.array_fold(source, 0, total, name) unless no_operator
        return Primitive.array_fold(source, 1, Primitive.array_at(source, 0), name)
      end
      adds = name == :+ && Primitive.builtin_method?(0, :+)
      fold(source, no_operator, no_operator ? nil : total) do |left, right|
        adds && Primitive.fixnum?(left) ? left + right : Primitive.send_public(left, name, right)
      end
    end

    def self.grep(source, pattern, wanted)
      result = []
      # A match would set $~ in a program's own `each`, and not where the block can see it.
      plain = plain_regexp?(pattern) && !(block_given? && single?(source))
      reader = Primitive.block_as_proc if plain && block_given?
      element(source) do |element, several|
        matches = plain ? matches?(pattern, element, reader) : pattern === element
        next unless matches ? wanted : !wanted
        next result << element unless block_given?
        result << (several && Primitive.block_arity > 1 ? yield(*element) : yield(element))
      end
      result
    end

    def self.list(source)
      return Primitive.array_copy(source) if plain_array?(source)
      result = []
      source.__send__(:each) do |*values|
        result << (values.size <= 1 ? values[0] : values)
        nil
      end
      result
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

    def self.stored_in_reverse(array)
      index = Primitive.array_length(array)
      while (index -= 1) >= 0
        yield Primitive.array_at(array, index)
        index = Primitive.array_length(array) if index > Primitive.array_length(array)
      end
    end

    def self.distinct_by(array)
      return Primitive.array_copy(array) if Primitive.array_length(array) <= 1
      seen = {}
      stored(array) { |element| Primitive.hash_insert(seen, yield(element), element) }
      seen.values
    end

    # Keeps the elements that the block judges as `wanted`, and those that it never gets to. True if any was removed.
    def self.keep(array, wanted)
      Primitive.check_frozen(array)
      index = kept = 0
      begin
        while index < Primitive.array_length(array)
          element = Primitive.array_at(array, index)
          if yield(element) ? wanted : !wanted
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

    # Yields a Hash's keys and values. No key can be added meanwhile.
    def self.entry(hash)
      Primitive.hash_begin_iteration(hash)
      begin
        position = -1
        while (position = Primitive.hash_next(hash, position + 1)) >= 0
          yield Primitive.hash_key_at(hash, position), Primitive.hash_value_at(hash, position)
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
      raise ArgumentError, "array size too big" if count >= 1 << 60
      taken = []
      element(source) { |value| break if (taken << value).size >= count } if count > 0
      taken
    end

    # Yields what `any?` and its like make of each element when they do not ask their block.
    def self.verdict(source, no_pattern, pattern, has_block)
      Primitive.warn_always("given block not used") if has_block
      element(source) { |value| yield no_pattern ? value : pattern === value }
    end

    def self.append_flattened(result, value)
      list = Primitive.try_to_ary(value)
      list ? result.concat(list) : result << value
    end

    def self.plain_regexp?(pattern) = Primitive.kind_of?(pattern, Regexp) && Primitive.builtin_method?(pattern, :===)

    # `regexp === value`, which sets $~ only for the Proc, if there is one.
    def self.matches?(regexp, value, reader)
      text = Primitive.symbol?(value) ? value : Primitive.try_to_str(value)
      return text && regexp.match?(text) unless reader
      match = regexp.match(text)
      Primitive.set_last_match_for(reader, match)
      match
    end

    # The sources as Arrays if they all are, and otherwise as they are, after checking that they have `each`.
    def self.zip_sources(sources)
      lists = sources.map { |source| Primitive.try_to_ary(source) }
      lists.all? ? lists : sources.each { |source| check_iterable(source) }
    end

    def self.size_of(source) = Primitive.responds_to?(source, :size) ? source.__send__(:size) : nil

    def self.cycle_enumerator(source, count)
      counter = proc do
        size = size_of(source)
        next if size.nil?
        next size == 0 ? 0 : Float::INFINITY if count.nil?
        times = Primitive.to_long(count)
        times > 0 ? size * times : 0
      end
      Primitive.make_enumerator(source, :cycle, [count].compact, nil, counter)
    end
  end

  # Makes the rows of `zip`. A source that has run out gives nil.
  class Zipper
    def initialize(sources)
      @sources = sources
      @are_lists = sources.all? { |source| Primitive.array?(source) }
      @enumerators = nil
      @index = -1
    end

    def row(element)
      return Primitive.array_zip_row(element, @sources, @index += 1) if @are_lists
      @enumerators ||= @sources.map { |source| source.to_enum(:each) }
      row = [element]
      @enumerators.each_index do |column|
        row << @enumerators[column]&.next
      rescue StopIteration
        row << (@enumerators[column] = nil)
      end
      row
    end
  end

  module Search
    # The first Integer from `low` and below `high` that a `bsearch` block accepts.
    def self.between(low, high)
      found = nil
      while low < high
        middle = low + (high - low) / 2
        verdict = yield middle
        if Primitive.same?(verdict, true)
          found = high = middle
        else
          direction = verdict ? direction_of(verdict) : 1
          return middle if direction == 0
          direction < 0 ? high = middle : low = middle + 1
        end
      end
      found
    end

    def self.direction_of(verdict)
      return verdict <=> 0 if Primitive.fixnum?(verdict)
      return 1 unless verdict
      return -1 if Primitive.same?(verdict, true)
      return Primitive.compare_values(verdict, 0) if Primitive.kind_of?(verdict, Numeric)
      raise TypeError, "wrong argument type #{Primitive.class_of(verdict)} (must be numeric, true, false or nil)"
    end
  end

  # Adds anything, and keeps track of the rounding error while it adds Floats.
  class Sum
    def initialize(total)
      @total = total
      @error = 0.0
      @real = real?(total)
    end

    # The error is found by Knuth's two-sum. It is NaN once the sum is not finite.
    def add(value)
      total = @total
      return add_other(value) unless @real && Primitive.float?(value) && Primitive.float?(total)
      @total = sum = total + value
      added = sum - total
      error = (total - (sum - added)) + (value - added)
      @error += error if error < Float::INFINITY
    end

    def result = @error.zero? ? @total : @total + @error

    private

    def real?(value) = Primitive.integer?(value) || Primitive.float?(value) || Primitive.rational?(value)

    def add_other(value)
      @real &&= real?(value)
      if @real && (Primitive.float?(value) || Primitive.float?(@total))
        @total = Primitive.to_float(@total)
        return add(Primitive.to_float(value))
      end
      @total = result + value
      @error = 0.0
    end
  end

  private_constant :Each, :Search, :Sum, :Zipper
end
