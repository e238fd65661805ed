# A collection of distinct values in the order they were added, kept as the keys of a Hash.
class Set
  include Enumerable
  Primitive.set_install_allocator(self)

  module Sources
    def self.each(source, &block)
      return source.each(&block) if Primitive.array?(source)
      return source.each_entry(&block) if Primitive.responds_to?(source, :each_entry)
      return source.each(&block) if Primitive.responds_to?(source, :each)
      raise ArgumentError, "value must be enumerable"
    end

    def self.set(value) = Primitive.kind_of?(value, Set) ? value : raise(ArgumentError, "value must be a set")
    def self.table(set) = set.instance_eval { @__table }

    def self.flatten(set, result)
      raise ArgumentError, "tried to flatten recursive Set" unless Primitive.begin_visit(:flatten, set)
      begin
        set.each { |element| Primitive.kind_of?(element, Set) ? flatten(element, result) : result.add(element) }
      ensure
        Primitive.end_visit(:flatten, set)
      end
      result
    end

    # Groups the elements that can reach each other through the relation.
    def self.components(elements)
      edges = elements.to_h { |from| [from, elements.select { |to| !from.eql?(to) && yield(from, to) }] }
      reach = elements.to_h do |start|
        seen = Set[start]
        queue = [start]
        edges[queue.shift].each { |node| queue << node if seen.add?(node) } until queue.empty?
        [start, seen]
      end
      Set.new(elements) { |start| reach[start].select { |node| reach[node].include?(start) }.to_set }
    end
  end
  private_constant :Sources

  def self.[](*elements) = allocate.merge(elements)

  def initialize(source = nil)
    return if source.nil?
    if Primitive.range?(source) && source.end.nil?
      raise ArgumentError, "cannot initialize Set from an object with infinite size"
    end
    Sources.each(source) { |element| @__table[block_given? ? yield(element) : element] = true }
  end

  def initialize_copy(original)
    @__table = Primitive.hash_copy(Sources.table(original))
    self
  end

  def size = Primitive.hash_size(@__table)
  alias length size
  def empty? = Primitive.hash_size(@__table) == 0
  def include?(element) = Primitive.hash_has_key?(@__table, element)
  alias member? include?
  alias === include?
  def to_a = @__table.keys
  def join(separator = nil) = to_a.join(separator)
  def hash = [Set, @__table].hash
  def compare_by_identity? = @__table.compare_by_identity?

  def to_set(klass = Set, *arguments, &block)
    instance_of?(Set) && klass == Set && arguments.empty? && !block ? self : klass.new(self, *arguments, &block)
  end

  def each
    return Primitive.sized_enumerator(self, :each) unless block_given?
    Each.entry(@__table) { |element, _value, _position| yield element }
    self
  end

  def add(element)
    Primitive.check_frozen(self)
    Primitive.set_add(@__table, element)
    self
  end
  alias << add

  def add?(element)
    Primitive.check_frozen(self)
    add(element) unless Primitive.hash_has_key?(@__table, element)
  end

  def delete?(element)
    Primitive.check_frozen(self)
    self if Primitive.hash_delete(@__table, element, nil)
  end

  def delete(element) = delete?(element) || self

  def clear
    Primitive.check_frozen(self)
    @__table.clear
    self
  end

  def compare_by_identity
    Primitive.check_frozen(self)
    @__table.compare_by_identity
    self
  end

  def reset
    Primitive.check_frozen(self)
    raise "reset during iteration" if Primitive.hash_iterating?(@__table)
    @__table.rehash
    self
  end

  def replace(source)
    Primitive.check_frozen(self)
    raise "cannot replace set during iteration" if Primitive.hash_iterating?(@__table)
    return initialize_copy(source) if Primitive.kind_of?(source, Set)
    elements = []
    Sources.each(source) { |element| elements << element }
    clear.merge(elements)
  end

  def merge(*sources, **nil)
    Primitive.check_frozen(self)
    raise "cannot add to set during iteration" if Primitive.hash_iterating?(@__table)
    sources.each { |source| Sources.each(source) { |element| @__table[element] = true } }
    self
  end

  def subtract(source)
    Primitive.check_frozen(self)
    Sources.each(source) { |element| @__table.delete(element) }
    self
  end

  def select!
    return Primitive.sized_enumerator(self, :select!) unless block_given?
    Primitive.check_frozen(self)
    self if @__table.select! { |element, _| yield element }
  end
  alias filter! select!

  def reject!
    return Primitive.sized_enumerator(self, :reject!) unless block_given?
    Primitive.check_frozen(self)
    self if @__table.reject! { |element, _| yield element }
  end

  def keep_if(&block) = block ? select!(&block) || self : Primitive.sized_enumerator(self, :keep_if)
  def delete_if(&block) = block ? reject!(&block) || self : Primitive.sized_enumerator(self, :delete_if)

  def collect!(&block)
    return Primitive.sized_enumerator(self, :collect!) unless block
    Primitive.check_frozen(self)
    replace(Set.new(to_a, &block))
  end
  alias map! collect!

  def |(other) = dup.merge(other)
  alias + |
  alias union |
  def -(other) = dup.subtract(other)
  alias difference -

  def &(other)
    result = Primitive.class_of(self).allocate
    smaller, larger = Primitive.kind_of?(other, Set) && other.size > size ? [self, other] : [other, self]
    Sources.each(smaller) { |element| result.add(element) if larger.include?(element) }
    result
  end
  alias intersection &

  def ^(other)
    result = dup
    Set.new.merge(other).each { |element| result.delete?(element) || result.add(element) }
    result
  end

  def ==(other)
    return true if Primitive.same?(self, other)
    Primitive.kind_of?(other, Set) && @__table == Sources.table(other)
  end
  alias eql? ==

  def subset?(other) = size <= Sources.set(other).size && all? { |element| other.include?(element) }
  alias <= subset?
  def proper_subset?(other) = size < Sources.set(other).size && subset?(other)
  alias < proper_subset?
  def superset?(other) = Sources.set(other).subset?(self)
  alias >= superset?
  def proper_superset?(other) = Sources.set(other).proper_subset?(self)
  alias > proper_superset?

  def <=>(other)
    return unless Primitive.kind_of?(other, Set)
    order = size <=> other.size
    order if order < 0 ? subset?(other) : superset?(other)
  end

  def intersect?(other)
    return other.intersect?(self) if Primitive.kind_of?(other, Set) && other.size > size
    Sources.each(other) { |element| return true if include?(element) }
    false
  end

  def disjoint?(other) = !intersect?(other)
  def flatten = Sources.flatten(self, Primitive.class_of(self).allocate)
  def flatten! = any?(Set) ? replace(flatten) : nil

  def classify
    return Primitive.sized_enumerator(self, :classify) unless block_given?
    groups = {}
    each { |element| (groups[yield element] ||= Primitive.class_of(self).allocate).add(element) }
    groups
  end

  def divide(&block)
    return Primitive.sized_enumerator(self, :divide) unless block
    block.arity == 2 ? Sources.components(to_a, &block) : Set.new(classify(&block).values)
  end

  def inspect
    opening, closing = instance_of?(Set) ? ["Set[", "]"] : ["#<#{Primitive.class_of(self)}: {", "}>"]
    return "#{opening}...#{closing}" unless Primitive.begin_visit(:inspect, self)
    begin
      "#{opening}#{to_a.inspect[1...-1]}#{closing}"
    ensure
      Primitive.end_visit(:inspect, self)
    end
  end
  alias to_s inspect
end
