# The warm-up curves as SVG: time for a call, on a logarithmic scale, against time since the process began the case.
# A ring marks a batch during which code was compiled or invalidated.
module RVM
  module Bench
    class Chart
      WIDTH = 800
      LEFT = 90
      RIGHT = 770
      TOP = 20
      BOTTOM = 340
      LEGEND_TOP = 400
      LINE_HEIGHT = 20
      TIME_MARKS = 5
      COLOURS = %w[#0072b2 #d55e00 #009e73 #cc79a7 #e69f00 #56b4e9].freeze

      def initialize(results)
        @results = results
        batches = results.flat_map(&:trials).flat_map { |trial| curve(trial) }
        @duration = batches.map(&:started).max
        least, most = batches.map { |batch| magnitude(batch) }.minmax
        @decades = least.floor..(most.floor + 1)
      end

      def to_s
        height = LEGEND_TOP + LINE_HEIGHT * @results.size
        <<~SVG
          <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 #{WIDTH} #{height}" font-family="sans-serif" font-size="13">
          <title>Warm-up</title>
          <rect width="#{WIDTH}" height="#{height}" fill="white"/>
          #{[*axes, *@results.each_with_index.flat_map { |result, index| series(result, index) }].join("\n")}
          </svg>
        SVG
      end

      private

      def curve(trial) = trial.warmup + trial.samples
      def magnitude(batch) = Math.log10([batch.seconds_per_call, 1e-12].max)
      def x(seconds) = (LEFT + (RIGHT - LEFT) * seconds / @duration).round(1)
      def y(power) = (BOTTOM - (BOTTOM - TOP) * (power - @decades.begin).fdiv(@decades.size - 1)).round(1)
      def point(batch) = [x(batch.started), y(magnitude(batch))]

      def label(left, top, text, anchor, colour = "black")
        escaped = text.gsub(/[<>&]/) { |character| "&##{character.ord};" }
        %(<text x="#{left}" y="#{top}" text-anchor="#{anchor}" fill="#{colour}">#{escaped}</text>)
      end

      def axes
        levels = @decades.flat_map do |power|
          [%(<path d="M#{LEFT} #{y(power)}H#{RIGHT}" stroke="#ddd"/>),
           label(LEFT - 8, y(power) + 4, Bench.duration_text(10.0**power), "end")]
        end
        times = (0..TIME_MARKS).map { |mark| @duration * mark / TIME_MARKS }
        [*levels, *times.map { |seconds| label(x(seconds), BOTTOM + LINE_HEIGHT, format("%.2f s", seconds), "middle") },
         label((LEFT + RIGHT) / 2, BOTTOM + 2 * LINE_HEIGHT, "time for a call, against time since the start", "middle")]
      end

      def series(result, index)
        colour = COLOURS[index % COLOURS.size]
        marks = result.trials.map { |trial| curve(trial) }.flat_map do |batches|
          rings = batches.select(&:disturbed?).map do |batch|
            format('<circle cx="%s" cy="%s" r="4" fill="none" stroke="%s"/>', *point(batch), colour)
          end
          [%(<polyline points="#{batches.flat_map { point(_1) }.join(" ")}" fill="none" stroke="#{colour}"/>), *rings]
        end
        marks << label(LEFT, LEGEND_TOP + LINE_HEIGHT * index, result.name, "start", colour)
      end
    end
    private_constant :Chart
  end
end
