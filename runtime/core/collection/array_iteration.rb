# Array's iterators. Each reads the length afresh at every step, since its block may resize the array.
class Array
  def each
    return Primitive.sized_enumerator(self, :each) unless block_given?
    index = 0
    while index < Primitive.array_length(self)
      yield Primitive.array_at(self, index)
      index += 1
    end
    self
  end

  def each_index
    return Primitive.sized_enumerator(self, :each_index) unless block_given?
    index = 0
    while index < Primitive.array_length(self)
      yield index
      index += 1
    end
    self
  end

  def reverse_each
    return Primitive.sized_enumerator(self, :reverse_each) unless block_given?
    index = Primitive.array_length(self)
    while (index -= 1) >= 0
      yield Primitive.array_at(self, index)
      index = Primitive.array_length(self) if index > Primitive.array_length(self)
    end
    self
  end

  def cycle(count = nil)
    return Each.cycle_enumerator(self, count) unless block_given?
    count = Primitive.to_long(count) unless count.nil?
    while Primitive.array_length(self) > 0 && (count.nil? || (count -= 1) >= 0)
      Each.stored(self) { |element| yield element }
    end
  end

  def map
    return Primitive.sized_enumerator(self, :map) unless block_given?
    result = Primitive.new_array(Primitive.array_length(self))
    index = 0
    while index < Primitive.array_length(self)
      Primitive.array_push(result, yield(Primitive.array_at(self, index)))
      index += 1
    end
    result
  end
  alias collect map

  def map!
    return Primitive.sized_enumerator(self, :map!) unless block_given?
    Primitive.check_frozen(self)
    index = 0
    while index < Primitive.array_length(self)
      Primitive.array_store(self, index, yield(Primitive.array_at(self, index)))
      index += 1
    end
    self
  end
  alias collect! map!

  def select
    return Primitive.sized_enumerator(self, :select) unless block_given?
    result = []
    index = 0
    while index < Primitive.array_length(self)
      element = Primitive.array_at(self, index)
      Primitive.array_push(result, element) if yield element
      index += 1
    end
    result
  end
  alias filter select

  def reject
    return Primitive.sized_enumerator(self, :reject) unless block_given?
    result = []
    index = 0
    while index < Primitive.array_length(self)
      element = Primitive.array_at(self, index)
      Primitive.array_push(result, element) unless yield element
      index += 1
    end
    result
  end

  def select!
    return Primitive.sized_enumerator(self, :select!) unless block_given?
    self if Each.keep(self) { |element| yield element }
  end
  alias filter! select!

  def reject!
    return Primitive.sized_enumerator(self, :reject!) unless block_given?
    self if Each.keep(self) { |element| yield(element) ? false : true }
  end

  def keep_if
    return Primitive.sized_enumerator(self, :keep_if) unless block_given?
    Each.keep(self) { |element| yield element }
    self
  end

  def delete_if
    return Primitive.sized_enumerator(self, :delete_if) unless block_given?
    Each.keep(self) { |element| yield(element) ? false : true }
    self
  end

  def take_while
    return Primitive.enumerator(self, :take_while) unless block_given?
    index = 0
    index += 1 while index < Primitive.array_length(self) && yield(Primitive.array_at(self, index))
    Primitive.array_part(self, 0, index)
  end

  def drop_while
    return Primitive.enumerator(self, :drop_while) unless block_given?
    index = 0
    index += 1 while index < Primitive.array_length(self) && yield(Primitive.array_at(self, index))
    Primitive.array_part(self, index, Primitive.array_length(self)) || []
  end

  def any?(pattern = (no_pattern = true; nil))
    Primitive.warn_always("given block not used") if block_given? && !no_pattern
    index = 0
    while index < Primitive.array_length(self)
      element = Primitive.array_at(self, index)
      element = yield element if no_pattern && block_given?
      return true if no_pattern ? element : pattern === element
      index += 1
    end
    false
  end

  def all?(pattern = (no_pattern = true; nil))
    Primitive.warn_always("given block not used") if block_given? && !no_pattern
    index = 0
    while index < Primitive.array_length(self)
      element = Primitive.array_at(self, index)
      element = yield element if no_pattern && block_given?
      return false unless no_pattern ? element : pattern === element
      index += 1
    end
    true
  end

  def none?(pattern = (no_pattern = true; nil))
    Primitive.warn_always("given block not used") if block_given? && !no_pattern
    Each.stored(self) do |element|
      element = yield element if no_pattern && block_given?
      return false if no_pattern ? element : pattern === element
    end
    true
  end

  def count(wanted = (no_value = true; nil))
    return Primitive.array_length(self) if no_value && !block_given?
    Primitive.warn_always("given block not used") if block_given? && !no_value
    count = index = 0
    while index < Primitive.array_length(self)
      element = Primitive.array_at(self, index)
      count += 1 if no_value ? yield(element) : Primitive.elements_equal?(element, wanted)
      index += 1
    end
    count
  end

  def each_with_index
    return super unless block_given? && Primitive.builtin_each?(self)
    index = 0
    while index < Primitive.array_length(self)
      yield Primitive.array_at(self, index), index
      index += 1
    end
    self
  end

  def inject(total = (no_initial = true; nil), operator = (no_operator = true; nil))
    unless no_operator && block_given? && Primitive.builtin_each?(self)
      return super() if no_initial
      quick = Each.sum_of_fixnums(self, no_operator ? 0 : total, no_operator ? total : operator) unless block_given?
      return quick || (no_operator ? super(total) : super(total, operator))
    end
    index = no_initial ? 1 : 0
    total = Primitive.array_at(self, 0) if no_initial
    while index < Primitive.array_length(self)
      total = yield total, Primitive.array_at(self, index)
      index += 1
    end
    total
  end
  alias reduce inject
end
