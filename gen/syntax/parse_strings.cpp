// Strings, heredocs, symbols, regexps and word lists. Each is read as pieces of text and code, which are then joined.
#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "gen/syntax/parser.h"

namespace rvm::syntax {

// Text, and the interpolation that follows it, if any.
struct Parser::Piece {
  std::optional<Text> indentation;  // Set on the first piece of each line of a `<<~` heredoc, until it is trimmed.
  bool is_blank_line = false;
  LiteralText text;
  Node* code = nullptr;
};

// A literal and any that are adjacent to it; or a symbol, left in `string_label_`, if a colon makes it a key.
Node* Parser::parse_string() {
  const Token first = token_;
  Pieces pieces;
  do {
    if (at(Kind::Character)) {
      pieces.emplace_back().text = lexer_.character();
    } else if (at(Kind::HeredocBegin)) {
      read_heredoc(pieces);
    } else {
      read_quoted(pieces, "unterminated string meets end of file");
    }
    if (here() == first.span.begin && first.may_be_label && lexer_.accept_label_colon()) {
      token_.span.end = lexer_.position();
      if (outline_) outline_->extend_last(Kind::LabelEnd, token_.span.end);
      note(Form::Literal, advance().span.begin);
      return string_label_ = to_symbol(join(since(first.span.begin), pieces));
    }
    finish_literal();
  } while (at(Kind::StringBegin));
  Node* string = noted(Form::Strings, join(since(first.span.begin), pieces));
  const bool is_command = first.kind == Kind::HeredocBegin && tree_.source.text(first.span).ends_with('`');
  return is_command ? make<ShellCommand>(string->span, string) : string;
}

// Leaves the lexer just after the symbol, so that the caller can choose the state for what follows.
Node* Parser::read_symbol() {
  if (!at(Kind::SymbolBegin)) return make<Symbol>(token_.span, token_.text);
  Pieces pieces;
  read_quoted(pieces, "unterminated quoted string meets end of file");
  return to_symbol(join(token_.span, pieces));
}

Node* Parser::parse_symbol() {
  Node* symbol = read_symbol();
  finish_literal();
  return symbol;
}

Node* Parser::parse_shell_command() {
  Pieces pieces;
  read_quoted(pieces, "expected a closing delimiter for the `%x` or backtick string");
  Node* command = join(token_.span, pieces);
  finish_literal();
  return make<ShellCommand>(command->span, command);
}

Node* Parser::parse_regexp() {
  Pieces pieces;
  read_quoted(pieces, "unterminated regexp meets end of file; expected a closing delimiter");
  const Text flags = lexer_.read_regexp_flags();
  const Span span{here(), lexer_.position()};
  std::string unknown(flags);
  std::erase_if(unknown, [](char flag) { return is_one_of(flag, "imxonesu"); });
  if (!unknown.empty())
    error(span, fmt::format("unknown regexp option{} - {}", unknown.size() > 1 ? "s" : "", unknown));
  Node* source = join(span, pieces);
  finish_literal();
  return make<Regexp>(span, source, flags);
}

Node* Parser::parse_word_list() {
  const Token opening = token_;
  Quote quote = opening.quote;
  Nodes words;
  for (LiteralStop stop = LiteralStop::Break; stop == LiteralStop::Break;) {
    const Offset begin = lexer_.position();
    Pieces pieces(1);
    stop = read_pieces(quote, pieces);
    if (stop == LiteralStop::Unterminated) {
      tree_.diagnostics.fail_or_go_on(opening.span, "unterminated list; expected a closing delimiter");
    }
    if (pieces.size() == 1 && pieces[0].text.bytes.empty()) continue;
    Node* word = join({begin, lexer_.position()}, pieces);
    words.push_back(opening.kind == Kind::SymbolsBegin ? to_symbol(word) : word);
  }
  token_ = opening;
  finish_literal();
  return make<Array>(since(opening.span.begin), list(words));
}

// Reads the literal that the current token opens, and stretches the token over it.
void Parser::read_quoted(Pieces& pieces, std::string_view unterminated) {
  Token opening = token_;
  pieces.emplace_back();
  if (read_pieces(opening.quote, pieces) != LiteralStop::Closed) {
    tree_.diagnostics.fail_or_go_on(opening.span, std::string(unterminated));
  }
  token_ = opening;
  token_.span.end = lexer_.position();
}

void Parser::read_heredoc(Pieces& pieces) {
  Token opening = token_;
  const char marker = tree_.source.text(opening.span)[2];
  lexer_.enter_heredoc();
  LiteralStop stop = LiteralStop::Break;
  while (stop == LiteralStop::Joined || !lexer_.accept_heredoc_end(opening.text, marker == '-' || marker == '~')) {
    pieces.emplace_back();
    if (marker == '~') pieces.back().indentation = lexer_.read_indentation();
    if (marker == '~' && (lexer_.peek() == '\n' || lexer_.peek() == '\r')) pieces.back().is_blank_line = true;
    stop = read_pieces(opening.quote, pieces);
    if (stop == LiteralStop::Unterminated) {
      tree_.diagnostics.fail_or_go_on(
          opening.span,
          fmt::format("unterminated heredoc; can't find string \"{}\" anywhere before EOF", opening.text));
      break;
    }
  }
  if (marker == '~') remove_indentation(pieces);
  lexer_.leave_heredoc(opening.span.end);
  token_ = opening;
}

// Adds to the last piece, and starts another after each interpolation.
LiteralStop Parser::read_pieces(Quote& quote, Pieces& pieces) {
  while (true) {
    const LiteralStop stop = lexer_.read_literal(quote, pieces.back().text);
    if (stop != LiteralStop::Code && stop != LiteralStop::Variable) return stop;
    parse_interpolation(stop, pieces);
  }
}

// Stays on the last token of the interpolation, since the rest of the literal has no tokens.
void Parser::parse_interpolation(LiteralStop stop, Pieces& pieces) {
  const Offset begin = lexer_.position();
  advance(LexState::Begin);
  Node* body = nullptr;
  if (stop == LiteralStop::Code) {
    body = parse_statements();
    if (!at(Kind::RightBrace))
      tree_.diagnostics.fail_or_go_on(unexpected_span(), unexpected("a closing delimiter matching `#{`"));
    if (outline_ && at(Kind::RightBrace)) outline_->extend_last(Kind::CodeEnd, token_.span.end);
  } else if (at(Kind::InstanceVariable) || at(Kind::ClassVariable) || at(Kind::GlobalVariable)) {
    body = variable_for(token_);
  }
  pieces.back().code = make<Interpolation>({begin, lexer_.position()}, body);
  pieces.emplace_back();
}

// Takes the least indentation of the lines that are not blank off every line.
void Parser::remove_indentation(Pieces& pieces) {
  size_t least = SIZE_MAX;
  for (const Piece& piece : pieces) {
    if (!piece.indentation || piece.is_blank_line) continue;
    size_t column = 0;
    for (const char blank : *piece.indentation) column = column_after(column, blank);
    least = std::min(least, column);
  }
  if (least == SIZE_MAX) least = 0;
  for (Piece& piece : pieces) {
    if (!piece.indentation) continue;
    Text kept = *piece.indentation;
    for (size_t column = 0; !kept.empty() && column_after(column, kept[0]) <= least; kept.remove_prefix(1)) {
      column = column_after(column, kept[0]);
    }
    piece.text.bytes.insert(0, kept);
    piece.indentation.reset();
  }
}

// A String, or an InterpolatedString if there is code among the pieces.
Node* Parser::join(Span span, Pieces& pieces) {
  Nodes parts;
  LiteralText run;
  const auto take_run = [&] {
    Node* string = make<String>(span, tree_.arena.copy(run.bytes), run.escapes);
    run = {};
    return string;
  };
  for (const Piece& piece : pieces) {
    run.bytes += piece.text.bytes;
    run.escapes = std::max(run.escapes, piece.text.escapes);
    if (!piece.code) continue;
    if (!run.bytes.empty()) parts.push_back(take_run());
    parts.push_back(piece.code);
  }
  const bool may_be_mixed =
      parts.empty() && run.escapes == Escapes::Unicode && lexer_.character_set() != CharacterSet::Utf8;
  if (may_be_mixed && !std::ranges::all_of(tree_.source.text(span), is_ascii)) {
    error(span, fmt::format("UTF-8 mixed within {} source", tree_.encoding));
  }
  if (parts.empty()) return take_run();
  if (!run.bytes.empty()) parts.push_back(take_run());
  return make<InterpolatedString>(span, list(parts));
}

Node* Parser::to_symbol(Node* string) {
  const auto* text = node_cast<String>(string);
  if (!text) return make<InterpolatedSymbol>(string->span, string->as<InterpolatedString>().parts);
  for (Text rest = text->bytes; lexer_.character_set() == CharacterSet::Utf8 && !rest.empty();) {
    const size_t length = character_length(CharacterSet::Utf8, rest);
    if (length == 0) {
      error(text->span, fmt::format("invalid symbol in encoding UTF-8 {}", tree_.source.text(text->span)));
      break;
    }
    rest.remove_prefix(length);
  }
  return make<Symbol>(text->span, text->bytes, text->escapes);
}

void Parser::finish_literal() {
  token_.span.end = lexer_.position();
  note(Form::Literal, advance(LexState::End).span.begin);
}

}  // namespace rvm::syntax
