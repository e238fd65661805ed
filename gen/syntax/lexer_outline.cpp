// The lexer's part in an outline: noting what it reads, and getting past what it cannot read.
#include "gen/syntax/lexer.h"

namespace rvm::syntax {

Token Lexer::scan_into_outline() {
  while (true) {
    const LexState state_before = state_;
    try {
      const Token token = scan();
      const bool is_variable = token.kind == TokenKind::Identifier && state_ == LexState::Variable;
      if (token.kind != TokenKind::Newline) outline_->add_token(token, state_before, is_variable);
      return token;
    } catch (const Diagnostics::Abandoned&) {
      skip_bad_token();
    }
  }
}

// What follows the sigil of a bad variable is read again, by itself.
void Lexer::skip_bad_token() {
  const Offset begin = outline_->cursor();
  const Offset sigil = at(begin) == ':' ? begin + 1 : begin;
  if (at(sigil) == '@') position_ = sigil + (at(sigil + 1) == '@' ? 2 : 1);
  position_ = std::min(std::max(position_, begin + 1), static_cast<Offset>(text_.size()));
  outline_->blame_token();
  outline_->add(at(begin) == '\\' ? TokenKind::Space : TokenKind::Invalid, position_);
}

void Lexer::outline_space() {
  const bool splits_line_break = peek() == '\n' && at(position_ - 1) == '\r';
  outline_->add(TokenKind::Space, position_ - (splits_line_break ? 1 : 0));
}

void Lexer::outline_layout(TokenKind kind, Offset end) {
  outline_space();
  outline_->add(kind, std::min(end, static_cast<Offset>(text_.size())));
}

// An escape that is wrong becomes a piece of text of its own.
LiteralStop Lexer::read_literal_into_outline(Quote& quote, LiteralText& text) {
  bool continues = quote.is_heredoc && !quote.is_dedented;
  while (true) {
    try {
      const LiteralStop stop = scan_literal(quote, text);
      outline_literal(quote, stop, continues);
      return stop;
    } catch (const Diagnostics::Abandoned&) {
      outline_->blame_token();
      while (!at_end() && (peek() & 0xC0) == 0x80) ++position_;
      outline_->add_content(escape_begin_, continues);
      outline_->add(TokenKind::Content, position_);
      continues = false;
    }
  }
}

void Lexer::outline_literal(const Quote& quote, LiteralStop stop, bool continues) {
  TokenKind delimiter = TokenKind::Content;
  if (stop == LiteralStop::Closed) delimiter = TokenKind::LiteralEnd;
  if (stop == LiteralStop::Code) delimiter = TokenKind::CodeBegin;
  if (stop == LiteralStop::Variable) delimiter = TokenKind::VariableMark;
  if (stop == LiteralStop::Break && quote.is_list) delimiter = TokenKind::Separator;
  if (delimiter == TokenKind::Content) return outline_->add_content(position_, continues);
  const bool is_long = stop == LiteralStop::Code || text_.substr(0, position_).ends_with("\r\n");
  outline_->add_content(position_ - (is_long ? 2 : 1), continues);
  // Blanks in a list are one separator up to the end of their line.
  const Lexeme last = outline_->lexemes().back();
  if (delimiter == TokenKind::Separator && last.kind == delimiter && at(last.span.end - 1) != '\n') {
    return outline_->extend_last(delimiter, position_);
  }
  outline_->add(delimiter, position_);
}

}  // namespace rvm::syntax
