# Turns a seed into a program: a few methods, a phase that makes them hot, and phases that break what was assumed.

require_relative "grammar"
require_relative "tree"

module Differential
  class Generator
    PRELUDE = File.read(File.expand_path("prelude.rb", __dir__))
    PLACEHOLDER = /(«\w+»)/
    METHODS = 3
    STATEMENTS = 3..6
    DEPTH = 4
    LATER_PHASES = 3
    LEAF_SHARE = 0.25

    def initialize(seed)
      @random = Random.new(seed)
      @counters = 0
    end

    # The program's one argument is the number of rounds in the first phase.
    def program
      methods = Array.new(METHODS) { |index| definition(index) }
      Tree.new(:program, [PRELUDE, *methods, *Array.new(LATER_PHASES + 1) { |number| phase(number) }])
    end

    private

    def pick(choices) = choices.sample(random: @random)

    def definition(index)
      @callable = index
      statements = Array.new(@random.rand(STATEMENTS)) { expand(:statement, DEPTH) }
      Tree.new(:definition, [<<~OPENING, *statements, <<~CLOSING])

        def method#{index}(a, b, x, v, list, point)
        i, j, k, y, w, text, table, other = a, 1, 0, x, nil, +"ab", {}, Point.new(b, a)
      OPENING
        $notes << j << y << w << text << table << other.x
        i
        end
      CLOSING
    end

    def phase(number)
      upset = number.positive? && @random.rand(2).zero? ? Tree.new(:statement, [expand(:upset, 1)]) : ""
      calls = Array.new(METHODS) { |index| observation(index, number) }
      rounds = number.zero? ? "Integer(ARGV[0])" : "30"
      Tree.new(:statement, ["\n$phase = #{number}\n", upset, "#{rounds}.times do |round|\n", *calls, "end\n"])
    end

    def observation(index, phase)
      arguments = Grammar::USUAL.flat_map { |name, choices| ["#{name} = ", argument(name, pick(choices), phase), "\n"] }
      call = "[method#{index}(#{Grammar::USUAL.keys.join(", ")}), list, point]"
      call = "in_fiber { #{call} }" if phase.positive? && @random.rand(6).zero?
      Tree.new(:statement, [*arguments, "observe(\"#{phase}.#{index}.\#{round}\") { #{call} }\n"])
    end

    def argument(name, usual, phase)
      plain = Tree.new(:argument, [usual])
      return plain if phase.zero? || @random.rand(5) >= 2

      unusual = Grammar::UNUSUAL[name].sample(3, random: @random).join(", ")
      Tree.new(:argument, ["[#{unusual}][round % #{@random.rand(3..7)}] || (", plain, ")"])
    end

    def expand(kind, depth)
      return pick(Grammar::WORDS[kind]) if Grammar::WORDS.key?(kind)
      return call(depth) if kind == :call
      return fill(kind, pick(Grammar::FORMS[kind]), depth) if Grammar::FORMS.key?(kind)

      is_leaf = depth <= 0 || (depth < DEPTH && @random.rand < LEAF_SHARE)
      fill(kind, pick((is_leaf ? Grammar::LEAVES : Grammar::BRANCHES)[kind]), depth - 1)
    end

    # Passing on only the method's own a and b keeps products from feeding each other.
    def call(depth)
      return expand(:int, depth) if @callable.zero?

      fill(:int, "method#{@random.rand(@callable)}(a, b, «float», «any», [k, 1, 2, 3], «holder»)", 0)
    end

    def fill(kind, template, depth)
      template = template.gsub("«counter»", "n#{@counters += 1}")
      template = template.gsub("«repeated»", pick(Grammar::WORDS[:repeated])) if template.include?("«repeated»")
      parts = template.split(PLACEHOLDER).map do |part|
        next part unless part.match?(PLACEHOLDER)

        inner = part[1...-1].to_sym
        expand(inner, kind == :statement && Grammar::LEAVES.key?(inner) ? depth.clamp(1, 2) : depth)
      end
      Tree.new(kind, parts)
    end
  end
end
