# Gives each lexeme the event and the lexer state that Ripper reports for it.
#
# Those states are finer than the ones that rvm's lexer needs, so they are worked out from the run of tokens. Where the
# parser has steered the lexer, the state before the next token shows it.

module RVM
  module Ripping
    class States
      BEG, DONE, ENDARG, ENDFN, ARG, CMDARG, MID, FNAME, DOT, CLASS, LABEL, LABELED, FITEM = STATES.values
      ITEM = BEG | LABEL
      AFTER_LABEL = ARG | LABELED
      METHOD_ITEM = FNAME | FITEM
      BEFORE_OPERAND = BEG | MID | CLASS
      AFTER_METHOD_NAME = ARG | CMDARG
      AFTER_OPERAND = DONE | ENDARG | ENDFN
      SKIPS_NEWLINE = BEG | CLASS | FNAME | DOT | LABELED

      KEYWORDS = {
        BEG => %w[and begin case do else elsif ensure for if in module or then unless until when while],
        DONE => %w[BEGIN END __ENCODING__ __FILE__ __LINE__ end false nil redo retry self true],
        ARG => %w[defined? not super yield], MID => %w[break next rescue return],
        FNAME => %w[def], METHOD_ITEM => %w[alias undef], CLASS => %w[class]
      }.flat_map { |state, words| words.product([state]) }.to_h.freeze
      MODIFIERS = %w[if unless while until rescue].freeze

      LAYOUT = {
        Space: :sp, IgnoredNewline: :ignored_nl, Comment: :comment, DocumentBegin: :embdoc_beg, Document: :embdoc,
        DocumentEnd: :embdoc_end, DataMarker: :__end__, Invalid: nil
      }.freeze
      # These leave the state as it is.
      LITERAL_PARTS = {
        StringBegin: :tstring_beg, CommandBegin: :backtick, RegexpBegin: :regexp_beg, HeredocBegin: :heredoc_beg,
        Content: :tstring_content, Separator: :words_sep, VariableMark: :embvar, EndOfInput: nil
      }.freeze
      PLAIN = {
        Comma: [:comma, ITEM], Dot: [:period, DOT], SafeDot: [:op, DOT], Label: [:label, AFTER_LABEL],
        LabelEnd: [:label_end, AFTER_LABEL], LiteralEnd: [:tstring_end, DONE], Character: [:CHAR, DONE],
        SymbolMark: [:symbeg, FNAME]
      }.freeze
      LISTS = { "w" => :qwords_beg, "W" => :words_beg, "i" => :qsymbols_beg, "I" => :symbols_beg }.freeze

      # `early_comments` has, for a line break, the lexemes of the comment lines after it. They are reported before it,
      # as they are read to see whether the statement goes on.
      attr_reader :events, :states, :early_comments

      def initialize(kinds, texts, steering)
        @kinds = kinds
        @texts = texts
        @steering = steering
        @events = []
        @states = []
        @early_comments = {}
        @state = BEG
        @starts_command = true
        @brackets = [] # A state stands for an interpolation, and is restored after it.
        @lambdas = []  # The depth of brackets at each `->` whose body is still to come.
        @header_depth = nil # The same, in a pattern or a `def`, where a line break after a label ends the header.
        read(@events.size) while @events.size < kinds.size
      end

      private

      def read(index)
        kind = @kinds[index]
        return report(LAYOUT[kind]) if LAYOUT.key?(kind)

        @index = index
        @was_command_start = @starts_command
        @starts_command = false
        return report(LITERAL_PARTS[kind]) if LITERAL_PARTS.key?(kind)
        return report(*PLAIN[kind]).then { follow_steering(kind) } if PLAIN.key?(kind)

        read_token(kind, @texts[index])
        follow_steering(kind)
      end

      def report(event, state = @state)
        @events << event
        @states << (@state = state)
      end

      def in?(states) = @state.anybits?(states)

      def read_token(kind, text)
        case kind
        when :Identifier, :Variable, :Constant, :MethodName then read_name(kind, text)
        when :Keyword then read_keyword(text)
        when :Newline then read_newline(text)
        when :Semicolon then report(:semicolon, end_statement)
        when :Symbol then read_symbol(text)
        when :InstanceVariable, :ClassVariable, :GlobalVariable then read_variable(text)
        when :Integer, :Float then read_number(kind, text)
        when :LeftParen, :LeftBracket, :LeftBrace, :CodeBegin then read_opener(kind)
        when :RightParen, :RightBracket, :RightBrace, :CodeEnd then read_closer(kind)
        when :WordsBegin, :SymbolsBegin then report(LISTS[text[1]])
        when :SymbolBegin then report(:symbeg, text.start_with?("%") ? METHOD_ITEM : FNAME)
        when :RegexpEnd, :HeredocEnd then end_literal(kind == :RegexpEnd ? :regexp_end : :heredoc_end)
        else read_operator(kind)
        end
      end

      def read_name(kind, text)
        follows_owner = @state == FNAME && @events.last == :period
        if kind == :MethodName && !word?(text)
          read_operator_name(text)
        elsif in?(FNAME) && KEYWORDS.key?(text)
          report(:kw, ENDFN)
        else
          report(kind == :Constant ? :const : :ident, state_after_name(kind))
        end
        @state = ENDFN | LABEL if follows_owner
      end

      def word?(text) = (first = text.getbyte(0)) >= 128 || first == 95 || (first | 32).between?(97, 122)

      def state_after_name(kind)
        return DONE | LABEL if kind == :Variable && @steering[@index] != :Name
        return @was_command_start ? CMDARG : ARG if in?(BEFORE_OPERAND | AFTER_METHOD_NAME | DOT)

        @state == FNAME ? ENDFN : DONE
      end

      def read_operator_name(text)
        text == "`" ? report(:backtick, in?(FNAME) ? ENDFN : ARG) : report(:op, ARG)
      end

      def read_symbol(text)
        if text.start_with?("@", "$")
          read_variable(text)
        else
          read_name(word?(text) && text.match?(/\A[[:upper:]].*(?<![?!=])\z/) ? :Constant : :MethodName, text)
        end
        @state = DONE
      end

      def read_variable(text)
        if text.start_with?("$")
          report(!in?(FNAME) && text.match?(/\A\$[&`'+1-9]/) ? :backref : :gvar, DONE)
        else
          report(text.start_with?("@@") ? :cvar : :ivar, in?(FNAME) ? ENDFN : DONE)
        end
      end

      def read_number(kind, text)
        return report(:imaginary, DONE) if text.end_with?("i")
        return report(:rational, DONE) if text.end_with?("r")

        report(kind == :Float ? :float : :int, DONE)
      end

      def read_keyword(text)
        state = KEYWORDS[text]
        @starts_command = state == BEG
        @in_class_header = text == "class"
        @header_depth = (@brackets.size if text == "def")
        @lambdas.pop if text == "do" && @lambdas.last == @brackets.size
        report(:kw, !in?(BEG | LABELED | CLASS) && MODIFIERS.include?(text) ? ITEM : state)
      end

      # A comment has taken the line break if the text is empty.
      def read_newline(text)
        if in?(LABELED) && @header_depth == @brackets.size
          report(text.empty? ? nil : :ignored_nl)
          end_statement
        elsif in?(SKIPS_NEWLINE)
          @kinds[@index] = :IgnoredNewline
          @starts_command = @was_command_start
          report(text.empty? ? nil : :ignored_nl)
        else
          state_before = @state
          report(text.empty? ? nil : :nl, end_statement)
          read_early_comments(state_before)
        end
      end

      def read_early_comments(state)
        last = @index
        last += @kinds[last + 1] == :Space ? 2 : 1 while @kinds[last + (@kinds[last + 1] == :Space ? 2 : 1)] == :Comment
        return if last == @index

        @early_comments[@index] = (@index + 1..last).each { |index| report(LAYOUT[@kinds[index]], state) }
        @state = BEG
      end

      def end_statement
        @starts_command = true
        @in_class_header = @header_depth = nil
        @state = BEG
      end

      def end_literal(event)
        report(event)
        @state = DONE
      end

      def read_opener(kind)
        return open_interpolation if kind == :CodeBegin

        if kind == :LeftBrace
          open_brace
        else
          report(kind == :LeftParen ? :lparen : :lbracket, ITEM)
        end
        @brackets << kind
      end

      def open_interpolation
        report(:embexpr_beg)
        @brackets << @state
        @state = BEG
        @starts_command = true
      end

      def open_brace
        is_lambda = @lambdas.last == @brackets.size && @lambdas.pop
        @starts_command = is_lambda || (in?(AFTER_METHOD_NAME | AFTER_OPERAND) && !in?(LABELED))
        report(is_lambda ? :tlambeg : :lbrace, @starts_command ? BEG : ITEM)
      end

      # A brace that closes nothing counts as the end of an interpolation.
      def read_closer(kind)
        closes_brace = kind == :RightBrace && @brackets.include?(:LeftBrace)
        opener = @brackets.pop
        return report(:rparen, ENDFN) if kind == :RightParen
        return report(:rbracket, DONE) if kind == :RightBracket
        return report(:rbrace, DONE) if closes_brace

        report(:embexpr_end)
        @state = opener if Integer === opener
      end

      def read_operator(kind)
        case kind
        when :Lambda
          @lambdas << @brackets.size
          report(:tlambda, ENDFN)
        when :Scope then report(:op, prefix_position? ? BEG : DOT)
        when :Pipe then report(:op, ITEM)
        when :Dot3 then report(:op, next_steering == :End ? ENDARG : BEG)
        else
          @starts_command = @in_class_header && (kind == :Less || kind == :ShiftLeft)
          @in_class_header = false
          report(:op, BEG)
        end
      end

      def prefix_position? = in?(BEFORE_OPERAND | LABELED) || (in?(AFTER_METHOD_NAME) && @kinds[@index - 1] == :Space)

      def next_steering
        following = @index + 1
        following += 1 while LAYOUT.key?(@kinds[following])
        @steering[following]
      end

      def follow_steering(kind)
        case next_steering
        when :Begin
          @starts_command = true if kind == :Pipe
          end_statement if kind == :RightParen
        when :Item then start_pattern if kind == :Arrow || (kind == :Keyword && @texts[@index] == "in")
        when :Name
          @state = kind == :Dot || kind == :Scope ? FNAME : METHOD_ITEM unless kind == :Keyword || kind == :SymbolMark
        end
      end

      def start_pattern
        @state = ITEM
        @starts_command = false
        @header_depth = @brackets.size
      end
    end
  end
end
