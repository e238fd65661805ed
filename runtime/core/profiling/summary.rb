# A profile as a table of the methods that took the most time.

module RVM
  class Profile
    class Summary
      ROWS = 20

      def initialize(profile)
        @profile = profile
        @seconds = profile.seconds
        @totals = Hash.new(0.0).compare_by_identity
        profile.stacks.each { |stack| stack.frames.uniq(&:__id__).each { |frame| @totals[frame] += stack.seconds } }
      end

      def text
        samples = @profile.stacks.sum(&:samples)
        lines = [format("rvm profile of %s: %.2f s of processor time, %d samples", @profile.title, @seconds, samples)]
        lines.push("  #{kinds}", "", "    self   total  mostly       method", *rows) unless samples.zero?
        lines.map { |line| "#{line.gsub(/[[:cntrl:]]/) { |character| character.dump[1...-1] }}\n" }.join
      end

      private

      def seconds_of(stacks) = stacks.sum(0.0, &:seconds)
      def share(seconds) = format("%.1f%%", 100 * seconds / @seconds)
      def heaviest(stacks, &) = stacks.group_by(&).max_by { |_, group| seconds_of(group) }[0]

      def kinds
        KINDS.map { |kind| "#{kind} #{share(seconds_of(@profile.stacks.select { _1.kind == kind }))}" }.join(", ")
      end

      def rows
        by_method = @profile.stacks.group_by { |stack| stack.frames.last }
        by_method.max_by(ROWS) { |_, stacks| seconds_of(stacks) }.map do |frame, stacks|
          format("  %6s  %6s  %-11s  %s%s", share(seconds_of(stacks)), share(@totals[frame]), heaviest(stacks, &:kind),
                 frame, origin(frame, stacks))
        end
      end

      # What has no source of its own is placed by the method that gave it most of its work.
      def origin(frame, stacks)
        source = heaviest(stacks) { |stack| stack.frames.reverse.find(&:path) } unless frame.path
        ", from #{source}" if source
      end
    end
  end
end
