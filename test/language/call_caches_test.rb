# Call sites that have seen more classes than they can hold, and calls that skip their method's frame.

def family_of(base, count = 12) = Array.new(count) { |number| Class.new(base) { define_method(:number) { number } } }

test "super in a shared module finds each class's own next method, also after a change" do
  wrapper = Module.new { def number = super * 10 }
  classes = family_of(Object).each { _1.prepend(wrapper) }
  numbers = -> { classes.map { _1.new.number } }
  3.times { assert_equal (0..110).step(10).to_a, numbers.call }
  classes[7].remove_method(:number)
  assert_raises(NoMethodError) { numbers.call }
  classes[7].include(Module.new { def number = -1 })
  2.times { assert_equal [60, -10, 80], numbers.call[6, 3] }
end

module Loudness
  refine(Object) { def describe = :refined }
end

module LoudCaller
  using Loudness
  def self.describe_all(objects) = objects.map { _1.describe }
end

test "a site with refinements keeps its view to itself" do
  objects = family_of(Object).map(&:new)
  3.times { assert_equal [:refined], LoudCaller.describe_all(objects).uniq }
  assert(objects.none? { _1.respond_to?(:describe) })
  objects[9].class.define_method(:describe) { :own }
  assert_equal %i[refined own refined], LoudCaller.describe_all(objects)[8, 3]
end

test "lookups stay right while their table grows and classes die" do
  names = Array.new(40) { :"name_#{_1}" }
  2.times do
    objects = Array.new(40) { |number| Class.new { define_method(names[number]) { number } }.new }
    assert_equal(names.map { [_1] }, objects.map { |object| names.select { object.respond_to?(_1) } })
    GC.start
  end
end

test "a site with many classes passes blocks and optional arguments, and checks counts" do
  base = Class.new { def run(first, second = 2, *rest) = yield(first, second, rest, number) }
  objects = family_of(base).map(&:new)
  run_all = -> { objects.map { |object| object.run(1) { |*all| all } } }
  2.times { assert_equal Array.new(12) { [1, 2, [], _1] }, run_all.call }
  objects[5].class.define_method(:run) { |first| first }
  2.times { assert_equal 1, run_all.call[5] }
  objects[5].class.define_method(:run) { :none }
  2.times { assert_raises(ArgumentError) { run_all.call } }
end

test "a reader finds a variable wherever it is kept, or nil" do
  klass = Class.new { attr_reader :last }
  objects = Array.new(8) do |count|
    klass.new.tap do |object|
      count.times { object.instance_variable_set(:"@before_#{_1}", 0) }
      object.instance_variable_set(:@last, count) if count.odd?
    end
  end
  3.times { assert_equal [nil, 1, nil, 3, nil, 5, nil, 7], objects.map { _1.last } }
end

test "indexing a Hash follows its default, however that is given" do
  overriding = Class.new(Hash) { def default(key = nil) = [key] }
  hashes = [{ a: 1 }, {}, Hash.new(5), Hash.new { |_, key| key }, overriding.new]
  3.times { assert_equal [1, nil, 5, :a, [:a]], hashes.map { _1[:a] } }
end

test "is_a? and === see a later include, and refuse what is no module" do
  mixin = Module.new
  object = Class.new.new
  ask = ->(kind) { [object.is_a?(kind), kind === object] }
  3.times { assert_equal [false, false], ask.call(mixin) }
  object.class.include(mixin)
  assert_equal [true, true], ask.call(mixin)
  assert_raises(TypeError) { ask.call(1) }
end

test "a method that only returns a variable or a literal is still an ordinary method" do
  klass = Class.new do
    attr_accessor :runs
    def plain = @plain
    def memo = @memo ||= (self.runs = runs.to_i + 1) > 2 && :known
    def literal = :literal
    def text = "text"
  end
  objects = family_of(klass).map(&:new)
  [objects.first(1), objects.drop(1)].each do |some|
    read = eval("-> { some.map { [_1.plain, _1.memo, _1.literal] }.uniq }")
    assert_equal [false, false, :known, :known, :known].map { [[nil, _1, :literal]] }, Array.new(5) { read.call }
    some.each { _1.instance_variable_set(:@plain, 1) }
    assert_equal [[[1, :known, :literal]], [3]], [read.call, some.map(&:runs).uniq]
  end
  assert_equal 3, Array.new(3) { objects[0].text }.uniq(&:object_id).size
  3.times { assert_raises(ArgumentError) { objects[0].literal(1) } }
end

test "a trace sees calls that had been skipping their frames" do
  object = Class.new { def initialize = @value = 1; def value = @value; def none = nil }.new
  read = -> { [object.value, object.none, { a: 1 }.fetch(:a), [object].map(&:value)] }
  3.times { read.call }
  seen = []
  TracePoint.new(:call, :c_call) { seen << _1.method_id }.enable { read.call }
  assert_equal %i[value none fetch value], seen.select { %i[value none fetch].include?(_1) }
end

test "fetch gives its value, its default, its block's or an error" do
  hash = { "a" => nil, b: 2 }
  3.times do
    assert_equal [nil, 2, 3, :c], [hash.fetch("a", 1), hash.fetch(:b) { 0 }, hash.fetch(:c, 3), hash.fetch(:c) { _1 }]
    assert_raises(KeyError) { hash.fetch(:c) }
  end
end

test "classes that share a layout keep their own variables, and their frozenness" do
  base = Class.new do
    attr_writer :second
    def fill(order) = order ? (@first = 1; @second = 2) : (@second = 2; @first = 1)
    def pair = [@first, @second]
  end
  objects = family_of(base).flat_map { |klass| [true, false, true].map { |order| klass.new.tap { _1.fill(order) } } }
  assert_equal [[1, 2]], objects.map(&:pair).uniq
  objects.each { _1.second = 3 }
  assert_equal [[[1, 3]], 12], [objects.map(&:pair).uniq, objects.map(&:class).uniq.size]
  objects.each do |object|
    assert_raises(FrozenError) { object.freeze.fill(true) }
    assert_raises(FrozenError) { object.second = 4 }
  end
end

test "a class is found among the ancestors wherever modules are mixed in" do
  line = [Class.new]
  3.times { line << Class.new(line.last) }
  relations = -> { line.map { |klass| line.map { klass.new.is_a?(_1) }.count(true) } }
  line.each do |klass|
    klass.prepend(Module.new).include(Module.new)
    assert_equal [1, 2, 3, 4], relations.call
  end
  refute line[1].dup.new.is_a?(line[1])
end

test "new fills optional and rest parameters" do
  klass = Class.new do
    attr_reader :all
    def initialize(first, second = 2, *rest, key: 3) = @all = [first, second, rest, key]
  end
  3.times { assert_equal [[1, 2, [], 3], [1, 5, [6, 7], 3]], [klass.new(1).all, klass.new(1, 5, 6, 7).all] }
end

test "a later include reaches subclasses, singleton classes and copies" do
  early = Module.new
  base = Class.new.include(early)
  extended = Object.new.extend(Module.new.include(early))
  singular = base.new.tap(&:singleton_class)
  objects = [base.new, Class.new(Class.new(base)).new, base.dup.new, extended, singular, Class.new.prepend(early).new]
  assert_equal [false], objects.map { _1.respond_to?(:late) }.uniq
  early.include(Module.new { def late = :late })
  assert_equal [:late], objects.map(&:late).uniq
end

test "a method from define_method keeps its arity, its return and its visibility at a site with many receivers" do
  base = Class.new do
    define_method(:twice) { |number| return number * 2 }
    protected define_method(:hidden) { :hidden }
  end
  objects = family_of(base).map(&:new)
  2.times do
    assert_equal [4], objects.map { _1.twice(2) }.uniq
    objects.each do |object|
      assert_raises(ArgumentError) { object.twice }
      assert_raises(NoMethodError) { object.hidden }
    end
  end
end
