# Sends the parser events for the constructs of an outline, which gen/syntax/forms.def lists.
#
# A construct is [form, *children], and a token is an Integer. Handlers can see how far the text has been read, so an
# event is sent by `fire` where a parser needs no further token to know that the construct has ended, and by `reduce`
# where it needs the next one. The methods are spread over this folder by topic.

module RVM
  module Ripping
    class Walker
      VISITORS = %i[
        Statements Broken Modifier Hook Alias Undef Atom Local BareCall Literal Strings Scoped Parentheses Array Hash
        Unary KeywordOperator Binary Range Conditional Assignment Targets Values Call Index Super Yield Jump Lambda
        Begin If While For Case Def Class Module Match EnclosedPattern PatternGroup Capture Pin
      ].to_h { |form| [form, :"visit#{form.name.gsub(/[A-Z]/) { |capital| "_#{capital.downcase}" }}"] }.freeze

      def initialize(ripper, scanner)
        @ripper = ripper
        @scanner = scanner
        @kinds = scanner.kinds
        @texts = scanner.texts
        @passed = -1 # The last token that is part of something.
        @block_chains = {}.compare_by_identity # The calls in chains that start as `a b do ... end`.
      end

      # There are several constructs only if there are errors.
      def program(constructs)
        body = constructs.map { |construct| salvage(construct) }.last
        @scanner.finish
        fire(:program, body)
      end

      private

      def visit(node) = __send__(VISITORS[node[0]], node)
      def fire(event, *arguments) = @ripper.__send__(HANDLERS[event], *arguments)

      def reduce(event, *arguments)
        peek
        @ripper.__send__(HANDLERS[event], *arguments)
      end

      def take(token)
        @passed = token if token > @passed
        @scanner.value_of(token)
      end

      def peek = @scanner.value_of(@scanner.token_after(@passed))
      def token?(child) = Integer === child
      def kind?(child, kind) = token?(child) && @kinds[child] == kind
      def word?(child, word) = kind?(child, :Keyword) && @texts[child] == word
      def form?(child, form) = Array === child && child[0] == form
      def items(children) = children.reject { |child| kind?(child, :Comma) }

      def first_token(node)
        node = node[1] until token?(node)
        node
      end

      def at_terminator? = (kind = @kinds[@scanner.token_after(@passed)]) == :Newline || kind == :Semicolon

      def take_terminator
        take(@scanner.token_after(@passed)) if at_terminator?
      end

      # The value, or the error's event in its place if the construct that starts with the token is faulty.
      def checked(token, value)
        event, message = @scanner.take_fault(token)
        event ? fire(event, message, value) : value
      end

      # Visits whatever is whole in a child.
      def salvage(child)
        return take(child) if token?(child)

        VISITORS.key?(child[0]) ? visit(child) : visit_broken(child)
      end

      def visit_broken(node)
        node.drop(1).each { |child| salvage(child) }
        nil
      end

      def visit_statements(node)
        list = add_statement([reduce(:stmts_new)], fire(:void_stmt)) if node.size == 1 || at_terminator?
        (1...node.size).each { |index| list = add_statement(list, visit(node[index])) }
        take_terminator while at_terminator?
        list[0]
      end

      # The list is boxed, since a handler may return nil for it.
      def add_statement(list, statement)
        peek
        [fire(:stmts_add, list ? list[0] : fire(:stmts_new), statement)]
      end

      # Adds each child's value to a list, which is made once the first value is known.
      def build(start, add, children)
        list = nil
        children.each_with_index do |child, index|
          value = yield child
          peek
          list = fire(add, index == 0 ? fire(start) : list, value)
        end
        children.empty? ? reduce(start) : list
      end
    end
  end
end
