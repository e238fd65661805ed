# The Enumerator of Numeric#step and Range#step, which knows its ends and its step.
class Enumerator
  class ArithmeticSequence < Enumerator
    singleton_class.undef_method(:new)

    def self.allocate = raise(TypeError, "allocator undefined for #{self}")

    # `origin` is the call that made it: receiver, name, arguments and keywords.
    def self.between(first, last, step, exclusive, origin)
      Primitive.allocate_plain(self).instance_eval do
        @__receiver, @__method, @__arguments, @__keywords = origin
        @__begin = first
        @__end = last
        @__step = step
        @__exclusive = exclusive
        self
      end
    end
    private_class_method :between

    def begin = @__begin
    def end = @__end
    def step = @__step
    def exclude_end? = @__exclusive
    def size = RVM::Steps.count(@__begin, @__end, @__step, @__exclusive)
    def hash = [@__begin, @__end, @__step, @__exclusive].hash

    def ==(other)
      Primitive.kind_of?(other, ArithmeticSequence) &&
        [@__begin, @__end, @__step, @__exclusive] == [other.begin, other.end, other.step, other.exclude_end?]
    end
    alias === ==
    alias eql? ==

    def each(&block)
      return self unless block
      raise TypeError, "can't iterate from NilClass" if @__begin.nil?
      RVM::Steps.each(@__begin, @__end, @__step, @__exclusive, &block)
      self
    end

    def first(count = (no_count = true; nil))
      return super(count) unless no_count
      super() unless @__begin.nil?
    end

    def last(count = (no_count = true; nil))
      raise RangeError, "cannot get the last element of endless arithmetic sequence" if @__end.nil?
      total = size
      return total == 0 ? nil : @__begin + @__step * (total - 1) if no_count
      count = Primitive.to_long(count)
      raise ArgumentError, "negative array size" if count < 0
      ([total - count, 0].max...total).map { |index| @__begin + @__step * index }
    end

    def inspect
      receiver = Primitive.range?(@__receiver) ? "(#{@__receiver.inspect})" : @__receiver.inspect
      "(#{receiver}.#{Calls.describe(@__method, @__arguments, @__keywords)})"
    end
    alias to_s inspect

    private

    # Array#[] with a sequence as the index.
    def select_from(array)
      step = Primitive.to_long(@__step)
      first, last = [@__begin, @__end].map { |bound| bound && Primitive.to_long(bound) }
      exclusive = @__exclusive
      if step < 0
        last += 1 if exclusive && last
        first, last, exclusive = last, first, false
      end
      array = Primitive.array_part(array, 0, Primitive.array_length(array))
      part = array[Range.new(first, last, exclusive)]
      return step < 0 ? part&.reverse : part if step.abs == 1
      raise ArgumentError, "slice step cannot be zero" if step == 0
      start, stop = [first || 0, last || -1].map { |bound| bound < 0 ? bound + array.size : bound }
      stop += 1 unless exclusive && last
      raise RangeError, "#{inspect} out of range" if part.nil? || stop - start > array.size
      (step < 0 ? part.reverse : part).each_slice(step.abs).map(&:first)
    end
  end
end
