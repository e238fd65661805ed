# The interface to a program's own fiber scheduler, which does the waiting for its thread's non-blocking fibers.

module RVM
  module FiberScheduling
    REQUIRED_HOOKS = %i[block unblock io_wait kernel_sleep].freeze

    class << self
      def install(scheduler)
        missing = REQUIRED_HOOKS.find { |hook| !Primitive.responds_to?(scheduler, hook) } unless scheduler.nil?
        raise ArgumentError, "Scheduler must implement ##{missing}" if missing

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
        Primitive.current_fiber_scheduler.io_wait(stream || IO.for_fd(descriptor, autoclose: false), events, timeout)
      end
    end
  end
end
