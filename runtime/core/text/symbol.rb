# The methods of Symbol that work on its name.
class Symbol
  def [](selector, argument = (is_alone = true)) = is_alone ? name[selector] : name[selector, argument]
  alias slice []
  def =~(other) = name =~ other
  def match(*arguments, &block) = name.match(*arguments, &block)
  def match?(pattern, position = 0) = name.match?(pattern, position)
  def upcase(*options) = name.upcase(*options).to_sym
  def downcase(*options) = name.downcase(*options).to_sym
  def capitalize(*options) = name.capitalize(*options).to_sym
  def swapcase(*options) = name.swapcase(*options).to_sym
  def succ = name.succ.to_sym
  alias next succ
  def casecmp(other) = Primitive.symbol?(other) ? name.casecmp(other.name) : nil
  def casecmp?(other) = Primitive.symbol?(other) ? name.casecmp?(other.name) : nil
end
