# Reflection on objects, modules, methods and procs.

class ReflectionSample
  attr_accessor :value

  def full(a, b = 1, *c, d:, e: 2, **f, &g) = [a, b, c, d, e, f, g]
  def to_s = "sample"
  alias describe to_s
end

test "methods describe themselves" do
  method = ReflectionSample.new.method(:full)
  assert_equal [-3, %i[req opt rest keyreq key keyrest block]], [method.arity, method.parameters.map(&:first)]
  assert_equal "#<Method: ReflectionSample#full(a, b=..., *c, d:, e: ..., **f, &g) #{__FILE__}:6>", method.inspect
  aliased = ReflectionSample.instance_method(:describe)
  assert_equal [:to_s, ReflectionSample.instance_method(:to_s)], [aliased.original_name, aliased]
  assert_equal Kernel, ReflectionSample.instance_method(:to_s).super_method.owner
  assert_raises(TypeError, "bind argument must be an instance of ReflectionSample") { aliased.bind(1) }
end

test "procs compose and curry" do
  add = ->(a, b, c) { a + b + c }
  assert_equal [6, 6, "2"], [add.curry[1][2][3], add.curry[1, 2][3], (:succ.to_proc >> :to_s.to_proc).call(1)]
  assert_equal [3, 0, -2, 1],
               [add.arity, proc { |a = 1| a }.arity, proc { |a, *b| [a, b] }.arity, 1.method(:+).to_proc.arity]
  assert_raises(ArgumentError, "the lambda method requires a literal block") { lambda(&proc { 1 }) }
end

test "dup and clone" do
  object = ReflectionSample.new
  object.value = [1]
  def object.extra = 1
  object.freeze
  assert_equal [true, 1, false], [object.clone.frozen?, object.clone.extra, object.clone(freeze: false).frozen?]
  assert_equal [false, false, [1]], [object.dup.frozen?, object.dup.respond_to?(:extra), object.dup.value]
  assert_equal "sample", ReflectionSample.dup.new.describe
  assert_same object, assert_raises(FrozenError) { object.value = 2 }.receiver
end

test "listing methods, variables and constants" do
  assert_equal %i[describe full to_s value value=], ReflectionSample.instance_methods(false).sort
  object = Object.new
  object.instance_variable_set(:@loop, object)
  assert_match(/\A#<Object:0x\h{16} @loop=#<Object:0x\h{16} \.\.\.>>\z/, object.inspect)
  assert_raises(NameError, "'a' is not allowed as an instance variable name") { object.instance_variable_get(:a) }
  assert_equal [Float::INFINITY, [__FILE__, 3]],
               [Object.const_get("Float::INFINITY"), Object.const_source_location(:ReflectionSample)]
end

test "Comparable" do
  assert_equal ["b", "c", true, 2], ["a".clamp("b", "c"), "d".clamp(.."c"), "b".between?("a", "c"), 2.clamp(1..)]
  assert_raises(ArgumentError, "comparison of String with 1 failed") { "a" < 1 }
end

test "a table of constants or methods can be emptied and filled again" do
  holder = Module.new
  [30, 3, 12].each do |count|
    names = Array.new(count) { |index| :"Name#{index}" }
    names.each { |name| holder.const_set(name, name) }
    assert_equal names, holder.constants
    assert_equal names, (names.map { |name| holder.send(:remove_const, name) })
    assert_equal [], holder.constants
  end
end

test "a program's own variables are listed even if they start with two underscores" do
  object = Object.new
  object.instance_eval { @__mine = 1 }
  assert_equal [:@__mine], object.instance_variables
  assert_equal [], RuntimeError.new("text").instance_variables
end

test "a program's variables never meet the core library's own" do
  error_class = Class.new(RuntimeError) do
    attr_accessor :__message

    def own = defined?(@__message) && @__message
  end
  error = error_class.new("text")
  assert_equal [nil, []], [error.own, error.instance_variables]
  error.__message = 1
  assert_equal ["text", 1, [:@__message]], [error.message, error.own, error.instance_variables]
  assert_equal 1, error.remove_instance_variable(:@__message)
  assert_equal [[], []], [File.stat(".").instance_variables, RuntimeError.new("text").instance_variables]

  object = Object.new.tap { it.instance_variable_set(:@__items, 2) }
  assert Marshal.load(Marshal.dump(object)).inspect.end_with?(" @__items=2>")
end

test "a program's methods do not replace the Kernel functions that the core library calls" do
  klass = Class.new do
    include Comparable
    include Enumerable

    def each = yield(1)
    def raise(*) = :mine
  end
  assert_raises(TypeError) { klass.new.clamp(1) }
  assert_raises(ArgumentError) { klass.new.each_slice(0) { nil } }
end

test "a copy has the same variables, and its own" do
  original = Class.new { attr_accessor :a, :b }.new
  original.a = 1
  20.times { |index| original.instance_variable_set("@extra#{index}", index) }
  copy = original.freeze.dup
  copy.a = copy.b = 2
  assert_equal [1, nil, 19], [original.a, original.b, copy.instance_variable_get(:@extra19)]
end

test "a frozen object refuses new methods, under the name of its class" do
  assert_raises(FrozenError, "can't modify frozen Array: [1]") { [1].freeze.define_singleton_method(:a) { 1 } }
  assert_raises(FrozenError, /\Acan't modify frozen Class: /) { Class.new.freeze.const_set(:A, 1) }
end

test "a copy of a class has its ancestors before its own methods copy it" do
  seen = nil
  parent = Class.new { define_singleton_method(:initialize_dup) { |other| (seen = superclass) && super(other) } }
  assert_equal [parent, parent], [Class.new(parent).dup.superclass, seen]
end

test "messages name a class as its to_s does" do
  labelled = Class.new { def self.to_s = "Label" }
  assert_raises(FrozenError, /can't modify frozen Label/) { labelled.new.freeze.instance_variable_set(:@a, 1) }
end

test "a NoMethodError knows whether the call had a receiver" do
  assert_equal [true, false], [-> { absent(1) }, -> { 1.absent }].map { assert_raises(NoMethodError, &_1).private_call? }
end

test "a name of broken text is refused" do
  assert_raises(EncodingError) { respond_to?("\xFF") }
end
