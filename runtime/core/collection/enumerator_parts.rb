# What an Enumerator is made of: the sources of its values, its place among them, and its description.
class Enumerator
  class Yielder
    def initialize(&block)
      raise LocalJumpError, "no block given" unless block
      @__block = block
      self
    end

    def yield(*values) = @__block.call(*values)
    ruby2_keywords :yield

    def <<(value)
      @__block.call(value)
      self
    end

    def to_proc = method(:yield).to_proc
  end

  class Generator
    include Enumerable

    def initialize(body = (no_body = true; nil), &block)
      raise LocalJumpError, "no block given" if no_body && !block
      unless no_body || Primitive.kind_of?(body, Proc)
        raise TypeError, "wrong argument type #{Primitive.class_of(body)} (expected Proc)"
      end
      @__block = body || block
      self
    end

    def each(*arguments, **keywords, &block)
      @__block.call(block ? Yielder.new(&block) : Yielder.new { yield }, *arguments, **keywords)
    end
  end

  class Producer
    def initialize(initial, step)
      @__initial = initial
      @__step = step
    end

    def each
      value = @__initial.empty? ? @__step.call : @__initial[0]
      begin
        while true
          yield value
          value = @__step.call(value)
        end
      rescue StopIteration
        value
      end
    end

    def inspect = "#<Enumerator::Producer>"
  end

  # The state of external enumeration.
  class Cursor
    attr_accessor :feed

    def initialize(enumerator)
      @enumerator = enumerator
      @fiber = @ahead = @stop = @feed = nil
    end

    def take
      values = @ahead || advance
      @ahead = nil
      values
    end

    def peek = @ahead ||= advance

    private

    def advance
      raise stop_for(@stop.result), cause: @stop if @stop
      @fiber = start unless @fiber&.alive?
      values = @fiber.resume
      @stop ? raise(@stop) : values
    end

    def stop_for(result)
      stop = StopIteration.new("iteration reached an end")
      Primitive.set_stop_result(stop, result)
      stop
    end

    def start
      Fiber.new(blocking: true) do
        result = @enumerator.each do |*values|
          Fiber.yield(values)
          fed = @feed
          @feed = nil
          fed && fed[0]
        end
        @stop = stop_for(result)
      end
    end
  end

  module Calls
    # Iterators that yield one value at a time if `each` does.
    SINGLE = %i[each map collect flat_map filter_map].freeze

    def self.describe(name, arguments, keywords)
      *arguments, keywords = arguments if (keywords.nil? || keywords.empty?) && symbol_keys?(arguments[-1])
      parts = arguments.map { |argument| Primitive.inspect(argument) }
      parts << keywords.inspect[1...-1] if keywords && !keywords.empty?
      parts.empty? ? name.to_s : "#{name}(#{parts.join(", ")})"
    end

    def self.symbol_keys?(value) = Primitive.hash?(value) && !value.empty? && value.each_key.all?(Symbol)

    def self.check_size(size)
      size.nil? || size == Float::INFINITY || Primitive.responds_to?(size, :call) ? size : Primitive.to_int(size)
    end

    # Yields for the part between "#<Class: " and ">".
    def self.inspect_enumerator(enumerator, initialised)
      name = Primitive.class_of(enumerator)
      return "#<#{name}: uninitialized>" unless initialised
      return "#<#{name}: ...>" unless Primitive.begin_visit(:inspect, enumerator)
      begin
        "#<#{name}: #{yield}>"
      ensure
        Primitive.end_visit(:inspect, enumerator)
      end
    end
  end
end
