# Branches, loops, and every way out of a piece of code.

module ControlSamples
  module_function

  def first_even(list) = list.each { |n| return n if n.even? }
  def orphan_return = proc { return 1 }
  def keep(&block) = block
  def recurse = recurse + 1

  def logged(log)
    yield
  rescue ArgumentError, TypeError => e
    log << e.class
  else
    log << :else
  ensure
    log << :ensure
  end
end

test "case and flip-flops" do
  kinds = [1, 5, "s", nil, 2.0].map do |value|
    case value
    when 1, *[2, 3] then :listed
    when 4..6 then :range
    when String, nil then :other
    end
  end
  assert_equal %i[listed range other other listed], kinds
  assert_equal [2, 3, 4, 6], ((1..7).select { |n| true if (n == 2)..(n == 4) or (n == 6)..(n == 6) })
end

test "loops" do
  seen = []
  for a, b in [[1, 2], [3, 4]] do seen << (a + b) end
  begin seen << :once end while false
  repeated = false
  [0].each do |n|
    seen << n
    redo if (repeated = !repeated)
  end
  assert_equal [[3, 7, :once, 0, 0], 3], [seen, a]
  assert_equal [:out, 2, [0, 2]],
               [(break :out while true), ControlSamples.first_even([1, 2]), [1, 2].map { |n| next 0 if n == 1; n }]
  items = [1].each
  assert_equal [1], (loop { items.next })
end

test "rescue, else and ensure" do
  log = []
  ControlSamples.logged(log) { raise TypeError }
  ControlSamples.logged(log) { 1 }
  catch(:away) { ControlSamples.logged(log) { throw :away } }
  ControlSamples.logged(log) { break }
  assert_equal [TypeError, :ensure, :else, :ensure, :ensure, :ensure], log
  assert_nil $!
end

test "retry and causes" do
  attempts = 0
  error = assert_raises(KeyError) do
    raise "attempt #{attempts += 1}"
  rescue RuntimeError
    retry if attempts < 3
    raise KeyError
  end
  assert_equal "attempt 3", error.cause.message
end

test "jumps with nowhere to go" do
  assert_equal :return, assert_raises(LocalJumpError) { ControlSamples.orphan_return.call }.reason
  assert_equal :break, assert_raises(LocalJumpError) { ControlSamples.keep { break }.call }.reason
  assert_raises(UncaughtThrowError, "uncaught throw :nowhere") { throw :nowhere }
end

test "a stack overflow can be rescued, in any fiber" do
  assert_raises(SystemStackError) { ControlSamples.recurse }
  assert_raises(SystemStackError) { Fiber.new { ControlSamples.recurse }.resume }
end
