# The parser's errors and warnings, in the words and through the events that Ripper's users know them by.

module RVM
  module Ripping
    module Remarks
      # From rvm's message to the event and its arguments, in which \1 and its like stand for the groups.
      ERRORS = {
        /\A(unterminated (?:string|regexp|quoted string) meets end of file)/ => [:compile_error, '\1'],
        /\Aunterminated list/ => [:compile_error, "unterminated list meets end of file"],
        /\Aexpected a closing delimiter for the `%x`/ => [:compile_error, "unterminated string meets end of file"],
        /\Aunterminated heredoc; (.*)/m => [:compile_error, '\1'],
        /\A(unterminated here document identifier)/ => [:on_parse_error, '\1'],
        /\Aunexpected `[*&]+`; (no anonymous .*)/ => [:compile_error, '\1'],
        /\A(both block arg and actual block given)/ => [:compile_error, '\1'],
        /\A(?:'.*' is not allowed as|'.*' without identifiers|Invalid char|invalid multibyte|embedded document).*/m =>
          [:compile_error, '\0'],
        /\A(?:unknown regexp option|.*: no such local variable|_\d is reserved|.*: \/).*/m => [:compile_error, '\0'],
        /\A(invalid hex escape) sequence/ => [:on_parse_error, '\1'],
        /\AInvalid meta escape sequence/ => [:on_parse_error, "Invalid escape character syntax"],
        /\Aunexpected (void value expression)/ => [:on_parse_error, '\1'],
        /; (else without rescue is useless)/ => [:on_parse_error, '\1'],
        /\Ainvalid method name; a (setter method cannot be defined.*)/ => [:on_parse_error, '\1']
      }.freeze

      # The errors whose event takes the faulty construct, and stands in its place.
      FAULTS = {
        /\A(Can't (?:assign to|change the value|set variable).*|dynamic constant assignment)/ => :assign_error,
        /; (can't make alias for the number variables)/ => :alias_error,
        %r{\A(class/module name must be CONSTANT)} => :class_name_error,
        /\Ainvalid formal argument; (formal argument .*)/ => :param_error
      }.freeze

      WARNINGS = {
        /\Aambiguous first argument; .* `(.)` operator/ => [:on_arg_ambiguous, '\1'],
        %r{\Aambiguous `(/)`} => [:on_arg_ambiguous, '\1'],
        /\A'(frozen_string_literal)' is ignored after any tokens/ =>
          [:warning, "'%s' is ignored after any tokens", '\1'],
        /\Ainvalid magic comment value for (\w+): (.*)/ => [:warning, "invalid value for %s: %s", '\1', '\2']
      }.freeze
      AMBIGUOUS_OPERATOR = /\A'(.+)' after local variable or literal .* seems like (.*)/
      INDENTATION = /\Amismatched indentations at '(.*)' with '(.*)' at (\d+)/

      class << self
        def syntax_error?(message) = message.start_with?("unexpected ", "expected ") && !translate(ERRORS, message)

        def error(message) = translate(ERRORS, message) || [:on_parse_error, message]

        def syntax_error(message, found)
          found = message[/\Aunexpected (.+?)(?:; |, |\z)/, 1] if found != "end-of-input"
          ["syntax error, unexpected #{found}", message.match?(/`end`/) ? "expecting 'end'" : nil].compact.join(", ")
        end

        # [event, message], or nil.
        def fault(message)
          FAULTS.each { |pattern, event| return [event, pattern.match(message)[1]] if pattern.match?(message) }
          nil
        end

        # The handler and its arguments, or nil.
        def warning(kind, message)
          case message
          when AMBIGUOUS_OPERATOR
            operator, reading = AMBIGUOUS_OPERATOR.match(message).captures
            [:on_operator_ambiguous, operator.to_sym, reading]
          when INDENTATION
            closer, opener, line = INDENTATION.match(message).captures
            [:warn, "mismatched indentations at '%s' with '%s' at %d", closer, opener, line.to_i] if $VERBOSE
          when /\Aassigned but unused/ then [:warn, message] if $VERBOSE
          else translate(WARNINGS, message) || [kind, message.gsub("%", "%%")]
          end
        end

        private

        def translate(table, message)
          table.each do |pattern, (handler, *arguments)|
            match = pattern.match(message) or next
            return [handler, *arguments.map { |argument| argument.gsub(/\\(\d)/) { |mark| match[mark[1].to_i] } }]
          end
          nil
        end
      end
    end
  end
end
