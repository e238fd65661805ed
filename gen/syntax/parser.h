// The parser: recursive descent, with precedence climbing for operators, one token of look-ahead and no backtracking.
//
// A parse function starts on its construct's first token and ends on the one after its last. The methods are spread
// over the files named below, by topic.
#pragma once

#include <initializer_list>
#include <new>
#include <string>
#include <unordered_set>
#include <vector>

#include "gen/syntax/lexer.h"
#include "gen/syntax/node_list.h"
#include "gen/syntax/parse.h"
#include "gen/syntax/scopes.h"

namespace rvm::syntax {

// How much a position allows beyond a plain argument.
enum class Allow {
  Argument,
  Command,    // A call without parentheses: `puts 1`.
  Statement,  // Also lists around an assignment: `a, b = 1, 2`.
};

enum class Precedence {
  None,
  Conditional,
  Range,
  Or,
  And,
  Equality,
  Comparison,
  BitOr,
  BitAnd,
  Shift,
  Sum,
  Product,
  Power,
  Unary,
};

class Parser {
 public:
  Parser(Tree& tree, const ParseOptions& options);
  Program* parse_program();  // Null if an outline was made past errors.

 private:
  using Kind = TokenKind;
  using Nodes = NodeList;

  // Tokens that an enclosing construct is waiting for, so that inner ones must leave them alone.
  struct Reserved {
    bool do_keyword = false;
    bool brace = false;
    bool in_keyword = false;
  };

  // Enters a nested construct until the end of the C++ scope. Every cycle of recursion passes through one.
  class Nested {
   public:
    Nested(Parser& parser, Reserved reserved);
    explicit Nested(Parser& parser) : Nested(parser, parser.reserved_) {}
    Nested(const Nested&) = delete;
    ~Nested();

   private:
    Parser& parser_;
    Reserved outer_;
  };

  struct Arguments {
    List values;
    Node* block = nullptr;
  };

  struct Piece;
  using Pieces = std::vector<Piece>;
  struct ParameterList;
  using NameSet = std::unordered_set<Text>;

  // parser.cpp
  Token advance();
  Token advance(LexState state);
  bool accept(Kind kind);
  void expect(Kind kind, std::string_view expectation);
  void require(Kind kind, std::string_view expectation);
  void require_closer(Kind kind, Span opener, std::string_view expectation);
  void expect_end(Span opener, std::string_view expectation);
  void check_indentation(Span opener);
  void skip_newlines();
  bool skip_terminators();
  [[noreturn]] void fail_unexpected(std::string_view expectation);
  Span unexpected_span() const;
  std::string unexpected(std::string_view expectation) const;
  List list(std::initializer_list<Node*> nodes);
  Node* sequence(const Nodes& statements);
  Call* make_call(Offset begin, Node* receiver, Text name, std::initializer_list<Node*> arguments);
  Node* wrap_in_line_loop(Node* body, LineLoop loop);

  // parse_variables.cpp
  Node* parse_sigil_variable();
  Node* variable_for(const Token& name);
  Node* read_local(Span span, Text name);
  Node* read_implicit_parameter(Span span, Text name);
  Node* read_anonymous_parameter(Span span, Text name);
  Node* declare_local(Span span, Text name);
  void declare_parameter(Span span, Text name);
  void reject_numbered_parameter(Span span, Text name);
  Names close_scope();

  // parse_statements.cpp
  Node* parse_statements();
  void add_statement(Nodes& statements);
  void add_statement_or_recover(Nodes& statements);
  Node* parse_statement();
  Node* parse_modifier(Node* statement);
  Node* parse_rescue_modifier(Node* body, Allow allow);
  Node* parse_body();
  Node* parse_rescue();
  Node* parse_begin();
  Node* parse_program_hook();
  bool at_statements_end() const;

  // parse_expressions.cpp
  Node* parse_expression(Allow allow = Allow::Command);
  Node* parse_negation(Allow allow);
  Node* parse_argument(Allow allow = Allow::Argument);
  Node* parse_binary(Precedence lowest, Allow allow = Allow::Argument);
  Node* parse_operators(Node* left, Precedence lowest);
  void warn_if_spaced_as_prefix(const Node& left);
  Node* parse_conditional(Node* condition);
  Node* parse_range(Node* left);
  Node* parse_unary(Allow allow);
  Node* parse_operand_of(Offset begin, Text name, Precedence lowest);
  Node* parse_signed_number(Allow allow);
  Node* parse_keyword_operator();
  Node* make_operation(Node* left, const Token& operation, Node* right);
  Node* make_not(Offset begin, Node* operand);
  Node* bind_named_captures(Call* match);
  bool at_operand() const;

  // parse_assignments.cpp
  Node* parse_assignment(Node* left, Allow allow);
  Node* parse_assigned_value(Allow allow, bool is_multiple);
  Node* parse_multiple_assignment(Node* first);
  Node* parse_targets(Node* first);
  Node* parse_target();
  Node* parse_splat_or_argument();
  Node* to_target(Node* node);
  void check_call_target(const Call& call);

  // parse_calls.cpp
  Node* parse_postfix(Node* node, Allow allow);
  Node* parse_name(Allow allow);
  Node* parse_member(Node* receiver, Allow allow);
  Node* parse_index(Node* receiver);
  Node* parse_call(Node* receiver, const Token& name, bool safe, Allow allow);
  Node* parse_super(Allow allow);
  Node* parse_yield(Allow allow);
  CallStyle parse_call_arguments(Arguments& arguments, Allow allow);
  void parse_attached_block(Arguments& arguments, CallStyle style);
  Node* parse_block();
  Node* parse_lambda();
  Node* finish_block(const Token& opening, Node* parameters);
  bool at_call_parenthesis() const;
  bool at_command_argument(Allow allow) const;
  bool at_block() const;

  // parse_arguments.cpp
  Arguments parse_enclosed_arguments(Kind close, Allow allow, std::string_view expectation);
  Arguments parse_arguments(Kind close, Allow allow);
  Node* parse_list_item(Allow allow);
  Node* parse_prefixed_value();
  Node* parse_labelled_value(Node* key, bool may_omit);
  void forward_arguments(Span span, Nodes& values, Nodes& pairs, Node*& block);
  Node* parse_array();
  Node* parse_hash();

  // parse_primaries.cpp
  Node* parse_primary(Allow allow);
  Node* parse_compound();
  Node* parse_top_constant();
  Node* parse_parentheses();
  Node* parse_number(Offset begin, bool negative);
  Node* make_integer(Span span, long value);
  Node* make_float(Span span, const std::string& digits, bool negative);
  Node* keyword_value(Kind kind, Span span);

  // parse_strings.cpp
  Node* parse_string();
  Node* read_symbol();
  Node* parse_symbol();
  Node* parse_shell_command();
  Node* parse_regexp();
  Node* parse_word_list();
  void read_quoted(Pieces& pieces, std::string_view unterminated);
  void read_heredoc(Pieces& pieces);
  LiteralStop read_pieces(Quote& quote, Pieces& pieces);
  static void remove_indentation(Pieces& pieces);
  Node* join(Span span, Pieces& pieces);
  Node* to_symbol(Node* string);
  void finish_literal();
  void parse_interpolation(LiteralStop stop, Pieces& pieces);

  // parse_control.cpp
  Node* parse_if();
  Node* parse_while();
  Node* parse_for();
  Node* parse_case();
  Node* parse_when();
  Node* parse_else();
  Node* parse_jump();
  Node* parse_condition();
  Node* to_condition(Node* node, bool in_flip_flop = false);
  void expect_then();
  void expect_do();

  // parse_patterns.cpp
  Node* parse_in_clause();
  Node* parse_match(Node* subject);
  Node* parse_top_pattern();
  Node* parse_pattern_list(Node* constant, Offset begin, bool is_enclosed);
  Node* parse_hash_pattern(Node* constant, Offset begin, Node* first_key, bool is_enclosed);
  Node* parse_pattern_key();
  Node* parse_pattern();
  Node* parse_pattern_operators(Node* pattern, size_t earlier_captures);
  Node* parse_primary_pattern();
  Node* parse_enclosed_pattern(Node* constant);
  Node* parse_constant_pattern();
  Node* parse_value_pattern();
  Node* parse_pattern_literal();
  Node* parse_pin();
  Node* parse_pattern_splat();
  Node* bind_pattern_variable(Span span, Text name);

  // parse_definitions.cpp
  Node* parse_def();
  Token parse_def_name(Node*& singleton);
  Node* parse_endless_body(const Token& name);
  Node* parse_class();
  Node* parse_module();
  Node* parse_class_path();
  Node* parse_alias();
  Node* parse_undef();
  Node* parse_method_symbol(LexState after);

  // parse_parameters.cpp
  Node* parse_parameters(Kind close);
  void parse_parameter(ParameterList& parameters, Kind close);
  Node* parse_marked_parameter();
  Node* parse_destructured_parameter();
  Node* parse_default_value(Kind close);
  Node* parse_named_parameter();
  Node* make_parameter(Span span, Text name);
  void parse_block_locals();
  Node* implicit_parameters(Span span);

  bool at(Kind kind) const { return token_.kind == kind; }
  bool at_terminator() const { return at(Kind::Newline) || at(Kind::Semicolon); }
  Offset here() const { return token_.span.begin; }
  Span since(Offset begin) const { return {begin, previous_end_ > begin ? previous_end_ : begin}; }
  List list(const Nodes& nodes) { return tree_.arena.copy(std::span(nodes.begin(), nodes.size())); }
  void error(Span span, std::string message) { tree_.diagnostics.error(span, std::move(message)); }

  // Tells the outline, if one is being made, that a construct ends with the last token passed.
  void note(Form form, Offset begin) {
    if (outline_) outline_->reduce(form, begin);
  }
  Node* noted(Form form, Node* node) {
    note(form, node->span.begin);
    return node;
  }

  template <class T, class... Fields>
  T* make(Span span, Fields... fields) {
    return new (tree_.arena.allocate(sizeof(T))) T{{T::kKind, span}, fields...};
  }

  Tree& tree_;
  const ParseOptions& options_;
  Outline* outline_;
  Scopes scopes_;
  Lexer lexer_;
  Token token_;
  Offset previous_end_ = 0;
  Reserved reserved_;
  int nesting_ = 0;
  int statement_nesting_ = 0;
  Node* string_label_ = nullptr;  // The last `"key":` read, until a list takes it.
  NameSet pattern_variables_;
  Nodes begin_blocks_;
  bool has_recovered_ = false;
};

}  // namespace rvm::syntax
