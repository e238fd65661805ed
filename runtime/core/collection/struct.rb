# Struct and Data: classes made from a list of members. Their methods that do not yield are native.
module Enumerable
  module Members
    def self.symbols(names, kind)
      members = names.map { |name| Primitive.to_member_name(name) }
      writer = members.find { |name| name.end_with?("=") }
      raise ArgumentError, "invalid #{kind} member: #{writer}" if writer
      duplicate, = members.tally.find { |_name, count| count > 1 }
      duplicate ? raise(ArgumentError, "duplicate member: #{duplicate}") : members
    end

    def self.finish_class(klass, members, writable, &body)
      klass.define_singleton_method(:members) { members.dup }
      members.each_with_index do |name, index|
        Primitive.struct_define_accessor(klass, name, index, false)
        Primitive.struct_define_accessor(klass, :"#{name}=", index, true) if writable
      end
      Primitive.call_hook(klass.superclass, :inherited, klass)
      klass.class_eval(&body) if body
      klass
    end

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
  end

  class ::Struct
    def self.new(*names, keyword_init: nil, &body)
      constant = names.shift unless Primitive.symbol?(names[0])
      members = Members.symbols(names, "struct")
      klass = Primitive.struct_make_class(self, members, keyword_init && true)
      Members.name_class(self, Primitive.to_str(constant), klass) unless constant.nil?
      def klass.keyword_init? = Primitive.struct_note(self, :@__keyword_init)
      def klass.inspect = keyword_init? ? "#{super}(keyword_init: true)" : super
      Members.finish_class(klass, members, true, &body)
    end

    def to_h(&block) = Primitive.struct_to_h(self).to_h(&block)

    def each
      return Primitive.sized_enumerator(self, :each) unless block_given?
      count = Primitive.struct_members(self).size
      index = -1
      yield Primitive.struct_get(self, index) while (index += 1) < count
      self
    end

    def each_pair
      return Primitive.sized_enumerator(self, :each_pair) unless block_given?
      names = Primitive.struct_members(self)
      index = -1
      yield [names[index], Primitive.struct_get(self, index)] while (index += 1) < names.size
      self
    end

    def select(&block)
      block ? Primitive.struct_values(self).select(&block) : Primitive.sized_enumerator(self, :select)
    end
    alias filter select
  end

  class ::Data
    singleton_class.undef_method(:new)

    def self.define(*names, &body)
      members = Members.symbols(names, "data")
      klass = Primitive.struct_make_class(self, members, nil)
      klass.singleton_class.undef_method(:define)
      Members.finish_class(klass, members, false, &body)
    end

    def to_h(&block) = Primitive.struct_to_h(self).to_h(&block)

    def with(**changes)
      return self if changes.empty?
      copy = Primitive.class_of(self).allocate
      changes = changes.transform_keys { |key| Primitive.string?(key) ? key.to_sym : key }
      copy.__send__(:initialize, **Primitive.struct_to_h(self).update(changes))
      copy
    end
  end

  private_constant :Members
end
