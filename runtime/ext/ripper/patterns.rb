# Patterns.

module RVM
  module Ripping
    class Walker
      private

      def visit_match(node)
        subject = visit(node[1])
        take(node[2])
        fire(:case, subject, reduce(:in, top_pattern(node[3]), nil, nil))
      end

      def in_clause(node)
        _, keyword, list, *children = node
        take(keyword)
        pattern = top_pattern(list)
        if word?(children[0], "if") || word?(children[0], "unless")
          modifier, guard = children.shift(2)
          pattern = reduce(:"#{@texts[modifier]}_mod", visit(guard), pattern)
        end
        [:in, pattern, clause_body(children)]
      end

      def top_pattern(list)
        is_lone = list.size == 2 && !form?(list[1], :Prefixed) && !form?(list[1], :Pair)
        is_lone ? visit(list[1]) : reduce(*pattern_parts(nil, list))
      end

      def visit_enclosed_pattern(node)
        constant = visit(node[1]) unless token?(node[1])
        opener, list, = node.last(3)
        take(opener)
        return finish(node, :hshptn, nil, nil, nil) if @kinds[opener] == :LeftBrace && list.size == 1

        finish(node, *pattern_parts(constant, list))
      end

      # The event and its arguments.
      def pattern_parts(constant, list)
        elements = items(list.drop(1))
        parts = elements[0] && association?(elements[0]) ? hash_pattern(elements) : array_pattern(elements)
        take(list.last) if token?(list.last)
        parts.insert(1, constant)
      end

      def array_pattern(elements)
        splats = elements.each_index.select { |index| form?(elements[index], :Prefixed) }
        values = elements.map { |element| form?(element, :Prefixed) ? pattern_rest(element) : salvage(element) }
        return [:fndptn, values.first, values[1...-1], values.last] if splats.size > 1

        star = splats[0] || values.size
        before = values.first(star)
        after = values.drop(star + 1)
        [:aryptn, (before unless before.empty?), values[star], (after unless after.empty?)]
      end

      def pattern_rest(node)
        take(node[1])
        return reduce(:var_field, nil) unless node[2]
        return visit(node[2]) unless form?(node[2], :Atom)

        take(node[2][1])
        fire(:var_field, :nil)
      end

      def hash_pattern(elements)
        rest = elements.pop if form?(elements.last, :Prefixed)
        pairs = elements.map do |_, key, value|
          [token?(key) ? take(key) : contents(form?(key, :Strings) ? key[1] : key), value && visit(value)]
        end
        [:hshptn, pairs, rest && (rest[2] ? pattern_rest(rest) : take(rest[1]).then { nil })]
      end

      def visit_pattern_group(node)
        value = visit(node[2])
        take(node[3])
        value
      end

      def visit_capture(node) = fire(:var_field, take(node[1]))

      def visit_pin(node)
        pinned = node[2]
        form?(pinned, :Parentheses) ? fire(:begin, lone_expression(pinned)) : fire(:var_ref, take(pinned[1]))
      end
    end
  end
end
