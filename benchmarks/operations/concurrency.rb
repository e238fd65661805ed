# Fibers, threads and what they wait on.
require "monitor"
require "timeout"

def repeating(name, size: 1000, &step) = operation(name, size: size) { |count| -> { Array.new(count, &step) } }

operation "Fiber#resume" do |size|
  lambda do
    fiber = Fiber.new { size.times { |number| Fiber.yield(number) } }
    Array.new(size + 1) { fiber.resume }
  end
end

operation "Mutex#synchronize" do |size|
  lock = Mutex.new
  -> { Array.new(size) { |number| lock.synchronize { number } } }
end

monitor = Monitor.new
queue = Queue.new

repeating("Fiber.new", size: 100) { |number| Fiber.new { number }.resume }
repeating("Fiber.[] and .[]=") { |number| (Fiber[:key] = number) + Fiber[:key] }
repeating("Thread.new and #value", size: 10) { |number| Thread.new { number }.value }
repeating("Thread#[] and #[]=") { |number| (Thread.current[:key] = number) + Thread.current[:key] }
repeating("Thread#key?") { Thread.current.key?(:key) }
repeating("Thread#thread_variable_set") { |number| Thread.current.thread_variable_set(:key, number) }
repeating("Thread#thread_variable_get") { Thread.current.thread_variable_get(:missing) }
repeating("Thread.handle_interrupt") { |number| Thread.handle_interrupt(Exception => :never) { number } }
repeating("Mutex.new") { Mutex.new.locked? }
repeating("Monitor#synchronize") { |number| monitor.synchronize { monitor.synchronize { number } } }
repeating("Queue#push and #pop") { |number| queue.push(number).pop }
repeating("Timeout.timeout", size: 50) { |number| Timeout.timeout(10) { number } }

operation "SizedQueue between threads", size: 100 do |size|
  lambda do
    channel = SizedQueue.new(4)
    Thread.new { size.times { |number| channel << number } }
    Array.new(size) { channel.pop }
  end
end

operation "ConditionVariable between threads", size: 100 do |size|
  lock = Mutex.new
  changed = ConditionVariable.new
  lambda do
    turn = 0
    players = [0, 1].map do |parity|
      Thread.new do
        size.times do
          lock.synchronize do
            changed.wait(lock) until turn % 2 == parity
            turn += 1
            changed.signal
          end
        end
      end
    end
    players.each(&:join) && turn
  end
end
