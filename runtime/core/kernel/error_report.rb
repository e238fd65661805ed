# The text of an exception as a user sees it: its message, backtrace and causes.

module RVM
  class ErrorReport
    BOLD = "\e[1m".freeze
    UNDERLINE = "\e[1;4m".freeze
    RESET = "\e[m".freeze
    # How much of the backtrace of a stack overflow is shown.
    OVERFLOW_HEAD = 8
    OVERFLOW_TAIL = 4

    def self.check_highlight(highlight)
      return if !highlight || Primitive.same?(highlight, true)

      raise ArgumentError, "expected true or false as highlight: #{highlight.inspect}"
    end

    def self.detailed_message(error, highlight, options)
      check_highlight(highlight)
      text = decorate(Primitive.class_of(error), Primitive.try_to_str(error.message) || "", highlight)
      case error
      when NameError, TypeError, ArgumentError
        wants?(:error_highlight, options) ? join(text, snippet(error, highlight)) : text
      when SyntaxError then wants?(:syntax_suggest, options) ? join(syntax_hint(error.path, highlight), text) : text
      else text
      end
    end

    def self.wants?(hint, options) = Preloaded.hints.include?(hint) && options.fetch(hint, true)
    def self.join(first, second) = Encoding.compatible?(first, second) ? first + second : first.b + second.b

    def self.snippet(error, highlight)
      text = ErrorHighlight.__send__(:snippet_for, error)
      return text unless highlight

      text.split("\n", -1).map { |line| line.empty? ? line : "#{BOLD}#{line}#{RESET}" }.join("\n")
    end

    def self.syntax_hint(path, highlight)
      Features.require("ripper/syntax_hint")
      SyntaxHint.for(path, highlight)
    end

    # For the error that made did_you_mean load, whose method was not there when the call began.
    def self.with_suggestions(error, highlight:, **options)
      check_highlight(highlight)
      return detailed_message(error, highlight, options) unless error.respond_to?(:corrections)

      DidYouMean::Correctable.instance_method(:detailed_message).bind_call(error, highlight: highlight, **options)
    end

    def self.decorate(klass, message, highlight)
      if message.empty?
        text = klass == RuntimeError ? "unhandled exception" : Primitive.module_name(klass)
        return highlight ? "#{UNDERLINE}#{text}#{RESET}" : text
      end
      name = klass.name
      return "#{message} (#{name})" if name && !highlight && !message.include?("\n")

      first, newline, rest = message.partition("\n")
      return "#{first}#{" (#{name})" if name}#{newline unless rest.empty? && name}#{rest}" unless highlight

      rest = rest.split("\n", -1).map { |line| line.empty? ? line : "#{BOLD}#{line}#{RESET}" }.join("\n")
      "#{BOLD}#{first}#{" (#{UNDERLINE}#{name}#{RESET}#{BOLD})" if name}#{RESET}#{newline}#{rest}"
    end

    def initialize(highlight, order, options)
      ErrorReport.check_highlight(highlight)
      unless [nil, :top, :bottom].include?(order)
        raise ArgumentError, "expected :top or :bottom as order: #{order.inspect}"
      end

      @highlight = highlight.nil? ? Exception.to_tty? : highlight
      @bottom = order == :bottom
      @options = options
    end

    def render(error)
      chain = [@error = error]
      chain << error while (error = error.cause) && chain.none? { |seen| Primitive.same?(seen, error) }
      parts = chain.map { |link| section(link) }
      return parts.join unless @bottom

      "#{@highlight ? "#{BOLD}Traceback#{RESET}" : "Traceback"} (most recent call last):\n#{parts.reverse.join}"
    end

    private

    def section(error)
      backtrace = Backtraces.of_error(error) || []
      head = "#{backtrace[0] || place_of_report}: #{message_of(error)}"
      head += "\n" unless head.end_with?("\n") && head.b.count("\n") == 1
      callers = caller_lines(error, backtrace.drop(1))
      @bottom ? callers.reverse.join + head : head + callers.join
    end

    def place_of_report
      place = Primitive.caller_locations(0, 1)[0]
      place ? "#{place.path}:#{place.lineno}:in 'full_message'" : $PROGRAM_NAME
    end

    def message_of(error)
      detailed = detailed_message_of(error)
      name = Primitive.module_name(Primitive.class_of(error))
      Primitive.try_to_str(detailed) || (@highlight ? "#{UNDERLINE}#{name}#{RESET}" : name)
    end

    # A cause whose message cannot be had must not hide the error that it led to.
    def detailed_message_of(error)
      error.detailed_message(highlight: @highlight, **@options) if error.respond_to?(:detailed_message)
    rescue StandardError
      raise if Primitive.same?(error, @error)
    end

    def numbered(callers)
      width = callers.size.to_s.size
      callers.each_with_index.map { |line, index| "\t#{(index + 1).to_s.rjust(width)}: from #{line}\n" }
    end

    def caller_lines(error, callers)
      lines = @bottom ? numbered(callers) : callers.map { |line| "\tfrom #{line}\n" }
      head, tail = SystemStackError === error ? [OVERFLOW_HEAD, OVERFLOW_TAIL] : [Backtraces.limit, 0]
      skipped = head ? lines.size - head - tail : 0
      lines[head, skipped] = ["\t ... #{skipped} levels...\n"] if skipped > 1
      lines
    end
  end
end
