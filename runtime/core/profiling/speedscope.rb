# Profiles in the JSON format of speedscope, one for each process. "kinds" is rvm's own addition.
#
# Each frame and each profile has a line to itself, so that a process can add to the text without a JSON library.

module RVM
  class Profile
    class Speedscope
      # `earlier` is a text that holds what this class wrote, or nothing.
      def initialize(earlier)
        lines = earlier.lines(chomp: true).map { |line| line.delete_suffix(",") }
        @frames = lines.grep(/\A\{"name":/).each_with_index.to_h
        @profiles = lines.grep(/\A\{"type":/)
      end

      def add(profile)
        indexes = Hash.new { |all, frame| all[frame] = index_of(frame) }.compare_by_identity
        stacks = profile.stacks.sort_by { |stack| stack.frames.map(&indexes) }
        @profiles << json(type: "sampled", name: profile.title, unit: "seconds", startValue: 0, endValue: profile.seconds,
                          samples: stacks.map { |stack| stack.frames.map(&indexes) }, weights: stacks.map(&:seconds),
                          kinds: stacks.map(&:kind))
      end

      def text
        longest = (0...@profiles.size).max_by { |index| @profiles[index][/"endValue":([^,]+)/, 1].to_f }
        <<~JSON
          {"$schema":"https://www.speedscope.app/file-format-schema.json","exporter":"rvm #{VERSION}",
          "activeProfileIndex":#{longest},"shared":{"frames":[
          #{@frames.keys.join(",\n")}
          ]},"profiles":[
          #{@profiles.join(",\n")}
          ]}
        JSON
      end

      private

      def index_of(frame) = @frames[json({ name: frame.name, file: frame.path, line: frame.line }.compact)] ||= @frames.size

      # No markup is left in it, so it may stand inside a page.
      def json(value)
        case value
        when Hash then "{#{value.map { |key, inner| %("#{key}":#{json(inner)}) }.join(",")}}"
        when Array then "[#{value.map { |inner| json(inner) }.join(",")}]"
        when String then %("#{value.gsub(/["\\<>&\x00-\x1F]/) { |character| format("\\u%04x", character.ord) }}")
        else value.to_s
        end
      end
    end
  end
end
