# What a direct subclass of Set includes. Such classes were written for a Set whose every method went through `new`,
# `add`, `delete`, `include?` and `each`, and they count on that when they override those.
class Set
  module SubclassCompatible
    module ClassMethods
      def [](*elements) = new(elements)
    end

    module Relations
      def self.set(value) = Primitive.kind_of?(value, Set) ? value : raise(ArgumentError, "value must be a set")

      # The larger has to have so many more elements.
      def self.within?(smaller, larger, margin) = set(smaller).size + margin <= set(larger).size && smaller.all?(larger)
    end
    private_constant :Relations

    def initialize(source = nil)
      return if source.nil?
      block_given? ? Sources.each(source) { |element| add(yield(element)) } : merge(source)
    end

    def merge(*sources, **nil)
      sources.each { |source| source.instance_of?(self.class) ? super(source) : Sources.each(source) { add(it) } }
      self
    end

    def replace(source)
      return super if source.instance_of?(self.class)
      elements = Sources.list(source)
      clear
      merge(elements)
    end

    def subtract(source)
      Sources.each(source) { |element| delete(element) }
      self
    end

    def add?(element) = include?(element) ? nil : add(element)
    def delete?(element) = include?(element) ? delete(element) : nil
    def delete_if(&block) = block ? subtract(select(&block)) : Primitive.sized_enumerator(self, :delete_if)
    def keep_if(&block) = block ? subtract(reject(&block)) : Primitive.sized_enumerator(self, :keep_if)

    def reject!(&block)
      return Primitive.sized_enumerator(self, :reject!) unless block
      self if size != delete_if(&block).size
    end

    def select!(&block)
      return Primitive.sized_enumerator(self, :select!) unless block
      self if size != keep_if(&block).size
    end
    alias filter! select!

    def collect!
      return Primitive.sized_enumerator(self, :collect!) unless block_given?
      replace(each_with_object(self.class.new) { |element, mapped| mapped << yield(element) })
    end
    alias map! collect!

    def classify
      return Primitive.sized_enumerator(self, :classify) unless block_given?
      each_with_object({}) { |element, groups| (groups[yield element] ||= self.class.new).add(element) }
    end

    def flatten = self.class.new.tap { |flat| Sources.flatten(self) { |element| flat.add(element) } }
    def join(separator = nil) = to_a.join(separator)

    def |(other) = dup.merge(other)
    alias + |
    alias union |
    def -(other) = dup.subtract(other)
    alias difference -

    def &(other)
      common = self.class.new
      smaller, larger = Primitive.kind_of?(other, Set) && other.size > size ? [self, other] : [other, self]
      Sources.each(smaller) { |element| common.add(element) if larger.include?(element) }
      common
    end
    alias intersection &

    def ^(other) = each_with_object(self.class.new(other)) { |element, rest| rest.delete?(element) || rest.add(element) }

    def subset?(other) = other.instance_of?(self.class) ? super : Relations.within?(self, other, 0)
    alias <= subset?
    def proper_subset?(other) = other.instance_of?(self.class) ? super : Relations.within?(self, other, 1)
    alias < proper_subset?
    def superset?(other) = other.instance_of?(self.class) ? super : Relations.within?(other, self, 0)
    alias >= superset?
    def proper_superset?(other) = other.instance_of?(self.class) ? super : Relations.within?(other, self, 1)
    alias > proper_superset?

    def <=>(other)
      return unless Primitive.kind_of?(other, Set)
      order = size <=> other.size
      order if order < 0 ? subset?(other) : superset?(other)
    end

    def ==(other)
      return super if other.instance_of?(self.class) || !Primitive.kind_of?(other, Set)
      size == other.size && other.all? { |element| include?(element) }
    end

    def intersect?(other)
      raise ArgumentError, "value must be enumerable" unless Primitive.kind_of?(other, Enumerable)
      Primitive.kind_of?(other, Set) && other.size > size ? any?(other) : other.any?(self)
    end

    def disjoint?(other) = !intersect?(other)

    def inspect
      return "#<#{self.class.name}: {...}>" unless Primitive.begin_visit(:inspect, self)
      begin
        "#<#{self.class}: {#{to_a.inspect[1...-1]}}>"
      ensure
        Primitive.end_visit(:inspect, self)
      end
    end
    alias to_s inspect

    def pretty_print(printer)
      printer.group(1, "#<#{self.class.name}:", ">") do
        printer.breakable
        printer.group(1, "{", "}") { printer.seplist(self) { |element| printer.pp(element) } }
      end
    end

    def pretty_print_cycle(printer) = printer.text("#<#{self.class.name}: {#{"..." unless empty?}}>")
  end
end
