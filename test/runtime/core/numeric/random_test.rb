test "a seed gives CRuby's sequence" do
  random = Random.new(42)
  assert_equal 0.3745401188473625, random.rand
  assert_equal [92, 14, 71, 60], Array.new(4) { random.rand(100) }
  assert_equal 1.5968501614769965, random.rand(1.0..2.0)
  assert_equal 115571729212847882237142, random.rand(2**80)
  assert_equal [74, 145, 222], random.bytes(3).bytes
  assert_equal [1, 2, 6, 4, 5, 3], (1..6).to_a.shuffle(random: random)
  assert_equal [21, 2, 26], (1..30).to_a.sample(3, random: random)
  assert_equal 772, Random.new(2**70).rand(1000)
  assert(random.dup.rand == random.rand)
  assert(Marshal.load(Marshal.dump(random)) == random)
  assert_raises(ArgumentError, "invalid argument - 0") { random.rand(0) }
end
