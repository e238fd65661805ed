# Maps that keep nothing alive. weak_maps.cpp has their tables.

module ObjectSpace
  # Keys are compared by identity, and an entry goes when its key or its value does.
  class WeakMap
    include Enumerable

    def each
      Primitive.weak_pairs(self).each { |key, value| yield key, value }
      self
    end
    alias each_pair each

    def each_key = each { |key, _value| yield key }
    def each_value = each { |_key, value| yield value }

    def inspect
      describe = ->(item) { Kernel === item && item.frozen? ? item.inspect : Primitive.default_to_s(item) }
      pairs = Primitive.weak_pairs(self).map { |pair| pair.map(&describe).join(" => ") }
      "#{Primitive.default_to_s(self).chop}#{": " unless pairs.empty?}#{pairs.join(", ")}>"
    end
  end

  # Keys are compared with eql?, and an entry goes when its key does.
  class WeakKeyMap
    def inspect = "#{Primitive.default_to_s(self).chop} size=#{Primitive.weak_size(self)}>"
  end

  Primitive.define_weak_maps(WeakMap, WeakKeyMap)
end
