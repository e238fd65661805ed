# Prints how rvm's outcomes compare with the examples that the baseline passes.

module Spec
  # One file's outcome, and the ids of the examples it is expected to pass.
  Comparison = Struct.new(:file, :expected, :outcome) do
    def missed = @missed ||= expected - outcome.passed_ids

    # The missed examples that ran and raised. The others were skipped or never reached.
    def failures = outcome.examples.select { |example| example.error && missed.include?(example.id) }

    def unreached = missed.size - failures.size

    def unreached_reason = outcome.stray_errors.first || outcome.abnormal_end || "skipped or named differently"
  end

  class Report
    MESSAGE_WIDTH = 220
    COMMON_ERRORS = 40

    def initialize(comparisons)
      @comparisons = comparisons
      @imperfect = comparisons.reject { |comparison| comparison.missed.empty? }
    end

    def clean? = @imperfect.empty? && @comparisons.none? { |comparison| comparison.outcome.abnormal_end }

    def print_failures
      @imperfect.each do |comparison|
        puts comparison.file
        comparison.failures.each { |example| puts "  #{example.id.first}", "    #{clip(example.error)}" }
        puts "  #{comparison.unreached} not run: #{clip(comparison.unreached_reason)}" if comparison.unreached > 0
      end
    end

    def print_counts
      @imperfect.sort_by { |comparison| -comparison.missed.size }.each do |comparison|
        reason = "  #{clip(comparison.unreached_reason)}" if comparison.unreached > 0
        puts format("%4d/%-4d %s%s", comparison.missed.size, comparison.expected.size, comparison.file, reason)
      end
    end

    def print_common_errors
      errors = @imperfect.flat_map do |comparison|
        comparison.failures.map(&:error) + ([comparison.unreached_reason] * comparison.unreached)
      end
      tally = errors.map { |error| error.sub(/\A\S+:\d+: /, "").gsub(/0x\h+/, "0x") }.tally
      tally.max_by(COMMON_ERRORS, &:last).each { |error, count| puts format("%5d %s", count, clip(error)) }
    end

    def print_abnormal_ends
      @comparisons.each do |comparison|
        ending = comparison.outcome.abnormal_end
        puts "ABORTED #{comparison.file}: #{clip(ending)}" if ending
      end
    end

    # A share for each folder two levels deep, then for each top folder that has several.
    def print_shares
      @comparisons.group_by { |comparison| folder(comparison, 1) }.each do |top, members|
        folders = members.group_by { |comparison| folder(comparison, 2) }
        folders.each { |name, group| print_share(name, group) }
        print_share("#{top} (all)", members) if folders.size > 1
      end
    end

    private

    def folder(comparison, depth) = File.dirname(comparison.file).split("/").first(depth).join("/")

    def print_share(name, group)
      expected = group.sum { |comparison| comparison.expected.size }
      passed = expected - group.sum { |comparison| comparison.missed.size }
      puts format("%-26s %6.1f%% %6d/%d", name, (100.0 * passed / expected).floor(1), passed, expected) if expected > 0
    end

    def clip(text) = text.size > MESSAGE_WIDTH ? "#{text[0, MESSAGE_WIDTH]}..." : text
  end
end
