# Draws carets under a spot, within the width of the terminal.

module ErrorHighlight
  class DefaultFormatter
    MIN_SNIPPET_WIDTH = 20
    CUT = "..."
    private_constant :CUT

    class << self
      def message_for(spot)
        return "" if spot[:last_lineno] > spot[:first_lineno]

        line, from, to = fitted(*spot.values_at(:snippet, :first_column, :last_column))
        "\n\n#{line}#{line[0, from].tr("^\t", " ")}#{"^" * (to - from)}"
      end

      def max_snippet_width = defined?(@width) ? @width : terminal_width

      # Nil for no limit.
      def max_snippet_width=(width)
        @width = width && [width.to_i, MIN_SNIPPET_WIDTH].max
      end

      private

      # The part of the line around the carets, and their columns in it.
      def fitted(line, from, to)
        width = max_snippet_width
        return [line, from, to] if width.nil? || line.size <= width

        start = to < width - CUT.size ? 0 : (from - width / 2).clamp(0, line.size - width)
        shown = line[start, width]
        shown[0, CUT.size] = CUT if start > 0
        shown[-CUT.size..] = "#{CUT}\n" if start + width < line.size
        [shown, from - start, [to - start, shown.size - 1].min]
      end

      def terminal_width
        return unless $stderr.tty?

        RVM::Features.require("io/console")
        width = $stderr.winsize[1]
        width if width >= MIN_SNIPPET_WIDTH
      rescue NoMethodError, SystemCallError
        nil
      end
    end
  end
end
