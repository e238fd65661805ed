# GC: starting the collector and reading its counters.

module RVM
  module Collector
    def self.pick(facts, wanted)
      case wanted
      when nil then facts
      when Hash then wanted.update(facts)
      when Symbol then facts.fetch(wanted) { raise ArgumentError, "unknown key: #{wanted}" }
      else raise TypeError, "non-hash or symbol given"
      end
    end
  end
end

module GC
  class << self
    def start(full_mark: true, immediate_mark: true, immediate_sweep: true) # rubocop:disable Lint/UnusedMethodArgument
      Primitive.gc_collect(full_mark)
    end

    def enable = !Primitive.gc_set_enabled(true)
    def disable = !Primitive.gc_set_enabled(false)
    def count = Primitive.gc_count
    def total_time = (((@__paused_at || Primitive.gc_seconds) - (@__unmeasured || 0)) * 1e9).to_i
    def stress = Primitive.gc_stress != 0
    def measure_total_time = @__paused_at.nil?

    def stress=(flag)
      Primitive.gc_set_stress(flag ? 1 : 0)
    end

    def measure_total_time=(flag)
      @__unmeasured = (@__unmeasured || 0) + Primitive.gc_seconds - @__paused_at if @__paused_at
      @__paused_at = (Primitive.gc_seconds unless flag)
    end

    # The collector has no settings.
    def config(settings = nil)
      raise ArgumentError, "expected keyword arguments" unless settings.nil? || Primitive.hash?(settings)
      raise ArgumentError, 'Attempting to set read-only key "Implementation"' if settings&.key?(:implementation)

      { implementation: "rvm" }
    end

    def stat(wanted = nil) = RVM::Collector.pick(Primitive.gc_statistics(total_time / 1_000_000), wanted)

    def latest_gc_info(wanted = nil)
      cause = Primitive.gc_latest_cause
      major_cause = (cause == :method ? :force : :oldgen) if Primitive.gc_latest_was_major?
      # A collection is never spread over time.
      RVM::Collector.pick({ major_by: major_cause, gc_by: cause, immediate_sweep: true, state: :none }, wanted)
    end
  end

  def garbage_collect(...) = GC.start(...)

  Primitive.autoload_embedded(self, :Profiler, "core/gc/gc_profiler.rb")
end
