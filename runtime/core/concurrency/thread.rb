# Thread, and the concurrency classes that load when they are first used.

module RVM
  module Threads
    class << self
      attr_accessor :report_on_exception, :abort_on_exception, :ignore_deadlock

      def start(thread, arguments, body)
        raise ThreadError, "must be called with a block" unless body

        group = Primitive.current_thread.group
        raise ThreadError, "can't start a new thread (frozen thread group)" if group.frozen?

        Primitive.thread_start(thread, body)
        Primitive.set_ivar(thread, :@__arguments, arguments)
        Primitive.set_ivar(thread, :@__group, group)
        Primitive.set_ivar(Primitive.thread_fiber(thread), :@__storage, FiberStorage.copy_of_current)
        Primitive.set_ivar(thread, :@__quiet, !@report_on_exception)
        thread
      end

      def run(thread)
        Primitive.trace_announce(:thread_begin, nil)
        Primitive.take_interrupts
        value = Primitive.thread_body(thread).call(*Primitive.get_ivar(thread, :@__arguments))
        FiberScheduling.close if Primitive.fiber_scheduler
        Primitive.set_ivar(thread, :@__value, value)
      rescue Exception => e # rubocop:disable Lint/RescueException
        raise if Primitive.same?(thread, Thread.main)

        fail_with(thread, e)
      ensure
        Primitive.trace_announce(:thread_end, nil)
      end

      def fail_with(thread, error)
        Primitive.set_ivar(thread, :@__error, error)
        exits = SystemExit === error
        if thread.report_on_exception && !exits
          heading = "#{thread.inspect} terminated with exception (report_on_exception is true):\n"
          $stderr.write(heading, error.full_message)
        end
        Thread.main.raise(error) if exits || @abort_on_exception || thread.abort_on_exception || $DEBUG
      end

      def table(owner, name)
        Primitive.get_ivar(owner, name) || {}.tap { |table| Primitive.set_ivar(owner, name, table) }
      end

      def locals(thread) = table(Primitive.thread_fiber(thread), :@__locals)

      def deadlock_error
        threads = Thread.list
        main = Primitive.default_to_s(Thread.main)[/0x\h+/]
        lines = ["No live threads left. Deadlock?",
                 "#{threads.size} threads, #{threads.size} sleeps current:#{main} main thread:#{main}"]
        threads.each do |thread|
          lines << "* #{describe(thread, "sleep_forever")}"
          thread.backtrace.each { |line| lines << "   #{line}" }
        end
        Primitive.get_ivar(Exception, :@__fatal).new("#{lines.join("\n")}\n")
      end

      def describe(thread, status)
        title = [Primitive.default_to_s(thread).chop, Primitive.get_ivar(thread, :@__name)].compact.join("@")
        place = Primitive.thread_body(thread)&.source_location&.join(":")
        text = "#{[title, place, status].compact.join(" ")}>"
        text.ascii_only? ? text.b : text
      end
    end
    @report_on_exception = true
    @abort_on_exception = @ignore_deadlock = false
  end
end

class Thread
  class << self
    def new(...)
      thread = Primitive.thread_allocate(self)
      thread.__send__(:initialize, ...)
      Kernel.raise ThreadError, "uninitialized thread - check '#{self}#initialize'" unless Primitive.thread_body(thread)
      thread
    end

    def start(*arguments, &body)
      Kernel.raise ArgumentError, "tried to create Proc object without a block" unless body
      RVM::Threads.start(Primitive.thread_allocate(self), arguments, body)
    end
    ruby2_keywords :start
    alias fork start

    def exit = Primitive.current_thread.kill

    def report_on_exception = RVM::Threads.report_on_exception
    def abort_on_exception = RVM::Threads.abort_on_exception
    def ignore_deadlock = RVM::Threads.ignore_deadlock

    def report_on_exception=(flag)
      RVM::Threads.report_on_exception = flag ? true : false
    end

    def abort_on_exception=(flag)
      RVM::Threads.abort_on_exception = flag ? true : false
    end

    def ignore_deadlock=(flag)
      RVM::Threads.ignore_deadlock = flag ? true : false
    end

    def handle_interrupt(mask)
      Kernel.raise ArgumentError, "block is needed." unless block_given?
      mask = {}.compare_by_identity.update(mask)
      Kernel.raise ArgumentError, "unknown mask signature" unless (mask.values - %i[immediate on_blocking never]).empty?
      masks = Primitive.thread_masks(Primitive.current_thread) << mask
      begin
        Primitive.take_interrupts
        yield
      ensure
        masks.pop
        Primitive.take_interrupts
      end
    end

    def pending_interrupt?(type = nil) = Primitive.current_thread.pending_interrupt?(type)

    def each_caller_location(start = 1, length = nil, **nil)
      Kernel.raise LocalJumpError, "no block given" unless block_given?

      Primitive.caller_locations(start, length)&.each { |location| yield location }
      nil
    end
  end

  def initialize(*arguments, &body)
    RVM::Threads.start(self, arguments, body)
  end
  ruby2_keywords :initialize

  def join(limit = nil)
    unless limit.nil? || Numeric === limit
      if Primitive.string?(limit) || !Primitive.responds_to?(limit, :to_f)
        Kernel.raise TypeError, "timeout must be non-negative Float or Integer, not #{Primitive.class_of(limit)}"
      end
      limit = limit.to_f
    end
    return unless Primitive.thread_join(self, limit)

    Kernel.raise @__error if @__error
    self
  end

  def value
    join
    @__value
  end

  def run
    wakeup
    Thread.pass
    self
  end

  def status
    status = Primitive.thread_status(self)
    return @__error ? nil : false if status == "dead"

    status.delete_suffix("_forever")
  end

  def key?(key) = RVM::Threads.locals(self).key?(Primitive.to_symbol(key))
  def keys = RVM::Threads.locals(self).keys

  def fetch(key, default = (no_default = true))
    Primitive.warn("block supersedes default value argument") if block_given? && !no_default
    return self[key] if key?(key)
    return yield key if block_given?

    no_default ? Kernel.raise(KeyError.new("key not found: #{key.inspect}", receiver: self, key: key)) : default
  end

  def thread_variable_get(key) = RVM::Threads.table(self, :@__variables)[Primitive.to_symbol(key)]
  def thread_variable?(key) = RVM::Threads.table(self, :@__variables).key?(Primitive.to_symbol(key))
  def thread_variables = @__variables ? @__variables.keys : []

  def thread_variable_set(key, value)
    key = Primitive.to_symbol(key)
    Kernel.raise FrozenError.new("can't modify frozen thread locals", receiver: self) if frozen?

    variables = RVM::Threads.table(self, :@__variables)
    Primitive.same?(value, nil) ? variables.delete(key) : variables[key] = value
    value
  end

  def group = @__group || ThreadGroup::Default
  def name = @__name
  def report_on_exception = !@__quiet
  def abort_on_exception = @__aborts || false
  def native_thread_id = (Process.pid if alive?)

  def name=(name)
    unless name.nil?
      name = Primitive.to_str(name).dup.freeze
      encoding = name.encoding
      Kernel.raise ArgumentError, "ASCII incompatible encoding (#{encoding})" unless encoding.ascii_compatible?
      Kernel.raise ArgumentError, "string contains null byte" if name.include?("\0")
    end
    @__name = name
  end

  def report_on_exception=(flag)
    @__quiet = !flag
  end

  def abort_on_exception=(flag)
    @__aborts = flag ? true : false
  end

  def add_trace_func(function) = RVM::Tracing.add_function(function, self)
  def set_trace_func(function) = RVM::Tracing.set_function(function, self)

  def pending_interrupt?(type = nil) = Primitive.thread_interrupts(self).any?(type || BasicObject)

  def backtrace(start = 0, length = nil) = backtrace_locations(start, length)&.map(&:to_s)
  def backtrace_locations(start = 0, length = nil) = Primitive.thread_fiber(self).backtrace_locations(start, length)

  def to_s = RVM::Threads.describe(self, Primitive.thread_status(self))
  alias inspect to_s
end

Primitive.autoload_embedded(Object, :Monitor, "ext/monitor/monitor.rb")
Primitive.autoload_embedded(Object, :MonitorMixin, "ext/monitor/monitor.rb")
Primitive.autoload_embedded(Object, :TracePoint, "core/concurrency/trace_point.rb")
Primitive.autoload_embedded(RVM, :Tracing, "core/concurrency/trace_point.rb")
Primitive.autoload_embedded(Object, :Signal, "core/concurrency/signal.rb")
Primitive.autoload_embedded(RVM, :Signals, "core/concurrency/signal.rb")

module Kernel
  module_function

  def trap(...) = Signal.trap(...)
  def set_trace_func(function) = RVM::Tracing.set_function(function, nil)
end
