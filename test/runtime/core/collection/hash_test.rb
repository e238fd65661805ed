test "entries keep their order through deletion and growth" do
  table = (1..100).to_h { |number| [number, number] }
  table.delete_if { |key, _value| key % 10 != 0 }
  table[5] = :last
  assert_equal [10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 5], table.keys
  assert_equal [10, 10], table.shift
  assert_equal 10, table.size
  assert_equal 5, table.key(:last)
end

test "keys are compared by eql? unless by identity" do
  assert_nil({ 1 => :a }[1.0])
  assert_equal :a, { 0.0 => :a }[-0.0]
  assert_equal :a, { 2**70 => :a }[2**70]
  assert_equal :a, { [1, "x"] => :a }[[1, "x"]]
  assert_nil({ "é" => 1 }["é".b])
  assert_equal 1, { "e" => 1 }["e".b]
  assert({ +"a" => 1 }.keys[0].frozen?)
  assert_nil({ "a" => 1 }.compare_by_identity[+"a"])
end

test "a changed key is found again after rehash" do
  key = [1]
  table = { key => :found }
  key << 2
  assert_equal :found, table.rehash[[1, 2]]
end

test "defaults" do
  assert_equal 5, Hash.new(5)[:a]
  assert_equal 8, Hash.new { |table, key| table[key] = key * 2 }[4]
  assert_raises(KeyError, "key not found: :a") { Hash.new(5).fetch(:a) }
  assert_equal 5, Hash.new(5).merge(a: 1).default
  assert_nil(Hash.new(5).select { true }.default)
  assert_raises(ArgumentError, "wrong number of arguments (given 1, expected 0)") { Hash.new(1) { 2 } }
end

test "hashes are transformed" do
  table = { a: 1, b: 2, c: nil }
  assert_equal({ a: 1, b: 2 }, table.compact)
  assert_equal({ z: 1, "b" => 2, "c" => nil }, table.transform_keys({ a: :z }, &:to_s))
  assert_equal({ a: "1", b: "2", c: "" }, table.transform_values(&:to_s))
  assert_equal({ 1 => :a, 2 => :b, nil => :c }, table.invert)
  assert_equal({ c: nil, a: 1 }, table.slice(:c, :a))
  assert_equal({ b: 2, c: nil }, table.except(:a))
  assert_equal({ a: 6, b: 2, c: nil }, table.merge({ a: 5 }) { |_key, old, new| old + new })
  assert_equal [[1, :a], [2, :b], [nil, :c]], table.map { |key, value| [value, key] }
  assert_equal [:a, :b, :c], table.map(&->(key, _value) { key })
  assert_equal 2, table.count { |_key, value| value }
  assert(table.any? { |_key, value| value == 2 })
  assert(table.all? { |pair| pair.size == 2 })
  assert_equal [:a, :a, :b, :b, :c, :c], table.flat_map { |key, _value| [key, key] }
  assert_equal [:a, 1], table.min_by { |key, _value| key }
  assert_equal [[:a, 0], [:b, 1], [:c, 2]], table.each_with_index.map { |(key, _value), index| [key, index] }
  assert_equal [1, 2], %i[a b].map(&table)
  assert(table >= { a: 1 })
end

test "keys cannot be added during iteration" do
  table = { a: 1, b: 2 }
  assert_raises(RuntimeError, "can't add a new key into hash during iteration") { table.each_key { table[:z] = 0 } }
  assert_raises(RuntimeError, "rehash during iteration") { table.each_key { table.rehash } }
  assert_equal({}, table.each_key { |key| table.delete(key) })
end

test "inspect writes symbols as labels" do
  assert_equal "{a: 1, \"a b\": 2, \"c\" => 3, \"+\": 4, b?: 5}", { a: 1, "a b": 2, "c" => 3, :+ => 4, b?: 5 }.inspect
  assert_equal "{me: {...}}", {}.tap { |table| table[:me] = table }.inspect
end

test "keys chosen to collide are compared only a few times each" do
  comparisons = 0
  key = Struct.new(:code) do
    alias_method :hash, :code
    define_method(:eql?) { |other| (comparisons += 1) && code == other.code }
  end
  table = Array.new(2000) { |number| [key.new(number << 40), number] }.to_h
  assert_equal 1999, table[key.new(1999 << 40)]
  assert comparisons < 10
end

test "holes and shrinking keep the order of what is left" do
  table = (1..1000).to_h { |key| [key, key] }
  random = Random.new(1)
  left = table.keys
  990.times do |step|
    table.delete(left.delete_at(random.rand(left.size)))
    left << table.store(-step, -step) if step % 100 == 0
    assert_equal left, table.keys if step % 7 == 0
  end
  assert_equal left, table.values_at(*left)
end

test "equal Floats are one key by identity" do
  huge = 1e150
  assert_equal 1, { huge * huge => 1 }.compare_by_identity[huge * huge] if defined?(RVM)
  assert_nil({ 0.0 / 0 => 1 }.compare_by_identity[0.0 / 0])
end

test "a String key is copied, in its own encoding" do
  name = +"name"
  tables = [{ name => 1 }, { name.b => 1 }, { name => 1 }]
  name << "d"
  assert_equal [%w[name UTF-8], %w[name ASCII-8BIT], %w[name UTF-8]], tables.map { [it.keys[0], it.keys[0].encoding.name] }
end
