# Classes, mixins, super, visibility, constants, hooks and refinements.

module ModelSamples
  LIMIT = 1

  module Loud
    def speak(word = "hi") = "#{super}!"
  end

  class Base
    @@count = 0
    def self.count = @@count += 1
    def speak(word = "hi") = word
    def peek(other) = other.guarded

    protected

    def guarded = LIMIT

    private

    def hidden = :hidden
  end

  class Derived < Base
    prepend Loud
    def speak(word = "hi") = super(word.upcase)
    public :hidden
  end

  module Doubling
    refine(Integer) do
      def double = self * 2
      def succ = super + 10
    end
  end

  module Refined
    using Doubling
    def self.results = [2.double, 2.succ, [3].map(&:double)]
  end
end

test "method lookup and super" do
  assert_equal [ModelSamples::Loud, ModelSamples::Derived, ModelSamples::Base], ModelSamples::Derived.ancestors.first(3)
  object = ModelSamples::Derived.new
  def object.speak(*) = "<#{super}>"
  assert_equal "<YO!>", object.speak("yo")
  assert_equal "HI!!", Class.new(ModelSamples::Derived) { prepend ModelSamples::Loud }.new.speak
end

test "a module that gains a mixin passes it on" do
  inner = Module.new { def gained = :gained }
  outer = Module.new
  object = Class.new { include outer }.new
  refute object.respond_to?(:gained)
  outer.include(inner)
  assert_equal :gained, object.gained
  assert_raises(ArgumentError, "cyclic include detected") { inner.include(outer) }
end

test "visibility and missing methods" do
  base = ModelSamples::Base.new
  assert_equal [1, :hidden], [base.peek(base), ModelSamples::Derived.new.hidden]
  assert_raises(NoMethodError, "private method 'hidden' called for an instance of ModelSamples::Base") { base.hidden }
  assert_raises(NoMethodError, /\Aprotected method 'guarded'/) { base.guarded }
  assert_raises(NoMethodError, "undefined method 'absent' for nil") { nil.absent }
  ghost = Class.new(BasicObject) { def method_missing(name, *arguments) = [name, arguments] }.new
  assert_equal [:anything, [1]], ghost.anything(1)
end

test "constants and class variables" do
  assert_equal 1, ModelSamples::Derived.count - ModelSamples::Base.count + 2
  assert_raises(NameError, "uninitialized constant ModelSamples::Base::String") { ModelSamples::Base::String }
  space = Module.new
  space.const_set(:Secret, Class.new)
  space.private_constant :Secret
  assert_raises(NameError, /private constant .*::Secret referenced/) { space::Secret }
  ModelSamples.const_set(:Named, space)
  assert_equal "ModelSamples::Named::Secret", space.module_eval("Secret").name
end

test "hooks" do
  log = []
  parent = Class.new do
    %i[inherited method_added method_removed const_added].each do |hook|
      define_singleton_method(hook) { |_| log << hook }
    end
  end
  Class.new(parent) do
    attr_reader :value
    remove_method :value
    const_set(:A, 1)
  end
  assert_equal %i[inherited method_added method_removed const_added], log
end

test "refinements apply only where they are used" do
  assert_equal [4, 13, [6]], ModelSamples::Refined.results
  assert_equal [false, 3], [2.respond_to?(:double), 2.succ]
end

test "a call that has seen many classes still follows visibility and redefinition" do
  classes = Array.new(8) { |number| Class.new { define_method(:rank) { number } } }
  ranks = -> { classes.map { |klass| klass.new.rank } }
  3.times { assert_equal [*0..7], ranks.call }
  classes.last.class_eval do
    remove_method(:rank)
    def rank(base = 60, *, extra: 10) = base + extra
  end
  3.times { assert_equal [*0..6, 70], ranks.call }
  %i[private protected].each do |visibility|
    classes[6].send(visibility, :rank)
    3.times { assert_raises(NoMethodError) { ranks.call } }
  end
end

test "a method shared by many classes finds each one's variables" do
  base = Class.new do
    def fill(count) = count.times { instance_variable_set(:"@other#{_1}", _1) }
    def label = @label

    def label=(value)
      @label = value
    end
  end
  objects = Array.new(24) { |count| Class.new(base).new.tap { _1.fill(count) } }
  2.times { assert_equal [nil], objects.map(&:label).uniq }
  3.times do |round|
    objects.each_with_index { |object, index| object.label = index + round }
    assert_equal [*round...24 + round], objects.map(&:label)
  end
  assert_raises(FrozenError) { objects.last.freeze.label = 0 }
end
