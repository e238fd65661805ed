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

    # Keeps the entries that the block judges as `wanted`. True if any was removed.
    def self.keep(hash, wanted)
      Primitive.check_frozen(hash)
      size = Primitive.hash_size(hash)
      Primitive.hash_begin_iteration(hash)
      begin
        position = -1
        while (position = Primitive.hash_next(hash, position + 1)) >= 0
          verdict = yield Primitive.hash_key_at(hash, position), Primitive.hash_value_at(hash, position)
          Primitive.hash_delete_at(hash, position) unless verdict ? wanted : !wanted
        end
      ensure
        Primitive.hash_end_iteration(hash)
      end
      Primitive.hash_shrink(hash)
      Primitive.hash_size(hash) != size
    end

    # The block settles the value of a key that both have.
    def self.update(hash, others)
      others.each do |other|
        Each.entry(Primitive.convert_to(other, Hash, :to_hash)) do |key, value|
          position = Primitive.hash_position(hash, key)
          next Primitive.hash_store(hash, key, value) if position < 0
          Primitive.hash_begin_iteration(hash)
          begin
            value = yield key, Primitive.hash_value_at(hash, position), value
          ensure
            Primitive.hash_end_iteration(hash)
          end
          Primitive.hash_store(hash, key, value)
        end
      end
      hash
    end

    def self.during_iteration(hash)
      Primitive.hash_begin_iteration(hash)
      yield
    ensure
      Primitive.hash_end_iteration(hash)
    end

    def self.transform_values(hash)
      position = -1
      while (position = Primitive.hash_next(hash, position + 1)) >= 0
        Primitive.hash_set_value_at(hash, position, yield(Primitive.hash_value_at(hash, position)))
      end
      hash
    end

    def self.from_pairs(hash, pairs)
      index = -1
      Each.stored(pairs) do |element|
        index += 1
        unless (pair = Primitive.try_to_ary(element))
          type = Primitive.same?(element, nil) ? "nil" : Primitive.class_of(element)
          raise ArgumentError, "wrong element type #{type} at #{index} (expected array)"
        end
        size = Primitive.array_length(pair)
        raise ArgumentError, "invalid number of elements (#{size} for 1..2)" unless size == 1 || size == 2
        Primitive.hash_store(hash, Primitive.array_at(pair, 0), Primitive.array_at(pair, 1))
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
    Entries.from_pairs(hash, Array.new(arguments.size / 2) { |pair| arguments[2 * pair, 2] })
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
    keys.map! do |key|
      position = Primitive.hash_position(self, key)
      next Primitive.hash_value_at(self, position) if position >= 0
      block_given? ? yield(key) : Entries.missing(self, key)
    end
  end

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
    Each.entry(self) { |key| yield key }
    self
  end

  def each_value
    return Primitive.sized_enumerator(self, :each_value) unless block_given?
    Each.entry(self) { |_key, value| yield value }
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

  def select(&block)
    return Primitive.sized_enumerator(self, :select) unless block
    result = Primitive.hash_copy(self)
    Entries.keep(result, true, &block)
    result
  end
  alias filter select

  def reject(&block)
    return Primitive.sized_enumerator(self, :reject) unless block
    result = Primitive.hash_copy(self)
    Entries.keep(result, false, &block)
    result
  end

  def select!(&block)
    return Primitive.sized_enumerator(self, :select!) unless block
    self if Entries.keep(self, true, &block)
  end
  alias filter! select!

  def reject!(&block)
    return Primitive.sized_enumerator(self, :reject!) unless block
    self if Entries.keep(self, false, &block)
  end

  def keep_if(&block)
    return Primitive.sized_enumerator(self, :keep_if) unless block
    Entries.keep(self, true, &block)
    self
  end

  def delete_if(&block)
    return Primitive.sized_enumerator(self, :delete_if) unless block
    Entries.keep(self, false, &block)
    self
  end

  def compact
    result = Primitive.hash_duplicate(self)
    Primitive.hash_compact(result)
    result
  end

  def merge(*others, &block)
    result = Primitive.hash_duplicate(self)
    block ? Entries.update(result, others, &block) : Primitive.hash_update_from_all(result, others)
  end

  def update(*others, &block)
    return Primitive.hash_update_from_all(self, others) unless block
    Primitive.check_frozen(self)
    Entries.update(self, others, &block)
  end
  alias merge! update

  def transform_values(&block)
    return Primitive.sized_enumerator(self, :transform_values) unless block
    Entries.transform_values(Primitive.hash_copy(self), &block)
  end

  def transform_values!(&block)
    return Primitive.sized_enumerator(self, :transform_values!) unless block
    Primitive.check_frozen(self)
    Entries.during_iteration(self) { Entries.transform_values(self, &block) }
  end

  def transform_keys(mapping = (no_mapping = true; nil))
    return Primitive.sized_enumerator(self, :transform_keys) if no_mapping && !block_given?
    mapping = Primitive.convert_to(mapping, Hash, :to_hash) unless no_mapping
    result = {}
    Each.entry(self) do |key, value|
      position = no_mapping ? -1 : Primitive.hash_position(mapping, key)
      next result[Primitive.hash_value_at(mapping, position)] = value if position >= 0
      result[block_given? ? yield(key) : key] = value
    end
    result
  end

  def transform_keys!(mapping = (no_mapping = true; {}))
    return Primitive.sized_enumerator(self, :transform_keys!) if no_mapping && !block_given?
    mapping = Primitive.convert_to(mapping, Hash, :to_hash)
    Primitive.check_frozen(self)
    new_keys = Primitive.hash_empty_like(self)
    Each.entry(Primitive.hash_copy(self)) do |key, value|
      new_key = Primitive.hash_lookup(mapping, key, Entries::ABSENT)
      new_key = block_given? ? yield(key) : key if Primitive.same?(new_key, Entries::ABSENT)
      Primitive.hash_delete(self, key, nil) unless Primitive.hash_has_key?(new_keys, key)
      new_keys[new_key] = Primitive.hash_store(self, new_key, value)
    end
    self
  end

  def to_h
    unless block_given?
      return Primitive.same?(Primitive.class_of(self), Hash) ? self : Primitive.hash_replace({}, self)
    end
    result = {}
    Each.entry(self) { |key, value| Primitive.hash_store_pair(result, yield(key, value), nil) }
    result
  end

  # The lambda may be run with another self.
  def to_proc
    hash = self
    ->(key) { Primitive.hash_get(hash, key) }
  end

  def flatten(levels = 1) = Primitive.hash_pairs(self).flatten(Primitive.to_long(levels))
  def to_hash = self
  def deconstruct_keys(_keys) = self
end
