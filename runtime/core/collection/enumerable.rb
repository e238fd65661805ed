# The methods of Enumerable that visit, search, filter and fold elements one by one.
#
# Where a block is given all that `each` yields, a source that yields single values takes a path without a splat. A
# program's own `each` is reached through `__send__`, since a plain call from here would find the built-in one of Array.
# Its block gives nil, since an `each` such as that of `delete_if`'s Enumerator acts on the answer.
module Enumerable
  def to_a(*arguments, **keywords)
    return Each.list(self) if arguments.empty? && keywords.empty?
    result = []
    __send__(:each, *arguments, **keywords) do |*values|
      result << Each.pack(values)
      nil
    end
    result
  end
  alias entries to_a

  def each_entry(*arguments)
    return Primitive.make_enumerator(self, :each_entry, arguments, nil, :size) unless block_given?
    __send__(:each, *arguments) do |*values|
      if values.size <= 1
        yield values[0]
      else
        Primitive.block_arity > 1 ? yield(*values) : yield(values)
      end
      nil
    end
    self
  end

  def each_with_index(*arguments)
    return Primitive.make_enumerator(self, :each_with_index, arguments, nil, :size) unless block_given?
    index = 0
    if Primitive.array_length(arguments) == 0 && Primitive.array?(self) && Primitive.builtin_each?(self)
      while index < Primitive.array_length(self)
        yield Primitive.array_at(self, index), index
        index += 1
      end
    else
      Each.with_index(self, arguments) { |element, position| yield element, position }
    end
    self
  end

  def each_with_object(memo)
    return Primitive.sized_enumerator(self, :each_with_object, memo) unless block_given?
    Each.element(self) { |element| yield element, memo }
    memo
  end

  def reverse_each(*arguments, &block)
    return Primitive.make_enumerator(self, :reverse_each, arguments, nil, :size) unless block
    elements = []
    __send__(:each, *arguments) do |*values|
      elements << Each.pack(values)
      nil
    end
    Each.stored_in_reverse(elements, &block)
    self
  end

  def cycle(count = nil)
    return Each.cycle_enumerator(self, count) unless block_given?
    return if !count.nil? && (count = Primitive.to_long(count)) <= 0
    seen = []
    spread = false
    Each.element(self) do |element, several|
      seen << element
      spread = several && Primitive.block_arity > 1
      spread ? yield(*element) : yield(element)
    end
    seen.cycle(count && count - 1) { |element| spread && Primitive.array?(element) ? yield(*element) : yield(element) }
  end

  def map(&block)
    return Primitive.sized_enumerator(self, :map) unless block
    return Each.map_fixnums(self, &block) if Each.fixnums?(self)
    result = []
    if Primitive.block_arity == 2
      __send__(:each) do |first, second|
        result << yield(first, second)
        nil
      end
    elsif Each.single?(self)
      each { |element| result << yield(element) }
    else
      # This block shows `each` the arity of the caller's: see `arity_of` in kernel/signatures.cpp.
      __send__(:each) do |*values|
        result << (values.size == 1 ? yield(values[0]) : yield(*values))
        nil
      end
    end
    result
  end
  alias collect map

  def flat_map
    return Primitive.sized_enumerator(self, :flat_map) unless block_given?
    result = []
    if Each.single?(self)
      Each.element(self) { |element| Each.append_flattened(result, yield(element)) }
    else
      __send__(:each) do |*values|
        Each.append_flattened(result, yield(*values))
        nil
      end
    end
    result
  end
  alias collect_concat flat_map

  def filter_map
    return Primitive.sized_enumerator(self, :filter_map) unless block_given?
    result = []
    if Each.single?(self)
      Each.element(self) { |element| (mapped = yield element) && result << mapped }
    else
      __send__(:each) do |*values|
        mapped = values.size == 1 ? yield(values[0]) : yield(*values)
        result << mapped if mapped
        nil
      end
    end
    result
  end

  def select
    return Primitive.sized_enumerator(self, :select) unless block_given?
    result = []
    Each.element(self) do |element, several|
      result << element if several && Primitive.block_arity > 1 ? yield(*element) : yield(element)
    end
    result
  end
  alias filter select
  alias find_all select

  def reject
    return Primitive.sized_enumerator(self, :reject) unless block_given?
    result = []
    Each.element(self) do |element, several|
      result << element unless several && Primitive.block_arity > 1 ? yield(*element) : yield(element)
    end
    result
  end

  def compact = Each.list(self).compact
  def grep(pattern, &block) = Each.grep(self, pattern, true, &block)
  def grep_v(pattern, &block) = Each.grep(self, pattern, false, &block)

  def uniq
    seen = {}
    __send__(:each) do |*values|
      element = values.size <= 1 ? values[0] : values
      Primitive.hash_insert(seen, block_given? ? yield(*values) : element, element)
      nil
    end
    seen.values
  end

  def find(if_none = nil)
    return Primitive.make_enumerator(self, :find, [if_none].compact, nil, nil) unless block_given?
    Each.element(self) do |element, several|
      return element if several && Primitive.block_arity > 1 ? yield(*element) : yield(element)
    end
    if_none&.call
  end
  alias detect find

  def find_index(wanted = (no_value = true; nil))
    return Primitive.enumerator(self, :find_index) if no_value && !block_given?
    Primitive.warn_always("given block not used") if block_given? && !no_value
    index = 0
    __send__(:each) do |*values|
      return index if no_value ? yield(*values) : Primitive.elements_equal?(Each.pack(values), wanted)
      index += 1
      nil
    end
    nil
  end

  def include?(wanted)
    __send__(:each) do |*values|
      return true if Primitive.elements_equal?(values.size <= 1 ? values[0] : values, wanted)
    end
    false
  end
  alias member? include?

  def count(wanted = (no_value = true; nil))
    Primitive.warn_always("given block not used") if block_given? && !no_value
    count = 0
    if !no_value || !block_given?
      Each.element(self) { |element| count += 1 if no_value || Primitive.elements_equal?(element, wanted) }
    elsif Each.single?(self)
      each { |element| count += 1 if yield element }
    else
      __send__(:each) do |*values|
        count += 1 if values.size == 1 ? yield(values[0]) : yield(*values)
        nil
      end
    end
    count
  end

  def any?(pattern = (no_pattern = true; nil))
    if !no_pattern || !block_given?
      Each.verdict(self, no_pattern, pattern, block_given?) { |verdict| return true if verdict }
    elsif Each.single?(self)
      each { |element| return true if yield element }
    else
      __send__(:each) { |*values| return true if values.size == 1 ? yield(values[0]) : yield(*values) }
    end
    false
  end

  def all?(pattern = (no_pattern = true; nil))
    if !no_pattern || !block_given?
      Each.verdict(self, no_pattern, pattern, block_given?) { |verdict| return false unless verdict }
    elsif Each.single?(self)
      each { |element| return false unless yield element }
    else
      __send__(:each) { |*values| return false unless values.size == 1 ? yield(values[0]) : yield(*values) }
    end
    true
  end

  def none?(pattern = (no_pattern = true; nil))
    if !no_pattern || !block_given?
      Each.verdict(self, no_pattern, pattern, block_given?) { |verdict| return false if verdict }
    elsif Each.single?(self)
      each { |element| return false if yield element }
    else
      __send__(:each) { |*values| return false if values.size == 1 ? yield(values[0]) : yield(*values) }
    end
    true
  end

  def one?(pattern = (no_pattern = true; nil))
    count = 0
    if !no_pattern || !block_given?
      Each.verdict(self, no_pattern, pattern, block_given?) { |verdict| return false if verdict && (count += 1) > 1 }
    else
      __send__(:each) { |*values| return false if yield(*values) && (count += 1) > 1 }
    end
    count == 1
  end

  def first(count = (no_count = true; nil))
    no_count ? Each.element(self) { |element| break element } : Each.take(self, count)
  end

  def take(count) = Each.take(self, count)

  def take_while
    return Primitive.enumerator(self, :take_while) unless block_given?
    result = []
    __send__(:each) do |*values|
      break unless values.size == 1 ? yield(values[0]) : yield(*values)
      result << (values.size <= 1 ? values[0] : values)
      nil
    end
    result
  end

  def drop(count)
    count = Primitive.to_long(count)
    raise ArgumentError, "attempt to drop negative size" if count < 0
    result = []
    Each.element(self) { |element| count > 0 ? count -= 1 : result << element }
    result
  end

  def drop_while
    return Primitive.enumerator(self, :drop_while) unless block_given?
    result = []
    Each.element(self) do |element, several|
      next if result.empty? && (several && Primitive.block_arity > 1 ? yield(*element) : yield(element))
      result << element
    end
    result
  end

  def inject(total = (empty = true; nil), operator = (no_operator = true; nil), &block)
    return Each.fold_by_name(self, empty, total, no_operator, operator, block_given?) unless no_operator && block
    return Each.fold(self, empty, total, &block) unless Primitive.array?(self) && Primitive.builtin_each?(self)
    index = empty ? 1 : 0
    total = Primitive.array_at(self, 0) if empty
    while index < Primitive.array_length(self)
      total = yield total, Primitive.array_at(self, index)
      index += 1
    end
    total
  end
  alias reduce inject

  def sum(total = 0)
    return total + Each.sum_of_range(self) if !block_given? && Primitive.integer?(total) && Each.integers?(self)
    sum = nil
    Each.element(self) do |element|
      element = yield element if block_given?
      next total += element if !sum && Primitive.integer?(element) && Primitive.integer?(total)
      (sum ||= Sum.new(total)).add(element)
    end
    sum ? sum.result : total
  end

  def to_h(*arguments)
    hash = {}
    __send__(:each, *arguments) do |*values|
      Primitive.hash_store_pair(hash, block_given? ? yield(*values) : Each.pack(values), nil)
    end
    hash
  end

  def to_set(klass = (no_class = true; Set), *arguments, &block)
    Primitive.warn_always("passing arguments to Enumerable#to_set is deprecated") unless no_class
    klass.new(self, *arguments, &block)
  end

  def zip(*others)
    rows = [] unless block_given?
    zipper = Zipper.new(Each.zip_sources(others))
    spread = block_given? && Primitive.block_arity > 1
    Each.element(self) do |element|
      row = zipper.row(element)
      next rows << row if rows
      spread ? yield(*row) : yield(row)
    end
    rows
  end

  def lazy = Enumerator::Lazy.__send__(:over, self)
  def chain(*others) = Enumerator::Chain.__send__(:of, [self, *others])
end
