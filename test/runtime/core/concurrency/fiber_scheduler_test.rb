require_relative "../../../support/scratch"

module FiberSchedulerTest
  # The least that will do: one loop around IO.select.
  class Scheduler
    attr_reader :hooks

    def initialize
      @hooks = []
      @deadlines = {}
      @readers = {}
      @writers = {}
      @unblocked = []
    end

    def fiber(&) = Fiber.new(&).tap(&:resume)
    def kernel_sleep(seconds = nil) = pause(:kernel_sleep, seconds)
    def block(_blocker, timeout = nil) = pause(:block, timeout)
    def unblock(_blocker, fiber) = @unblocked << fiber
    def fiber_interrupt(fiber, error) = fiber.raise(error)

    def io_wait(io, events, timeout)
      waiting = events.anybits?(IO::READABLE) ? @readers : @writers
      waiting[io] = Fiber.current
      pause(:io_wait, timeout) && events
    ensure
      waiting.delete(io)
    end

    def close
      until @deadlines.empty?
        readable, writable = IO.select(@readers.keys, @writers.keys, nil, 0.001)
        ready = @unblocked.slice!(0..) + @readers.values_at(*readable) + @writers.values_at(*writable)
        ready.each { |fiber| fiber.resume(true) if @deadlines.key?(fiber) }
        fiber, deadline = @deadlines.min_by { |_fiber, time| time }
        fiber.resume(false) if fiber && deadline <= now
      end
    end

    private

    def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)

    def pause(hook, timeout)
      @hooks << hook
      @deadlines[Fiber.current] = now + (timeout || Float::INFINITY)
      Fiber.yield
    ensure
      @deadlines.delete(Fiber.current)
    end
  end

  # What the block's fibers logged, and the hooks that they used.
  def self.run
    scheduler = Scheduler.new
    log = []
    Thread.new do
      Fiber.set_scheduler(scheduler)
      yield log
    end.join
    [log, scheduler.hooks.uniq]
  end
end

test "a fiber scheduler has to have the basic hooks" do
  assert_equal "Scheduler must implement #block", assert_raises(ArgumentError) { Fiber.set_scheduler(Object.new) }.message
  assert_equal "No scheduler is available!", assert_raises(RuntimeError) { Fiber.schedule { 1 } }.message
end

test "only a non-blocking fiber has a current scheduler" do
  log, = FiberSchedulerTest.run do |seen|
    seen << Fiber.scheduler.class << Fiber.current_scheduler
    Fiber.schedule { seen << Fiber.current_scheduler.class << Fiber.blocking { Fiber.current_scheduler } }
  end
  assert_equal [FiberSchedulerTest::Scheduler, nil, FiberSchedulerTest::Scheduler, nil], log
end

test "scheduled fibers sleep side by side, and finish when their thread ends" do
  result = FiberSchedulerTest.run do |log|
    2.times { Fiber.schedule { (log << :asleep) && sleep(0.001) && (log << :awake) } }
    log << :started
  end
  assert_equal [%i[asleep asleep started awake awake], [:kernel_sleep]], result
end

test "scheduled fibers fill and drain a pipe" do
  reader, writer = IO.pipe
  result = FiberSchedulerTest.run do |log|
    Fiber.schedule { log << reader.read.size }
    Fiber.schedule { writer.write("x" * 300_000) && writer.close }
  end
  assert_equal [[300_000], [:io_wait]], result
ensure
  reader.close
end

test "scheduled fibers wait for queues" do
  queue = SizedQueue.new(1)
  result = FiberSchedulerTest.run do |log|
    Fiber.schedule { log << queue.pop(timeout: 0.001) }
    Fiber.scheduler.close
    Fiber.schedule { 3.times { queue << it } }
    Fiber.schedule { 3.times { log << queue.pop } }
  end
  assert_equal [[nil, 0, 1, 2], [:block]], result
end

test "scheduled fibers share a mutex and a condition variable" do
  mutex = Mutex.new
  condition = ConditionVariable.new
  log, = FiberSchedulerTest.run do |seen|
    Fiber.schedule { mutex.synchronize { condition.wait(mutex) && (seen << :woken) } }
    Fiber.schedule { mutex.synchronize { sleep(0.001) && (seen << :first) } }
    Fiber.schedule { mutex.synchronize { condition.signal && (seen << :second) } }
  end
  assert_equal %i[first second woken], log
end

test "a scheduled fiber joins a thread and waits for a process" do
  queue = Queue.new
  log, = FiberSchedulerTest.run do |seen|
    Fiber.schedule { seen << Thread.new { queue.pop }.value }
    Fiber.schedule { queue << Process.wait2(spawn("sleep 0.01; exit 3"))[1].exitstatus }
  end
  assert_equal [3], log
end

test "a scheduled fiber waits for another's autoload" do
  in_scratch_folder do
    File.write("slow.rb", "sleep 0.002; FiberSchedulerTest::Slow = :loaded")
    FiberSchedulerTest.autoload(:Slow, File.expand_path("slow.rb"))
    log, = FiberSchedulerTest.run { |seen| 2.times { Fiber.schedule { seen << FiberSchedulerTest::Slow } } }
    assert_equal %i[loaded loaded], log
  end
end
