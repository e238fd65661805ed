# The interface to a program's own fiber scheduler, which does the waiting for its thread's non-blocking fibers.

module RVM
  module FiberScheduling
    REQUIRED_HOOKS = %i[block unblock io_wait kernel_sleep].freeze
    # For each IO, the fibers that are in one of its hooks, with their schedulers.
    WAITING = {}.compare_by_identity

    class << self
      def install(scheduler)
        missing = REQUIRED_HOOKS.find { |hook| !Primitive.responds_to?(scheduler, hook) } unless scheduler.nil?
        raise ArgumentError, "Scheduler must implement ##{missing}" if missing

        if scheduler && !Primitive.responds_to?(scheduler, :fiber_interrupt)
          Primitive.warn("Scheduler should implement #fiber_interrupt")
        end

        close
        Primitive.set_fiber_scheduler(scheduler)
        scheduler
      end

      # Lets the scheduler finish its fibers.
      def close
        scheduler = Primitive.fiber_scheduler
        hook = %i[scheduler_close close].find { |name| Primitive.responds_to?(scheduler, name) }
        scheduler.__send__(hook) if hook
      ensure
        Primitive.set_fiber_scheduler(nil)
      end

      def schedule(...)
        scheduler = Primitive.fiber_scheduler or raise "No scheduler is available!"
        scheduler.fiber(...)
      end

      # `stream` is nil for a descriptor that the runtime opened for itself.
      def wait_for(stream, descriptor, events, timeout)
        stream ||= IO.for_fd(descriptor, autoclose: false)
        waiting_for(stream) { |scheduler| scheduler.io_wait(stream, events, timeout) }
      end

      # Gives the bytes, or a negated errno.
      def read(stream, size, position)
        buffer = IO::Buffer.new(size)
        count = waiting_for(stream) do |scheduler|
          position ? scheduler.io_pread(stream, buffer, position, size, 0) : scheduler.io_read(stream, buffer, 0, 0)
        end
        count < 0 ? count : buffer.get_string(0, count)
      end

      # Gives the count, or a negated errno.
      def write(stream, bytes, position)
        buffer = IO::Buffer.for(bytes)
        waiting_for(stream) do |scheduler|
          next scheduler.io_pwrite(stream, buffer, position, buffer.size, 0) if position

          scheduler.io_write(stream, buffer, buffer.size, 0)
        end
      end

      def interrupt_waits_for(stream)
        WAITING.delete(stream)&.to_a&.each do |fiber, scheduler|
          next unless Primitive.responds_to?(scheduler, :fiber_interrupt)

          scheduler.fiber_interrupt(fiber, IOError.new("stream closed in another thread"))
        end
      end

      private

      def waiting_for(stream)
        fibers = WAITING[stream] ||= {}.compare_by_identity
        begin
          yield fibers[Primitive.current_fiber] = Primitive.current_fiber_scheduler
        ensure
          fibers.delete(Primitive.current_fiber)
          WAITING.delete(stream) if fibers.empty?
        end
      end
    end
  end
end
