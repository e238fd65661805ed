# Checking a backtrace, and choosing a part of one.

module RVM
  module Backtraces
    class << self
      attr_accessor :limit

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
