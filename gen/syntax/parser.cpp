// The parser's entry point, and its handling of tokens, nesting and errors.
#include "gen/syntax/parser.h"

#include <fmt/core.h>

#include <limits>

#include "gen/syntax/checks.h"

namespace rvm::syntax {

std::unique_ptr<Tree> parse(std::string_view text, const ParseOptions& options) {
  const bool is_too_long = text.size() > std::numeric_limits<int32_t>::max();
  auto tree = std::make_unique<Tree>(is_too_long ? "" : text, options);
  try {
    if (is_too_long) tree->diagnostics.fail({}, "the source is longer than 2 GB");
    const Program* program = Parser(*tree, options).parse_program();
    if (program) check_tree(*program, options, *tree);
    if (!tree->diagnostics.has_errors()) tree->program = program;
  } catch (const Diagnostics::Abandoned&) {
    // The reason is among the tree's errors.
  }
  return tree;
}

Parser::Parser(Tree& tree, const ParseOptions& options)
    : tree_(tree), options_(options), outline_(options.outline), lexer_(tree, scopes_, outline_) {
  scopes_.push(ScopeKind::Outer);
  if (options.is_eval) tree_.checks_indentation = false;
  for (const std::string& name : options.outer_locals) {
    if (parameter_number(name) == 0) scopes_.add({name, {}});
  }
  scopes_.push(ScopeKind::Program);
}

Program* Parser::parse_program() {
  advance();
  Node* body = parse_statements();
  while (!at(Kind::EndOfInput)) {
    tree_.diagnostics.fail_or_go_on(token_.span, fmt::format("unexpected {}, ignoring it", describe(token_.kind)));
    has_recovered_ = true;
    advance();
    parse_statements();
  }
  if (has_recovered_) return nullptr;
  if (options_.line_loop) body = wrap_in_line_loop(body, *options_.line_loop);
  if (body) begin_blocks_.push_back(body);
  return make<Program>(since(0), close_scope(), sequence(begin_blocks_));
}

// while gets(chomp: true); $F = $_.split; body; print $_; end
Node* Parser::wrap_in_line_loop(Node* body, LineLoop loop) {
  const Span start;
  Node* line = make<GlobalVariable>(start, "$_");
  Call* gets = make_call(0, nullptr, "gets", {});
  if (loop.chomp) {
    Node* option = make<Pair>(start, make<Symbol>(start, "chomp"), make<True>(start));
    gets->arguments = list({make<Hash>(start, list({option}), true)});
  }
  Nodes steps;
  if (loop.split)
    steps.push_back(make<Assign>(start, make<GlobalVariable>(start, "$F"), make_call(0, line, "split", {})));
  if (body) steps.push_back(body);
  if (loop.print) steps.push_back(make_call(0, nullptr, "print", {line}));
  return make<While>(start, gets, sequence(steps));
}

Parser::Nested::Nested(Parser& parser, Reserved reserved) : parser_(parser), outer_(parser.reserved_) {
  if (++parser.nesting_ > kMaxNesting) parser.tree_.diagnostics.fail(parser.token_.span, "nesting too deep");
  parser.reserved_ = reserved;
}

Parser::Nested::~Nested() {
  --parser_.nesting_;
  parser_.reserved_ = outer_;
}

// Moves on, and returns the token left behind.
Token Parser::advance() {
  const Token passed = token_;
  if (!at(Kind::Newline)) previous_end_ = passed.span.end;
  if (outline_) outline_->shift();
  token_ = lexer_.next();
  return passed;
}

Token Parser::advance(LexState state) {
  lexer_.set_state(state);
  return advance();
}

bool Parser::accept(Kind kind) {
  if (!at(kind)) return false;
  advance();
  return true;
}

void Parser::require(Kind kind, std::string_view expectation) {
  if (!at(kind)) fail_unexpected(expectation);
}

void Parser::expect(Kind kind, std::string_view expectation) {
  require(kind, expectation);
  advance();
}

// When the text ends first, the construct that was left open is the more useful place to show.
void Parser::require_closer(Kind kind, Span opener, std::string_view expectation) {
  if (!at(Kind::EndOfInput)) return require(kind, expectation);
  error(opener, fmt::format("expected {}", expectation));
  tree_.diagnostics.fail({previous_end_, previous_end_},
                         "unexpected end-of-input, assuming it is closing the parent top level context");
}

void Parser::expect_end(Span opener, std::string_view expectation) {
  require_closer(Kind::End, opener, expectation);
  check_indentation(opener);
  advance();
}

// Compares the current token's indentation with the opener's, if each is the first thing on its line.
void Parser::check_indentation(Span opener) {
  if (!tree_.checks_indentation) return;
  const std::optional<size_t> opening = tree_.source.indentation_before(opener.begin);
  const std::optional<size_t> closing = tree_.source.indentation_before(here());
  if (!opening || !closing || *opening == *closing) return;
  tree_.diagnostics.warn_if_verbose(token_.span,
                                    fmt::format("mismatched indentations at '{}' with '{}' at {}", token_.text,
                                                tree_.source.text(opener), tree_.source.line_at(opener.begin)));
}

void Parser::skip_newlines() {
  while (at(Kind::Newline)) advance();
}

bool Parser::skip_terminators() {
  const bool found = at_terminator();
  while (at_terminator()) advance();
  return found;
}

void Parser::fail_unexpected(std::string_view expectation) {
  tree_.diagnostics.fail(unexpected_span(), unexpected(expectation));
}

Span Parser::unexpected_span() const { return at(Kind::EndOfInput) ? Span{previous_end_, previous_end_} : token_.span; }

std::string Parser::unexpected(std::string_view expectation) const {
  const std::string_view role = at(Kind::Rescue) ? " modifier" : "";
  return fmt::format("unexpected {}{}; expected {}", describe(token_.kind), role, expectation);
}

List Parser::list(std::initializer_list<Node*> nodes) { return tree_.arena.copy(std::span(nodes)); }

Node* Parser::sequence(const Nodes& statements) {
  if (statements.size() <= 1) return statements.empty() ? nullptr : statements[0];
  return make<Sequence>({statements.front()->span.begin, statements.back()->span.end}, list(statements));
}

Call* Parser::make_call(Offset begin, Node* receiver, Text name, std::initializer_list<Node*> arguments) {
  return make<Call>(since(begin), receiver, name, list(arguments), nullptr, CallStyle::Operator, false, begin);
}

}  // namespace rvm::syntax
