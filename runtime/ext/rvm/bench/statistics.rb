# A mean with its uncertainty, at 95% confidence.
module RVM
  module Bench
    class Estimate
      attr_reader :mean

      # Student's t, from its expansion in the degrees of freedom, which is poor below three.
      def self.critical_value(freedom)
        return freedom < 2 ? 12.706 : 4.303 if freedom < 3

        [1.960, 2.372, 2.823, 2.556, 1.590].each_with_index.sum { |term, power| term / freedom**power }
      end

      def initialize(values)
        @mean = values.sum.fdiv(values.size)
        @freedom = values.size - 1
        @variance = values.sum { |value| (value - @mean)**2 } / @freedom / values.size
      end

      def margin = Estimate.critical_value(@freedom) * Math.sqrt(@variance)
      def interval = (@mean - margin)..(@mean + margin)

      # Welch's test, which lets the two have different spreads.
      def differs_from?(other)
        total = @variance + other.variance
        return @mean != other.mean if total == 0

        freedom = total**2 / (@variance**2 / @freedom + other.variance**2 / other.freedom)
        (@mean - other.mean).abs > Estimate.critical_value(freedom) * Math.sqrt(total)
      end

      protected

      attr_reader :variance, :freedom # The variance is that of the mean.
    end
  end
end
