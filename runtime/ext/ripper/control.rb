# Conditionals, loops and the handling of exceptions. Helpers that are given `children` take theirs off its front.

module RVM
  module Ripping
    class Walker
      private

      def visit_modifier(node)
        _, left, keyword, right = node
        statement = visit(left)
        take(keyword)
        other = visit(right)
        return reduce(:rescue_mod, statement, other) if word?(keyword, "rescue")

        reduce(:"#{@texts[keyword]}_mod", other, statement)
      end

      def visit_hook(node)
        take(node[2])
        body = visit_statements(node[3])
        take(node[4])
        fire(@texts[node[1]].to_sym, body)
      end

      # The statements after a header, which a line break, a semicolon, `then` or `do` ends.
      def clause_body(children)
        take_terminator
        take(children.shift) if token?(children[0])
        visit_statements(children.shift)
      end

      def keyword_body(children)
        take(children.shift)
        visit_statements(children.shift)
      end

      def else_clause(children) = word?(children[0], "else") ? reduce(:else, keyword_body(children)) : nil

      # Each clause is [event, *arguments], and has the next as its last argument.
      def chain(clauses, last) = clauses.reverse.inject(last) { |following, clause| reduce(*clause, following) }

      def finish(node, event, *arguments)
        take(node.last)
        fire(event, *arguments)
      end

      def visit_if(node)
        children = node.drop(1)
        clauses = []
        until word?(children[0], "else") || word?(children[0], "end")
          keyword = children.shift
          take(keyword)
          clauses << [@texts[keyword].to_sym, visit(children.shift), clause_body(children)]
        end
        first = clauses.shift
        finish(node, *first, chain(clauses, else_clause(children)))
      end

      def visit_while(node)
        _, keyword, condition, *children = node
        take(keyword)
        finish(node, @texts[keyword].to_sym, visit(condition), clause_body(children))
      end

      def visit_for(node)
        _, _, variables, _, collection, *children = node
        finish(node, :for, target(variables), visit(collection), clause_body(children))
      end

      def visit_case(node)
        children = node.drop(2)
        take(node[1])
        subject = visit(children.shift) unless form?(children[0], :When)
        clauses = []
        clauses << case_clause(children.shift) until token?(children[0])
        finish(node, :case, subject, chain(clauses, else_clause(children)))
      end

      def case_clause(node)
        return in_clause(node) if form?(node, :In)

        _, keyword, *tests, body = node
        take(keyword)
        ending = word?(tests.last, "then") ? [tests.pop, body] : [body]
        [:when, argument_list(items(tests)), clause_body(ending)]
      end

      def visit_begin(node)
        take(node[1])
        finish(node, :begin, body_of(node[2...-1]))
      end

      def body_of(children)
        body = visit_statements(children.shift)
        rescues = []
        rescues << rescue_clause(children.shift) while form?(children[0], :Rescue)
        handlers = chain(rescues, nil)
        otherwise = keyword_body(children) if word?(children[0], "else")
        cleanup = reduce(:ensure, keyword_body(children)) if word?(children[0], "ensure")
        reduce(:bodystmt, body, handlers, otherwise, cleanup)
      end

      def rescue_clause(node)
        _, keyword, *header, body = node
        take(keyword)
        ending = word?(header.last, "then") ? [header.pop, body] : [body]
        _, variable = header.pop(2) if kind?(header[-2], :Arrow)
        [:rescue, exception_classes(items(header)), variable && target(variable), clause_body(ending)]
      end

      def exception_classes(classes)
        return if classes.empty?

        classes.size == 1 && !form?(classes[0], :Prefixed) ? [visit(classes[0])] : value_list(classes)
      end
    end
  end
end
