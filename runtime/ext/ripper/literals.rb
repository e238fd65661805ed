# Strings and their kin, arrays and hashes.

module RVM
  module Ripping
    class Walker
      LIST_EVENTS = {
        qwords_beg: %i[qwords_new qwords_add], qsymbols_beg: %i[qsymbols_new qsymbols_add],
        words_beg: %i[words_new words_add], symbols_beg: %i[symbols_new symbols_add]
      }.freeze

      private

      def visit_strings(node)
        node.drop(2).inject(visit(node[1])) { |left, right| fire(:string_concat, left, visit(right)) }
      end

      def visit_literal(node)
        case @kinds[node[1]]
        when :Character then take(node[1])
        when :SymbolMark then fire(:symbol_literal, fire(:symbol, take(node[2])))
        when :SymbolBegin then fire(:dyna_symbol, contents(node))
        when :CommandBegin then fire(:xstring_literal, contents(node, :xstring_new, :xstring_add))
        when :RegexpBegin then regexp(node)
        when :HeredocBegin then heredoc(node)
        when :WordsBegin, :SymbolsBegin then word_list(node)
        else fire(kind?(node.last, :LabelEnd) ? :dyna_symbol : :string_literal, contents(node))
        end
      end

      def contents(node, start = :string_content, add = :string_add)
        take(node[1])
        add_pieces(fire(start), add, node.drop(2))
      end

      def add_pieces(list, add, pieces)
        until pieces.empty?
          piece = pieces.shift
          next salvage(piece) unless token?(piece)

          value = take(piece)
          case @kinds[piece]
          when :Content then list = fire(add, list, value)
          when :CodeBegin then list = fire(add, list, interpolation(pieces))
          when :VariableMark then list = fire(add, list, interpolated_variable(pieces.shift))
          end
        end
        list
      end

      def interpolation(pieces)
        body = salvage(pieces.shift)
        take(pieces.shift) if kind?(pieces.first, :CodeEnd)
        fire(:string_embexpr, body)
      end

      def interpolated_variable(name)
        value = name && salvage(name)
        fire(:string_dvar, token?(name) && @scanner.events[name] == :backref ? value : fire(:var_ref, value))
      end

      def regexp(node)
        parts = contents(node, :regexp_new, :regexp_add)
        fire(:regexp_literal, parts, kind?(node.last, :RegexpEnd) ? take(node.last) : nil)
      end

      def heredoc(node)
        opening = @texts[node[1]]
        is_command = opening.end_with?("`")
        parts = is_command ? contents(node, :xstring_new, :xstring_add) : contents(node)
        width = opening.start_with?("<<~") ? common_indentation(node) : 0
        parts = fire(:heredoc_dedent, parts, width) if width > 0
        fire(is_command ? :xstring_literal : :string_literal, parts)
      end

      def common_indentation(node)
        widths = node.drop(2).filter_map do |piece|
          next unless token?(piece) && @scanner.columns[piece] == 0

          case @kinds[piece]
          when :CodeBegin, :VariableMark then 0
          when :Content
            count, column = Ripping.indentation(@texts[piece])
            column unless @texts[piece].byteslice(count, 2).b.start_with?("\n", "\r\n")
          end
        end
        widths.min || 0
      end

      def word_list(node)
        event = @scanner.events[node[1]]
        start, add = LIST_EVENTS[event]
        interpolates = event == :words_beg || event == :symbols_beg
        take(node[1])
        words = node.drop(2).slice_when { |piece, _| kind?(piece, :Separator) }.map do |word|
          word.reject { |piece| kind?(piece, :Separator) || kind?(piece, :LiteralEnd) }
        end
        words.reject!(&:empty?)
        take(words[0][0]) unless words.empty?
        list = words.each_with_index.inject(fire(start)) do |before, (word, index)|
          value = interpolates ? add_pieces(fire(:word_new), :word_add, word) : take(word[0])
          @scanner.value_of(words.dig(index + 1, 0) || node.last) if token?(node.last)
          fire(add, before, value)
        end
        take(node.last) if token?(node.last)
        fire(:array, list)
      end

      def visit_array(node)
        _, opener, elements, closer = node[1]
        take(opener)
        list = argument_list(items(elements.drop(1))) if closer
        take(closer || elements)
        fire(:array, list)
      end

      def visit_hash(node)
        take(node[1])
        pairs = items(node[2...-1]).map { |child| association(child) }
        finish(node, :hash, pairs.empty? ? nil : reduce(:assoclist_from_args, pairs))
      end

      def association?(node) = form?(node, :Pair) || (form?(node, :Prefixed) && @kinds[node[1]] == :Power)

      def association(node)
        return reduce(:assoc_splat, prefixed_value(node)) if form?(node, :Prefixed)

        key = token?(node[1]) ? take(node[1]) : visit(node[1])
        reduce(:assoc_new, key, node.size > 2 ? visit(node.last) : nil)
      end
    end
  end
end
