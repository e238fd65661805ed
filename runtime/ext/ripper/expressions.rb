# Variables, operators and assignment.

module RVM
  module Ripping
    class Walker
      BARE_ATOMS = %i[int float rational imaginary backref].freeze
      PREFIXES = { "-" => :-@, "+" => :+@, "!" => :!, "~" => :~, "not" => :not }.freeze

      private

      def visit_atom(node)
        value = take(node[1])
        BARE_ATOMS.include?(@scanner.events[node[1]]) ? value : reduce(:var_ref, value)
      end

      def visit_local(node) = reduce(implicit_it?(node[1]) ? :vcall : :var_ref, take(node[1]))
      def implicit_it?(name) = kind?(name, :Identifier) && @texts[name] == "it"
      def visit_bare_call(node) = reduce(:vcall, take(node[1]))

      def visit_scoped(node)
        token?(node[1]) ? reduce(:top_const_ref, take(node[2])) : reduce(:const_path_ref, visit(node[1]), take(node[3]))
      end

      def visit_parentheses(node)
        take(node[1])
        body = visit_statements(node[2])
        take(node[3])
        fire(:paren, body)
      end

      # For parentheses that hold one expression, not statements. Nil if they are empty.
      def lone_expression(node)
        _, opener, statements, closer = node
        take(opener)
        value = statements.size > 2 ? visit_statements(statements) : statements[1] && visit(statements[1])
        take(closer)
        value
      end

      def visit_unary(node)
        take(node[1])
        reduce(:unary, PREFIXES[@texts[node[1]]], visit(node[2]))
      end

      def visit_keyword_operator(node)
        _, keyword, operand = node
        take(keyword)
        is_call = form?(operand, :Parentheses) && operand[1] == keyword + 1
        value = is_call ? lone_expression(operand) : visit(operand)
        peek unless is_call
        word?(keyword, "not") ? fire(:unary, :not, value) : fire(:defined, value)
      end

      def visit_binary(node)
        left = visit(node[1])
        take(node[2])
        reduce(:binary, left, @texts[node[2]].to_sym, visit(node[3]))
      end

      def visit_range(node)
        left, dots, right = token?(node[1]) ? [nil, node[1], node[2]] : node.drop(1)
        left &&= visit(left)
        take(dots)
        reduce(@kinds[dots] == :Dot2 ? :dot2 : :dot3, left, right && visit(right))
      end

      def visit_conditional(node) = reduce(:ifop, visit(node[1]), visit(node[3]), visit(node[5]))

      def visit_assignment(node)
        _, left, operator, right = node
        return operator_assignment(left, operator, right) if @kinds[operator] == :OperatorAssign

        is_multiple = form?(left, :Targets) || form?(left, :Parentheses)
        place = target(left)
        take(operator)
        reduce(is_multiple ? :massign : :assign, place, visit(right))
      end

      # A place with a receiver is reported after the value.
      def operator_assignment(left, operator, right)
        parts = target_parts(left)
        is_variable = parts[0] == :var_field
        is_reference = is_variable && @scanner.events[left[1]] == :backref
        place = reduce(*parts) if is_variable
        place = checked(left[1], place) if is_variable && !is_reference
        operation = take(operator)
        value = visit(right)
        place = reduce(*parts) unless is_variable
        checked(first_token(left), reduce(:opassign, place, operation, value))
      end

      def target(node)
        return visit_targets(node) if form?(node, :Targets)
        return checked(first_token(node), reduce(*target_parts(node))) unless form?(node, :Parentheses)

        inner = target(node[2][1])
        take(node[3])
        fire(:mlhs_paren, inner)
      end

      def target_parts(node)
        case node[0]
        when :Call then [:field, visit(node[1]), take(node[2]), node[3] && take(node[3])]
        when :Index then [:aref_field, visit(node[1]), enclosed_arguments(node[2])]
        when :Scoped
          token?(node[1]) ? [:top_const_field, take(node[2])] : [:const_path_field, visit(node[1]), take(node[3])]
        else [:var_field, take(node[1])]
        end
      end

      def visit_targets(node)
        list = target_list(items(node.drop(1))) { |child| target(child) }
        take(node.last) if token?(node.last)
        list
      end

      # The block gives the value of one target. A splat is a Prefixed.
      def target_list(children, &value)
        star = children.index { |child| form?(child, :Prefixed) }
        return build(:mlhs_new, :mlhs_add, children, &value) unless star

        list = build(:mlhs_new, :mlhs_add, children.first(star), &value) if star > 0
        _, marker, rest = children[star]
        take(marker)
        rest &&= yield rest
        list = reduce(:mlhs_add_star, star > 0 ? list : reduce(:mlhs_new), rest)
        post = children.drop(star + 1)
        post.empty? ? list : reduce(:mlhs_add_post, list, build(:mlhs_new, :mlhs_add, post, &value))
      end

      def visit_values(node) = value_list(items(node.drop(1)))

      def value_list(children)
        *leading, last = children
        list = argument_list(leading) unless leading.empty?
        is_splat = form?(last, :Prefixed)
        value = is_splat ? prefixed_value(last) : visit(last)
        list = leading.empty? ? reduce(:mrhs_new) : reduce(:mrhs_new_from_args, list)
        fire(is_splat ? :mrhs_add_star : :mrhs_add, list, value)
      end
    end
  end
end
