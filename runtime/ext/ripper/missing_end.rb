# Says where a file with a syntax error most likely lacks an `end`, for a Ruby that has no syntax_suggest.
#
# A missing `end` makes each construct around the place take the `end` of the next one out. So the culprit is the first
# whose `end` is indented less than its start, and else the one that the file ends in.

module RVM
  class MissingEnd
    def initialize(source)
      @lines = source.scrub.lines(chomp: true)
      lexemes, @constructs, @remarks = Primitive.outline_of(source, source.encoding.name, 1)
      @kinds, @texts, @offsets, @line_numbers = lexemes
    end

    # Empty if the error is of another kind.
    def report(path, highlight)
      _, _, _, offset = @remarks.find { |kind, message| kind == :error && message.match?(/\Aexpected .*`end`/) }
      return "" unless offset

      culprit = misaligned_start(@constructs) || @line_numbers[@offsets.index(offset)]
      "--> #{path}\n\nUnmatched keyword, missing `end' ?\n\n#{listing(culprit, highlight)}\n"
    end

    private

    def indentation(number) = @lines[number - 1][/\A[ \t]*/].size

    def line_of(child)
      child = child[1] while Array === child
      child && @line_numbers[child]
    end

    # A block lines up with the start of its call.
    def misaligned_start(constructs)
      found = []
      pending = constructs.grep(Array).map { |construct| [construct, nil] }
      while (construct, call = pending.pop)
        found << [construct.last, line_of(construct)] if misaligned?(construct, call)
        pending.concat(construct.grep(Array).map { |child| [child, (construct if child[0] == :Block)] })
      end
      found.min&.last
    end

    def misaligned?(construct, call)
      closer = construct.last
      return false if construct[0] == :Broken || !(Integer === closer)
      return false unless @kinds[closer] == :Keyword && @texts[closer] == "end"

      indentation(line_of(closer)) < [construct, call].compact.map { |start| indentation(line_of(start)) }.min
    end

    # The culprit, within the lines that open and close what is around it.
    def listing(culprit, highlight)
      above = outer_lines((culprit - 1).downto(1), culprit).reverse
      shown = [*above, culprit, *outer_lines(culprit + 1..@lines.size, culprit)]
      width = shown.last.to_s.size
      shown.map do |number|
        text = @lines[number - 1]
        next "  #{number.to_s.rjust(width)}  #{text}\n" unless number == culprit

        "> #{number.to_s.rjust(width)}  #{highlight ? "\e[1;3m#{text}\e[0m" : text}\n"
      end.join
    end

    def outer_lines(numbers, culprit)
      limit = indentation(culprit)
      numbers.select do |number|
        !@lines[number - 1].match?(/\A\s*(?:#|\z)/) && indentation(number) < limit && (limit = indentation(number))
      end
    end
  end
end
