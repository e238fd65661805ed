require_relative "../../support/extension"
require TestExtension.probe
require "io/nonblock"
require "timeout"

def blocking_pipe = IO.pipe.each { |side| side.nonblock = false }

test "other threads run, collect and answer while one blocks in C" do
  reader, writer = blocking_pipe
  readers = Array.new(3) { |index| Thread.new { ["kept#{index}", Probe.read_blocking(reader)] } }
  Thread.pass until readers.all?(&:stop?)
  GC.start
  assert_match(/read_blocking/, readers[0].backtrace.first)
  writer.write("aaa")
  assert_equal [["kept0", 97], ["kept1", 97], ["kept2", 97]], readers.map(&:value)
end

test "the main thread blocks in C until another one writes" do
  reader, writer = blocking_pipe
  Thread.new { writer.write("b") }
  assert_equal 98, Probe.read_blocking(reader)
end

test "a blocking call is interrupted by Timeout, kill and a signal" do
  reader, _writer = blocking_pipe
  assert_raises(Timeout::Error) { Timeout.timeout(0.01) { Probe.read_blocking(reader) } }
  assert_raises(Timeout::Error) { Timeout.timeout(0.01) { Probe.spin } }
  thread = Thread.new { Probe.spin }
  Thread.pass until thread.stop?
  assert_nil thread.kill.value
  previous = trap(:USR1) { raise IOError, "signalled" }
  Thread.new { sleep 0.01 and Process.kill(:USR1, Process.pid) }
  assert_raises(IOError, "signalled") { Probe.spin }
  trap(:USR1, previous)
end

test "each thread finds its own thread-local state throughout a call" do
  threads = Array.new(4) do |index|
    Thread.new do
      [0, 2000, 0, 500].map do |microseconds|
        seen = nil
        [*Probe.keep_state(index, microseconds) { |state| Thread.pass or seen = state }, seen]
      end
    end
  end
  assert_equal Array.new(4) { [[_1] * 3] * 4 }, threads.map(&:value)
end

test "a child can block in C after a fork in the middle of another thread's call" do
  reader, writer = blocking_pipe
  thread = Thread.new { Probe.read_blocking(reader) }
  Thread.pass until thread.stop?
  child = fork do
    own_reader, own_writer = blocking_pipe
    Thread.new { own_writer.write("\x07") }
    exit!(Probe.read_blocking(own_reader))
  end
  writer.write("c")
  assert_equal [7, 99], [Process.wait2(child)[1].exitstatus, thread.value]
end

test "C waits for descriptors, makes an IO of one, and starts a thread" do
  quiet, _unused = IO.pipe
  reader, writer = IO.pipe
  assert_equal [], Probe.select_readable([quiet, reader], 0.001)
  copy = Probe.wrap_descriptor(writer.fileno)
  thread = Probe.start_thread { copy.write("x") }
  assert_equal [[reader], 1], [Probe.select_readable([quiet, reader], 60), thread.value]
  assert_equal [1, false], [reader, quiet].map { Probe.call(:rb_io_wait, "vvvv", _1, 1, 0) }
  assert_raises(IOError, "closed stream") { Probe.select_readable([quiet.tap(&:close)], 0) }
end
