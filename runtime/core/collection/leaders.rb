# The few greatest or least elements of a collection, for `max(count)` and its like.
#
# Candidates gather until there are four times too many, and a quickselect then drops the losers. Its exact steps decide
# which of several tied elements are given, so they are the ones that CRuby takes.
module Enumerable
  class Leaders
    include Enumerable # For its private constants.

    # `direction` is 1 for the greatest elements, and -1 for the least. `comparison` is a Proc or nil.
    def initialize(count, direction, comparison)
      @count = Primitive.to_long(count)
      raise ArgumentError, "negative size (#{@count})" if @count < 0
      @direction = direction
      @comparison = comparison
      @candidates = [] # Each is [key, element].
      @threshold = nil
    end

    # The block gives an element's key.
    def among(source)
      return [] if @count == 0
      Each.element(source) do |element|
        key = yield element
        next if @threshold && order(key, @threshold[0]) * @direction <= 0
        drop_losers if (@candidates << [key, element]).size == 4 * @count
      end
      drop_losers if @candidates.size > @count
      elements = @candidates.sort { |left, right| order(left[0], right[0]) }.map(&:last)
      @direction > 0 ? elements.reverse : elements
    end

    private

    def order(left, right) = Extremes.order(left, right, &@comparison)

    def drop_losers
      low = 0
      high = @candidates.size - 1
      while true
        first_tie, ties = partition_about_middle(low, high)
        break if @count.between?(first_tie, first_tie + ties)
        @count < first_tie ? high = first_tie - 1 : low = first_tie + ties
      end
      @threshold = @candidates[first_tie]
      @candidates = @candidates.first(@count)
    end

    # Puts the better ones first, then those that tie with the pivot. Gives where these start, and how many they are.
    def partition_about_middle(low, high)
      swap((low + high) / 2, high)
      pivot = @candidates[high][0]
      boundary = index = low
      ties = 1
      while index <= high - ties
        standing = order(@candidates[index][0], pivot) * @direction
        if standing == 0
          swap(index, high - ties)
          ties += 1
        else
          swap(index, (boundary += 1) - 1) if standing > 0
          index += 1
        end
      end
      ties.times { |moved| swap(boundary + moved, high - moved) if boundary + moved < high - moved }
      [boundary, ties]
    end

    def swap(first, second)
      @candidates[first], @candidates[second] = @candidates[second], @candidates[first]
    end
  end
end
