# An Enumerator remembers a call of an iterator. It can repeat the call with a block, or step through it in a Fiber.
class Enumerator
  def self.produce(*initial, size: Float::INFINITY, &step)
    raise ArgumentError, "no block given" unless step
    raise ArgumentError, "wrong number of arguments (given #{initial.size}, expected 0..1)" if initial.size > 1
    Primitive.make_enumerator(Producer.new(initial, step), :each, [], nil, Calls.check_size(size))
  end

  def self.product(*sources, **keywords, &block)
    raise ArgumentError, "unknown keywords: #{keywords.keys.map(&:inspect).join(", ")}" unless keywords.empty?
    product = Product.new(*sources)
    return product unless block
    product.each(&block)
    nil
  end

  def initialize(size = nil, &block)
    raise ArgumentError, "tried to create Proc object without a block" unless block
    @__receiver = Generator.new(&block)
    @__method = :each
    @__arguments = []
    @__keywords = nil
    @__size = Calls.check_size(size)
    self
  end

  def initialize_copy(original)
    raise TypeError, "can't copy execution context" if @__cursor && !Primitive.same?(self, original)
    super
  end

  def each(*more, &block)
    raise ArgumentError, "uninitialized enumerator" unless @__method
    arguments = more.empty? ? @__arguments : @__arguments + more
    unless block
      return self if more.empty?
      copy = dup
      Primitive.set_ivar(copy, :@__arguments, arguments)
      Primitive.set_ivar(copy, :@__size, nil)
      return copy
    end
    @__receiver.__send__(@__method, *arguments, **@__keywords, &block)
  end

  def size
    return Each.size_of(@__receiver) if Primitive.symbol?(@__size)
    Primitive.responds_to?(@__size, :call) ? @__size.call(*@__arguments, **@__keywords) : @__size
  end

  def with_index(offset = (no_offset = true; 0))
    return Primitive.make_enumerator(self, :with_index, no_offset ? [] : [offset], nil, :size) unless block_given?
    index = (offset.nil? ? 0 : Primitive.to_int(offset)) - 1
    if Each.single?(@__receiver) && Calls::SINGLE.include?(@__method)
      each { |element| yield element, index += 1 }
    else
      each { |*values| yield values.size <= 1 ? values[0] : values, index += 1 }
    end
  end

  def each_with_index(&block) = block ? with_index(0, &block) : Primitive.sized_enumerator(self, :each_with_index)

  def with_object(memo)
    return Primitive.sized_enumerator(self, :with_object, memo) unless block_given?
    each { |*values| yield values.size <= 1 ? values[0] : values, memo }
    memo
  end
  alias each_with_object with_object

  def next_values
    Primitive.check_frozen(self)
    (@__cursor ||= Cursor.new(self)).take
  end

  def peek_values
    Primitive.check_frozen(self)
    (@__cursor ||= Cursor.new(self)).peek.dup
  end

  def next
    values = next_values
    Primitive.array_length(values) <= 1 ? values[0] : values
  end

  def peek = Each.pack(peek_values)

  def feed(value)
    Primitive.check_frozen(self)
    raise TypeError, "feed value already set" if (@__cursor ||= Cursor.new(self)).feed
    @__cursor.feed = [value]
    nil
  end

  def rewind
    Primitive.check_frozen(self)
    @__receiver.rewind if Primitive.responds_to?(@__receiver, :rewind)
    @__cursor = nil
    self
  end

  def +(other) = Chain.__send__(:of, [self, other])

  def inspect
    Calls.inspect_enumerator(self, @__method) do
      "#{Primitive.inspect(@__receiver)}:#{Calls.describe(@__method, @__arguments, @__keywords)}"
    end
  end
end

module Kernel
  def to_enum(name = :each, *arguments, **keywords, &size)
    name = Primitive.to_member_name(name)
    Primitive.make_enumerator(self, name, arguments, keywords.empty? ? nil : keywords, size)
  end
  alias enum_for to_enum
end
