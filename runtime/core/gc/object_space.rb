# ObjectSpace: walking the heap, and finalizers.

module RVM
  module Finalizers
    # An interrupt waits, or it would pass for the finalizer's own error and be lost.
    def self.run(record)
      id, *finalizers = record
      Thread.handle_interrupt(Object => :never) do
        finalizers.each do |finalizer|
          finalizer.__send__(:call, id)
        rescue Exception => e # rubocop:disable Lint/RescueException
          warn "warning: Exception in finalizer #{finalizer.inspect}", e.full_message
        end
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

  # Sorts the living objects into CRuby's internal types.
  module Census
    TYPES = {
      Class => :T_CLASS, Module => :T_MODULE, String => :T_STRING, Array => :T_ARRAY, Hash => :T_HASH, IO => :T_FILE,
      Float => :T_FLOAT, Integer => :T_BIGNUM, Complex => :T_COMPLEX, Rational => :T_RATIONAL,
      Regexp => :T_REGEXP, MatchData => :T_MATCH, Struct => :T_STRUCT, Data => :T_STRUCT, Range => :T_STRUCT,
      Proc => :T_DATA, Method => :T_DATA, UnboundMethod => :T_DATA, Binding => :T_DATA, Time => :T_DATA,
      Thread => :T_DATA, Fiber => :T_DATA
    }.compare_by_identity.freeze

    # Adds up what the block gives for each object.
    def self.by_type(totals)
      raise TypeError, "non-hash given" unless Primitive.hash?(totals)

      totals.transform_values! { 0 }
      totals[:TOTAL] = 0
      types = {}.compare_by_identity
      Primitive.live_objects(BasicObject).each do |object|
        klass = Primitive.class_of(object)
        type = types[klass] ||= type_of(klass)
        amount = yield object
        totals[type] = totals.fetch(type, 0) + amount
        totals[:TOTAL] += amount
      end
      totals
    end

    def self.type_of(klass) = klass.ancestors.filter_map { |ancestor| TYPES[ancestor] }.first || :T_OBJECT
  end
end

module ObjectSpace
  module_function

  def garbage_collect(...) = GC.start(...)

  def each_object(type = BasicObject, &)
    return to_enum(:each_object, type) unless block_given?

    Primitive.define_errno_classes
    Primitive.live_objects(type).each(&).size
  end

  def count_objects(counts = {})
    RVM::Census.by_type(counts) { 1 }
    counts[:TOTAL] += counts[:FREE] = GC.stat(:heap_free_slots)
    counts
  end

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

  Primitive.autoload_embedded(self, :WeakMap, "core/gc/weak_maps.rb")
  Primitive.autoload_embedded(self, :WeakKeyMap, "core/gc/weak_maps.rb")
end
