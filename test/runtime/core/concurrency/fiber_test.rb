# Fiber.

test "values pass both ways" do
  fiber = Fiber.new { |a, b| Fiber.yield(Fiber.yield(a + b) * 2, 0) }
  assert_equal [3, [10, 0], :last, false], [fiber.resume(1, 2), fiber.resume(5), fiber.resume(:last), fiber.alive?]
  assert_raises(FiberError, "attempt to resume a terminated fiber") { fiber.resume }
end

test "raise and kill run ensure clauses" do
  log = []
  raised, killed = Array.new(2) do
    Fiber.new do
      Fiber.yield
    ensure
      log << $!&.message
    end.tap(&:resume)
  end
  assert_raises(RuntimeError, "stop") { raised.raise("stop") }
  killed.kill
  assert_equal ["stop", nil], log
end

test "transfer, storage and catch belong to one fiber" do
  home = Fiber.current
  assert_equal 1, Fiber.new { home.transfer(1) }.transfer
  assert_equal [1, nil], [Fiber.new(storage: { a: 1 }) { Fiber.new { Fiber[:a] }.resume }.resume, Fiber[:a]]
  catch(:outer) { assert_raises(UncaughtThrowError) { Fiber.new { throw :outer }.resume } }
end

test "suspended fibers keep their objects through a collection" do
  fibers = Array.new(200) { |n| Fiber.new { [n.to_s * 3].tap { Fiber.yield } }.tap(&:resume) }
  GC.start
  assert_equal ["199199199"], fibers.map(&:resume).last
end

test "what only a suspended fiber holds survives collections" do
  fibers = Array.new(20) do
    Fiber.new do
      text = "start"
      loop { text = "#{text[0]}#{Fiber.yield(text.dup)}" }
    end
  end
  fibers.each(&:resume)
  4.times do |round|
    GC.start(full_mark: false)
    assert_equal ["s#{round}"], fibers.map { |fiber| fiber.resume(round) }.uniq
  end
end
