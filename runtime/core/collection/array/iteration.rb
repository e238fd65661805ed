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

  def reverse_each(&block)
    return Primitive.sized_enumerator(self, :reverse_each) unless block
    Each.stored_in_reverse(self, &block)
    self
  end

  def cycle(count = nil, &block)
    return Each.cycle_enumerator(self, count) unless block_given?
    count = Primitive.to_long(count) unless count.nil?
    while Primitive.array_length(self) > 0 && (count.nil? || (count -= 1) >= 0)
      Each.stored(self, &block)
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

  def select!(&block)
    return Primitive.sized_enumerator(self, :select!) unless block
    self if Each.keep(self, true, &block)
  end
  alias filter! select!

  def reject!(&block)
    return Primitive.sized_enumerator(self, :reject!) unless block
    self if Each.keep(self, false, &block)
  end

  def keep_if(&block)
    return Primitive.sized_enumerator(self, :keep_if) unless block
    Each.keep(self, true, &block)
    self
  end

  def delete_if(&block)
    return Primitive.sized_enumerator(self, :delete_if) unless block
    Each.keep(self, false, &block)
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

  def one?(pattern = (no_pattern = true; nil))
    Primitive.warn_always("given block not used") if block_given? && !no_pattern
    count = index = 0
    while index < Primitive.array_length(self) && count < 2
      element = Primitive.array_at(self, index)
      element = yield element if no_pattern && block_given?
      count += 1 if no_pattern ? element : pattern === element
      index += 1
    end
    count == 1
  end

  def count(wanted = (no_value = true; nil))
    unless no_value
      Primitive.warn_always("given block not used") if block_given?
      return Primitive.array_count_equal(self, wanted)
    end
    return Primitive.array_length(self) unless block_given?
    count = index = 0
    while index < Primitive.array_length(self)
      count += 1 if yield Primitive.array_at(self, index)
      index += 1
    end
    count
  end
end
