# Sends the scanner events and the errors in the order of reading, as far as the Walker asks, and knows the position.

module RVM
  module Ripping
    class Scanner
      # After a syntax error, others are only its consequences until this many lexemes have been read.
      QUIET_LEXEMES = 6
      SETTING = /\A[\s:]*([^\s'":;]+)\s*:\s*(?:"([^"]*)"|([^\s";]+))\s*\z/

      attr_reader :kinds, :texts, :events, :columns

      def initialize(ripper, source, lexemes, remarks)
        @ripper = ripper
        @source = source
        @kinds, @texts, @offsets, @lines, @columns, steering = lexemes
        classes = States.new(@kinds, @texts, steering)
        @events = classes.events
        @states = classes.states
        @early_comments = classes.early_comments
        @values = []
        @reached = -1
        @quiet_until = 0
        @faults = {}
        @remarks = remarks.reject { |kind, message, _, offset| kind == :error && keep_fault(message.scrub, offset) }
      end

      def failed? = @failed == true
      def end_seen? = @kinds.first(@reached + 1).include?(:DataMarker)

      # A scanner event is at the start of its token, and any other at the end of the last token read.
      def line = @current ? @lines[@current] : place[0]
      def column = @current ? @columns[@current] : place[1]
      def token = @current ? @texts[@current].dup : @place&.last || ""
      def state = @states[@current || @reached] || States::BEG

      # What the handler of this lexeme's event has returned.
      def value_of(index)
        scan(@reached + 1) while @reached < index
        @values[index]
      end

      # The index of the first lexeme after this one that is not layout.
      def token_after(index)
        index += 1
        index += 1 while States::LAYOUT.key?(@kinds[index])
        index < @kinds.size ? index : @kinds.size - 1
      end

      # [event, message] if there is an error about the construct that starts with this token.
      def take_fault(index)
        return if @faults.empty?

        fault = @faults.delete(@offsets[index])
        @failed = true if fault
        fault
      end

      def finish
        value_of(@kinds.size - 1)
        report(*@remarks.shift) until @remarks.empty?
        @faults.each { |offset, (_, message)| report(:error, message, 0, offset, offset) }
      end

      private

      def keep_fault(message, offset) = (fault = Remarks.fault(message)) && (@faults[offset] = fault)

      def scan(index)
        report_until(index) unless @remarks.empty?
        @reached = index
        @early_comments[index]&.each { |early| send_event(early) } if @kinds[index] == :Newline
        send_event(index) unless index < @values.size && @kinds[index] != :Newline
        report_until(index + 1, :error) unless @remarks.empty?
      end

      def send_event(index)
        event = @events[index] or return
        announce_settings(@texts[index]) if event == :comment
        @current = index
        @values[index] = @ripper.__send__(HANDLERS[event], @texts[index].dup)
        @current = nil
      end

      def report_until(count, kind = nil)
        report(*@remarks.shift) while (remark = @remarks.first) && remark[2] <= count && (!kind || remark[0] == kind)
      end

      def announce_settings(comment)
        return unless comment.include?(":") && comment.valid_encoding?

        (comment[/-\*-(.*)-\*-/, 1]&.split(";") || [comment[1..]]).each do |setting|
          found = SETTING.match(setting)
          @ripper.__send__(:on_magic_comment, found[1].tr("-", "_"), found[2] || found[3]) if found
        end
      end

      def report(kind, message, count, from, to)
        message = message.scrub
        is_error = kind == :error || kind == :bad_token
        return report_syntax_error(message, count) if kind == :error && Remarks.syntax_error?(message)

        call = is_error ? Remarks.error(message) : Remarks.warning(kind, message)
        return unless call

        @failed ||= is_error
        @quiet_until = count + QUIET_LEXEMES if kind == :bad_token || message.start_with?("unterminated")
        @place = kind == :bad_token ? place_of_bad_token(count) : place_of(from, to)
        @ripper.__send__(*call)
        @place = nil
      end

      def report_syntax_error(message, count)
        is_consequence = @failed && count <= @quiet_until
        @failed = true
        @quiet_until = count + QUIET_LEXEMES
        return if is_consequence

        found = @kinds[@reached] == :EndOfInput ? "end-of-input" : "'#{@texts[@reached]}'"
        @ripper.__send__(:on_parse_error, Remarks.syntax_error(message, found) || found)
      end

      # Text may come between the error and the lexeme that it is about.
      def place_of_bad_token(index)
        index += 1 if @kinds[index + 1] == :Content && !@texts[index].start_with?("\\")
        index = [index, @kinds.size - 1].min
        [@lines[index], @columns[index], @texts[index].dup]
      end

      def place_of(from, to)
        @line_starts ||= @source.b.each_line.with_object([0]) { |line, starts| starts << starts.last + line.size }
        @line_starts.pop if @line_starts.size > 1 && @line_starts.last == @source.bytesize
        index = (@line_starts.bsearch_index { |start| start > from } || @line_starts.size) - 1
        [@lines.first + index, from - @line_starts[index], @source.byteslice(from, to - from)]
      end

      def place
        return @place if @place
        return [@lines.first, 0] if @reached < 0

        index = @reached
        index -= 1 while index > 0 && @texts[index].empty?
        text = @texts[index].b
        last_break = text.bytesize > 1 && text.rindex("\n", -2)
        return [@lines[index], @columns[index] + text.bytesize] unless last_break

        [@lines[index] + text.chop.count("\n"), text.bytesize - last_break - 1]
      end
    end
  end
end
