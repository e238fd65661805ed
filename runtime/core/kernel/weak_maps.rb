# Maps that keep nothing alive.

module ObjectSpace
  # Keys are compared by identity, and an entry goes when its key or its value does.
  class WeakMap
    include Enumerable

    def [](key)
      entry = @__entries&.[](Primitive.object_id(key))
      Primitive.weak_box_content(entry[1]) if entry
    end

    def []=(key, value)
      Primitive.set_ivar(self, :@__entries, {}) unless @__entries
      size if @__entries.size > (@__swept_size || 16) * 2
      @__entries[Primitive.object_id(key)] = [Primitive.weak_box(key), Primitive.weak_box(value)]
    end

    def key?(key)
      entry = @__entries&.[](Primitive.object_id(key))
      entry ? Primitive.weak_box_alive?(entry[1]) : false
    end
    alias include? key?
    alias member? key?

    def delete(key)
      return block_given? ? yield(key) : nil unless key?(key)

      Primitive.weak_box_content(@__entries.delete(Primitive.object_id(key))[1])
    end

    def to_a
      pairs = []
      @__entries&.each_value do |key, value|
        pair = [Primitive.weak_box_content(key), Primitive.weak_box_content(value)]
        pairs << pair if Primitive.weak_box_alive?(key) && Primitive.weak_box_alive?(value)
      end
      pairs
    end

    # Drops the dead entries as it counts.
    def size
      return 0 unless @__entries

      @__entries.select! { |_id, (key, value)| Primitive.weak_box_alive?(key) && Primitive.weak_box_alive?(value) }
      Primitive.set_ivar(self, :@__swept_size, @__entries.size)
      @__entries.size
    end
    alias length size
    def keys = to_a.map(&:first)
    def values = to_a.map(&:last)

    def each
      to_a.each { |key, value| yield key, value }
      self
    end
    alias each_pair each

    def each_key = each { |key, _value| yield key }
    def each_value = each { |_key, value| yield value }

    def inspect
      describe = ->(item) { Kernel === item && item.frozen? ? item.inspect : Primitive.default_to_s(item) }
      pairs = to_a.map { |pair| pair.map(&describe).join(" => ") }
      "#{Primitive.default_to_s(self).chop}#{": " unless pairs.empty?}#{pairs.join(", ")}>"
    end
  end

  # Keys are compared with eql?, and an entry goes when its key does.
  class WeakKeyMap
    def initialize
      @__buckets = {}
      @__swept_size = 16
    end

    def [](key) = RVM::WeakKeys.entry(@__buckets, key)&.last
    def key?(key) = !RVM::WeakKeys.entry(@__buckets, key).nil?

    def getkey(key)
      entry = RVM::WeakKeys.entry(@__buckets, key)
      Primitive.weak_box_content(entry[0]) if entry
    end

    def []=(key, value)
      raise ArgumentError, "WeakKeyMap keys must be garbage collectable" unless RVM::Finalizers.collectable?(key)

      @__swept_size = RVM::WeakKeys.sweep(@__buckets) if @__buckets.size > @__swept_size * 2
      if (entry = RVM::WeakKeys.entry(@__buckets, key))
        entry[1] = value
      else
        (@__buckets[key.__send__(:hash)] ||= []) << [Primitive.weak_box(key), value]
      end
    end

    def delete(key)
      entry = RVM::WeakKeys.entry(@__buckets, key)
      return block_given? ? yield(key) : nil unless entry

      @__buckets[key.__send__(:hash)].delete_if { |other| Primitive.same?(other, entry) }
      entry[1]
    end

    def clear
      @__buckets.clear
      self
    end

    def inspect = "#{Primitive.default_to_s(self).chop} size=#{RVM::WeakKeys.sweep(@__buckets)}>"
  end
end

module RVM
  # The table of a WeakKeyMap: for each hash code, pairs of a weak box and a value.
  module WeakKeys
    def self.entry(buckets, key)
      buckets[key.__send__(:hash)]&.find do |box, _value|
        content = Primitive.weak_box_content(box)
        Primitive.weak_box_alive?(box) && (Primitive.same?(key, content) || key.eql?(content))
      end
    end

    # Returns how many entries are left.
    def self.sweep(buckets)
      buckets.delete_if { |_code, entries| entries.keep_if { |box, _value| Primitive.weak_box_alive?(box) }.empty? }
      buckets.sum { |_code, entries| entries.size }
    end
  end
end
