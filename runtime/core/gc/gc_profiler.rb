# GC::Profiler.

module GC
  # How many collections there have been while it was enabled, and how long they took.
  module Profiler
    @count = @nanoseconds = 0

    class << self
      def enabled? = !@started.nil?

      def enable
        @started ||= [GC.count, GC.total_time]
        nil
      end

      def disable
        @count, @nanoseconds = totals
        @started = nil
      end

      def clear
        @count = @nanoseconds = 0
        @started &&= [GC.count, GC.total_time]
        nil
      end

      def total_time = totals[1] / 1e9
      def result = totals[0] == 0 ? "" : "GC #{totals[0]} invokes, #{total_time.round(6)} seconds.\n"

      def report(output = $stdout)
        output << result
        nil
      end

      private

      def totals
        return [@count, @nanoseconds] unless @started

        [@count + GC.count - @started[0], @nanoseconds + GC.total_time - @started[1]]
      end
    end
  end
end
