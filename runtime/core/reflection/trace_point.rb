# TracePoint, and Kernel#set_trace_func on top of it.

module RVM
  module Tracing
    CALLS = %i[call b_call c_call].freeze
    RETURNS = %i[return b_return c_return].freeze
    EVENTS = [*CALLS, *RETURNS, :line, :class, :end, :raise, :rescue, :thread_begin, :thread_end, :fiber_switch,
              :script_compiled].freeze
    FUNCTION_EVENTS = %i[line call return c_call c_return class end raise].freeze
    GROUPS = { a_call: CALLS, a_return: RETURNS }.freeze

    # One enabled TracePoint, and what it is restricted to.
    Subscription = Struct.new(:point, :events, :handler, :thread, :target, :line) do
      def wants?(event)
        return false unless events.include?(event)
        return false if thread && !Primitive.same?(thread, Primitive.current_thread)
        return true unless target

        Primitive.trace_within?(target) && (line.nil? || event != :line || line == Primitive.trace_line)
      end
    end

    @subscriptions = []
    @function_points = {}.compare_by_identity # By thread; nil stands for all of them.

    # Not a method, so that backtraces show nothing between an event and its handler.
    DISPATCHER = lambda do |event|
      @subscriptions.reverse.partition { |entry| entry.target.nil? }.flatten(1).each do |entry|
        entry.handler.call(entry.point) if entry.wants?(event)
      end
    end

    class << self
      def find(point) = @subscriptions.find { |entry| Primitive.same?(entry.point, point) }

      # `subscription` is nil to disable the TracePoint.
      def replace(point, subscription)
        @subscriptions = [*@subscriptions.reject { |entry| Primitive.same?(entry.point, point) }, subscription].compact
        interpreted = @subscriptions.select { |entry| Primitive.trace_needs_interpreter?(entry.events) }
        Primitive.trace_focus(interpreted.all?(&:target) ? interpreted.map { |entry| [entry.target, entry.line] } : nil)
        Primitive.trace_events(@subscriptions.flat_map(&:events), DISPATCHER)
      end

      # For the length of the block if there is one. Without, says whether the TracePoint was enabled.
      def switch(point, previous, subscription)
        replace(point, subscription)
        return !previous.nil? unless block_given?

        begin
          yield
        ensure
          replace(point, previous)
        end
      end

      def expand(event)
        name = Primitive.responds_to?(event, :to_sym) && event.to_sym
        raise TypeError, "wrong argument type #{event.class} (expected Symbol)" unless Primitive.symbol?(name)

        GROUPS.fetch(name) { EVENTS.include?(name) ? name : raise(ArgumentError, "unknown event: #{name}") }
      end

      def check_target(subscription)
        if subscription.line && !subscription.events.include?(:line)
          raise ArgumentError, "target_line is specified, but line event is not specified"
        end

        possible = Primitive.trace_events_within(subscription.target, subscription.line)
        raise ArgumentError, "specified target is not supported" unless possible
        raise ArgumentError, "can not enable any hooks" unless possible.intersect?(subscription.events)
      end

      def only_for(*events)
        raise "not supported by this event" unless events.include?(Primitive.trace_event)

        yield
      end

      def set_function(function, thread)
        @function_points.delete(thread)&.each(&:disable)
        add_function(function, thread) unless function.nil?
      end

      def add_function(function, thread)
        raise TypeError, "trace_func needs to be Proc" unless Proc === function

        point = TracePoint.new(*FUNCTION_EVENTS) do
          event = point.event.to_s.tr("_", "-")
          owner = point.defined_class
          owner = owner.attached_object if owner&.singleton_class?
          function.call(event, point.path, point.lineno, point.method_id, point.binding, owner)
        end
        (@function_points[thread] ||= []) << point
        point.enable(target_thread: thread)
        function
      end
    end
  end
end

class TracePoint
  def self.trace(...) = new(...).tap(&:enable)

  def self.allow_reentry(&block)
    raise ArgumentError, "no block given" unless block

    Primitive.trace_allow_reentry(block)
  end

  def initialize(*events, &handler)
    @__events = events.empty? ? RVM::Tracing::EVENTS : events.flat_map { |event| RVM::Tracing.expand(event) }
    @__handler = handler or raise ArgumentError, "must be called with a block"
  end

  def enabled? = !RVM::Tracing.find(self).nil?

  def enable(target: nil, target_line: nil, target_thread: :default, &action)
    previous = RVM::Tracing.find(self)
    raise ArgumentError, "can't nest-enable a targeting TracePoint" if previous && (target || previous.target)
    raise ArgumentError, "only target_line is specified" if target_line && !target

    target = target.code if defined?(RVM::InstructionSequence) && RVM::InstructionSequence === target
    target_thread = (Thread.current if block_given? && !target) if target_thread == :default
    line = Primitive.to_long(target_line) if target_line
    subscription = RVM::Tracing::Subscription.new(self, @__events, @__handler, target_thread, target, line)
    RVM::Tracing.check_target(subscription) if target
    RVM::Tracing.switch(self, previous, subscription, &action)
  end

  def disable(&action)
    previous = RVM::Tracing.find(self)
    raise ArgumentError, "can't disable a targeting TracePoint in a block" if block_given? && previous&.target

    RVM::Tracing.switch(self, previous, nil, &action)
  end

  def event = Primitive.trace_event
  def lineno = Primitive.trace_line
  def path = Primitive.trace_path
  def self = Primitive.trace_self
  def binding = Primitive.trace_binding
  def method_id = Primitive.trace_method[0]
  def callee_id = Primitive.trace_method[1]
  def defined_class = Primitive.trace_method[2]
  def parameters = RVM::Tracing.only_for(*RVM::Tracing::CALLS, *RVM::Tracing::RETURNS) { Primitive.trace_parameters }
  def return_value = RVM::Tracing.only_for(*RVM::Tracing::RETURNS) { Primitive.trace_result }
  def raised_exception = RVM::Tracing.only_for(:raise, :rescue) { Primitive.trace_result }
  def eval_script = RVM::Tracing.only_for(:script_compiled) { Primitive.trace_result[1] }

  def inspect
    return "#<TracePoint:#{enabled? ? "enabled" : "disabled"}>" unless Primitive.trace_active?

    case event
    when :call, :c_call, :return, :c_return then "#<TracePoint:#{event} '#{method_id}' #{path}:#{lineno}>"
    when :thread_begin, :thread_end then "#<TracePoint:#{event} #{Thread.current.inspect}>"
    else "#<TracePoint:#{event} #{path}:#{lineno}#{" in '#{method_id}'" if event == :line && method_id}>"
    end
  end
end
