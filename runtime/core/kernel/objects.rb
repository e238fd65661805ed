# The methods of every object that are shorter in Ruby, and those of nil, true and false.

module Kernel
  def !~(other) = !(self =~ other)

  def <=>(other)
    0 if Primitive.same?(self, other) || self == other
  end

  def tap
    yield self
    self
  end

  def then
    return Primitive.enumerator_with_size(self, :then, 1) unless block_given?

    yield self
  end
  alias yield_self then

  def display(port = $stdout)
    port.write(self)
    nil
  end

  def inspect
    names = Primitive.instance_variables(self)
    chosen = instance_variables_to_inspect if Primitive.responds_privately?(self, :instance_variables_to_inspect)
    unless chosen.nil? || Primitive.array?(chosen)
      Kernel.raise TypeError,
                   "Expected #instance_variables_to_inspect to return an Array or nil, but it returned #{chosen.class}"
    end
    names &= chosen if chosen
    plain = Primitive.default_to_s(self)
    return plain if names.empty?
    return "#{plain.chop} ...>" unless Primitive.begin_visit(:inspect, self)

    begin
      fields = names.map do |name|
        label = name.name.ascii_only? ? name : name.name.encode(Encoding::UTF_8, invalid: :replace, undef: :replace)
        "#{label}=#{Primitive.inspect(Primitive.instance_variable_get(self, name))}"
      end
      "#{plain.chop} #{fields.join(", ")}>"
    ensure
      Primitive.end_visit(:inspect, self)
    end
  end

  private def instance_variables_to_inspect = nil
end

class << self
  def to_s = "main"
  alias inspect to_s

  private

  def define_method(...) = Object.define_method(...)
  def ruby2_keywords(*names) = Object.__send__(:ruby2_keywords, *names)
end

class NilClass
  def to_a = []
  def to_h = {}
  def to_i = 0
  def to_f = 0.0
  def &(_other) = false
  def |(other) = other ? true : false
  alias ^ |
  def =~(_other) = nil
end

class TrueClass
  def &(other) = other ? true : false
  def |(_other) = true
  def ^(other) = other ? false : true
end

class FalseClass
  def &(_other) = false
  def |(other) = other ? true : false
  alias ^ |
end
