require_relative "../../support/extension"
require TestExtension.probe
require "timeout"

def return_through_c(log)
  Probe.ensuring(-> { log << :return }) { return :returned }
  :fell_through
end

test "raise, break, throw and return cross C frames and run their ensure functions" do
  log = []
  assert_raises(IOError, "out") { Probe.ensuring(-> { log << $!.message }) { Probe.through { raise IOError, "out" } } }
  assert_equal 1, Probe.ensuring(-> { log << :break }) { break 1 }
  assert_equal 2, catch(:tag) { Probe.ensuring(-> { log << :throw }) { throw :tag, 2 } }
  assert_equal :returned, return_through_c(log)
  assert_equal 3, Probe.ensuring(-> { log << :plain }) { 3 }
  assert_equal ["out", :break, :throw, :return, :plain], log
end

test "rb_rescue2 takes only the classes that it names" do
  error = KeyError.new("lost")
  assert_equal [1, error, error], Probe.rescuing(IndexError) { raise error }
  assert_nil $!
  assert_raises(IOError) { Probe.rescuing(IndexError) { raise IOError } }
end

test "what rb_protect stops goes on with rb_jump_tag" do
  log = []
  between = -> { log << :between }
  assert_raises(IOError, "late") { Probe.pausing(between) { raise IOError, "late" } }
  assert_equal 4, Probe.pausing(between) { break 4 }
  assert_equal 5, catch(:tag) { Probe.pausing(between) { throw :tag, 5 } }
  assert_equal [:between] * 3, log
end

test "rb_errinfo has what C has caught, and not what Ruby is rescuing" do
  assert_equal "caught", Probe.swallowing { raise "caught" }.message
  begin
    raise "outer"
  rescue RuntimeError
    assert_nil(Probe.swallowing { 1 })
  end
end

test "a block in C can yield and break, and a Proc in C keeps its data" do
  assert_equal 30, Probe.find(1.., 3) { _1 * 10 }
  lister = Probe.make_proc("data#{1}")
  GC.start
  assert_equal [1, 2, "data1"], lister.call(1, 2)
  assert_equal 6, Probe.catching(:tag) { Probe.call(:rb_throw_obj, "nvv", :tag, 6) }
end

test "a fiber stops and goes on inside C frames" do
  counter = Probe.count(3)
  other = Probe.count(3)
  assert_equal [3, 0, 0, 1, 1, 2], [counter.size, counter.next, other.next, counter.next, other.next, counter.next]
  assert_raises(StopIteration) { counter.next }
end

test "Timeout and Thread#kill unwind C frames" do
  log = []
  assert_raises(Timeout::Error) { Timeout.timeout(0.01) { Probe.ensuring(-> { log << :timeout }) { sleep } } }
  thread = Thread.new { Probe.pausing(-> { log << :killed }) { sleep } }
  Thread.pass until thread.stop?
  thread.kill.join
  assert_equal %i[timeout killed], log
end

test "both sides of a fork return through C frames" do
  child = Probe.through { fork }
  exit!(Probe.sum_of_eight(*1..8)) unless child
  assert_equal 36, Process.wait2(child)[1].exitstatus
end

test "methods in C take their arguments in every form" do
  block = proc {}
  assert_equal [1, nil, [], 2, nil, nil], Probe.scanned(1, 2)
  assert_equal [1, 2, [3, 4], 5, { key: 6 }, block], Probe.scanned(1, 2, 3, 4, 5, key: 6, &block)
  assert_equal (1..40).to_a, Probe.as_array(*1..40)
  assert_equal 37, Probe.scanned(*1..40)[2].size
  assert_raises(ArgumentError, "wrong number of arguments (given 1, expected 2+)") { Probe.scanned(1) }
  assert_raises(ArgumentError, "wrong number of arguments (given 0, expected 8)") { Probe.sum_of_eight }
  assert_equal [1, false], Probe.keywords({ need: 1 })
  assert_raises(ArgumentError, "missing keyword: :need") { Probe.keywords({ may: 1 }) }
  assert_raises(ArgumentError, "unknown keyword: :odd") { Probe.keywords({ need: 1, odd: 2 }) }
  assert_equal 7, (Probe.setting = 7)
end

test "a method in C calls super" do
  klass = Class.new { def greet(name) = "hello #{name}" }.prepend(Probe::Loud)
  assert_equal "hello you!", klass.new.greet("you")
  assert_raises(NoMethodError, /super/) { Object.new.extend(Probe::Loud).greet }
end

test "a fiber has room for C code, and endless recursion raises" do
  assert_equal 300, Fiber.new { Probe.recurse(300) }.resume
  endless = proc { Probe.through(&endless) }
  assert_raises(SystemStackError) { Fiber.new(&endless).resume }
end
