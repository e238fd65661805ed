# The core classes that Marshal writes as plain objects with specially named variables, or rebuilds from an Array.
module RVM
  module MarshalBuiltins
    EXCEPTION_FIELDS = {
      cause: :@__cause, name: :@__name, args: :@__args, key: :@__key, receiver: :@__receiver, errno: :@__errno,
      status: :@__status, signo: :@__signo, result: :@__result, path: :@__path
    }.freeze

    # Whether it is written in Ruby here, but like a native object has state that only `_dump_data` can save.
    def self.opaque?(object) = [Enumerator, Binding].any? { |klass| klass === object }

    def self.fields(object)
      case object
      when Range then { excl: object.exclude_end?, begin: object.begin, end: object.end }
      when Set then { "@hash": set_table(object) }
      when Exception then exception_fields(object)
      else {}
      end
    end

    def self.set_table(set)
      table = Hash.new(false)
      table.compare_by_identity if set.compare_by_identity?
      set.each { |element| table[element] = true }
      table
    end

    def self.exception_fields(exception)
      fields = { mesg: Primitive.get_ivar(exception, :@__message), bt: exception.backtrace }
      fields[:mesg] = exception.message if NameError === exception
      EXCEPTION_FIELDS.each do |name, variable|
        value = Primitive.get_ivar(exception, variable)
        fields[name] = value if value && !(name == :receiver && NameError === exception)
      end
      fields
    end

    def self.restore(object, fields)
      case object
      when Range then Range.instance_method(:initialize).bind_call(object, *fields.values_at(:begin, :end, :excl))
      when Set then Primitive.set_ivar(object, :@__table, Primitive.hash_copy(fields.fetch(:@hash)))
      when Exception
        names = { mesg: :@__message, bt: :@__backtrace, **EXCEPTION_FIELDS }
        fields.each { |name, value| Primitive.set_ivar(object, names.fetch(name, name), value) }
      end
    end

    def self.number(klass, parts)
      kind = klass.name.downcase
      unless parts.size == 2
        raise ArgumentError, "marshaled #{kind} must have an array whose length is 2 but #{parts.size}"
      end
      return Complex.rect(*parts) if klass == Complex
      Primitive.make_rational(Primitive.to_int(parts[0]), Primitive.to_int(parts[1]))
    end

    def self.old_number(klass, fields)
      number(klass, klass == Complex ? fields.values_at(:@real, :@image) : fields.values_at(:@numerator, :@denominator))
    end
  end
end
