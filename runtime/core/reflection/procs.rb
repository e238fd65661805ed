# The Ruby half of Proc, Method, UnboundMethod and Binding.

class Proc
  def >>(other) = RVM::Callables.compose(self, other, lambda?)
  def <<(other) = RVM::Callables.compose(other, self, !(Proc === other) || other.lambda?)

  def curry(count = nil)
    if count
      count = Primitive.to_long(count)
      RVM::Callables.check_arity(self, count) if lambda?
    end
    count ||= arity < 0 ? -arity - 1 : arity
    RVM::Callables.curry(self, count, [])
  end
end

class Method
  def >>(other) = RVM::Callables.compose(self, other, true)
  def <<(other) = to_proc << other
  def curry(count = nil) = to_proc.curry(count)
  def inspect = RVM::Callables.describe(self, RVM::Callables.holder_of(self))
  alias to_s inspect
end

class UnboundMethod
  def inspect = RVM::Callables.describe(self, "#{Primitive.method_definer(self).inspect}#")
  alias to_s inspect
end

class Binding
  # IRB replaces this.
  def irb(...)
    RVM::Features.require("irb")
    irb(...)
  end

  def implicit_parameters = Primitive.implicit_parameters(self).map(&:first)

  def implicit_parameter_defined?(name)
    name = Primitive.to_symbol(name)
    return implicit_parameters.include?(name) if name.match?(/\A(it|_[1-9])\z/)

    raise NameError.new("'#{name}' is not an implicit parameter", name, receiver: self)
  end

  def implicit_parameter_get(name)
    name = Primitive.to_symbol(name)
    return Primitive.implicit_parameters(self).assoc(name)[1] if implicit_parameter_defined?(name)

    raise NameError.new("implicit parameter '#{name}' is not defined for #{inspect}", name, receiver: self)
  end
end
