# Signal: the names of signals, and the handlers that a program gives them.

module RVM
  module Signals
    NAMES = %w[EXIT HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP
               TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS].freeze
    NUMBERS = NAMES.each_with_index.to_h.except("STKFLT").update("IOT" => 6, "CLD" => 17, "POLL" => 29).freeze
    INITIAL_HANDLERS = { catch: "DEFAULT", ignore: "IGNORE", system: "SYSTEM_DEFAULT", discard: nil }.freeze
    HANDLER_ALIASES = { "" => "IGNORE", "SIG_IGN" => "IGNORE", "SIG_DFL" => "DEFAULT" }.freeze
    LAST = 64
    RESERVED = NUMBERS.values_at("ILL", "BUS", "FPE", "SEGV", "VTALRM").freeze
    # Those that are caught raise an exception in the main thread.
    DEFAULTS = %w[HUP INT QUIT USR1 USR2 ALRM TERM].to_h { |name| [name, :catch] }.update("PIPE" => :discard).freeze

    @handlers = {}

    class << self
      def number_of(signal)
        if Primitive.integer?(signal)
          return signal if signal.between?(0, LAST)

          raise ArgumentError, "invalid signal number (#{signal})"
        end
        name = Primitive.symbol?(signal) ? signal.name : Primitive.try_to_str(signal)
        raise ArgumentError, "bad signal type #{signal.class}" unless name
        raise ArgumentError, "negative signal name: #{name}" if name.start_with?("-")

        NUMBERS[name] || NUMBERS[name.delete_prefix("SIG")] or
          raise ArgumentError, "unsupported signal 'SIG#{name.delete_prefix("SIG")}'"
      end

      # An exception for the main thread to raise, something to call with the number, or nil.
      def action_for(number)
        handler = @handlers.fetch(number, "DEFAULT")
        case handler
        when "DEFAULT" then NAMES[number] == "INT" ? Interrupt.new("") : SignalException.new(number)
        when "EXIT" then SystemExit.new("exit")
        when nil, "IGNORE", "SYSTEM_DEFAULT" then nil
        when String then proc { TOPLEVEL_BINDING.eval(handler) }
        else handler
        end
      end

      def run_exit_handler
        handler = @handlers[0]
        action_for(0)&.call(0) unless [nil, "DEFAULT", "EXIT"].include?(handler)
      ensure
        @handlers.delete(0)
      end

      def trap(number, handler)
        name = NAMES[number]
        raise ArgumentError, "can't trap reserved signal: SIG#{name}" if RESERVED.include?(number)

        handler = normalise(handler)
        before = number == 0 ? :discard : Primitive.set_signal_disposition(number, disposition(name, handler))
        raise Errno::EINVAL, "SIG#{name}" unless before

        previous = @handlers.fetch(number) { INITIAL_HANDLERS[before] }
        @handlers[number] = handler
        Shutdown.after_exit_handlers = -> { run_exit_handler } if number == 0
        previous
      end

      private

      def normalise(handler)
        handler = handler.name if Primitive.symbol?(handler)
        return handler unless Primitive.string?(handler)

        HANDLER_ALIASES.fetch(handler, handler)
      end

      def disposition(name, handler)
        case handler
        when nil, "IGNORE" then :ignore
        when "SYSTEM_DEFAULT" then :system
        when "DEFAULT" then DEFAULTS[name] || :system
        else :catch
        end
      end
    end
  end
end

module Signal
  module_function

  def list = RVM::Signals::NUMBERS.dup

  def signame(number)
    number = Primitive.to_long(number)
    RVM::Signals::NUMBERS.key(number)&.dup
  end

  def trap(signal, handler = (no_handler = true), &block)
    number = RVM::Signals.number_of(signal)
    raise ArgumentError, "tried to create Proc object without a block" if no_handler && !block

    RVM::Signals.trap(number, no_handler ? block : handler)
  end
end
