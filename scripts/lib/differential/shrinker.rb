# Makes a failing program as small as it will go.

require_relative "grammar"
require_relative "tree"

module Differential
  module Shrinker
    # The block says whether a program still fails. The largest trees are tried first.
    def self.shrink(program, &fails)
      tried = {}
      loop do
        smaller = candidates(program).find do |change, candidate|
          next if tried.key?(change)

          tried[change] = true
          fails.call(candidate)
        end
        return program unless smaller

        program = smaller.last
      end
    end

    # Pairs of a change, in words, and the program after it.
    def self.candidates(program)
      program.descendants.sort_by { |tree| -tree.to_s.size }.lazy.flat_map do |tree|
        simpler_than(tree).lazy.map { |simpler| [[tree.to_s, simpler.to_s], program.replace(tree, simpler)] }
      end
    end

    def self.simpler_than(tree)
      simplest = Grammar::LEAVES.fetch(tree.kind, []).first(1).map { |text| Tree.new(tree.kind, [text]) }
      (simplest + nearest(tree, tree.kind)).select { |simpler| simpler.to_s.size < tree.to_s.size }
    end

    def self.nearest(tree, kind)
      tree.children.flat_map { |child| child.kind == kind ? [child] : nearest(child, kind) }
    end

    private_class_method :candidates, :simpler_than, :nearest
  end
end
