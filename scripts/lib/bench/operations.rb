# Compares rvm's interpreter with another Ruby on benchmarks/operations, at two sizes of input.

require_relative "../project"
require_relative "../subprocess"
require_relative "table"

module Bench
  class Operations
    PROGRAM = File.join(Project::ROOT, "benchmarks/operations/run.rb")
    LARGE_SCALE = 10
    SLOWEST = 0.6
    # Quadratic work would make this ten. Caches and noise account for less.
    STEEPEST = 2.0

    Timing = Struct.new(:seconds, :checksum)

    Row = Struct.new(:name, :ruby, :rvm, :ruby_large, :rvm_large) do
      def speed = ruby.seconds / rvm.seconds
      def growth = (rvm_large.seconds / rvm.seconds) / (ruby_large.seconds / ruby.seconds)

      def fault
        return "wrong result" unless ruby.checksum == rvm.checksum && ruby_large.checksum == rvm_large.checksum
        return "slow" if speed < SLOWEST

        "grows faster" if growth > STEEPEST && rvm_large.seconds > ruby_large.seconds
      end

      def cells
        times = [ruby, rvm].map { format("%.1f", _1.seconds * 1000) }
        [name, *times, format("%.2fx", speed), format("%.2f", growth), fault.to_s]
      end
    end

    def initialize(rvm, ruby, options)
      @programs = [ruby, rvm]
      @options = options
    end

    # True if no operation has a fault.
    def report
      names = run(@programs.first).grep(Regexp.new(@options[:operations].to_s))
      rows = names.map { |name| Row.new(name, *[1, LARGE_SCALE].product(@programs).map { time(name, *_1) }) }
      raise Error, "no operation matches #{@options[:operations]}" if rows.empty?

      mean = format("%.2fx", Bench.geometric_mean(rows.map(&:speed)))
      Bench.print_table([["Operation", "ruby (ms)", "rvm (ms)", "speed", "growth", ""], *rows.map(&:cells),
                         ["geometric mean of #{rows.size}", "", "", mean, "", ""]])
      rows.none?(&:fault)
    end

    private

    def time(name, scale, program)
      seconds, checksum = run(program, scale.to_s, name)
      Timing.new(Float(seconds), checksum)
    end

    def run(program, *arguments)
      result = Subprocess.run([program, PROGRAM, *arguments], timeout: @options[:timeout], env: Project::NEUTRAL_ENV)
      raise Error, "#{program}: #{result.ending}\n#{result.stderr}" unless result.success?

      result.stdout.lines(chomp: true)
    end
  end
end
