# What the trials of one case come to. Times are in seconds for each call.
module RVM
  module Bench
    class Result
      # A body that takes no longer than this many empty ones cannot be told from nothing.
      EMPTY_RATIO = 1.15

      attr_reader :name, :trials

      def initialize(name, trials, baseline)
        @name = name
        @trials = trials
        @baseline = baseline
      end

      def samples = @trials.flat_map(&:samples)
      def mean = estimate.mean
      def interval = estimate.interval
      def differs_from?(other) = estimate.differs_from?(other.estimate)
      def gc_time = samples.sum(&:gc_seconds) / samples.sum(&:calls)
      def allocations = samples.sum(&:allocations).fdiv(samples.sum(&:calls))
      def flagged = samples.count(&:disturbed?)
      def optimised_away? = fastest <= @baseline.fastest * EMPTY_RATIO

      # Samples of one process share its luck, so processes are the observations when there are several.
      def estimate
        @estimate ||= Estimate.new(@trials.one? ? times(@trials[0]) : @trials.map { |trial| average(times(trial)) })
      end

      def warnings
        warnings = []
        warnings << "it is no slower than an empty body, so it may have been optimised away" if optimised_away?
        warnings << "the JIT was still busy when the warm-up ran out" unless @trials.all?(&:settled)
        warnings << "code was compiled or invalidated during #{flagged} of #{samples.size} samples" if flagged > 0
        warnings
      end

      def to_h
        { name:, mean:, interval: interval.minmax, gc_time:, allocations:, flagged:, warnings:,
          forks: @trials.map { |trial| trial_to_h(trial) } }
      end

      protected

      def fastest = samples.map(&:seconds_per_call).min

      private

      def times(trial) = trial.samples.map(&:seconds_per_call)
      def average(values) = values.sum / values.size

      def trial_to_h(trial)
        { pid: trial.pid, settled: trial.settled, warmup: trial.warmup.map(&:to_h), samples: trial.samples.map(&:to_h) }
      end
    end
  end
end
