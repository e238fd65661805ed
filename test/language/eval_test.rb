# eval and its relatives, and Binding.

test "eval sees and sets the variables around it" do
  x = 1
  eval("x += 1; fresh = 5")
  assert_equal [2, false], [x, binding.local_variable_defined?(:fresh)]
  assert_equal ["a.rb", 8], eval("\n[__FILE__, __LINE__]", nil, "a.rb", 7)
  assert_raises(SyntaxError, /a\.rb:1: syntax error/) { eval("1 +* 2", nil, "a.rb") }
end

test "a binding keeps the variables that are added to it" do
  place = Class.new { def place(given) = binding }.new.place(1) { :block }
  place.eval("added = given + 1")
  place.local_variable_set(:set, 3)
  assert_equal [%i[added given set], [1, 2, 3, :block]],
               [place.local_variables.sort, place.eval("[given, added, set, yield]")]
  assert_raises(NameError) { place.local_variable_get(:absent) }
end

test "instance_eval and class_eval choose self and where def goes" do
  klass = Class.new { const_set(:INNER, 4) }
  object = klass.new
  klass.class_eval { def from_block = :instance }
  klass.class_eval("def from_string = INNER")
  object.instance_eval { def own = @value }
  object.instance_exec(6) { |value| @value = value }
  assert_equal [:instance, 4, 6, [:own]], [object.from_block, object.from_string, object.own, object.singleton_methods]
  assert_equal [4, 6], object.instance_eval("[INNER, @value]")
end

test "define_method makes a lambda of its block" do
  object = Class.new { define_method(:pair) { |a, b = 2| return [__method__, a, b] } }.new
  assert_equal [:pair, 1, 2], object.pair(1)
  assert_raises(ArgumentError) { object.pair }
end

test "the same text means what it should in each place, each time" do
  one = 1
  assert_equal [1, 2, 3], ((1..3).map { |step| eval("one * step") })
  assert_equal %w[local-variable method], [eval("defined?(p)", proc { |p| binding }.call), eval("defined?(p)")]
  assert_equal [/0/, /1/, /2/], (3.times.map { |turn| eval('/#{turn}/o') })
  classes = [1, 2, 3].map { |number| Class.new { const_set(:N, number) } }
  assert_equal [1, 2, 3], (classes.map { |klass| klass.class_eval("N") })
  assert_equal [1, 1, 1], (3.times.map { eval("fresh = (fresh || 0) + 1") })
  assert_equal [one, 2], ([1, 2].map { |line| eval("__LINE__", nil, "a.rb", line) })
end

test "a visibility chosen in an eval ends with it" do
  klass = Class.new do
    eval("private; def hidden = 1")
    def shown = 2
  end
  assert_equal [[:shown], [:hidden]], [klass.public_instance_methods(false), klass.private_instance_methods(false)]
end

test "instance_eval of a string keeps the caller's class variables" do
  receiver = Class.new { class_variable_set(:@@where, :receiver) }.new
  reader = Class.new { class_variable_set(:@@where, :caller) }
  assert_equal :caller, reader.class_eval("receiver.instance_eval('@@where')")
  assert_same Kernel, Kernel.eval("self")
end

def zero_local(name, &scope) = scope.binding.local_variable_set(name, 0)
def read_around_a_call(price) = [price, zero_local(:price) {}, price]

test "an operand is read before a later call changes it through a block's binding" do
  4.times { assert_equal [7, 0, 0], read_around_a_call(7) }
end
