# Work that is quadratic in the number of names takes tens of seconds at this size. So does collecting after each one.
MANY_NAMES = Array.new(GC.stress ? 600 : 60_000) { :"n#{it}" }.freeze

test "an object has very many instance variables" do
  object = Object.new
  names = MANY_NAMES.map { :"@#{it}" }
  names.each_with_index { |name, index| object.instance_variable_set(name, index) }
  assert_equal (0...names.size).to_a, names.map { object.instance_variable_get(it) }
  names.drop(1).reverse_each { object.remove_instance_variable(it) }
  assert_equal [:@n0], object.instance_variables
end

test "objects that share their first instance variables do not see each other's later ones" do
  klass = Class.new
  objects = %w[a b].map do |letter|
    klass.new.tap { |object| 140.times { object.instance_variable_set("@#{it < 70 ? "n" : letter}#{it}", it) } }
  end
  short = klass.new
  40.times { short.instance_variable_set("@n#{it}", it) }
  objects[1].remove_instance_variable(:@n3)
  read = [*objects, short].map { |object| %i[@n3 @n35 @n60 @a90 @b90].map { object.instance_variable_get(it) } }
  assert_equal [[3, 35, 60, 90, nil], [nil, 35, 60, nil, 90], [3, 35, nil, nil, nil]], read
end

test "a Struct or a Data has very many members" do
  pairs = MANY_NAMES.each_with_index.to_h
  struct = Struct.new(*MANY_NAMES, keyword_init: true).new(pairs)
  assert_equal pairs.values, MANY_NAMES.map { struct[it] }
  assert_equal pairs, Data.define(*MANY_NAMES).new(**pairs).to_h
end

test "a method has very many keywords" do
  object = Object.new
  object.instance_eval("def pick(#{MANY_NAMES.map { "#{it}:" }.join(", ")}, **rest) = [n0, #{MANY_NAMES.last}, rest]")
  assert_equal [MANY_NAMES.size - 1, 0, { other: 1 }], object.pick(**MANY_NAMES.reverse.each_with_index.to_h, other: 1)
end

test "eval sees very many variables" do
  place = eval("#{MANY_NAMES.each_with_index.map { |name, index| "#{name} = #{index}" }.join("\n")}\nbinding")
  assert_equal (0...MANY_NAMES.size).to_a, place.eval("[#{MANY_NAMES.join(", ")}]")
end
