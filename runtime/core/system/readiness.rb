# Waiting until streams are ready: IO.select and IO#wait.
module RVM
  module Readiness
    HANG_UP = 0x18 # POLLERR and POLLHUP, after which a call does not block either.
    EVENTS = [IO::READABLE, IO::WRITABLE, IO::PRIORITY].freeze

    class << self
      def select(lists, timeout)
        scheduler = Primitive.current_fiber_scheduler
        return scheduler.io_select(*lists, timeout) if Primitive.responds_to?(scheduler, :io_select)

        timeout = timeout == Float::INFINITY ? nil : Streams.interval(timeout)
        watched = lists.zip(EVENTS).flat_map { |list, event| watch(list, event) }
        ready = [[], [], []]
        watched.zip(poll(watched, timeout)) do |(_, event, object), found|
          ready[EVENTS.index(event)] << object if found != 0
        end
        ready unless ready.all?(&:empty?)
      end

      def wait(io, arguments)
        if arguments.size == 2 && arguments.none?(Symbol)
          events = Primitive.to_long(arguments[0])
          raise ArgumentError, "Events must be positive integer!" unless events > 0

          return ready_events(io, events, arguments[1])
        end
        modes, timeouts = arguments.partition { |argument| Primitive.symbol?(argument) }
        raise ArgumentError, "timeout given more than once" if timeouts.size > 1

        events = modes.empty? ? IO::READABLE : modes.map { |mode| events_named(mode) }.inject(:|)
        io if ready_events(io, events, timeouts[0])
      end

      private

      # Nil if the time ran out.
      def ready_events(io, events, timeout)
        scheduler = Primitive.current_fiber_scheduler
        return poll([[io, events]], Streams.interval(timeout))[0].nonzero? unless scheduler

        scheduler.io_wait(io, events, timeout) || nil
      end

      def watch(list, event)
        return [] if list.nil?
        raise TypeError, "wrong argument type #{list.class} (expected Array)" unless Primitive.array?(list)

        list.map do |object|
          io = Streams.to_io(object)
          [(event == IO::WRITABLE && Primitive.io_writer(io)) || io, event, object]
        end
      end

      # For each [io, events], those of the events that are ready.
      def poll(watched, timeout)
        buffered = watched.map { |io, events| Primitive.io_has_input?(io) ? events & IO::READABLE : 0 }
        descriptors = watched.map { |io, _| io.fileno }
        wanted = watched.map { |_, events| events }
        found = Primitive.poll_descriptors(descriptors, wanted, buffered.all?(0) ? timeout : 0)
        wanted.zip(found, buffered).map do |events, signalled, at_hand|
          at_hand | (events & (signalled & HANG_UP == 0 ? signalled : ~IO::PRIORITY))
        end
      end

      def events_named(mode)
        case mode
        when :r, :read, :readable then IO::READABLE
        when :w, :write, :writable then IO::WRITABLE
        when :rw, :read_write, :readable_writable then IO::READABLE | IO::WRITABLE
        else raise ArgumentError, "unsupported mode: #{mode}"
        end
      end
    end
  end
end
