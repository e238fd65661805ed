# Several enumerables, one after another.
class Enumerator
  class Chain < Enumerator
    def self.of(sources) = sources.any?(Lazy) ? new(*sources).lazy : new(*sources)
    private_class_method :of
    undef_method :next, :next_values, :peek, :peek_values, :feed

    def initialize(*sources)
      @__sources = sources
      @__started = 0
      self
    end

    def each(*arguments, &block)
      return arguments.empty? ? self : Primitive.make_enumerator(self, :each, arguments, nil, nil) unless block
      index = 0
      while index < @__sources.size
        source = @__sources[index]
        @__started = index += 1
        source.__send__(:each, *arguments, &block)
      end
      self
    end

    def size
      @__sources.sum do |source|
        size = Each.size_of(source)
        Primitive.integer?(size) ? size : (return size)
      end
    end

    def rewind
      @__sources.first(@__started).reverse_each { |source| source.rewind if Primitive.responds_to?(source, :rewind) }
      @__started = 0
      self
    end

    def inspect = Calls.inspect_enumerator(self, @__sources) { @__sources.inspect }
    alias to_s inspect
  end
end
