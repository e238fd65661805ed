# Struct and Data: classes made from a list of members. struct.cpp has their storage, `initialize` and equality.
module Enumerable
  module Members
    def self.symbols(names)
      members = names.map { |name| Primitive.to_member_name(name) }
      duplicate, = members.tally.find { |_name, count| count > 1 }
      duplicate ? raise(ArgumentError, "duplicate member: #{duplicate}") : members
    end

    def self.finish_class(klass, members, writable, &body)
      klass.define_singleton_method(:members) { members.dup }
      members.each_with_index do |name, index|
        Primitive.struct_define_accessor(klass, name, index, false)
        Primitive.struct_define_accessor(klass, :"#{name}=", index, true) if writable
      end
      klass.superclass.__send__(:inherited, klass)
      klass.class_eval(&body) if body
      klass
    end

    # Nil for a name or number that is no member's.
    def self.find(object, key)
      return Primitive.struct_member_index(object, key) if Primitive.symbol?(key) || Primitive.string?(key)
      members = Primitive.struct_members(object)
      index = Primitive.to_long(key)
      index % members.size if index >= -members.size && index < members.size
    end

    def self.index(object, key) = find(object, key) || refuse(object, key)

    def self.refuse(object, key)
      if Primitive.symbol?(key) || Primitive.string?(key)
        raise NameError.new("no member '#{key}' in struct", key, receiver: object)
      end
      offset = Primitive.to_long(key)
      size = Primitive.struct_members(object).size
      raise IndexError, "offset #{offset} too #{offset < 0 ? "small" : "large"} for struct(size:#{size})"
    end

    def self.to_h(object, &block)
      hash = {}
      Primitive.struct_members(object).each_with_index do |name, index|
        hash[name] = Primitive.struct_get(object, index)
      end
      hash.to_h(&block)
    end

    def self.select(object, keys)
      return to_h(object) if keys.nil?
      unless Primitive.array?(keys)
        raise TypeError, "wrong argument type #{Primitive.class_of(keys)} (expected Array or nil)"
      end
      hash = {}
      return hash if keys.size > Primitive.struct_members(object).size
      keys.each do |key|
        key = name_from(key) if Primitive.kind_of?(object, Data)
        index = find(object, key) or break
        hash[key] = Primitive.struct_get(object, index)
      end
      hash
    end

    # A Data has no positions, only names.
    def self.name_from(key) = Primitive.symbol?(key) ? key : Primitive.try_to_str(key) || Primitive.to_member_name(key)

    def self.name_class(outer, name, klass)
      unless name.match?(/\A[[:upper:]]/)
        raise NameError.new("identifier #{name} needs to be constant", name, receiver: outer)
      end
      if outer.const_defined?(name, false)
        Primitive.warn_always("redefining constant #{outer}::#{name}")
        outer.__send__(:remove_const, name)
      end
      outer.const_set(name, klass)
    end

    def self.describe(object, kind)
      name = Primitive.struct_class_name(object)
      return "#<#{kind} #{name}:...>" unless Primitive.begin_visit(:inspect, object)
      begin
        fields = to_h(object).map do |member, value|
          "#{member.match?(/\A[[:alpha:]_][[:word:]]*\z/) ? member : member.inspect}=#{Primitive.inspect(value)}"
        end
        parts = [(name unless name.start_with?("#")), (fields.join(", ") unless fields.empty?)]
        "#<#{kind} #{parts.compact.join(" ")}>"
      ensure
        Primitive.end_visit(:inspect, object)
      end
    end

    def self.copy(object, original)
      return if Primitive.same?(object, original)
      unless Primitive.same?(Primitive.class_of(object), Primitive.class_of(original))
        raise TypeError, "initialize_copy should take same class object"
      end
      Primitive.struct_values(original).each_with_index { |value, index| Primitive.struct_set(object, index, value) }
    end
  end

  class ::Struct
    def self.new(*names, keyword_init: nil, &body)
      constant = names.shift unless Primitive.symbol?(names[0])
      members = Members.symbols(names)
      klass = Primitive.struct_make_class(self, members, keyword_init && true)
      Members.name_class(self, Primitive.to_str(constant), klass) unless constant.nil?
      def klass.keyword_init? = Primitive.struct_note(self, :@__keyword_init)
      def klass.inspect = keyword_init? ? "#{super}(keyword_init: true)" : super
      Members.finish_class(klass, members, true, &body)
    end

    def members = Primitive.struct_members(self).dup
    def size = Primitive.struct_members(self).size
    alias length size
    def to_a = Primitive.struct_values(self)
    alias values to_a
    alias deconstruct to_a
    def to_h(&block) = Members.to_h(self, &block)
    def deconstruct_keys(keys) = Members.select(self, keys)
    def [](key) = Primitive.struct_get(self, Members.index(self, key))

    def []=(key, value)
      Primitive.struct_set(self, Members.index(self, key), value)
      value
    end

    def dig(key, *rest)
      index = Members.find(self, key)
      Primitive.dig_further(index && Primitive.struct_get(self, index), rest)
    end

    def values_at(*indices)
      values = Primitive.struct_values(self)
      indices.flat_map do |index|
        values.values_at(Primitive.range?(index) ? index : Members.index(self, Primitive.to_long(index)))
      end
    end

    def each
      return Primitive.sized_enumerator(self, :each) unless block_given?
      Primitive.struct_members(self).each_index { |index| yield Primitive.struct_get(self, index) }
      self
    end

    def each_pair
      return Primitive.sized_enumerator(self, :each_pair) unless block_given?
      Primitive.struct_members(self).each_with_index { |name, index| yield [name, Primitive.struct_get(self, index)] }
      self
    end

    def select(&block)
      block ? Primitive.struct_values(self).select(&block) : Primitive.sized_enumerator(self, :select)
    end
    alias filter select
    def inspect = Members.describe(self, "struct")
    alias to_s inspect

    def initialize_copy(original)
      Members.copy(self, original)
      self
    end
  end

  class ::Data
    singleton_class.undef_method(:new)

    def self.define(*names, &body)
      members = Members.symbols(names)
      writer = members.find { |name| name.end_with?("=") }
      raise ArgumentError, "invalid data member: #{writer}" if writer
      klass = Primitive.struct_make_class(self, members, nil)
      klass.singleton_class.undef_method(:define)
      Members.finish_class(klass, members, false, &body)
    end

    def members = Primitive.struct_members(self).dup
    def to_h(&block) = Members.to_h(self, &block)
    def deconstruct = Primitive.struct_values(self)
    def deconstruct_keys(keys) = Members.select(self, keys)
    def inspect = Members.describe(self, "data")
    alias to_s inspect

    def with(**changes)
      return self if changes.empty?
      copy = Primitive.class_of(self).allocate
      changes = changes.transform_keys { |key| Primitive.string?(key) ? key.to_sym : key }
      copy.__send__(:initialize, **Members.to_h(self), **changes)
      copy
    end

    def initialize_copy(original)
      Members.copy(self, original)
      freeze
    end
  end

  private_constant :Members
end
