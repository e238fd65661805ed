# The methods of Enumerable that visit, search, filter and fold elements one by one.
#
# Where a block is given all that `each` yields, a source that yields single values takes a path without a splat.
module Enumerable
  def to_a(*arguments, **keywords)
    result = []
    each(*arguments, **keywords) do |*values|
      result << (values.size <= 1 ? values[0] : values)
      nil
    end
    result
  end
  alias entries to_a

  def each_entry(*arguments)
    return Primitive.make_enumerator(self, :each_entry, arguments, nil, :size) unless block_given?
    each(*arguments) { |*values| yield Each.pack(values) }
    self
  end

  def each_with_index(*arguments)
    return Primitive.make_enumerator(self, :each_with_index, arguments, nil, :size) unless block_given?
    index = -1
    if arguments.empty?
      Each.element(self) { |element| yield element, index += 1 }
    else
      each(*arguments) { |*values| yield Each.pack(values), index += 1 }
    end
    self
  end

  def each_with_object(memo)
    return Primitive.sized_enumerator(self, :each_with_object, memo) unless block_given?
    Each.element(self) { |element| yield element, memo }
    memo
  end

  def reverse_each(*arguments)
    return Primitive.make_enumerator(self, :reverse_each, arguments, nil, :size) unless block_given?
    entries(*arguments).reverse_each { |element| yield element }
    self
  end

  def cycle(count = nil)
    return Each.cycle_enumerator(self, count) unless block_given?
    return if !count.nil? && (count = Primitive.to_long(count)) <= 0
    seen = []
    Each.element(self) do |element|
      seen << element
      yield element
    end
    seen.cycle(count && count - 1) { |element| yield element }
  end

  def map
    return Primitive.sized_enumerator(self, :map) unless block_given?
    result = []
    if Primitive.block_arity == 2
      each { |first, second| result << yield(first, second) }
    elsif Each.single?(self)
      each { |element| result << yield(element) }
    else
      each { |*values| result << yield(*values) }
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
      each { |*values| Each.append_flattened(result, yield(*values)) }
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
      each { |*values| (mapped = yield(*values)) && result << mapped }
    end
    result
  end

  def select
    return Primitive.sized_enumerator(self, :select) unless block_given?
    result = []
    Each.element(self) { |element| result << element if yield element }
    result
  end
  alias filter select
  alias find_all select

  def reject
    return Primitive.sized_enumerator(self, :reject) unless block_given?
    result = []
    Each.element(self) { |element| result << element unless yield element }
    result
  end

  def compact = entries.compact

  def grep(pattern)
    result = []
    plain = !block_given? && Primitive.same?(Primitive.class_of(pattern), Regexp)
    Each.element(self) do |element|
      next unless plain ? Each.matches?(pattern, element) : pattern === element
      result << (block_given? ? yield(element) : element)
    end
    result
  end

  def grep_v(pattern)
    result = []
    plain = !block_given? && Primitive.same?(Primitive.class_of(pattern), Regexp)
    Each.element(self) do |element|
      next if plain ? Each.matches?(pattern, element) : pattern === element
      result << (block_given? ? yield(element) : element)
    end
    result
  end

  def uniq
    seen = {}
    each do |*values|
      element = Each.pack(values)
      Primitive.hash_insert(seen, block_given? ? yield(*values) : element, element)
    end
    seen.values
  end

  def find(if_none = nil)
    return Primitive.make_enumerator(self, :find, [if_none].compact, nil, nil) unless block_given?
    Each.element(self) { |element| return element if yield element }
    if_none&.call
  end
  alias detect find

  def find_index(wanted = (no_value = true; nil))
    return Primitive.enumerator(self, :find_index) if no_value && !block_given?
    Primitive.warn_always("given block not used") if block_given? && !no_value
    index = 0
    each do |*values|
      return index if no_value ? yield(*values) : Primitive.elements_equal?(Each.pack(values), wanted)
      index += 1
    end
    nil
  end

  def include?(wanted)
    Each.element(self) { |element| return true if Primitive.elements_equal?(element, wanted) }
    false
  end
  alias member? include?

  def count(wanted = (no_value = true; nil))
    Primitive.warn_always("given block not used") if block_given? && !no_value
    count = 0
    if !no_value || !block_given?
      Each.element(self) { |element| count += 1 if no_value || Primitive.elements_equal?(element, wanted) }
    elsif Each.single?(self)
      Each.element(self) { |element| count += 1 if yield element }
    else
      each { |*values| count += 1 if yield(*values) }
    end
    count
  end

  def any?(pattern = (no_pattern = true; nil))
    if no_pattern && block_given? && Each.single?(self)
      Each.element(self) { |element| return true if yield element }
    else
      Each.verdict(self, no_pattern, pattern, Primitive.block_as_proc) { |verdict| return true if verdict }
    end
    false
  end

  def all?(pattern = (no_pattern = true; nil))
    if no_pattern && block_given? && Each.single?(self)
      Each.element(self) { |element| return false unless yield element }
    else
      Each.verdict(self, no_pattern, pattern, Primitive.block_as_proc) { |verdict| return false unless verdict }
    end
    true
  end

  def none?(pattern = (no_pattern = true; nil))
    if no_pattern && block_given? && Each.single?(self)
      Each.element(self) { |element| return false if yield element }
    else
      Each.verdict(self, no_pattern, pattern, Primitive.block_as_proc) { |verdict| return false if verdict }
    end
    true
  end

  def one?(pattern = (no_pattern = true; nil), &block)
    count = 0
    Each.verdict(self, no_pattern, pattern, block) { |verdict| return false if verdict && (count += 1) > 1 }
    count == 1
  end

  def first(count = (no_count = true; nil))
    return Each.take(self, count) unless no_count
    Each.element(self) { |element| return element }
    nil
  end

  def take(count) = Each.take(self, count)

  def take_while
    return Primitive.enumerator(self, :take_while) unless block_given?
    result = []
    each do |*values|
      break unless yield(*values)
      result << Each.pack(values)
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
    Each.element(self) { |element| result << element unless result.empty? && yield(element) }
    result
  end

  def inject(total = (empty = true; nil), operator = (no_operator = true; nil))
    if no_operator && !block_given?
      raise ArgumentError, "wrong number of arguments (given 0, expected 1..2)" if empty
      operator = total
      total = no_operator = nil
      empty = true
    elsif !no_operator && block_given?
      Primitive.warn_if_verbose("given block not used")
    end
    operator = Primitive.to_member_name(operator) unless no_operator
    Each.element(self) do |element|
      if empty
        total = element
        empty = false
      elsif no_operator
        total = yield total, element
      elsif operator == :+ && Primitive.fixnum?(total)
        total += element
      else
        total = Primitive.send_public(total, operator, element)
      end
    end
    total
  end
  alias reduce inject

  def sum(total = 0)
    sum = Sum.new(total)
    Each.element(self) { |element| sum.add(block_given? ? yield(element) : element) }
    sum.result
  end

  def to_h(*arguments)
    hash = {}
    each(*arguments) { |*values| Each.store_pair(hash, block_given? ? yield(*values) : Each.pack(values)) }
    hash
  end

  def to_set(klass = Set, *arguments, &block)
    unless Primitive.same?(klass, Set) && arguments.empty?
      Primitive.warn_always("passing arguments to Enumerable#to_set is deprecated")
    end
    klass.new(self, *arguments, &block)
  end

  def zip(*others)
    rows = [] unless block_given?
    companions = Each.companions(others)
    Each.element(self) do |element|
      row = [element, *companions.call]
      rows ? rows << row : yield(row)
    end
    rows
  end

  def lazy = Enumerator::Lazy.__send__(:over, self)
  def chain(*others) = Enumerator::Chain.__send__(:of, [self, *others])
end
