# The results of all the cases, each compared with the first.
module RVM
  module Bench
    UNITS = { "s" => 1, "ms" => 1e-3, "us" => 1e-6, "ns" => 1e-9 }.freeze
    private_constant :UNITS

    def self.duration_text(seconds)
      name, size = UNITS.find { |_, unit| seconds >= unit } || UNITS.to_a.last
      format("%.2f %s", seconds / size, name)
    end

    class Report
      HEADINGS = ["case", "per call", "95% interval", "GC", "objects", "against the first"].freeze

      attr_reader :results

      def initialize(results)
        @results = results
      end

      def [](name) = @results.find { |result| result.name == name.to_s }
      def to_svg = Chart.new(@results).to_s

      def to_h
        { ruby: RUBY_DESCRIPTION, jit: JIT.enabled?, cases: @results.map(&:to_h),
          comparisons: @results.drop(1).map { |result| comparison(result) } }
      end

      def to_json(*)
        require "json"
        JSON.pretty_generate(to_h)
      end

      def to_s
        rows = [HEADINGS, *@results.map { |result| row(result) }]
        widths = rows.transpose.map { |column| column.map(&:size).max }
        lines = rows.map do |name, *figures, verdict|
          cells = figures.zip(widths.drop(1)).map { |figure, width| figure.rjust(width) }
          [name.ljust(widths[0]), *cells, verdict].join("  ").rstrip
        end
        warnings = @results.flat_map { |result| result.warnings.map { |text| "warning: #{result.name}: #{text}" } }
        (lines + warnings).join("\n")
      end

      private

      def comparison(result)
        first = @results.first
        { name: result.name, against: first.name, ratio: result.mean / first.mean, differs: result.differs_from?(first) }
      end

      def row(result)
        [result.name, Bench.duration_text(result.mean), format("+/-%.1f%%", 100 * result.estimate.margin / result.mean),
         format("%.1f%%", 100 * result.gc_time / result.mean), format("%.1f", result.allocations), verdict(result)]
      end

      def verdict(result)
        return "" if result.equal?(@results.first)

        ratio, differs = comparison(result).values_at(:ratio, :differs)
        return "no real difference" unless differs

        ratio < 1 ? format("%.2fx faster", 1 / ratio) : format("%.2fx slower", ratio)
      end
    end
  end
end
