# A collection of distinct values in the order they were added. Here are the methods that yield, and those that the JIT
# should inline; set.cpp has the others.
class Set
  include Enumerable
  Primitive.set_define_methods(self)

  module Sources
    def self.each(source, &block)
      return source.each_entry(&block) if Primitive.responds_to?(source, :each_entry)
      return source.each(&block) if Primitive.responds_to?(source, :each)
      raise ArgumentError, "value must be enumerable"
    end

    def self.list(source)
      elements = []
      each(source) { |element| elements << element }
      elements
    end

    def self.any_in?(source, table)
      each(source) { |element| return true if Primitive.hash_has_key?(table, element) }
      false
    end

    # The block is given each element that is no Set.
    def self.flatten(set, &block)
      raise ArgumentError, "tried to flatten recursive Set" unless Primitive.begin_visit(:flatten, set)
      begin
        set.each { |element| Primitive.kind_of?(element, Set) ? flatten(element, &block) : yield(element) }
      ensure
        Primitive.end_visit(:flatten, set)
      end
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
      Set.new(elements) { |start| Set.new(reach[start].select { |node| reach[node].include?(start) }) }
    end
  end
  Primitive.autoload_embedded(self, :SubclassCompatible, "core/collection/set_subclasses.rb")
  private_constant :Sources, :SubclassCompatible

  # Its subclasses do without SubclassCompatible, and so are as quick as Set.
  class CoreSet < Set; end

  def self.inherited(subclass)
    return unless Primitive.same?(self, Set)
    subclass.include(SubclassCompatible)
    subclass.extend(SubclassCompatible::ClassMethods)
  end
  private_class_method :inherited

  def initialize(source = nil)
    return if source.nil?
    if Primitive.range?(source) && Primitive.range_end(source).nil?
      raise ArgumentError, "cannot initialize Set from an object with infinite size"
    end
    return Primitive.set_add_all(self, source) unless block_given?
    return Each.stored(source) { |element| Primitive.set_add(self, yield(element)) } if Primitive.array?(source)
    Sources.each(source) { |element| Primitive.set_add(self, yield(element)) }
  end

  def size = Primitive.hash_size(@__table)
  alias length size
  def empty? = Primitive.hash_size(@__table) == 0
  def include?(element) = Primitive.hash_has_key?(@__table, element)
  alias member? include?
  alias === include?
  def join(separator = nil) = Primitive.set_elements(self).join(separator)

  def to_set(klass = Set, *arguments, &block)
    plain = Primitive.same?(Primitive.class_of(self), Set) && Primitive.same?(klass, Set)
    plain && arguments.empty? && !block ? self : klass.new(self, *arguments, &block)
  end

  def each
    return Primitive.sized_enumerator(self, :each) unless block_given?
    table = @__table
    Primitive.hash_begin_iteration(table)
    begin
      position = -1
      yield Primitive.hash_key_at(table, position) while (position = Primitive.hash_next(table, position + 1)) >= 0
    ensure
      Primitive.hash_end_iteration(table)
    end
    self
  end

  def select!
    return Primitive.sized_enumerator(self, :select!) unless block_given?
    Primitive.check_frozen(self)
    self if @__table.select! { |element| yield element }
  end
  alias filter! select!

  def reject!
    return Primitive.sized_enumerator(self, :reject!) unless block_given?
    Primitive.check_frozen(self)
    self if @__table.reject! { |element| yield element }
  end

  def keep_if
    return Primitive.sized_enumerator(self, :keep_if) unless block_given?
    Primitive.check_frozen(self)
    @__table.keep_if { |element| yield element }
    self
  end

  def delete_if
    return Primitive.sized_enumerator(self, :delete_if) unless block_given?
    Primitive.check_frozen(self)
    @__table.delete_if { |element| yield element }
    self
  end

  def collect!
    return Primitive.sized_enumerator(self, :collect!) unless block_given?
    Primitive.check_frozen(self)
    mapped = Set.allocate
    Each.entry(@__table) { |element| Primitive.set_add(mapped, yield(element)) }
    Primitive.set_replace(self, mapped)
  end
  alias map! collect!

  def flatten
    flat = Primitive.class_of(self).allocate
    Sources.flatten(self) { |element| Primitive.set_add(flat, element) }
    flat
  end

  def flatten! = Primitive.set_elements(self).any?(Set) ? replace(flatten) : nil

  def classify
    return Primitive.sized_enumerator(self, :classify) unless block_given?
    groups = {}
    Each.entry(@__table) do |element|
      Primitive.set_add(groups[yield element] ||= Primitive.class_of(self).allocate, element)
    end
    groups
  end

  def divide(&block)
    return Primitive.sized_enumerator(self, :divide) unless block
    block.arity == 2 ? Sources.components(Primitive.set_elements(self), &block) : Set.new(classify(&block).values)
  end
end
