# Inspecting objects over as many lines as they need.
require "prettyprint"

class PP < PrettyPrint
  VERSION = "0.6.3".freeze

  class << self
    attr_accessor :sharing_detection

    def width_for(output)
      columns = terminal_width(output) || ENV.fetch("COLUMNS", "").to_i
      (columns > 0 ? columns : 80) - 1
    end

    def pp(object, output = $stdout, width = width_for(output))
      printer = new(output, width)
      printer.guard_inspect_key { printer.pp(object) }
      printer.flush
      output << "\n"
    end

    def singleline_pp(object, output = $stdout)
      printer = SingleLine.new(output)
      printer.guard_inspect_key { printer.pp(object) }
      output
    end

    def mcall(object, owner, name, ...) = owner.instance_method(name).bind_call(object, ...)

    private

    def terminal_width(output)
      return unless IO === output && output.tty?

      require "io/console"
      output.winsize[1]
    end
  end
  self.sharing_detection = false

  module PPMethods
    def guard_inspect_key
      outer = Thread.current[:__pretty_printing__]
      Thread.current[:__pretty_printing__] = nil
      yield
    ensure
      Thread.current[:__pretty_printing__] = outer
    end

    def check_inspect_key(object) = objects_being_printed.key?(object)
    def push_inspect_key(object) = objects_being_printed.store(object, true)
    def pop_inspect_key(object) = objects_being_printed.delete(object)

    def pp(object)
      object = object.__getobj__ if defined?(::Delegator) && ::Delegator === object
      return group { object.pretty_print_cycle(self) } if check_inspect_key(object)
      return text(PP.mcall(object, Kernel, :inspect)) unless Primitive.responds_to?(object, :pretty_print)

      begin
        push_inspect_key(object)
        group { object.pretty_print(self) }
      ensure
        pop_inspect_key(object) unless PP.sharing_detection
      end
    end

    def object_group(object, &block) = group(1, "#<#{object.class.name}", ">", &block)
    def object_address_group(object, &block) = group(1, Primitive.default_to_s(object).chop, ">", &block)

    def comma_breakable
      text(",")
      breakable
    end

    def seplist(list, separator = nil, iterator = :each)
      started = false
      list.__send__(iterator) do |*values|
        (separator ? separator.call : comma_breakable) if started
        started = true
        values.size == 1 ? yield(values[0]) : yield(*values, **{}) # A flagged Hash must not become keywords.
      end
    end

    def pp_object(object)
      fields = object.pretty_print_instance_variables.map { [it, Primitive.instance_variable_get(object, it)] }
      object_address_group(object) { pp_fields(fields) }
    end

    # Each as " name=value".
    def pp_fields(fields)
      seplist(fields, -> { text(",") }) do |name, value|
        breakable
        text("#{name}=")
        pp_indented(value, "")
      end
    end

    def pp_hash(hash)
      group(1, "{", "}") { seplist(hash, nil, :each_pair) { |key, value| group { pp_hash_pair(key, value) } } }
    end

    def pp_hash_pair(key, value)
      if Symbol === key
        text({ key => nil }.inspect[1..].delete_suffix(" nil}"))
      else
        pp(key)
        text(" =>")
      end
      pp_indented(value, " ")
    end

    private

    def objects_being_printed = Thread.current[:__pretty_printing__] ||= {}.compare_by_identity

    def pp_indented(value, separator)
      group(1) do
        breakable(separator)
        pp(value)
      end
    end
  end
  include PPMethods

  class SingleLine < PrettyPrint::SingleLine
    include PPMethods
  end

  module ObjectMixin
    # An `inspect` of the object's own is respected.
    def pretty_print(printer)
      custom = Primitive.responds_to?(self, :inspect) && PP.mcall(self, Kernel, :method, :inspect).owner != Kernel
      custom ? printer.text(inspect) : printer.pp_object(self)
    end

    def pretty_print_cycle(printer)
      printer.object_address_group(self) do
        printer.breakable
        printer.text("...")
      end
    end

    def pretty_print_instance_variables
      (respond_to?(:instance_variables_to_inspect) ? instance_variables_to_inspect : instance_variables).sort
    end

    def pretty_print_inspect
      if PP.mcall(self, Kernel, :method, :pretty_print).owner == ObjectMixin
        raise "pretty_print is not overridden for #{self.class}"
      end

      PP.singleline_pp(self, +"")
    end
  end
end

Object.include(PP::ObjectMixin)
Primitive.load_builtin_feature(:"pp/core_classes")

module Kernel
  def pretty_inspect = PP.pp(self, +"")

  remove_method :pp
  singleton_class.remove_method :pp

  def pp(*objects)
    objects.each { |object| PP.pp(object) }
    objects.size <= 1 ? objects[0] : objects
  end
  module_function :pp
end
