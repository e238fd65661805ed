# The methods of Hash that may yield, and those that follow from the others.
class Hash
  module Entries
    include Enumerable # For its private constants.
    ABSENT = Object.new

    def self.check_default_proc(block)
      arity = block.arity
      return unless block.lambda? && arity != 2 && (arity >= 0 || arity < -3)
      raise TypeError, "default_proc takes two arguments (2 for #{arity < 0 ? -arity - 1 : arity})"
    end

    def self.missing(hash, key)
      text = begin
        Primitive.inspect(key)
      rescue StandardError
        Kernel.instance_method(:to_s).bind_call(key)
      end
      text = "#{text[0, 62]}..." if text.size > 65
      raise KeyError.new("key not found: #{text}", receiver: hash, key: key)
    end

    # An empty Hash that compares keys as this one does.
    def self.like(hash) = hash.compare_by_identity? ? {}.compare_by_identity : {}

    # True if the block refused any entry.
    def self.keep(hash)
      Primitive.check_frozen(hash)
      size = Primitive.hash_size(hash)
      Each.entry(hash) { |key, value, position| Primitive.hash_delete_at(hash, position) unless yield key, value }
      Primitive.hash_size(hash) != size
    end

    def self.update(hash, other)
      other = Primitive.convert_to(other, Hash, :to_hash) unless Primitive.hash?(other)
      return Primitive.hash_update(hash, other) unless block_given?
      Each.entry(other) do |key, value|
        earlier = Primitive.hash_lookup(hash, key, ABSENT)
        Primitive.hash_store(hash, key, Primitive.same?(earlier, ABSENT) ? value : yield(key, earlier, value))
      end
      hash
    end

    def self.subset?(smaller, larger, margin)
      smaller = Primitive.convert_to(smaller, Hash, :to_hash)
      larger = Primitive.convert_to(larger, Hash, :to_hash)
      return false if Primitive.hash_size(smaller) + margin > Primitive.hash_size(larger)
      Each.entry(smaller) do |key, value|
        found = Primitive.hash_lookup(larger, key, ABSENT)
        return false if Primitive.same?(found, ABSENT) || !Primitive.elements_equal?(value, found)
      end
      true
    end

    def self.from_pairs(hash, pairs)
      pairs.each_with_index do |element, index|
        unless (pair = Primitive.try_to_ary(element))
          type = Primitive.same?(element, nil) ? "nil" : Primitive.class_of(element)
          raise ArgumentError, "wrong element type #{type} at #{index} (expected array)"
        end
        raise ArgumentError, "invalid number of elements (#{pair.size} for 1..2)" unless pair.size.between?(1, 2)
        Primitive.hash_store(hash, pair[0], pair[1])
      end
      hash
    end
  end
  private_constant :Entries

  def self.[](*arguments)
    hash = Primitive.hash_allocate(self)
    if arguments.size == 1
      other = Hash.try_convert(arguments[0])
      return Primitive.hash_update(hash, other) if other
      pairs = Primitive.try_to_ary(arguments[0])
      return Entries.from_pairs(hash, pairs) if pairs
    end
    raise ArgumentError, "odd number of arguments for Hash" if arguments.size.odd?
    Entries.from_pairs(hash, arguments.each_slice(2))
  end

  def initialize(default = (no_default = true; nil), capacity: 0, &block)
    raise ArgumentError, "wrong number of arguments (given 1, expected 0)" if block && !no_default
    Entries.check_default_proc(block) if block
    Primitive.hash_set_default(self, block || default, block)
    Primitive.hash_reserve(self, capacity)
    self
  end

  def default=(value)
    Primitive.hash_set_default(self, value, false)
  end

  def default_proc=(callable)
    Primitive.check_frozen(self)
    unless callable.nil?
      block = Primitive.responds_to?(callable, :to_proc) && callable.to_proc
      unless Proc === block
        raise TypeError, "wrong default_proc type #{Primitive.class_of(callable)} (expected Proc)"
      end
      Entries.check_default_proc(block)
    end
    Primitive.hash_set_default(self, block, block)
    callable
  end

  def fetch(key, default = (no_default = true; nil))
    Primitive.warn_always("block supersedes default value argument") if block_given? && !no_default
    position = Primitive.hash_position(self, key)
    return Primitive.hash_value_at(self, position) if position >= 0
    return yield key if block_given?
    no_default ? Entries.missing(self, key) : default
  end

  def fetch_values(*keys)
    keys.map do |key|
      position = Primitive.hash_position(self, key)
      next Primitive.hash_value_at(self, position) if position >= 0
      block_given? ? yield(key) : Entries.missing(self, key)
    end
  end

  def values_at(*keys) = keys.map { |key| Primitive.hash_get(self, key) }

  def delete(key)
    return Primitive.hash_delete(self, key, nil) unless block_given?
    value = Primitive.hash_delete(self, key, Entries::ABSENT)
    Primitive.same?(value, Entries::ABSENT) ? yield(key) : value
  end

  def each
    return Primitive.sized_enumerator(self, :each) unless block_given?
    Primitive.hash_begin_iteration(self)
    begin
      position = -1
      while (position = Primitive.hash_next(self, position + 1)) >= 0
        yield [Primitive.hash_key_at(self, position), Primitive.hash_value_at(self, position)]
      end
    ensure
      Primitive.hash_end_iteration(self)
    end
    self
  end
  alias each_pair each

  def each_key
    return Primitive.sized_enumerator(self, :each_key) unless block_given?
    Each.entry(self) { |key, _value, _position| yield key }
    self
  end

  def each_value
    return Primitive.sized_enumerator(self, :each_value) unless block_given?
    Each.entry(self) { |_key, value, _position| yield value }
    self
  end

  def any?(pattern = (no_pattern = true; nil))
    return Primitive.hash_size(self) > 0 if no_pattern && !block_given?
    Primitive.warn_always("given block not used") if block_given? && !no_pattern
    spread = no_pattern && Primitive.block_arity > 1
    Each.entry(self) do |key, value|
      if spread
        return true if yield key, value
      elsif no_pattern ? yield([key, value]) : pattern === [key, value]
        return true
      end
    end
    false
  end

  def select
    return Primitive.sized_enumerator(self, :select) unless block_given?
    result = Primitive.hash_copy(self)
    Entries.keep(result) { |key, value| yield key, value }
    result
  end
  alias filter select

  def reject
    return Primitive.sized_enumerator(self, :reject) unless block_given?
    result = Primitive.hash_copy(self)
    Entries.keep(result) { |key, value| yield(key, value) ? false : true }
    result
  end

  def select!
    return Primitive.sized_enumerator(self, :select!) unless block_given?
    self if Entries.keep(self) { |key, value| yield key, value }
  end
  alias filter! select!

  def reject!
    return Primitive.sized_enumerator(self, :reject!) unless block_given?
    self if Entries.keep(self) { |key, value| yield(key, value) ? false : true }
  end

  def keep_if
    return Primitive.sized_enumerator(self, :keep_if) unless block_given?
    Entries.keep(self) { |key, value| yield key, value }
    self
  end

  def delete_if
    return Primitive.sized_enumerator(self, :delete_if) unless block_given?
    Entries.keep(self) { |key, value| yield(key, value) ? false : true }
    self
  end

  def compact
    result = Primitive.hash_duplicate(self)
    result.compact!
    result
  end

  def compact! = Entries.keep(self) { |_key, value| !Primitive.same?(value, nil) } ? self : nil

  def slice(*keys)
    result = Entries.like(self)
    keys.each do |key|
      position = Primitive.hash_position(self, key)
      result[key] = Primitive.hash_value_at(self, position) if position >= 0
    end
    result
  end

  def except(*keys)
    result = Primitive.hash_copy(self)
    keys.each { |key| Primitive.hash_delete(result, key, nil) }
    result
  end

  def merge(*others, &block)
    result = Primitive.hash_duplicate(self)
    index = -1
    Entries.update(result, others[index], &block) while (index += 1) < others.size
    result
  end

  def update(*others, &block)
    Primitive.check_frozen(self)
    index = -1
    Entries.update(self, others[index], &block) while (index += 1) < others.size
    self
  end
  alias merge! update

  def transform_values
    return Primitive.sized_enumerator(self, :transform_values) unless block_given?
    result = Primitive.hash_copy(self)
    position = -1
    while (position = Primitive.hash_next(result, position + 1)) >= 0
      Primitive.hash_set_value_at(result, position, yield(Primitive.hash_value_at(result, position)))
    end
    result
  end

  def transform_values!
    return Primitive.sized_enumerator(self, :transform_values!) unless block_given?
    Primitive.check_frozen(self)
    Each.entry(self) { |_key, value, position| Primitive.hash_set_value_at(self, position, yield(value)) }
    self
  end

  def transform_keys(mapping = (no_mapping = true; {}))
    return Primitive.sized_enumerator(self, :transform_keys) if no_mapping && !block_given?
    mapping = Primitive.convert_to(mapping, Hash, :to_hash)
    result = {}
    Each.entry(self) { |key, value| result[mapping.fetch(key) { block_given? ? yield(key) : key }] = value }
    result
  end

  def transform_keys!(mapping = (no_mapping = true; {}))
    return Primitive.sized_enumerator(self, :transform_keys!) if no_mapping && !block_given?
    mapping = Primitive.convert_to(mapping, Hash, :to_hash)
    Primitive.check_frozen(self)
    new_keys = Entries.like(self)
    Each.entry(Primitive.hash_copy(self)) do |key, value|
      new_key = mapping.fetch(key) { block_given? ? yield(key) : key }
      Primitive.hash_delete(self, key, nil) unless new_keys.key?(key)
      new_keys[new_key] = Primitive.hash_store(self, new_key, value)
    end
    self
  end

  def invert
    result = {}
    Each.entry(self) { |key, value| result[value] = key }
    result
  end

  def to_h
    unless block_given?
      return Primitive.same?(Primitive.class_of(self), Hash) ? self : {}.replace(self)
    end
    result = {}
    Each.entry(self) { |key, value| Each.store_pair(result, yield(key, value)) }
    result
  end

  def assoc(wanted)
    position = Primitive.hash_position(self, wanted)
    return [Primitive.hash_key_at(self, position), Primitive.hash_value_at(self, position)] if position >= 0
    Each.entry(self) { |key, value| return [key, value] if Primitive.elements_equal?(wanted, key) }
    nil
  end

  def rassoc(wanted)
    Each.entry(self) { |key, value| return [key, value] if Primitive.elements_equal?(wanted, value) }
    nil
  end

  # The lambda may be run with another self.
  def to_proc
    hash = self
    ->(key) { Primitive.hash_get(hash, key) }
  end

  def flatten(levels = 1) = to_a.flatten(Primitive.to_long(levels))
  def to_hash = self
  def deconstruct_keys(_keys) = self
  def <=(other) = Entries.subset?(self, other, 0)
  def <(other) = Entries.subset?(self, other, 1)
  def >=(other) = Entries.subset?(other, self, 0)
  def >(other) = Entries.subset?(other, self, 1)
end
