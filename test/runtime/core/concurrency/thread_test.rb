# Threads and their tools, signals and TracePoint.

test "a thread has a value or an error" do
  assert_equal 3, Thread.new(1, 2) { |a, b| a + b }.value
  failing = Thread.new do
    Thread.current.report_on_exception = false
    raise IOError
  end
  assert_raises(IOError) { failing.join }
  assert_nil failing.status
end

test "a busy thread is preempted, and can be killed" do
  log = []
  busy = Thread.new do
    log << :started
    nil while log
  ensure
    log << :ensure
  end
  sleep 0.01 while log.empty?
  assert_nil busy.join(0.01)
  assert_equal [false, %i[started ensure]], [busy.kill.join.status, log]
end

test "queues block until there is something to take, or room" do
  queue = SizedQueue.new(1)
  consumer = Thread.new { Array.new(4) { queue.pop } }
  3.times { |n| queue << n }
  queue.close
  assert_equal [0, 1, 2, nil], consumer.value
  assert_nil Queue.new.pop(timeout: 0.01)
end

test "mutexes, condition variables and monitors" do
  mutex = Mutex.new
  condition = ConditionVariable.new
  ready = false
  waiter = Thread.new { mutex.synchronize { condition.wait(mutex) until ready } }
  Thread.pass until waiter.stop?
  mutex.synchronize { ready = condition.signal }
  assert waiter.join(10)
  assert_raises(ThreadError, "deadlock; recursive locking") { mutex.synchronize { mutex.lock } }
  monitor = Monitor.new
  assert_equal 1, (monitor.synchronize { monitor.synchronize { 1 } })
end

test "handle_interrupt defers an exception" do
  log = []
  assert_raises(IOError) do
    Thread.handle_interrupt(IOError => :never) do
      Thread.current.raise(IOError)
      log << Thread.pending_interrupt?
    end
  end
  assert_equal [true], log
end

test "trap" do
  received = nil
  previous = trap("USR1") { |number| received = Signal.signame(number) }
  Process.kill("USR1", Process.pid)
  sleep 0.01 until received
  assert_equal %w[USR1 DEFAULT], [received, previous]
ensure
  trap("USR1", "DEFAULT")
end

test "TracePoint follows calls, lines and exceptions" do
  object = Class.new { def traced = (raise "x" rescue 7) }.new
  events = []
  TracePoint.new(:call, :return, :raise) { |point| events << [point.event, point.method_id] }.enable { object.traced }
  assert_equal [%i[call traced], %i[raise traced], %i[return traced]], events
  values = []
  trace = TracePoint.new(:return) { |point| values << point.return_value }
  trace.enable(target: object.method(:traced)) { object.traced }
  assert_equal [7], values
end

test "exit in a thread is raised in the main thread" do
  error = assert_raises(SystemExit) do
    Thread.new { exit 42 }
    sleep 5
  end
  assert_equal 42, error.status
end

test "thread locals belong to a fiber, and nil removes one" do
  Thread.current[:local] = 1
  assert_equal [1, nil], [Thread.current["local"], Fiber.new { Thread.current[:local] }.resume]
  Thread.current[:local] = nil
  refute Thread.current.key?(:local)
end

test "threads that one method starts do not share its last match" do
  "main" =~ /\w+/
  threads = %w[one two].map do |word|
    Thread.new do
      before = $~
      word =~ /\w+/
      3.times { Thread.pass }
      [before, $&]
    end
  end
  assert_equal [[nil, "one"], [nil, "two"]], threads.map(&:value)
  assert_equal "main", $&
end

test "a short piece of work at the start of a thread's turn is not interrupted" do
  turns = 0
  other = Thread.new do
    loop do
      turns += 1
      Thread.pass
    end
  end
  interrupted = 60.times.count do
    Thread.pass
    before = turns
    deadline = Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID) + 0.003
    nil until Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID) > deadline
    turns != before
  end
  other.kill.join
  assert interrupted <= 5, "#{interrupted} of 60 were interrupted"
end
