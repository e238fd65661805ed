# GC: starting the collector and reading its counters.

module GC
  class << self
    def start(full_mark: true, immediate_mark: true, immediate_sweep: true) # rubocop:disable Lint/UnusedMethodArgument
      Primitive.gc_collect(full_mark)
    end

    def enable = !Primitive.gc_set_enabled(true)
    def disable = !Primitive.gc_set_enabled(false)
    def count = stat(:count)
    def total_time = (Primitive.gc_statistics.last * 1e9).to_i
    def stress = Primitive.gc_stress != 0
    def measure_total_time = !@__unmeasured

    def stress=(flag)
      Primitive.gc_set_stress(flag ? 1 : 0)
    end

    def measure_total_time=(flag)
      @__unmeasured = !flag
    end

    # The collector has no settings.
    def config(settings = nil)
      raise ArgumentError, "expected keyword arguments" unless settings.nil? || Primitive.hash?(settings)
      raise ArgumentError, 'Attempting to set read-only key "Implementation"' if settings&.key?(:implementation)

      { implementation: RUBY_ENGINE }
    end

    def stat(wanted = nil)
      minor, major, objects, bytes, old_bytes, pages, seconds = Primitive.gc_statistics
      all = { count: minor + major, time: (seconds * 1000).to_i, minor_gc_count: minor, major_gc_count: major,
              total_allocated_objects: objects, total_allocated_bytes: bytes, old_bytes: old_bytes,
              heap_allocated_pages: pages }
      case wanted
      when nil then all
      when Hash then wanted.update(all)
      when Symbol then all.fetch(wanted) { raise ArgumentError, "unknown key: #{wanted}" }
      else raise TypeError, "non-hash or symbol given"
      end
    end
  end

  def garbage_collect(...) = GC.start(...)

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
