# Compares rvm's interpreter with another Ruby on benchmarks/operations, at two sizes of input.

require_relative "../project"
require_relative "../subprocess"
require_relative "table"

module Bench
  class Operations
    FOLDER = File.join(Project::ROOT, "benchmarks/operations")
    PROGRAM = File.join(FOLDER, "run.rb")
    SLOWEST = 0.8
    # Quadratic work would make this ten. Caches and noise account for less.
    STEEPEST = 2.0

    Timing = Struct.new(:small, :large, :checksums)

    Row = Struct.new(:name, :ruby, :rvm) do
      def speeds = [ruby.small / rvm.small, ruby.large / rvm.large]
      def speed = Bench.geometric_mean(speeds)
      def growth = speeds.first / speeds.last

      def fault
        return "wrong result" unless ruby.checksums == rvm.checksums
        return "grows faster" if growth > STEEPEST && rvm.large > ruby.large

        "slow" if speed < SLOWEST
      end

      def cells
        times = [ruby, rvm].map { format("%.1f", _1.small * 1e6) }
        [name, *times, *speeds.map { format("%.2fx", _1) }, fault.to_s]
      end
    end

    def initialize(rvm, ruby, options)
      @programs = [ruby, rvm]
      @options = options
    end

    # True if no operation has a fault. With no subjects named, it times them all.
    def report(subjects)
      unknown = subjects - all_subjects
      raise Error, "no subject #{unknown.first}; there are #{all_subjects.join(", ")}" if unknown.any?

      rows = (subjects.empty? ? all_subjects : subjects).flat_map { compare(_1) }
      raise Error, "no operation matches #{@options[:match]}" if rows.empty?

      print_rows(rows)
      rows.none?(&:fault)
    end

    private

    def all_subjects = (Dir[File.join(FOLDER, "*.rb")] - [PROGRAM]).map { File.basename(_1, ".rb") }

    def print_rows(rows)
      shown = @options[:faults] ? rows.select(&:fault) : rows
      means = rows.map(&:speeds).transpose.map { format("%.2fx", Bench.geometric_mean(_1)) }
      Bench.print_table([["Operation", "ruby (us)", "rvm (us)", "at N", "at 10N", ""], *shown.map(&:cells),
                         ["geometric mean of #{rows.size}", "", "", *means, ""]])
    end

    def compare(subject)
      ruby, rvm = @programs.map { time(_1, subject) }
      ruby.map { |name, timing| Row.new(name, timing, rvm.fetch(name)) }
    end

    def time(program, subject)
      command = [program, PROGRAM, subject, *@options[:match]]
      result = Subprocess.run(command, timeout: @options[:timeout], env: Project::NEUTRAL_ENV)
      raise Error, "#{program}: #{subject}: #{result.ending}\n#{result.stderr}" unless result.success?

      result.stdout.lines(chomp: true).to_h do |line|
        name, small, small_checksum, large, large_checksum = line.split("\t")
        [name, Timing.new(Float(small), Float(large), [small_checksum, large_checksum])]
      end
    end
  end
end
