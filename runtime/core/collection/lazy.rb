# An Enumerator whose filters and maps run only as far as their results are asked for.
class Enumerator
  class Lazy < Enumerator
    # What a Lazy enumerates. For each run, `run` is given somewhere to send values, and the arguments of `each`.
    class Stage
      # A Lazy that shows itself as `source.name(*arguments)`.
      def self.lazy(source, name, arguments = [], size = nil, &run)
        Primitive.allocate_plain(Lazy).instance_eval do
          @__receiver = Stage.new(run)
          @__method = :each
          @__arguments = []
          @__size = size
          @__shown = [source, name, arguments]
          self
        end
      end

      # The same, for a stage without state. The block is given the output and the values of each step.
      def self.stateless(source, name, arguments = [], size = nil)
        lazy(source, name, arguments, size) { |output, more| source.each(*more) { |*values| yield output, values } }
      end

      def self.require_block(block, name)
        raise ArgumentError, "tried to call lazy #{name} without a block" unless block
      end

      def self.check_count(count, verb)
        count = Primitive.to_long(count)
        count < 0 ? raise(ArgumentError, "attempt to #{verb} negative size") : count
      end

      def initialize(run)
        @run = run
      end

      def each(*arguments, &output) = @run.call(output, arguments)
    end
    private_constant :Stage

    def self.over(source)
      Stage.lazy(source, nil, [], proc { Each.size_of(source) }) { |output, more| source.__send__(:each, *more, &output) }
    end
    private_class_method :over

    def initialize(source, size = nil, &block)
      Stage.require_block(block, :new)
      super(size) { |yielder, *arguments| source.__send__(:each, *arguments) { |*values| block.call(yielder, *values) } }
      @__shown = [source, :each, []]
      self
    end

    def lazy = self
    alias force to_a
    def eager = Enumerator.new(proc { size }) { |yielder, *more| each(*more) { |*values| yielder.yield(*values) } }

    def inspect
      source, name, arguments = @__shown
      Calls.inspect_enumerator(self, @__shown) do
        [Primitive.inspect(source), *(Calls.describe(name, arguments, nil) if name)].join(":")
      end
    end

    def to_enum(name = :each, *arguments, **keywords, &size)
      counter = size && proc { size.call(*arguments, **keywords) }
      strict = Enumerator.instance_method(name) if Lazy.method_defined?(name, false) && Enumerator.method_defined?(name)
      Stage.lazy(self, name, arguments, counter) do |output, more|
        next strict.bind_call(self, *arguments, *more, **keywords, &output) if strict
        __send__(name, *arguments, *more, **keywords, &output)
      end
    end
    alias enum_for to_enum

    def map
      Stage.require_block(block_given?, :map)
      Stage.lazy(self, __callee__, [], proc { size }) do |output, more|
        spread = Primitive.block_arity > 1
        each(*more) do |*values|
          values = values[0] if spread && values.size == 1 && Primitive.array?(values[0])
          output.call(values.size == 1 ? yield(values[0]) : yield(*values))
        end
      end
    end
    alias collect map

    def select
      Stage.require_block(block_given?, :select)
      Stage.lazy(self, __callee__) do |output, more|
        each(*more) do |*values|
          value = values.size <= 1 ? values[0] : values
          output.call(value) if yield value
        end
      end
    end
    alias filter select
    alias find_all select

    def reject
      Stage.require_block(block_given?, :reject)
      Stage.lazy(self, :reject) do |output, more|
        each(*more) do |*values|
          value = values.size <= 1 ? values[0] : values
          output.call(value) unless yield value
        end
      end
    end

    def filter_map
      Stage.require_block(block_given?, :filter_map)
      Stage.stateless(self, :filter_map) { |output, values| (mapped = yield(*values)) && output.call(mapped) }
    end

    def flat_map
      Stage.require_block(block_given?, :flat_map)
      Stage.stateless(self, __callee__) do |output, values|
        mapped = yield(*values)
        lazy = Primitive.responds_to?(mapped, :force) && Primitive.responds_to?(mapped, :each)
        list = lazy ? mapped : Primitive.try_to_ary(mapped)
        list ? list.each(&output) : output.call(mapped)
      end
    end
    alias collect_concat flat_map

    { grep: true, grep_v: false }.each do |name, wanted|
      define_method(name) do |pattern, &block|
        Stage.stateless(self, name, [pattern]) do |output, values|
          value = values.size <= 1 ? values[0] : values
          output.call(block ? block.call(value) : value) if (pattern === value ? true : false) == wanted
        end
      end
    end

    def compact
      Stage.stateless(self, :compact) { |output, values| output.call(Each.pack(values)) unless Each.pack(values).nil? }
    end

    def uniq
      Stage.lazy(self, :uniq) do |output, more|
        seen = {}
        each(*more) do |*values|
          value = values.size <= 1 ? values[0] : values
          output.call(value) if Primitive.hash_insert(seen, block_given? ? yield(value) : value, true)
        end
      end
    end

    def zip(*others, &block)
      return super if block
      sources = Each.zip_sources(others)
      Stage.lazy(self, :zip, others, proc { size }) do |output, more|
        zipper = Zipper.new(sources)
        each(*more) { |*values| output.call(zipper.row(Each.pack(values))) }
      end
    end

    def take(count)
      limit = Stage.check_count(count, :take)
      Stage.lazy(self, :take, [count], proc { size&.clamp(..limit) }) do |output, more|
        left = limit
        next if left == 0
        each(*more) do |*values|
          output.call(Each.pack(values))
          break if (left -= 1) == 0
        end
      end
    end

    def take_while
      Stage.require_block(block_given?, :take_while)
      Stage.lazy(self, :take_while) do |output, more|
        each(*more) { |*values| yield(*values) ? output.call(Each.pack(values)) : break }
      end
    end

    def drop(count)
      limit = Stage.check_count(count, :drop)
      Stage.lazy(self, :drop, [count], proc { size && [size - limit, 0].max }) do |output, more|
        left = limit
        each(*more) { |*values| left > 0 ? left -= 1 : output.call(Each.pack(values)) }
      end
    end

    def drop_while
      Stage.require_block(block_given?, :drop_while)
      Stage.lazy(self, :drop_while) do |output, more|
        dropping = true
        each(*more) { |*values| output.call(Each.pack(values)) unless dropping &&= yield(*values) }
      end
    end

    def with_index(offset = 0)
      Stage.lazy(self, :with_index, [offset], proc { size }) do |output, more|
        index = (offset.nil? ? 0 : Primitive.to_int(offset)) - 1
        each(*more) do |*values|
          value = values.size <= 1 ? values[0] : values
          index += 1
          next output.call([value, index]) unless block_given?
          yield value, index
          output.call(value)
        end
      end
    end

    def each_with_index(*, &block) = with_index(0, &block)
    def chunk(...) = super.lazy
    def chunk_while(...) = super.lazy
    def slice_before(...) = super.lazy
    def slice_after(...) = super.lazy
    def slice_when(...) = super.lazy
  end
end
