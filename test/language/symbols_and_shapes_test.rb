# What the runtime makes from a program's data must not pile up, and must stay right when it is reclaimed.

def churn_symbols(prefix, count) = count.times { |number| "#{prefix} #{number}".to_sym }

test "symbols that nothing holds are collected" do
  GC.start
  before = Symbol.all_symbols.size
  churn_symbols("passing", 3000)
  300.times { |number| "asked_#{number}".then { |name| respond_to?(name) || name.to_sym.to_proc } }
  GC.start
  assert Symbol.all_symbols.size - before < 200
end

test "a symbol lives while a value, a method, a constant or a variable has it" do
  holder = Class.new { define_method("made_#{1 + 1}") { :called } }
  holder.const_set("Made#{1 + 1}", 7)
  object = holder.new
  object.instance_variable_set("@made_#{1 + 1}", 8)
  held = ["in array #{1 + 1}".to_sym, { "key #{1 + 1}".to_sym => 1 }, "proc #{1 + 1}".to_sym.to_proc]
  id = "asked for its id #{1 + 1}".to_sym.object_id
  GC.start
  churn_symbols("filler", 500)
  assert_equal %w[made_2 Made2 @made_2],
               [*holder.instance_methods(false), *holder.constants, *object.instance_variables].map(&:name)
  assert_equal ["in array 2", 1], [held[0].name, held[1]["key #{1 + 1}".to_sym]]
  assert_same held[2], "proc #{1 + 1}".to_sym.to_proc
  assert_equal id, "asked for its id #{1 + 1}".to_sym.object_id
end

class Varied
  attr_accessor :first, :last

  def describe = [@first, @last, defined?(@absent)]
end

def vary(object, names) = names.each_with_index { |name, index| object.instance_variable_set(name, index) }

test "objects stay right once their class has run out of shapes" do
  random = Random.new(12)
  pool = Array.new(40) { |number| :"@v#{number}" }
  400.times { vary(Varied.new, pool.sample(8, random: random)) }
  20.times do
    names = pool.sample(8, random: random)
    object = Varied.new
    vary(object, names)
    object.first = 1
    object.last = 2
    object.last += 1
    assert_equal [1, 3, nil], object.describe
    assert_equal [*names, :@first, :@last], object.instance_variables

    copy = object.clone
    assert_equal [0, 6], [copy.remove_instance_variable(names[0]), copy.remove_instance_variable(names[6])]
    copy.first = :changed
    def copy.own = @last
    assert_equal [*names[1..5], names[7], :@first, :@last], copy.instance_variables
    assert_equal [3, 1, 6], [copy.own, object.first, object.instance_variable_get(names[6])]
    assert_equal [1, 3, nil], Marshal.load(Marshal.dump(object)).describe
    assert_raises(FrozenError) { object.freeze.last = 4 }
  end
end
