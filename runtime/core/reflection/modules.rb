# Comparing modules, and listing what they contain.

class Module
  def <(other) = Primitive.same?(self, other) ? false : Primitive.descends_from(self, other)
  def >(other) = Primitive.same?(self, other) ? false : self >= other

  def >=(other)
    raise TypeError, "compared with non class/module" unless Primitive.kind_of?(other, Module)

    Primitive.descends_from(other, self)
  end

  def <=>(other)
    return 0 if Primitive.same?(self, other)
    return unless Primitive.kind_of?(other, Module)

    below = Primitive.descends_from(self, other)
    below ? -1 : (1 unless below.nil?)
  end

  def included_modules = ancestors.reject { |ancestor| Class === ancestor || Primitive.same?(ancestor, self) }

  def self.constants(inherit = (lexical = true))
    return super(inherit) unless lexical && Primitive.same?(self, Module)

    nesting = Primitive.nesting
    nesting.flat_map { |scope| scope.constants(false) } | (nesting[0] || Object).constants | Object.constants
  end
end
