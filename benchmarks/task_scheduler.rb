# Objects with state: tasks of several kinds pass messages under a scheduler with priorities.

Message = Struct.new(:sender, :payload, :hops)

class Task
  attr_reader :priority

  def initialize(scheduler, priority:)
    @scheduler = scheduler
    @priority = priority
    @inbox = []
    @state = :waiting
  end

  def deliver(message)
    @inbox << message
    wake if @state == :waiting
  end

  def run
    handle(@inbox.shift)
    @inbox.empty? ? @state = :waiting : wake
  end

  private

  def wake
    @state = :ready
    @scheduler.enqueue(self)
  end

  def pass(target, message, payload = message.payload)
    target.deliver(Message.new(message.sender, payload, message.hops + 1))
  end
end

class Client < Task
  attr_reader :checksum

  def initialize(scheduler, server, requests)
    super(scheduler, priority: 2)
    @server = server
    @requests = requests
    @checksum = 0
  end

  def handle(reply)
    @checksum = (@checksum * 31 + reply.payload + reply.hops) % 1_000_003
    @server.deliver(Message.new(self, @checksum, 0)) if (@requests -= 1) >= 0
  end
end

class Balancer < Task
  def initialize(scheduler, workers)
    super(scheduler, priority: 0)
    @workers = workers
  end

  def handle(message) = pass(@workers[message.payload % @workers.size], message)
end

class Worker < Task
  def initialize(scheduler, &job)
    super(scheduler, priority: 1)
    @job = job
  end

  def handle(message) = pass(message.sender, message, @job.call(message.payload))
end

class Cache < Task
  def initialize(scheduler, backend)
    super(scheduler, priority: 1)
    @backend = backend
    @seen = Array.new(64)
  end

  def handle(message)
    slot = message.payload % @seen.size
    key = message.payload % 256
    pass(@seen[slot] == key ? message.sender : @backend, message)
    @seen[slot] = key
  end
end

class Scheduler
  def initialize
    @queues = Array.new(3) { [] }
  end

  def enqueue(task) = @queues[task.priority] << task

  def run
    while (queue = @queues.find { |tasks| !tasks.empty? })
      queue.shift.run
    end
  end
end

scheduler = Scheduler.new
workers = [
  Worker.new(scheduler) { |number| number * 7 + 1 },
  Worker.new(scheduler) { |number| number ^ (number >> 3) },
  Worker.new(scheduler, &:succ)
]
front = Cache.new(scheduler, Balancer.new(scheduler, workers))
clients = Array.new(20) { Client.new(scheduler, front, 40_000) }
clients.each_with_index { |client, index| client.deliver(Message.new(nil, index, 0)) }
scheduler.run
checksum = clients.sum(&:checksum)

puts checksum
abort "wrong result" unless checksum == 9_271_648
