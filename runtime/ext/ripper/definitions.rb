# Methods and their parameters, classes, modules, `alias` and `undef`.

module RVM
  module Ripping
    class Walker
      ParameterSlots = Struct.new(:required, :optional, :rest, :post, :keywords, :keyword_rest, :block)

      private

      def visit_def(node)
        children = node.drop(2)
        take(node[1])
        owner = token?(children[0]) ? [] : [method_owner(children.shift), take(children.shift)]
        name = take(children.shift)
        list = method_parameters(children)
        event = owner.empty? ? :def : :defs
        return finish(node, event, *owner, name, list, body_of(children)) unless kind?(children[0], :Assign)

        take(children[0])
        fire(event, *owner, name, list, reduce(:bodystmt, visit(children[1]), nil, nil, nil))
      end

      def method_owner(node) = form?(node, :Parentheses) ? fire(:paren, lone_expression(node)) : visit(node)

      def method_parameters(children)
        unless kind?(children[0], :LeftParen)
          list = parameters(form?(children[0], :Parameters) ? children.shift : nil)
          take_terminator
          return list
        end
        opener, inner, closer = children.shift(3)
        take(opener)
        list = parameters(inner)
        take(closer)
        fire(:paren, list)
      end

      def parameters(node)
        slots = ParameterSlots.new
        items(node ? node.drop(1) : []).each { |parameter| add_parameter(slots, *parameter.drop(1)) }
        if node && kind?(node.last, :Comma)
          take(node.last)
          slots.rest = reduce(:excessed_comma)
        end
        peek unless slots.block
        fire(:params, *slots.to_a)
      end

      def add_parameter(slots, first, second = nil, third = nil)
        return add_required(slots, destructuring(first)) unless token?(first)

        value = checked(first, take(first))
        case @kinds[first]
        when :Star then slots.rest = marked_parameter(:rest_param, second)
        when :Power then slots.keyword_rest = keyword_rest(second)
        when :Ampersand then slots.block = marked_parameter(:blockarg, second)
        when :Dot3 then slots.keyword_rest = fire(:args_forward)
        when :Label then (slots.keywords ||= []) << [value, second ? visit(second) : false]
        else third ? (slots.optional ||= []) << [value, visit(third)] : add_required(slots, value)
        end
      end

      def add_required(slots, value) = (slots[slots.optional || slots.rest ? :post : :required] ||= []) << value
      def marked_parameter(event, name) = name ? fire(event, take(name)) : reduce(event, nil)

      def keyword_rest(name)
        return marked_parameter(:kwrest_param, name) unless word?(name, "nil")

        take(name)
        fire(:nokw_param, nil)
        :nil
      end

      def destructuring(node)
        take(node[1])
        parts = node[2...-1].slice_when { |child, _| kind?(child, :Comma) }.map do |part|
          kind?(part[0], :Star) ? [:Prefixed, *items(part)] : part[0]
        end
        finish(node, :mlhs_paren, target_list(parts) { |part| token?(part) ? take(part) : destructuring(part) })
      end

      def visit_class(node)
        children = node.drop(2)
        take(node[1])
        if kind?(children[0], :ShiftLeft)
          object = header_expression(children)
          return finish(node, :sclass, object, body_of(children))
        end
        path = class_path(children.shift)
        superclass = header_expression(children) if kind?(children[0], :Less)
        finish(node, :class, path, superclass, body_of(children))
      end

      def header_expression(children)
        take(children.shift)
        value = visit(children.shift)
        take_terminator
        value
      end

      def visit_module(node) = finish(node, :module, class_path(node[2]), body_of(node.drop(3)))

      def class_path(node)
        is_name = form?(node, :Atom) || form?(node, :BareCall) || form?(node, :Local)
        is_name ? reduce(:const_ref, checked(node[1], take(node[1]))) : checked(first_token(node), visit(node))
      end

      def visit_alias(node)
        _, _, new_name, old_name = node
        return fire(:alias, method_symbol(new_name), method_symbol(old_name)) unless token?(new_name)

        names = [take(new_name), take(old_name)]
        event, message = @scanner.take_fault(old_name)
        event ? fire(event, message, names[1]) : fire(:var_alias, *names)
      end

      def visit_undef(node) = reduce(:undef, items(node.drop(2)).map { |name| method_symbol(name) })

      def method_symbol(node)
        is_symbol = kind?(node[1], :SymbolMark) || kind?(node[1], :SymbolBegin)
        is_symbol ? visit_literal(node) : fire(:symbol_literal, take(node[1]))
      end
    end
  end
end
