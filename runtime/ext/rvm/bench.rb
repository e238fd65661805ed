# A harness for timing small pieces of Ruby honestly under a JIT. docs/benchmarking.md describes it.
module RVM
  module Bench
    class Error < StandardError; end

    Settings = Data.define(:forks, :samples, :sample_time, :max_warmup, :format, :output, :svg, :progress) do
      def initialize(forks: 3, samples: 10, sample_time: 0.05, max_warmup: 10, format: :table, output: $stdout,
                     svg: nil, progress: $stderr)
        { forks:, samples: }.each do |name, count|
          raise ArgumentError, "#{name} must be a positive Integer" unless Integer === count && count > 0
        end
        { sample_time:, max_warmup: }.each do |name, seconds|
          raise ArgumentError, "#{name} must be a positive number" unless Numeric === seconds && seconds > 0
        end
        raise ArgumentError, "a confidence interval needs two forks or two samples" if forks * samples < 2
        raise ArgumentError, "format must be :table, :json or nil" unless [:table, :json, nil].include?(format)

        super
      end
    end

    # What the block of Bench.run is given.
    class Suite
      attr_reader :cases

      def initialize
        @cases = {}
      end

      def measure(name, &body)
        raise ArgumentError, "the case #{name.inspect} has no block" unless body
        raise ArgumentError, "there are two cases named #{name.inspect}" if @cases.key?(name.to_s)

        @cases[name.to_s] = body
        self
      end

      def sink(value) = Bench.sink(value)
      def opaque(value) = Bench.opaque(value)
    end

    %w[statistics trial result report chart].each { |part| Primitive.load_builtin_feature("rvm/bench/#{part}") }

    class << self
      def run(**options)
        settings = Settings.new(**options)
        yield suite = Suite.new
        raise ArgumentError, "there is no case to measure" if suite.cases.empty?

        report = Report.new(measure(suite.cases, settings))
        settings.output.puts(settings.format == :json ? report.to_json : report.to_s) if settings.format
        File.write(settings.svg, report.to_svg) if settings.svg
        report
      end

      private

      # The cases take turns, so that a machine whose speed drifts treats them alike. An empty one runs with them.
      def measure(cases, settings)
        bodies = [["(empty body)", proc { nil }], *cases]
        rounds = Array.new(settings.forks) do |round|
          bodies.map do |name, body|
            settings.progress&.puts("fork #{round + 1}/#{settings.forks}: #{name}")
            Trial.in_new_process(name, body, settings)
          end
        end
        empty, *trials = rounds.transpose
        baseline = Result.new(bodies[0][0], empty, nil)
        cases.keys.zip(trials).map { |name, own| Result.new(name, own, baseline) }
      end
    end
  end
end
