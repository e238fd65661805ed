# What happens between the end of the main program and the end of the process.

module RVM
  module Shutdown
    @handlers = []

    class << self
      attr_writer :before_output_ends

      def register(handler)
        @handlers << handler
        handler
      end

      def status_code(status)
        return 0 if Primitive.same?(status, true)

        Primitive.same?(status, false) ? 1 : Primitive.to_long(status)
      end

      def exit_at_once(status)
        code = status_code(status)
        attempt { Primitive.report_profile }
        Primitive.end_process(code)
      end

      def exit_after(&) = end_process(attempt(&))
      def end_process(error) = Primitive.end_process(finish(error))

      # `error` is what ended the program, or nil. Returns the exit status.
      def finish(error)
        @exit = error if SystemExit === error
        outcome = run_handler((-> { FiberScheduling.close } if Primitive.fiber_scheduler), error)
        outcome = run_handler(-> { Primitive.run_exit_trap }, outcome) if Primitive.has_exit_trap?
        outcome = run_handler(@handlers.pop, outcome) until @handlers.empty?
        Primitive.stop_other_threads
        report(error) if error && !shown_as_cause?(error, outcome)
        Primitive.run_all_finalizers
        outcome = run_handler(@before_output_ends, outcome)
        failure = attempt { Primitive.finish_all_output }
        report(outcome = failure) if failure && !outcome
        attempt { Primitive.report_profile }
        status_for(outcome)
      end

      def report(error)
        return if SystemExit === error || error.instance_of?(SignalException) || broken_pipe?(error)

        attempt { STDOUT.flush }
        failure = attempt { $stderr.write(text_of(error)) }
        return unless failure

        attempt { STDERR.write("#{error.backtrace&.first || $PROGRAM_NAME}: #{Primitive.class_of(error)}\n") }
      end

      private

      def attempt
        yield
        nil
      rescue Exception => e # rubocop:disable Lint/RescueException
        e
      end

      def shown_as_cause?(error, later) = !(SystemExit === later) && Primitive.same?(later.cause, error)

      def text_of(error)
        text = error.full_message
        text = text.delete_suffix(@exit.full_message) if @exit # It is the cause of whatever an exit handler raises.
        text.end_with?("\n") ? text : "#{text}\n"
      end

      # The handler sees the latest error as $!, and may replace it.
      def run_handler(handler, error)
        return error unless handler

        failure = attempt { error ? with_current_error(error, handler) : handler.call }
        report(failure) if failure
        failure || error
      end

      def with_current_error(error, handler)
        raise error
      rescue Exception # rubocop:disable Lint/RescueException
        handler.call
      end

      def broken_pipe?(error) = Errno::EPIPE === error && error.message.include?("<STDOUT>")

      def status_for(error)
        return 0 unless error
        return error.status if SystemExit === error

        Primitive.die_of_signal(error.signo) if SignalException === error
        Primitive.die_of_signal(Signal.list["PIPE"]) if broken_pipe?(error)
        1
      end
    end
  end
end
