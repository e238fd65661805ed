# The parts of a small project, each in several versions, for checking that a stale record never changes a result.
#
# Each version is one line, so that changing it leaves the source of all else as it was, and the records that rely on
# that source have to be refused for another reason. The first version of each is the usual one.

module Differential
  module Variations
    # By file. In `main`, they come before the methods that get hot.
    PARTS = {
      "model" => {
        comment: ["# The model.", "# frozen_string_literal: true"],
        heavy: ["module Heavy; def weight = super + 100; end", "module Heavy; def weight = 7; end", "module Heavy; end"],
        base: ["class Base; def kind = 1; def weight = 2; end", "class Base; def kind = 1.5; def weight = 3; end",
               "class Base < Hash; def kind = 1; def weight = 2; end", "class Base < Array; def kind = 1; def weight = 2; end"],
        other_base: ["class Plain; def kind = 4; def weight = 5; end"],
        parent: ["class Point < Base; end", "class Point < Plain; end"],
        set_up: ["@x = x; @y = y", "@y = y; @x = x", "@z = 9; @x = x; @y = y", "@x = y; @y = x", "@x = x; @y = y; freeze",
                 "@x = x.to_f; @y = y", "@x = x; @y = y; extend(Heavy)"]
          .map { "class Point; def initialize(x, y) = (#{_1}); end" },
        readers: ["attr_accessor :x, :y", "attr_reader :y; attr_writer :x; def x = @x + 1",
                  "attr_accessor :x; alias y x", "attr_accessor :x, :y; private :y", "attr_accessor :x, :y; protected :y",
                  "attr_accessor :x; def method_missing(name) = name.size"].map { "class Point; #{_1}; end" },
        weight: ["def weight = @x + @y + super", "def weight = @x * @y", "def weight(extra = 3) = @x + extra", "",
                 "define_method(:weight) { @x - 1 }"].map { "class Point; #{_1}; end" },
        mixin: ["", "Point.prepend(Heavy)", "Point.include(Heavy)", "Base.include(Comparable)", "Base.prepend(Heavy)"],
        maker: ["", "def Point.new(x, y) = super(y, x)", "class Point; def extra = (@a = @b = @c = 1); end"],
        pair: ["Pair = Struct.new(:left, :right)", "Pair = Struct.new(:right, :left)", "Pair = Data.define(:left, :right)",
               "Pair = Struct.new(:left, :right, keyword_init: true)", "Pair = Struct.new(:left, :right, :third)"],
        nameless: ["def size = 1", "def size = 2", "attr_reader :size"].map { "NAMELESS = [Class.new { #{_1} }.new]" },
        special: ["def SPECIAL.size = 8", "def SPECIAL.size = 9", "SPECIAL.extend(Module.new { def size = 8 })"]
          .map { "SPECIAL = Object.new; #{_1}" }
      },
      "settings" => {
        limit: ["5", "6", "5.5", "1e300", "2**70", "-1"].map { "LIMIT = #{_1}" },
        huge: %w[1e300 2e300 -0.0 0.0].map { "HUGE = #{_1}" },
        span: ["1..9", "1...9", "3..4", "1.0..9.0", "(1..)", "Integer"].map { "SPAN = (#{_1})" },
        selector: [":abs", ":succ", "'abs'", ":to_f"].map { "SELECTOR = #{_1}" },
        lists: ["[1]", "LEFT", "[1].freeze", "{ 0 => 1 }"].map { "LEFT = [1]; RIGHT = #{_1}" },
        kind: %w[Point Base Plain Heavy Comparable Integer].map { "KIND = #{_1}" },
        step: ["->(n) { n + 1 }", "->(n) { n + 2 }", "proc { |n| n + 1 }", "3.then { |by| ->(n) { n + by } }", ":abs.to_proc"]
          .map { "STEP = #{_1}" },
        counters: ["first = counter[]; second = counter[]", "first = second = counter[]"].map do |making|
          "counter = -> { n = 0; -> { n += 1 } }; #{making}; FIRST = first; SECOND = second"
        end,
        closure: %w[2 3 2.5].map { "by = #{_1}; Object.define_method(:scaled) { |n| n * by }" },
        shadow: ["module Work; end", "module Work; LIMIT = 50; end", "module Work; Pair = Struct.new(:right, :left); end"],
        globals: ["$first = 0; $second = 0", "$first = 0; alias $second $first", "$first = $second = 0; trace_var(:$first) { $second += 1 }"]
      },
      "early_patch" => {
        early_twice: ["def twice = yield(1) + yield(2)", "def twice = yield(3)", "def twice(&block) = block.call(1) + 1",
                      "def twice(&block) = block.binding.local_variable_get(:unused) + yield(1)"],
        core: ["", "class Integer; def abs = 7; end", "class Integer; def ^(other) = self | other; end",
               "class Array; def first = last; end", "class NilClass; def nil? = false; end",
               "class Integer; def to_ary = [self, 1]; end", "class Symbol; def ===(other) = true; end",
               "class Integer; def ===(other) = other > 5; end", "class Symbol; def to_proc = ->(_) { 3 }; end"]
      },
      "late_patch" => {
        late_twice: ["", "def twice = yield(5) * 2"],
        late_kind: ["", "class Point; def kind = 6; end", "class Point; undef kind; end"],
        peek: ["def peek(_) = 0", "alias peek eval", "def peek(text) = text.size"]
      },
      "main" => {
        refinement: ["def abs = 40", "def abs = 41", "def *(other) = self - other"]
          .map { "module Odd; refine(Integer) { #{_1} }; end" },
        using: ["", "using Odd"]
      }
    }.freeze

    LOAD_ORDERS = [%w[model settings early_patch late_patch], %w[model settings late_patch early_patch]].freeze

    # Versions of a gem, of which the highest that is installed is loaded.
    GEM = { "1.0" => "def self.measure(n) = n * 2", "1.1" => "def self.measure(n) = n * 3",
            "2.0" => "def self.measure(n, by: 2.0) = n * by" }.freeze

    # The bodies of the methods that get hot, with the parameters `n` and `point`.
    USES = [
      "point.x + point.y", "point.weight", "point.kind + n", "Point.new(n, 2).weight", "Point.new(n, 2).y",
      "(point.x = n; point.x)", "point.is_a?(KIND)", "KIND === point", "point.is_a?(Comparable)", "point.frozen?",
      "point.respond_to?(:y)", "point.class.name", "point.instance_of?(KIND)", "point.send(:y)", "Array === point",
      "Pair.new(n, 2).left", "Pair.new(left: n, right: 2).right", "NAMELESS[0].size", "SPECIAL.size",
      "[SPECIAL, NAMELESS[0], LEFT][n % 3].size", "n + LIMIT", "n < LIMIT", "n * HUGE", "1 / HUGE", "SPAN === n",
      "(case n when SPAN then 1 else 2 end)", "n.send(SELECTOR)", "[n, -n].map(&SELECTOR)", "[n, -n].map(&:abs)",
      "(LEFT[0] = n; RIGHT[0] = 0; LEFT[0])", "LEFT.equal?(RIGHT)", "STEP.call(n)", "FIRST.call + SECOND.call + FIRST.call",
      "scaled(n)", "($first = n; $second = 1; $first + $second)", "(unused = n; twice { |k| k + n })", "(n - 9).abs",
      "n ^ 5", "[n, 1].first", "(n > 3 ? nil : n).nil?", "(a, b = n; [a, b])", "(m = n + 1; peek('m'))",
      "(case %i[a b c d e][n % 5] when :a then 1 when :b then 2 when :c then 3 when :d then 4 else 5 end)",
      "(case n when 1 then 1 when 2 then 2 when 3 then 3 when 4 then 4 else 5 end)", "Gauge.measure(n)",
      "(total = 0; 12.times { |k| total += point.x + k }; total)", "(k = 0; k += 1 while k < 12 + n % LIMIT; k)",
      "[n, 2].each { break _1 }", "[n, 2].find { return _1 }", "(Integer(n.odd? ? n : nil) rescue LIMIT)"
    ].freeze
  end
end
