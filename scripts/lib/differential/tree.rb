# A generated program, kept as a tree so that it can be shrunk without breaking its syntax.

module Differential
  # `parts` are strings and trees. `kind` is the grammar's name for what this is, such as :int or :statement.
  Tree = Struct.new(:kind, :parts) do
    def to_s = parts.join

    # Array#join would otherwise take a Struct apart.
    alias_method :to_str, :to_s

    def children = parts.grep(Tree)

    def descendants = children.flat_map { |child| [child, *child.descendants] }

    def replace(old, replacement)
      return replacement if equal?(old)

      Tree.new(kind, parts.map { |part| part.is_a?(Tree) ? part.replace(old, replacement) : part })
    end
  end
end
