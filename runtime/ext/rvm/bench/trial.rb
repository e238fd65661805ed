# One case in one process: warming up until the JIT is quiet, and then taking samples.
module RVM
  module Bench
    # So many calls of a body, timed together. `started` counts from the beginning of the warm-up.
    Batch = Data.define(:started, :calls, :seconds, :gc_seconds, :allocations, :compilations, :invalidations) do
      def seconds_per_call = seconds / calls
      def disturbed? = compilations > 0 || invalidations > 0
    end

    Trial = Data.define(:pid, :warmup, :samples, :settled) do
      def self.in_new_process(name, body, settings)
        IO.pipe(binmode: true) do |reader, writer|
          pid = fork { Sampler.new(body, settings).report_to(writer) }
          writer.close
          answer = reader.read
          status = Process.wait2(pid)[1]
          raise Error, "the case #{name.inspect} ended early: #{status}" if answer.empty?

          trial = Marshal.load(answer)
          String === trial ? raise(Error, "the case #{name.inspect} failed: #{trial}") : trial
        end
      end
    end

    class Sampler
      QUIET_BATCHES = 5

      def initialize(body, settings)
        @body = body
        @settings = settings
        @calls = 1
        @origin = clock
      end

      # Ends the process without its at_exit handlers, which are the parent's.
      def report_to(pipe)
        Marshal.dump(trial, pipe)
      rescue StandardError, ScriptError, SystemStackError => e
        Marshal.dump("#{e.backtrace&.first}: #{e.message} (#{e.class})", pipe)
      ensure
        [pipe, $stdout, $stderr].each(&:flush)
        exit!(0)
      end

      private

      def trial
        warmup = []
        settled = warm_up(warmup)
        Trial.new(Process.pid, warmup, Array.new(@settings.samples) { batch }, settled)
      end

      # True if the JIT had nothing to do for several batches of full length.
      def warm_up(batches)
        quiet = 0
        until quiet == QUIET_BATCHES || clock - @origin > @settings.max_warmup
          before = jit_activity
          batches << batch
          full_length = fit_calls(batches.last)
          quiet = full_length && jit_activity == before && before.last == 0 ? quiet + 1 : 0
        end
        quiet == QUIET_BATCHES
      end

      def fit_calls(last)
        shortfall = @settings.sample_time / [last.seconds, 1e-9].max
        @calls = (@calls * [shortfall, 4].min).ceil
        shortfall < 2
      end

      def jit_activity = JIT.enabled? ? JIT.stats.values_at(:compiled, :invalidated, :queued, :pending) : [0, 0, 0, 0]
      def clock = Process.clock_gettime(Process::CLOCK_MONOTONIC)

      # Reading the counters allocates, always alike, so an empty stretch is measured too and taken off.
      def batch
        jit_before = jit_activity
        gc_before = GC.total_time
        marks = [allocated, allocated]
        started = clock
        repeat(@body, @calls)
        seconds = clock - started
        allocations = [allocated - marks[1] - (marks[1] - marks[0]), 0].max
        compilations, invalidations = jit_activity.zip(jit_before).map { |now, before| now - before }
        Batch.new(started - @origin, @calls, seconds, (GC.total_time - gc_before) / 1e9, allocations, compilations,
                  invalidations)
      end

      def allocated = GC.stat(:total_allocated_objects)

      # Evaluated, since the JIT compiles a built-in library's loops only as part of their caller. Keeping the result
      # obliges the optimiser to compute it.
      class_eval(<<~RUBY, "(rvm/bench)", 1)
        private def repeat(body, count)
          while count > 0
            @result = body.call
            count -= 1
          end
        end
      RUBY
    end
    private_constant :Sampler
  end
end
