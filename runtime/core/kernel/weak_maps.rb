# ObjectSpace: walking the heap, finalizers, and maps that keep nothing alive.

module RVM
  module Finalizers
    def self.run(record)
      id, *finalizers = record
      finalizers.each do |finalizer|
        finalizer.call(id)
      rescue Exception => e # rubocop:disable Lint/RescueException
        warn "warning: Exception in finalizer #{finalizer.inspect}", e.full_message
      end
    end

    def self.collectable?(object)
      ![Integer, Float, Symbol, NilClass, TrueClass, FalseClass].include?(Primitive.class_of(object))
    end

    def self.references?(finalizer, object)
      return Primitive.same?(finalizer.receiver, object) if Method === finalizer
      return Primitive.same?(finalizer.binding.receiver, object) if Proc === finalizer && finalizer.source_location

      Primitive.same?(finalizer, object)
    end
  end
end

module ObjectSpace
  module_function

  def garbage_collect(...) = GC.start(...)

  def each_object(type = BasicObject, &)
    return to_enum(:each_object, type) unless block_given?

    Primitive.live_objects(type).each(&).size
  end

  def count_objects(counts = {}) = counts.update(TOTAL: Primitive.live_objects(BasicObject).size, FREE: 0)

  def _id2ref(id)
    Primitive.warn_deprecated("ObjectSpace._id2ref is deprecated")
    id = Primitive.to_long(id)
    return id >> 1 if id.odd?

    [nil, true, false].each { |constant| return constant if Primitive.object_id(constant) == id }
    Primitive.object_with_id(id)
  end

  def define_finalizer(object, finalizer = nil, &block)
    finalizer ||= block
    unless RVM::Finalizers.collectable?(object)
      raise ArgumentError, "cannot define finalizer for #{Primitive.class_of(object)}"
    end

    Primitive.check_frozen(object)
    unless Primitive.responds_privately?(finalizer, :call)
      raise ArgumentError, "wrong type argument #{Primitive.class_of(finalizer)} (should be callable)"
    end

    Primitive.warn("finalizer references object to be finalized") if RVM::Finalizers.references?(finalizer, object)
    record = Primitive.finalizer_record(object)
    record << Primitive.object_id(object) if record.empty?
    record << finalizer unless record.include?(finalizer)
    [0, record[record.index(finalizer)]]
  end

  def undefine_finalizer(object)
    Primitive.check_frozen(object)
    Primitive.forget_finalizers(object)
    object
  end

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
