# Calls, their arguments and blocks, and lambdas.

module RVM
  module Ripping
    class Walker
      private

      def visit_call(node) = call_of(node).tap { note_command_block(node) }

      def call_of(node)
        children = node.drop(1)
        block = children.pop if form?(children.last, :Block)
        arguments = children.pop unless token?(children.last)
        return function_call(take(children[0]), arguments, block) if children.size == 1

        receiver, connector, name = children
        callee = [visit(receiver), take(connector), name ? take(name) : :call]
        @block_chains[node] = true if @block_chains.key?(receiver)
        return call_after_block(callee, arguments, block) if @block_chains.key?(receiver) && name

        is_constant = !arguments && block && @kinds[connector] == :Scope && kind?(name, :Constant)
        return with_block(reduce(:command_call, *callee, nil), block) if is_constant

        with_block(method_call(callee, arguments), block)
      end

      def function_call(name, arguments, block)
        return with_block(reduce(:command, name, bare_arguments(arguments)), block) if form?(arguments, :Arguments)

        if arguments
          values = parenthesised_arguments(arguments)
          return with_block(fire(:method_add_arg, fire(:fcall, name), values), block)
        end
        body = block ? block_of(block) : peek
        call = fire(:method_add_arg, fire(:fcall, name), fire(:args_new))
        block ? fire(:method_add_block, call, body) : call
      end

      def method_call(callee, arguments)
        return reduce(:call, *callee) unless arguments
        return reduce(:command_call, *callee, bare_arguments(arguments)) if form?(arguments, :Arguments)

        values = parenthesised_arguments(arguments)
        fire(:method_add_arg, fire(:call, *callee), values)
      end

      # In a chain that starts as `a b do ... end`, it is a block that makes a command.
      def call_after_block(callee, arguments, block)
        values = bare_arguments(arguments) if form?(arguments, :Arguments)
        values = parenthesised_arguments(arguments) if form?(arguments, :Enclosed)
        return with_block(reduce(:command_call, *callee, values), block) if block

        call = reduce(:call, *callee)
        arguments ? fire(:method_add_arg, call, values) : call
      end

      def note_command_block(node)
        has_block = form?(node.last, :Block) && word?(node.last[1], "do")
        @block_chains[node] = true if has_block && form?(node[-2], :Arguments)
      end

      def with_block(call, block) = block ? fire(:method_add_block, call, block_of(block)) : call

      def visit_index(node) = with_block(reduce(:aref, visit(node[1]), enclosed_arguments(node[2])), node[3])

      def visit_super(node)
        _, keyword, arguments = node
        take(keyword)
        call = case arguments&.first
               when :Enclosed then fire(:super, parenthesised_arguments(arguments))
               when :Arguments then reduce(:super, bare_arguments(arguments))
               else reduce(:zsuper)
               end
        note_command_block(node)
        with_block(call, (node.last if form?(node.last, :Block)))
      end

      def visit_yield(node)
        _, keyword, arguments = node
        take(keyword)
        return reduce(:yield0) unless arguments
        return reduce(:yield, bare_arguments(arguments)) if form?(arguments, :Arguments)

        values = enclosed_arguments(arguments)
        fire(:yield, fire(:paren, arguments.size > 3 ? values : fire(:args_new)))
      end

      def visit_jump(node)
        _, keyword, arguments = node
        take(keyword)
        event = @texts[keyword].to_sym
        return fire(event) if event == :redo || event == :retry
        return reduce(event, bare_arguments(arguments)) if arguments

        event == :return ? reduce(:return0) : fire(event, reduce(:args_new))
      end

      def parenthesised_arguments(node) = fire(:arg_paren, enclosed_arguments(node))

      # Nil if there are none.
      def enclosed_arguments(node)
        take(node[1])
        values = bare_arguments(node[2]) if node.size > 3
        take(node.last)
        values
      end

      def bare_arguments(node)
        children = items(node.drop(1))
        last = children.last
        return forwarded_arguments(children) if form?(last, :Forwarding)
        return argument_list(children) if kind?(node.last, :Comma) || (children.size == 1 && command?(last))
        return reduce(:args_add_block, argument_list(children), false) unless block_argument?(last)

        children.pop
        list = argument_list(children) unless children.empty?
        block = prefixed_value(last)
        reduce(:args_add_block, children.empty? ? reduce(:args_new) : list, block)
      end

      def forwarded_arguments(children)
        dots = children.pop
        list = argument_list(children) unless children.empty?
        take(dots[1])
        children.empty? ? reduce(:args_forward) : fire(:args_add, list, reduce(:args_forward))
      end

      def block_argument?(node) = form?(node, :Prefixed) && @kinds[node[1]] == :Ampersand

      def command?(node)
        %i[Call Super Yield Jump].include?(node[0]) && node.any? { |child| form?(child, :Arguments) }
      end

      def prefixed_value(node)
        take(node[1])
        node[2] && visit(node[2])
      end

      # Pairs that follow one another are one argument.
      def argument_list(children)
        list = nil
        is_first = true
        until children.empty?
          count = children.index { |child| !association?(child) } || children.size
          add, value = count > 0 ? keyword_arguments(children.first(count)) : argument(children[0])
          children = children.drop([count, 1].max)
          list = reduce(add, is_first ? reduce(:args_new) : list, value)
          is_first = false
        end
        is_first ? reduce(:args_new) : list
      end

      def keyword_arguments(pairs) = [:args_add, reduce(:bare_assoc_hash, pairs.map { |pair| association(pair) })]
      def argument(node) = form?(node, :Prefixed) ? [:args_add_star, prefixed_value(node)] : [:args_add, salvage(node)]

      def block_of(node)
        _, opener, *children, closer = node
        take(opener)
        variables = block_variables(children) if token?(children[0])
        fire(@kinds[opener] == :LeftBrace ? :brace_block : :do_block, variables, block_body(opener, children, closer))
      end

      def block_body(opener, children, closer)
        body = @kinds[opener] == :LeftBrace ? visit_statements(children[0]) : body_of(children)
        take(closer)
        body
      end

      def block_variables(children)
        take(children.shift)
        list = parameters(token?(children[0]) ? nil : children.shift)
        locals = block_locals(children, :Pipe)
        fire(:block_var, list, !locals.empty? && locals)
      end

      def block_locals(children, closer)
        names = children.shift(children.index { |child| kind?(child, closer) })
        locals = items(names).map { |name| checked(name, take(name)) }
        take(children.shift)
        locals
      end

      def visit_lambda(node)
        _, arrow, *children, closer = node
        take(arrow)
        is_enclosed = kind?(children[0], :LeftParen)
        take(children.shift) if is_enclosed
        list = parameters(form?(children[0], :Parameters) ? children.shift : nil)
        list = block_locals(children, :RightParen).then { fire(:paren, list) } if is_enclosed
        opener = children.shift
        take(opener)
        fire(:lambda, list, block_body(opener, children, closer))
      end
    end
  end
end
