# Exceptions, their backtraces and reports, and warnings.

module ExceptionSamples
  def self.fail_inside = [1].each { raise "inside" }
end

test "a backtrace shows core methods at the place of their call" do
  error = assert_raises(RuntimeError) { ExceptionSamples.fail_inside }
  assert_equal ["block in ExceptionSamples.fail_inside", "Array#each", "ExceptionSamples.fail_inside"],
               error.backtrace_locations.first(3).map(&:label)
  assert_equal "#{__FILE__}:4:in 'Array#each'", error.backtrace[1]
  assert_equal __LINE__, caller_locations(0, 1)[0].lineno
end

test "the forms of raise" do
  assert_raises(RuntimeError, "") { raise }
  assert_raises(TypeError, "exception class/object expected") { raise 1 }
  error = assert_raises(IOError, "second") { raise IOError.new("first"), "second", ["a:1"], cause: KeyError.new }
  assert_equal [["a:1"], KeyError], [error.backtrace, error.cause.class]
end

test "reports" do
  error = RuntimeError.new("one\ntwo")
  error.set_backtrace(["a.rb:1", "b.rb:2"])
  assert_equal "a.rb:1: one (RuntimeError)\ntwo\n\tfrom b.rb:2\n", error.full_message(highlight: false)
  assert_equal ['#<RuntimeError:"one\ntwo">', "#<IOError: IOError>"], [error.inspect, IOError.new.inspect]
  assert_equal [3, 15, "SIGTERM"],
               [SystemExit.new(3).status, SignalException.new("TERM").signo, SignalException.new(15).message]
end

test "warn writes lines to $stderr" do
  written = []
  sink = Object.new
  sink.define_singleton_method(:write) { |text| written << text }
  $stderr = sink
  warn "a", ["b\n"]
  warn "c", uplevel: 0
  assert_equal ["a\nb\n", "#{__FILE__}:#{__LINE__ - 1}: warning: c\n"], written
ensure
  $stderr = STDERR
end

test "raise gives the backtrace to a class's own set_backtrace" do
  shortened = Class.new(StandardError) { def set_backtrace(lines) = super(lines.first(1)) }
  assert_equal 1, assert_raises(shortened) { raise shortened }.backtrace.size
end

test "a backtrace has the core methods between the program's own frames" do
  labels = lambda do |&action|
    action.call
  rescue StandardError => e
    e.backtrace_locations.map(&:label).drop_while { it.start_with?("block") }.take_while { !it.start_with?("block") }
  end
  assert_equal ["Array#each", "Enumerable#each_with_index"], labels.call { [1].each_with_index { raise } }
  assert_equal ["Array#each", "Enumerable#group_by"], labels.call { [1].group_by { raise } }
  assert_equal ["Range#each", "Enumerable#map"], labels.call { (1..2).map { raise } }
  assert_equal ["Array#map", "Enumerator#with_index"], labels.call { [1].map.with_index { raise } }
  assert_equal ["Integer#times", "Enumerator#each", "Enumerable#map"], labels.call { 2.times.map { raise } }
  assert_equal ["Integer#/", "Kernel#public_send"], labels.call { 1.public_send(:/, 0) }
  assert_equal ["File#initialize", "IO.open"], labels.call { File.open("/no/such/file") }
end

test "a conversion that gives the wrong class names both" do
  stub = Struct.new(:to_ary).set_temporary_name("stub").new(1)
  assert_equal "can't convert stub to Array (stub#to_ary gives Integer)", assert_raises(TypeError) { [] + stub }.message
end

test "a full message numbers its frames from the bottom" do
  error = assert_raises(RuntimeError) { raise RuntimeError, "text", %w[a:1 b:2] }
  assert_equal "Traceback (most recent call last):\n\t1: from b:2\na:1: text (RuntimeError)\n",
               error.full_message(highlight: false, order: :bottom)
end

test "a backtrace names the core method that the program called" do
  labels = ->(&action) { assert_raises(StandardError, &action).backtrace_locations.map(&:label) }
  assert labels.call { Pathname("/no/such/file").read }.include?("Pathname#read")
  assert labels.call { File.new("a", "r", 0, 1, 2) }.include?("File#initialize")
end
