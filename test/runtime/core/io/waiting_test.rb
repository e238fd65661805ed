# Streams that have to wait, while other threads go on.
require "io/nonblock"
require "socket"

LARGE = ("x" * 2_000_000).freeze

def parked(&work)
  thread = Thread.new(&work)
  thread.report_on_exception = false
  Thread.pass until thread.stop?
  thread
end

test "starting a process neither cuts short nor waits for a parked write" do
  [-> { system("true") }, -> { Process.wait(fork { exit!(0) }) }].product([true, false]) do |start, sync|
    reader, writer = IO.pipe
    writer.sync = sync
    thread = parked { writer.write(LARGE).tap { writer.close } }
    start.call
    assert_equal [LARGE.size] * 2, [reader.read.size, thread.value]
    reader.close
  end
end

test "starting a process leaves a failure to write for close to report" do
  file = File.open("/dev/full", "w")
  file.write("important")
  system("true")
  assert_raises(Errno::ENOSPC) { file.close }
  assert file.closed?
end

test "a reader does not wait for a writer of the same stream" do
  IO.popen(["cat"], "r+") do |stream|
    writer = parked { stream.write(LARGE) }
    assert_equal [LARGE.size] * 2, [stream.read(LARGE.size).size, writer.value]
  end
end

test "the rest of a write that timed out is never sent, and close does not wait for it" do
  near, far = UNIXSocket.pair
  near.timeout = 0.01
  assert_raises(IO::TimeoutError) { near.write(LARGE) }
  near.close
  assert far.read.size.between?(1, LARGE.size - 1)
  far.close
end

test "closing a stream ends the waits of other threads" do
  near, far = UNIXSocket.pair
  threads = [parked { near.write(LARGE) }, parked { near.read(1) }]
  near.close
  threads.each { |thread| assert_raises(IOError) { thread.join } }
  far.close
end

test "a blocking descriptor parks only its thread" do
  IO.pipe do |reader, writer|
    reader.nonblock = writer.nonblock = false
    thread = parked { reader.read(LARGE.size) }
    writer.write(LARGE)
    assert_equal [LARGE.size, false], [thread.value.size, reader.nonblock?]
  end
  TCPServer.open("127.0.0.1", 0) do |server|
    server.nonblock = false
    thread = parked { server.accept.then { |client| client.read.tap { client.close } } }
    TCPSocket.open("127.0.0.1", server.addr[1]) { |client| client.write("hi") }
    assert_equal ["hi", :wait_readable], [thread.value, server.accept_nonblock(exception: false)]
  end
end

test "select takes lists that are longer than the limit on open files" do
  limits = Process.getrlimit(:NOFILE)
  IO.pipe do |reader, writer|
    writer.write("x")
    Process.setrlimit(:NOFILE, 256, limits[1])
    assert_equal [300, 0, 0], IO.select([reader] * 300, nil, [reader] * 300, 1).map(&:size)
  ensure
    Process.setrlimit(:NOFILE, *limits)
  end
end

test "a String cannot be changed while a read waits to fill it" do
  IO.pipe do |reader, writer|
    buffer = +""
    thread = parked { reader.readpartial(10, buffer) }
    assert_raises(RuntimeError, /temporarily locked/) { buffer << "x" }
    writer.write("abc")
    assert_equal "abc!", thread.value << "!"
  end
end

test "a stateful encoding keeps its state from one write to the next" do
  IO.pipe do |reader, writer|
    writer.set_encoding("ISO-2022-JP")
    writer.print "日", "本"
    writer.close
    assert_equal "\e$BF|K\\\e(B", reader.binmode.read
  end
end

test "a read that never has to wait can still be interrupted" do
  File.open("/dev/zero") do |zeros|
    %i[read gets].each do |name|
      reader = Thread.new { zeros.public_send(name) }
      Thread.pass
      assert_nil reader.kill.value
    end
  end
end

test "a read leaves its buffer alone until there is something to put in it" do
  IO.pipe do |reader, _|
    buffer = +"old"
    parked { reader.read(2, buffer) }.kill.join
    assert_equal "old", buffer
  end
end

test "waiting for a stream that is ready lets a thread whose own input has come run first" do
  [->(io) { io.wait_readable }, ->(io) { IO.select([io]) }].each do |wait|
    (ready, filler), (awaited, sender) = Array.new(2) { IO.pipe }
    filler.write("x")
    reader = Thread.new { awaited.read(1) }
    Thread.pass until reader.stop?
    sender.write("y")
    deadline = Process.clock_gettime(Process::CLOCK_MONOTONIC) + 0.001
    nil until Process.clock_gettime(Process::CLOCK_MONOTONIC) > deadline
    wait.call(ready)
    refute reader.alive? if defined?(RVM) # On CRuby, the system decides.
    assert_equal "y", reader.value
    [ready, filler, awaited, sender].each(&:close)
  end
end
