# Queue, SizedQueue and ConditionVariable.

module RVM
  # The threads and fibers that are waiting for `blocker`, in the order that they came.
  class WaitList
    def self.deadline(non_block, timeout)
      return Float::INFINITY if timeout.nil?
      raise ArgumentError, "can't set a timeout if non_block is enabled" if non_block

      Primitive.deadline_after(timeout)
    end

    def initialize(blocker)
      @blocker = blocker
      @waiters = []
    end

    def size = @waiters.size

    def enlisted
      waiter = Primitive.current_waiter
      @waiters << waiter
      yield
    ensure
      @waiters.delete(waiter)
    end

    # False if the deadline had already passed.
    def wait(deadline)
      return false if deadline <= Primitive.monotonic_time

      enlisted { Primitive.block_on(@blocker, deadline) }
      true
    end

    def wake_one
      return if @waiters.empty?

      waiter = @waiters.shift
      waiter = @waiters.shift until waiter.nil? || waiter.alive?
      Primitive.unblock(waiter, @blocker) if waiter
    end

    # A scheduler may run a waiter at once, and it may come back to wait again.
    def wake_all = size.times { wake_one }
  end
end

class ClosedQueueError < StopIteration; end

class Thread
  class Queue
    def initialize(items = (no_items = true))
      @__items = []
      @__takers = RVM::WaitList.new(self)
      @__closed = false
      return if no_items
      raise TypeError, "can't convert #{items.class} into Array" unless Primitive.responds_to?(items, :to_a)

      array = items.to_a
      unless Primitive.array?(array)
        raise TypeError, "can't convert #{items.class} to Array (#{items.class}#to_a gives #{array.class})"
      end

      @__items.concat(array)
    end

    def push(item)
      raise ClosedQueueError, "queue closed" if @__closed

      @__items << item
      @__takers.wake_one
      self
    end
    alias << push
    alias enq push

    def pop(non_block = false, timeout: nil)
      deadline = RVM::WaitList.deadline(non_block, timeout)
      while @__items.empty?
        raise ThreadError, "queue empty" if non_block
        return if @__closed || !@__takers.wait(deadline)
      end
      @__items.shift
    end
    alias shift pop
    alias deq pop

    def close
      @__closed = true
      @__takers.wake_all
      self
    end

    def clear
      @__items.clear
      self
    end

    def closed? = @__closed
    def empty? = @__items.empty?
    def length = @__items.length
    alias size length
    def num_waiting = @__takers.size
    def freeze = raise(TypeError, "cannot freeze #{inspect}")
    def marshal_dump = raise(TypeError, "can't dump #{self.class}")
    undef_method :initialize_copy
  end

  class SizedQueue < Queue
    def initialize(max)
      super()
      @__givers = RVM::WaitList.new(self)
      self.max = max
    end

    def max = @__max

    def max=(max)
      max = Primitive.to_long(max)
      raise ArgumentError, "queue size must be positive" unless max > 0

      @__max = max
      @__givers.wake_all
    end

    def push(item, non_block = false, timeout: nil)
      deadline = RVM::WaitList.deadline(non_block, timeout)
      while @__items.length >= @__max && !@__closed
        raise ThreadError, "queue full" if non_block
        return unless @__givers.wait(deadline)
      end
      super(item)
    end
    alias << push
    alias enq push

    def pop(non_block = false, timeout: nil)
      item = super
      @__givers.wake_one if @__items.length < @__max
      item
    end
    alias shift pop
    alias deq pop

    def close
      super
      @__givers.wake_all
      self
    end

    def clear
      super
      @__givers.wake_all
      self
    end

    def num_waiting = super + @__givers.size
  end

  class ConditionVariable
    def initialize
      @__waiters = RVM::WaitList.new(self)
    end

    def wait(mutex, timeout = nil) = @__waiters.enlisted { mutex.sleep(timeout) }

    def signal
      @__waiters.wake_one
      self
    end

    def broadcast
      @__waiters.wake_all
      self
    end

    def marshal_dump = raise(TypeError, "can't dump #{self.class}")
    undef_method :initialize_copy
  end
end

Queue = Thread::Queue
SizedQueue = Thread::SizedQueue
ConditionVariable = Thread::ConditionVariable
