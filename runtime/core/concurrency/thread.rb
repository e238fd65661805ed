# Thread, and the concurrency classes that load when they are first used.

module RVM
  module Threads
    class << self
      def run(thread)
        Primitive.trace_announce(:thread_begin, nil)
        Primitive.take_interrupts
        value = Primitive.thread_call_body(thread)
        FiberScheduling.close if Primitive.fiber_scheduler
        Primitive.thread_set_value(thread, value)
      rescue Exception => e # rubocop:disable Lint/RescueException
        raise if Primitive.same?(thread, Thread.main)

        fail_with(thread, e)
      ensure
        Primitive.trace_announce(:thread_end, nil)
      end

      def fail_with(thread, error)
        Primitive.thread_set_error(thread, error)
        exits = SystemExit === error
        if thread.report_on_exception && !exits
          heading = "#{thread.inspect} terminated with exception (report_on_exception is true):\n"
          $stderr.write(heading, error.full_message)
        end
        Thread.main.raise(error) if exits || Thread.abort_on_exception || thread.abort_on_exception || $DEBUG
      end

      def deadlock_error
        threads = Thread.list
        main = Primitive.default_to_s(Thread.main).rpartition(":").last.chop
        lines = ["No live threads left. Deadlock?",
                 "#{threads.size} threads, #{threads.size} sleeps current:#{main} main thread:#{main}"]
        threads.each do |thread|
          lines << "* #{describe(thread, "sleep_forever")}"
          thread.backtrace.each { |line| lines << "   #{line}" }
        end
        Primitive.get_ivar(Exception, :@__fatal).new("#{lines.join("\n")}\n")
      end

      def describe(thread, status)
        title = [Primitive.default_to_s(thread).chop, Primitive.thread_name(thread)].compact.join("@")
        place = Primitive.thread_body(thread)&.source_location&.join(":")
        text = "#{[title, place, status].compact.join(" ")}>"
        text.ascii_only? ? text.b : text
      end
    end
  end
end

class Thread
  class << self
    def exit = Primitive.current_thread.kill

    def handle_interrupt(mask)
      Kernel.raise ArgumentError, "block is needed." unless block_given?
      Primitive.push_interrupt_mask(mask)
      begin
        Primitive.take_interrupts
        yield
      ensure
        Primitive.pop_interrupt_mask
      end
    end

    def pending_interrupt?(type = nil) = Primitive.current_thread.pending_interrupt?(type)

    def each_caller_location(start = 1, length = nil, **nil)
      Kernel.raise LocalJumpError, "no block given" unless block_given?

      Primitive.caller_locations(start, length)&.each { |location| yield location }
      nil
    end
  end

  def run
    wakeup
    Thread.pass
    self
  end

  def fetch(key, default = (no_default = true))
    Primitive.warn("block supersedes default value argument") if block_given? && !no_default
    return self[key] if key?(key)
    return yield key if block_given?

    no_default ? Kernel.raise(KeyError.new("key not found: #{key.inspect}", receiver: self, key: key)) : default
  end

  def native_thread_id = (Process.pid if alive?)
  def add_trace_func(function) = RVM::Tracing.add_function(function, self)
  def set_trace_func(function) = RVM::Tracing.set_function(function, self)

  def pending_interrupt?(type = nil) = Primitive.thread_interrupts(self).any?(type || BasicObject)

  def backtrace(start = 0, length = nil) = backtrace_locations(start, length)&.map(&:to_s)
  def backtrace_locations(start = 0, length = nil) = Primitive.thread_fiber(self).backtrace_locations(start, length)

  def to_s = RVM::Threads.describe(self, Primitive.thread_status(self))
  alias inspect to_s
end

module Kernel
  module_function

  def set_trace_func(function) = RVM::Tracing.set_function(function, nil)
end
