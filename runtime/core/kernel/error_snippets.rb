# The line of source, with carets under the culprit, that follows the message of an error about a name or arguments.

module RVM
  module ErrorSnippets
    ARITY_ERROR = /\A(?:wrong number of arguments|missing keywords?|unknown keywords?|no keywords accepted)\b/
    CUT = "..."

    # `from` and `to` are columns, counted in characters.
    Snippet = Struct.new(:line, :from, :to) do
      def carets = line[0, from].gsub(/[^\t]/, " ") + "^" * (to - from)

      # The part around the carets that fits in a terminal of this width.
      def within(width)
        return self if line.size <= width

        start = to < width - CUT.size ? 0 : (from - width / 2).clamp(0, line.size - width)
        shown = line[start, width]
        shown[0, CUT.size] = CUT if start > 0
        shown[-CUT.size..] = "#{CUT}\n" if start + width < line.size
        Snippet.new(shown, from - start, [to - start, shown.size - 1].min)
      end
    end

    class << self
      # Empty if there is nothing to show.
      def for(error)
        places = error.backtrace_locations
        return "" if places.nil? || places.empty?
        return caller_and_callee(*places.first(2)) if ArgumentError === error && arity_error?(error)

        found = NameError === error ? snippet(places[0], :name, error.name) : snippet(places[0], :arguments)
        found ? "\n\n#{found.line}#{found.carets}" : ""
      end

      private

      def arity_error?(error) = String === (message = error.message) && ARITY_ERROR.match?(message.b)

      def caller_and_callee(callee, caller = nil)
        return "" unless caller

        entries = { caller: [caller, snippet(caller, :name)], callee: [callee, snippet(callee, :name)] }
        is_one_place = entries.values.map { |place, found| [place.path, place.lineno, found] }.uniq.one?
        entries.delete(:callee) if is_one_place && entries[:caller][1]
        lines = entries.map do |role, (place, found)|
          "\n    #{role}: #{place.path}:#{place.lineno}#{"\n    | #{found.line}      #{found.carets}" if found}"
        end
        "\n#{lines.join}"
      end

      def snippet(place, part, name = nil)
        return unless Thread::Backtrace::Location === place

        text, called, arguments, operation = Primitive.spot_of_location(place)
        return unless text

        range = part == :arguments ? arguments : name_range(text, called, operation, name.to_s)
        found = cut_out(text, *range) if range[1] > range[0]
        found && (width = terminal_width) ? found.within(width) : found
      end

      # In `a.b += 1`, the name that is missing tells which of the three calls has failed.
      def name_range(text, called, operation, name)
        return called if operation[0] == operation[1]
        return operation if called[0] == called[1] || name == text.byteslice(operation[0]...operation[1])

        name.end_with?("=") ? [called[0], operation[1] + 1] : called
      end

      def cut_out(text, from, to)
        bytes = text.b
        start = from == 0 ? 0 : (bytes.rindex("\n", from - 1) || -1) + 1
        finish = bytes.index("\n", from) || bytes.size
        line = "#{text.byteslice(start...finish)}\n"
        Snippet.new(line, from - start, to - start) if to <= finish && line.ascii_only?
      end

      def terminal_width
        return unless $stderr.respond_to?(:tty?) && $stderr.tty?

        Features.require("io/console")
        width = $stderr.winsize[1]
        width if width > 4 * CUT.size
      rescue NoMethodError, SystemCallError
        nil
      end
    end
  end
end
