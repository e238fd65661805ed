# Composing, currying and describing Procs and Methods.

module RVM
  module Callables
    PARAMETER_FORMATS = { req: "%s", opt: "%s=...", rest: "*%s", keyreq: "%s:", key: "%s: ...", keyrest: "**%s",
                          block: "&%s", nokey: "**nil%s" }.freeze

    class << self
      def compose(first, second, lambda)
        [first, second].each do |callable|
          raise TypeError, "callable object is expected" unless Primitive.responds_privately?(callable, :call)
        end
        return ->(*arguments, &block) { second.call(first.call(*arguments, &block)) }.ruby2_keywords if lambda

        proc { |*arguments, &block| second.call(first.call(*arguments, &block)) }.ruby2_keywords
      end

      def curry(callable, arity, given)
        step = lambda do |*arguments, &block|
          all = given + arguments
          next callable.call(*all, &block) if all.size >= arity

          Primitive.warn("given block not used") if block
          curry(callable, arity, all)
        end
        callable.lambda? ? step : proc { |*arguments, &block| step.call(*arguments, &block) }
      end

      def check_arity(callable, count)
        kinds = callable.parameters.map(&:first)
        least = kinds.count(:req)
        most = least + kinds.count(:opt) unless kinds.include?(:rest)
        return if count >= least && (most.nil? || count <= most)

        expected = most ? [least, most].uniq.join("..") : "#{least}+"
        raise ArgumentError, "wrong number of arguments (given #{count}, expected #{expected})"
      end

      def describe(method, holder)
        name = method.name == method.original_name ? method.name : "#{method.name}(#{method.original_name})"
        place = method.source_location
        "#<#{method.class}: #{holder}#{name}(#{parameter_list(method.parameters)})#{" #{place.join(":")}" if place}>"
      end

      def holder_of(method)
        receiver = method.receiver
        definer = Primitive.method_definer(method)
        if definer.singleton_class?
          attached = definer.attached_object
          return "#{receiver.inspect}#{"(#{attached.inspect})" unless Primitive.same?(attached, receiver)}."
        end
        klass = Module === receiver ? Primitive.method_lookup_class(method) : Primitive.class_of(receiver)
        "#{klass.inspect}#{"(#{definer.inspect})" unless Primitive.same?(klass, definer)}#"
      end

      def parameter_list(parameters)
        parts = parameters.map do |kind, name|
          name = "_" if name.nil? && %i[req opt].include?(kind)
          format(PARAMETER_FORMATS[kind], name.to_s.delete("*&"))
        end
        parts[-3..] = "..." if parts.last(3) == %w[* ** &]
        parts.join(", ")
      end
    end
  end
end
