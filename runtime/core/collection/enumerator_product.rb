# The Cartesian product of several enumerables.
class Enumerator
  class Product < Enumerator
    module Rows
      # Yields each way to complete the row.
      def self.each(sources, row, &block)
        column = row.size
        return yield row if column == sources.size
        return sources[column].each_entry { |value| yield row + [value] } if column == sources.size - 1
        sources[column].each_entry { |value| each(sources, row + [value], &block) }
      end
    end
    private_constant :Rows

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

    def each(&block)
      return self unless block
      Rows.each(@__sources, [], &block)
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
