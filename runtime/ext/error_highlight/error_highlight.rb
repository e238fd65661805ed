# Finds the part of a line that an error about a name or arguments came from, for the carets after its message.

module ErrorHighlight
  VERSION = "0.7.2" unless const_defined?(:VERSION, false)

  ARITY_ERROR = /\A(?:wrong number of arguments|missing keywords?|unknown keywords?|no keywords accepted)\b/
  private_constant :ARITY_ERROR

  Primitive.load_embedded("ext/error_highlight/formatter.rb")

  class << self
    attr_writer :formatter

    def formatter = @formatter || DefaultFormatter

    # Nil if the place is unknown, or its lines are not all ASCII.
    def spot(error, point_type: nil, backtrace_location: nil)
      raise TypeError, "Exception is expected" unless Exception === error

      point_type ||= !backtrace_location && (TypeError === error || ArgumentError === error) ? :args : :name
      place = backtrace_location || error.backtrace_locations&.first
      text, called, arguments, operation = Primitive.spot_of_location(place) if Thread::Backtrace::Location === place
      return unless text

      name = NameError === error ? error.name.to_s : ""
      describe(text, *(point_type == :args ? arguments : name_range(text, called, operation, name)))
    end

    private

    # What `detailed_message` adds.
    def snippet_for(error)
      is_arity_error = ArgumentError === error && String === (message = error.message) && ARITY_ERROR.match?(message.b)
      return caller_and_callee(error, *error.backtrace_locations&.first(2)) if is_arity_error

      (found = spot(error)) ? formatter.message_for(found) : ""
    end

    def caller_and_callee(error, callee = nil, caller = nil)
      return "" unless caller

      entries = { caller:, callee: }.transform_values { |place| [place, spot(error, backtrace_location: place)] }
      is_one_place = entries.values.map { |place, found| [place.path, place.lineno, found] }.uniq.one?
      entries.delete(:callee) if is_one_place && entries[:caller][1]
      sections = entries.map do |role, (place, found)|
        line, carets = formatter.message_for(found).lines.drop(2) if found
        "\n    #{role}: #{place.path}:#{place.lineno}#{"\n    | #{line}      #{carets}" if carets}"
      end
      "\n#{sections.join}"
    end

    # In `a.b += 1`, the name that is missing tells which of the three calls has failed.
    def name_range(text, called, operation, name)
      return called if operation[0] == operation[1]
      return operation if called[0] == called[1] || name == text.byteslice(operation[0]...operation[1])

      name.end_with?("=") ? [called[0], operation[1] + 1] : called
    end

    def describe(text, from, to)
      return if to <= from

      (first_lineno, first_column), (last_lineno, last_column) = [from, to].map do |offset|
        before = text.b.byteslice(0, offset)
        [before.count("\n") + 1, offset - (before.rindex("\n") || -1) - 1]
      end
      script_lines = text.lines
      snippet = "#{script_lines[first_lineno - 1..last_lineno - 1].join.delete_suffix("\n")}\n"
      { first_lineno:, first_column:, last_lineno:, last_column:, snippet:, script_lines: } if snippet.ascii_only?
    end
  end
end
