# The methods of Mutex that yield or measure time. Locking is native.

class Thread
  class Mutex
    def synchronize
      raise ThreadError, "must be called with a block" unless block_given?

      Primitive.mutex_lock(self)
      begin
        yield
      ensure
        Primitive.mutex_unlock(self)
      end
    end

    def sleep(duration = nil)
      started = Primitive.monotonic_time
      woken = Primitive.mutex_sleep(self, Primitive.deadline_after(RVM::Threads.interval(duration)))
      (Primitive.monotonic_time - started).round if woken
    end
  end
end
