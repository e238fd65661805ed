# The Cartesian product of several enumerables.
class Enumerator
  class Product < Enumerator
    def initialize(*sources, **keywords)
      raise ArgumentError, "unknown keywords: #{keywords.keys.map(&:inspect).join(", ")}" unless keywords.empty?
      @__sources = sources
      self
    end

    def initialize_copy(original)
      return self if Primitive.same?(self, original)
      super
      @__sources = original.instance_eval { @__sources } || raise(ArgumentError, "uninitialized product")
      self
    end

    def each
      return self unless block_given?
      extend_row = lambda do |row|
        next yield row if row.size == @__sources.size
        @__sources[row.size].each_entry { |value| extend_row.call([*row, value]) }
      end
      extend_row.call([])
      self
    end

    def size
      sizes = @__sources.map do |source|
        size = Each.size_of(source)
        size == 0 ? (return 0) : size
      end
      sizes.inject(1) do |total, size|
        return size if size == Float::INFINITY
        Primitive.integer?(size) ? total * size : (return nil)
      end
    end

    def rewind
      @__sources.each { |source| source.rewind if Primitive.responds_to?(source, :rewind) }
      @__cursor = nil
      self
    end

    def inspect = Calls.inspect_enumerator(self, @__sources) { @__sources.inspect }
    alias to_s inspect
  end
end
