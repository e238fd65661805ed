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
  assert_equal [%i[added given set], [1, 2, 3, :block]], [place.local_variables.sort, place.eval("[given, added, set, yield]")]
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
