# What generated methods are made of. «name» stands for a choice from the rule of that name.
#
# A method has the parameters a and b (integers), x (a float), v (anything), list and point, and assigns i, j, y, w,
# text and table. Every program ends, and its numbers stay small enough to print: loops are counted by variables that
# nothing else assigns, and a product always has a factor that the method cannot change.

module Differential
  module Grammar
    # Chosen when the depth has run out, and often before. The first of each is what shrinking tries.
    LEAVES = {
      int: %w[1 a a b b i i j j k k «small» «edge» LIMIT $total point.x @count],
      float: %w[1.5 x x y y 0.5 -2.25 0.0 -0.0 1e300 SCALE],
      test: ["true", "a < b", "i > j", "k == 1", "v", "a.even?", "b > 2"],
      any: %w[nil v v w w i y :red point],
      statement: ["", "i += «int»\n", "j = «int»\n", "y += «float»\n", "point.x = «int»\n", "list[«index»] = «int»\n"]
    }.freeze

    WORDS = {
      small: %w[0 1 2 3 5 7 -1 -2 -3 8 16 255],
      edge: %w[4611686018427387903 -4611686018427387904 2147483648 4294967295 9007199254740993 1152921504606846976],
      factor: %w[a b k 2 3 -1 31 65537 4294967296 1152921504606846976],
      divisor: ["b", "b", "2", "3", "7", "-3", "8", "-1", "(a | 1)", "(k + 1)", "1000003"],
      shift: %w[0 1 3 8 31 32 60 62 63 64 -2 k],
      index: ["0", "1", "2", "-1", "k", "k", "k - 1", "k + 1", "i & 3", "a % 4", "b.clamp(-4, 9)"],
      variable: %w[i j],
      order: %w[< <= > >= == !=],
      repeated: ["a < b", "i > j", "a.even?", "a > 20", "x > y", "a & 2 == 0", "b > 2 && a < 30", "b == 1 || a > 9"],
      holder: %w[point point other],
      count: ["2", "3", "4", "(b & 3)", "list.size.clamp(0, 5)"]
    }.freeze

    BRANCHES = {
      int: [
        "(«int» + «int»)", "(«int» + «int»)", "(«int» - «int»)", "(«int» - «small»)", "(«int» * «factor»)",
        "(«int» / «divisor»)", "(«int» % «divisor»)", "(«int» & «int»)", "(«int» | «int»)", "(«int» ^ «int»)",
        "(«int» << «shift»)", "(«int» >> «shift»)", "(«int» & 255)", "(«int» & 4294967295)", "(0 - «int»)",
        "(~«int»)", "«int».abs", "«int»[«shift»]", "(«int» <=> «int»)", "«int».divmod(«divisor»).sum", "(a**2)",
        "((«int» % «divisor» - «small») / «divisor»)", "(((«int» & 255) - «int» % 300) % «divisor»)",
        "((«int» & 4294967295) * «factor» + «edge»)", "((«int» * «factor» + «int») % «divisor»)",
        "(«test» ? «int» : «int»)", "(list[«index»] || 0)", "(list[«index»] || 0)", "list.size", "list.sum",
        "[«int», «int»].max", "[«int», «int», «int»][«int» % 3]", "«holder».x", "«holder».y", "«holder».weight",
        "Point.new(«int», «int»).weight", "Pair.new(«int», «int»).right", "«holder».moved(«int»).x",
        "point.send(:weight)", "point.dynamic(«int»)", "add(«int», «int»)", "add(«int»)",
        "forwarded(«int»)", "forwarded(«int», «int»)", "with_options(«int»)", "scaled(«int», by: «factor»)",
        "scaled(«int»)", "total(«int», *list)", "pass(«int») { |n| n + «int» }", "->(n) { n - «int» }.call(«int»)",
        "list.first(3).inject(«int») { |sum, n| sum + n }", "list.count { |n| n > «int» }", "list.map(&:abs).size",
        "(list.first(4).find { |n| n > «int» } || 0)", "(table[«int» & 3] || 0)", "text.size",
        "(text.getbyte(«index») || 0)", "(«variable» = «int»)", "(«float» % 1000.0).then { |f| f.nan? ? 0 : f.floor }",
        "x.round", "(case «any» when Integer then «int» when Float, nil then «int» else «int» end)",
        "(case «int» & 3 when 0 then «int» when 1, 2 then «int» else «int» end)", "«call»", "«call»"
      ],
      float: [
        "(«float» + «float»)", "(«float» - «float»)", "(«float» * «float»)", "(«float» / «float»)", "(-(«float»))",
        "(«float» * «int»)", "(«int» - «float»)", "(«float» % 3.0)", "«int».to_f", "«float».abs",
        "Math.sqrt(«float».abs)", "(«test» ? «float» : «float»)", "Point.new(«float», «float»).y"
      ],
      test: [
        "«int» «order» «int»", "«int» «order» «int»", "«int» «order» «small»", "«float» «order» «float»",
        "«int» «order» «float»", "(«int» & 7) «order» «small»", "«int» % «divisor» «order» «small»", "!(«test»)",
        "((«test») && («test»))", "((«test») || («test»))", "«any».nil?", "«any» == «any»", "«any».is_a?(Numeric)",
        "(«int»..«int»).cover?(«int»)", "other.equal?(point)", "«int».zero?", "list.empty?", "table.key?(«int» & 3)"
      ],
      any: [
        "«int»", "«float»", "(«test»)", "list[«index»]", "[«int», «any»]", "Point.new(«int», «any»)", "other",
        "(«test» ? «any» : «any»)", "(«any» || «any»)", "(«int»..«int»)", "v&.to_s", "(v + 1)", "Pair.new(«any», «int»)"
      ],
      statement: [
        "«variable» = «int»\n", "«variable» += «int»\n", "«variable» ^= «int»\n", "y = «float»\n", "w = «any»\n",
        "i, j = «int», «int»\n", "i, j = j, i\n", "i, j = «int».divmod(«divisor»)\n", "@count += «int»\n",
        "$total = «int»\n", "«holder».x += «int»\n", "«holder».y = «int»\n", "other = Point.new(«int», «int»)\n",
        "other = «test» ? point : Point.new(«int», «int»)\n", "other = other.moved(«int»)\n", "other = point\n",
        "i += point.x\nother.x = «int»\nj += point.x\n", "j += list[1] || 0\nlist[«index»] = «int»\ni ^= list[1] || 0\n",
        "list[«index»] = «int»\n", "list << «int»\n", "list.pop if list.size > 4\n", "list.rotate!\n",
        "table[«int» & 3] = «int»\n", "text << (65 + («int» & 15))\n", "note(«any»)\n", "note(«int»)\n",
        "if «test»\n«body»end\n", "if «test»\n«body»else\n«body»end\n", "if «rare»\n«surprise»end\n",
        "if «rare»\n«surprise»end\n", "«loop»", "«loop»", "«loop»", "«loop»", "«loop»", "«loop»",
        "begin\n«body»rescue StandardError => e\nnote(e.class)\n«body»end\n", "begin\n«body»ensure\n«body»end\n",
        "if «repeated»\n«body»else\nj += («repeated») ? «int» : «int»\nend\n",
        "if «repeated»\ni += («repeated») ? «int» : «int»\nelse\nj -= («repeated») ? 1 : 2\n«body»end\n",
        "j += 1 if «repeated»\n«body»i -= 1 unless «repeated»\n",
        "_ = «int»\n", "_ = NOTING[«any»]\n", "both = [«int», «any»]\ni += «int»\nw = both[1]\nj += both[0]\n",
        "guarded do\n«body»«departure» «int» if «test»\n«body»end\n", "apart do\n«body»«departure» «int» if «test»\nend\n",
        "note(guarded { guarded { «departure» «int» if «test» } && «int» })\n",
        "guarded do\n«body»end\n", "catch(:out) do\n«body»throw :out if «test»\n«body»end\n"
      ]
    }.freeze

    # These are never cut short by the depth, though what they hold is.
    FORMS = {
      body: ["«statement»", "«statement»«statement»", "«statement»«statement»«statement»"],
      turn: ["«body»", "«body»", "«body»«jump» if «test»\n«statement»"],
      jump: %w[break next],
      departure: %w[break break return],
      loop: [
        "«counter» = -1\nwhile («counter» += 1) < «count»\nk = «counter»\n«turn»end\n",
        "«counter» = 0\nwhile «counter» < «count»\nk = «counter»\n«body»«counter» += 1\nend\n",
        "«counter» = 3\nwhile «counter» > -2\nk = «counter»\n«body»«counter» -= 1\nend\n",
        "«count».times do |k|\n«turn»end\n", "«count».times do |k|\n«turn»end\n", "(-1..2).each do |k|\n«turn»end\n",
        "3.downto(0) do |k|\n«turn»end\n", "1.step(7, 3) do |k|\n«turn»end\n", "twice do |k|\n«turn»end\n",
        "list.each_with_index do |item, k|\nbreak if k > 3\nj += item\n«turn»end\n",
        "note([1, 2].map do |k|\n«turn»«int»\nend)\n", "{ 1 => a, 2 => b }.each do |k, item|\ni += item\n«turn»end\n"
      ],
      rare: ["$phase > 1", "$phase == 2 && k > 0", "$phase > 0 && a % 5 == 0", "b < 0", "a > 1000"],
      surprise: [
        "raise ArgumentError, \"at \#{«int»}\"\n", "return «int»\n", "$kept = proc { i += 1 }\n", "$kept&.call\n",
        "keep { j += «int» }\n$kept.call\n", "binding.local_variable_set(:i, «int»)\n", "note(eval(\"i + j\"))\n",
        "poke { nil }\n", "note(other)\n$leaked = other\n", "Fiber.new { i += Fiber.yield(j) }.resume\n",
        "Fiber.yield(«int») if $in_fiber\n", "point.freeze\n", "list.freeze\n", "list.clear\n", "i = «float».to_r.to_i\n",
        "j = «edge»\n", "note(caller(0).size)\n", "GC.start\n", "«upset»", "«upset»", "«upset»"
      ],
      upset: [
        "once { Point.class_eval { def weight = x - y + «small» } }\n", "once { Point.prepend(Heavier) }\n",
        "once { Point.class_eval { def x = @y } }\n", "once { rebind(:LIMIT, «edge») }\n",
        "once { rebind(:SCALE, «small») }\n", "once { Object.define_method(:add) { |l, r = 2| l - r } }\n",
        "once { Object.class_eval { def twice = yield(5) } }\n", "once { Integer.class_eval { def abs = 7 } }\n",
        "once { Integer.class_eval { def ^(other) = self | other } }\n",
        "once { Float.class_eval { def /(other) = 0.25 } }\n", "once { instance_variable_set(:@extra, 1) }\n",
        "once { Point.class_eval { def initialize(x, y) = (@y, @x = x, y) } }\n"
      ]
    }.freeze

    # Arguments while the methods warm up, and the values that are mixed in afterwards.
    USUAL = {
      a: ["round", "round * 7 - 50", "round % 9"], b: ["round % 5 + 1", "3"], x: ["round * 0.25", "1.5 - round"],
      v: ["round", "round * 0.5"], list: ["[round, 2, -3, 4]"], point: ["Point.new(round, 2)"]
    }.freeze
    UNUSUAL = {
      a: %w[2**62-1 -2**62 2**62 2**31 -2**63 2**64+1 2**53+1 -1 0 -77],
      b: %w[0 -1 -2 -7 2**61 2**62-1 -2**62 64 2**70],
      x: %w[Float::NAN Float::INFINITY -0.0 1e-320 -1e308 2.5 4.7e18 3], v: %w[nil false :red 2.to_s 2**65 1.5 [1] 1r],
      list: ["[]", "[1]", "[2**62, 1, 2, 3]", "[1, 2, 3, 4].freeze", "Array.new(40, 3).drop(2)"],
      point: ["Tagged.new(1, round)", "Point.new(2**62 - 1, 1)", "Point.new(1, 2).freeze",
              "Point.new(3, 4).extend(Heavier)"]
    }.freeze
  end
end
