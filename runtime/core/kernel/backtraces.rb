# Kernel#caller, and choosing a part of a backtrace.

module RVM
  module Backtraces
    class << self
      attr_accessor :limit

      def of_caller(start, length)
        deepest = start + length + 1 if Primitive.fixnum?(start) && Primitive.fixnum?(length)
        slice(deepest ? Primitive.caller_locations(deepest) : Primitive.caller_locations, start, length)
      end

      # An exception's class may have a `backtrace` of its own.
      def of_error(error)
        lines = error.backtrace
        return [lines] if Primitive.string?(lines)
        return lines if lines.nil? || (Primitive.array?(lines) && lines.all?(String))

        raise TypeError, "backtrace must be an Array of String or an Array of Thread::Backtrace::Location"
      end

      def slice(locations, start, length)
        return locations[start] if Primitive.range?(start) && length.nil?

        start = Primitive.to_long(start)
        length = length.nil? ? locations.size : Primitive.to_long(length)
        raise ArgumentError, "negative level (#{start})" if start < 0
        raise ArgumentError, "negative size (#{length})" if length < 0

        length == 0 ? [] : locations[start, length]
      end
    end
  end
end

class Thread::Backtrace
  def self.limit = RVM::Backtraces.limit || -1
end

module Kernel
  module_function

  def caller(start = 1, length = nil) = RVM::Backtraces.of_caller(start, length)&.map(&:to_s)
  def caller_locations(start = 1, length = nil) = RVM::Backtraces.of_caller(start, length)
end
