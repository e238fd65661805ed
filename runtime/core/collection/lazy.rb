# An Enumerator whose filters and maps run only as far as their results are asked for.
class Enumerator
  class Lazy < Enumerator
    module Stages
      # A Lazy that shows itself as `source.name(*arguments)`. For each run, the block is given somewhere to send values.
      def self.make(source, name, arguments = [], size = nil, &run)
        Primitive.allocate_plain(Lazy).instance_eval do
          @__receiver = Stage.new(run)
          @__method = :each
          @__arguments = []
          @__size = size
          @__shown = [source, name, arguments]
          self
        end
      end

      def self.require_block(block, name) = block || raise(ArgumentError, "tried to call lazy #{name} without a block")

      def self.check_count(count, verb)
        count = Primitive.to_long(count)
        count < 0 ? raise(ArgumentError, "attempt to #{verb} negative size") : count
      end
    end

    class Stage
      def initialize(run)
        @run = run
      end

      def each(*arguments, &output) = @run.call(output, arguments)
    end
    private_constant :Stages, :Stage

    def self.over(source)
      Stages.make(source, nil, [], proc { Each.size_of(source) }) { |output, arguments| source.each(*arguments, &output) }
    end
    private_class_method :over

    def initialize(source, size = nil, &block)
      raise ArgumentError, "tried to call lazy new without a block" unless block
      super(size) { |yielder, *arguments| source.each(*arguments) { |*values| block.call(yielder, *values) } }
      @__shown = [source, :each, []]
      self # rubocop:disable Lint/Void
    end

    def lazy = self
    alias force to_a
    def eager = Enumerator.new(proc { size }) { |yielder, *more| each(*more) { |*values| yielder.yield(*values) } }

    def inspect
      source, name, arguments = @__shown
      Calls.inspect_enumerator(self, @__shown) { "#{Primitive.inspect(source)}#{":#{Calls.describe(name, arguments, nil)}" if name}" }
    end

    def to_enum(name = :each, *arguments, **keywords, &size)
      counter = size && proc { instance_exec(*arguments, **keywords, &size) }
      strict = Lazy.method_defined?(name, false) && Enumerator.method_defined?(name)
      Stages.make(self, name, arguments, counter) do |output, more|
        (strict ? eager : self).__send__(name, *arguments, *more, **keywords, &output)
      end
    end
    alias enum_for to_enum

    def map(&block)
      Stages.require_block(block, :map)
      Stages.make(self, :map, [], proc { size }) { |output, more| each(*more) { |*values| output.call(yield(*values)) } }
    end
    alias collect map

    def select(&block)
      Stages.require_block(block, :select)
      Stages.make(self, :select) do |output, more|
        each(*more) { |*values| output.call(Each.pack(values)) if yield Each.pack(values) }
      end
    end
    alias filter select
    alias find_all select

    def reject(&block)
      Stages.require_block(block, :reject)
      Stages.make(self, :reject) do |output, more|
        each(*more) { |*values| output.call(Each.pack(values)) unless yield Each.pack(values) }
      end
    end

    def filter_map(&block)
      Stages.require_block(block, :filter_map)
      Stages.make(self, :filter_map) { |output, more| each(*more) { |*values| (mapped = yield(*values)) && output.call(mapped) } }
    end

    def flat_map(&block)
      Stages.require_block(block, :flat_map)
      Stages.make(self, :flat_map) do |output, more|
        each(*more) do |*values|
          mapped = yield(*values)
          list = Primitive.responds_to?(mapped, :force) && Primitive.responds_to?(mapped, :each) ? mapped : Primitive.try_to_ary(mapped)
          list ? list.each(&output) : output.call(mapped)
        end
      end
    end
    alias collect_concat flat_map

    { grep: true, grep_v: false }.each do |name, wanted|
      define_method(name) do |pattern, &block|
        Stages.make(self, name, [pattern]) do |output, more|
          each(*more) do |*values|
            value = Each.pack(values)
            next unless (pattern === value ? true : false) == wanted
            output.call(block ? block.call(value) : value)
          end
        end
      end
    end

    def compact = Stages.make(self, :compact) { |output, more| each(*more) { |*values| output.call(*values) unless Each.pack(values).nil? } }

    def uniq
      Stages.make(self, :uniq) do |output, more|
        seen = {}
        each(*more) do |*values|
          value = Each.pack(values)
          output.call(value) if Primitive.hash_insert(seen, block_given? ? yield(value) : value, true)
        end
      end
    end

    def zip(*others, &block)
      return super if block
      lists = others.map { |other| Primitive.try_to_ary(other) || Each.check_iterable(other) || other }
      Stages.make(self, :zip, others, proc { size }) do |output, more|
        companions = Each.companions(lists)
        each(*more) { |*values| output.call([Each.pack(values), *companions.call]) }
      end
    end

    def take(count)
      limit = Stages.check_count(count, :take)
      Stages.make(self, :take, [count], proc { size&.clamp(..limit) }) do |output, more|
        left = limit
        next if left == 0
        each(*more) do |*values|
          output.call(*values)
          break if (left -= 1) == 0
        end
      end
    end

    def take_while(&block)
      Stages.require_block(block, :take_while)
      Stages.make(self, :take_while) { |output, more| each(*more) { |*values| yield(*values) ? output.call(*values) : break } }
    end

    def drop(count)
      limit = Stages.check_count(count, :drop)
      Stages.make(self, :drop, [count], proc { size && [size - limit, 0].max }) do |output, more|
        left = limit
        each(*more) { |*values| left > 0 ? left -= 1 : output.call(*values) }
      end
    end

    def drop_while(&block)
      Stages.require_block(block, :drop_while)
      Stages.make(self, :drop_while) do |output, more|
        dropping = true
        each(*more) { |*values| output.call(*values) unless dropping &&= yield(*values) }
      end
    end

    def with_index(offset = 0)
      Stages.make(self, :with_index, [offset], proc { size }) do |output, more|
        index = (offset.nil? ? 0 : Primitive.to_int(offset)) - 1
        each(*more) do |*values|
          value = Each.pack(values)
          index += 1
          yield value, index if block_given?
          output.call(block_given? ? value : [value, index])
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
