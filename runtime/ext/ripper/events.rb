# Ripper's events, and the few functions that stand alone.

module RVM
  module Ripping
    EVENTS_BY_ARITY = [
      %i[args_forward args_new excessed_comma mlhs_new mrhs_new qsymbols_new qwords_new redo regexp_new retry return0
         stmts_new string_content symbols_new void_stmt word_new words_new xstring_new yield0 zsuper],
      %i[BEGIN END arg_ambiguous arg_paren array assoc_splat assoclist_from_args bare_assoc_hash begin blockarg break
         const_ref defined dyna_symbol else ensure fcall hash kwrest_param mlhs_paren mrhs_new_from_args next
         nokw_param paren parse_error program rest_param return string_dvar string_embexpr string_literal super symbol
         symbol_literal top_const_field top_const_ref undef var_field var_ref vcall xstring_literal yield],
      %i[alias alias_error aref aref_field args_add args_add_block args_add_star assign assign_error assoc_new
         block_var brace_block case class_name_error command const_path_field const_path_ref do_block dot2 dot3
         heredoc_dedent if_mod lambda magic_comment massign method_add_arg method_add_block mlhs_add mlhs_add_post
         mlhs_add_star module mrhs_add mrhs_add_star operator_ambiguous param_error qsymbols_add qwords_add regexp_add
         regexp_literal rescue_mod sclass stmts_add string_add string_concat symbols_add unary unless_mod until
         until_mod var_alias while while_mod word_add words_add xstring_add],
      %i[binary call class def elsif field for hshptn if ifop in opassign unless when],
      %i[aryptn bodystmt command_call fndptn rescue],
      %i[defs],
      [],
      %i[params]
    ].freeze
    PARSER_EVENTS = EVENTS_BY_ARITY.each_with_index.flat_map { |events, arity| events.product([arity]) }
                                   .sort.to_h.freeze

    SCANNER_EVENTS = %i[
      CHAR __end__ backref backtick comma comment const cvar embdoc embdoc_beg embdoc_end embexpr_beg embexpr_end embvar
      float gvar heredoc_beg heredoc_end ident ignored_nl imaginary int ivar kw label label_end lbrace lbracket lparen
      nl op period qsymbols_beg qwords_beg rational rbrace rbracket regexp_beg regexp_end rparen semicolon sp symbeg
      symbols_beg tlambda tlambeg tstring_beg tstring_content tstring_end words_beg words_sep
    ].freeze

    HANDLERS = (PARSER_EVENTS.keys + SCANNER_EVENTS).to_h { |event| [event, :"on_#{event}"] }.freeze

    STATES = %i[BEG END ENDARG ENDFN ARG CMDARG MID FNAME DOT CLASS LABEL LABELED FITEM]
             .each_with_index.to_h { |name, bit| [name, 1 << bit] }.freeze
    TAB_WIDTH = 8

    @state_names = { 0 => "NONE" }

    class << self
      def state_name(state)
        @state_names[state] ||= STATES.filter_map { |name, bit| name if state.anybits?(bit) }.join("|")
      end

      def text_of(source)
        return source if String === source

        lines = []
        while (line = source.gets)
          raise TypeError, "gets returned #{line.class} (expected String or nil)" unless String === line

          lines << line
        end
        lines.empty? ? "" : lines.join
      end

      # How many of the line's blanks fit within the width, and the column that they reach.
      def indentation(line, width = Float::INFINITY)
        count = column = 0
        while (byte = line.getbyte(count)) == 32 || byte == 9
          following = byte == 9 ? (column / TAB_WIDTH + 1) * TAB_WIDTH : column + 1
          break if following > width

          column = following
          count += 1
        end
        [count, column]
      end

      def dedent(line, width)
        count, = indentation(line, width)
        line.replace(line.byteslice(count..)) if count > 0
        count
      end
    end
  end
end
