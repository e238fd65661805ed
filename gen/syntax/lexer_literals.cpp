// The openings and insides of strings, symbols, regexps, word lists and heredocs.
#include <utility>

#include "gen/syntax/lexer.h"

namespace rvm::syntax {

TokenKind Lexer::open_literal(Token& token, TokenKind kind, Offset prefix_length, bool interpolates) {
  constexpr std::string_view kOpeners = "([{<";
  constexpr std::string_view kClosers = ")]}>";
  position_ += prefix_length;
  Quote& quote = token.quote;
  if (newline_length(position_) > 0) {
    quote.close = '\n';
    pass_newline();
  } else if (const size_t pair = kOpeners.find(peek()); pair != std::string_view::npos) {
    quote.open = text_[position_++];
    quote.close = kClosers[pair];
  } else {
    quote.close = text_[position_++];
  }
  quote.interpolates = interpolates;
  quote.is_regexp = kind == TokenKind::RegexpBegin;
  quote.is_list = kind == TokenKind::WordsBegin || kind == TokenKind::SymbolsBegin;
  return kind;
}

TokenKind Lexer::open_percent_literal(Token& token) {
  const char type = peek(1);
  const Offset prefix_length = is_name_part(type) && type != '_' ? 2 : 1;
  if (position_ + prefix_length >= text_.size()) fail(position_, "unterminated quoted string meets end of file");
  if (prefix_length == 1) return open_literal(token, TokenKind::StringBegin, 1, true);
  if (!is_name_part(peek(2)) || peek(2) == '_') {
    switch (type) {
      case 'q':
      case 'Q': return open_literal(token, TokenKind::StringBegin, 2, type == 'Q');
      case 'w':
      case 'W': return open_literal(token, TokenKind::WordsBegin, 2, type == 'W');
      case 'i':
      case 'I': return open_literal(token, TokenKind::SymbolsBegin, 2, type == 'I');
      case 'r': return open_literal(token, TokenKind::RegexpBegin, 2, true);
      case 'x': return open_literal(token, TokenKind::CommandBegin, 2, true);
      case 's': return open_literal(token, TokenKind::SymbolBegin, 2, false);
      default: break;
    }
  }
  fail(position_, "unknown type of `%string`");
}

bool Lexer::accept_heredoc_opening(Token& token) {
  const Offset marker_length = is_one_of(peek(2), "-~") ? 3 : 2;
  const char first = peek(marker_length);
  const bool is_quoted = is_one_of(first, "\"'`");
  if (peek(1) != '<' || (!is_quoted && !is_name_part(first))) return false;
  position_ += marker_length + (is_quoted ? 1 : 0);
  const Offset name_begin = position_;
  if (is_quoted) {
    while (peek() != first) {
      if (at_end() || peek() == '\n') fail(token.span.begin, "unterminated here document identifier meets end of file");
      skip_character();
    }
  } else {
    skip_name();
  }
  token.text = text_from(name_begin);
  if (is_quoted) ++position_;
  token.quote = {.interpolates = first != '\'', .is_heredoc = true, .is_dedented = at(token.span.begin + 2) == '~'};
  return true;
}

void Lexer::enter_heredoc() {
  const Offset end = line_end(position_);
  position_ = heredocs_end_ ? std::exchange(heredocs_end_, 0) : end + newline_length(end);
  if (outline_) outline_->move_to(position_);
}

bool Lexer::accept_heredoc_end(std::string_view terminator, bool may_be_indented) {
  if (at_end()) return false;
  Offset begin = position_;
  while (may_be_indented && is_space(at(begin)) && at(begin) != '\n' && !text_.substr(begin).starts_with(terminator)) {
    ++begin;
  }
  const Offset end = begin + terminator.size();
  if (!text_.substr(begin).starts_with(terminator) || (end < text_.size() && newline_length(end) == 0)) return false;
  position_ = end + newline_length(end);
  if (outline_) outline_->add(TokenKind::HeredocEnd, position_);
  return true;
}

std::string_view Lexer::read_indentation() {
  const Offset begin = position_;
  while (peek() == ' ' || peek() == '\t') ++position_;
  return text_from(begin);
}

void Lexer::leave_heredoc(Offset opening_end) {
  heredocs_end_ = position_;
  position_ = opening_end;
  if (outline_) outline_->move_to(position_);
}

// `?a` is a character, but `? a` and `?ab` belong to a conditional.
bool Lexer::accept_character_literal() {
  if (state_ == LexState::End || state_ == LexState::Variable) return false;
  if (position_ + 1 >= text_.size() || is_space(peek(1))) return false;
  const size_t length = character_length(character_set_, rest().substr(1));
  if (is_name_part(peek(1)) && is_name_part(peek(1 + length))) return false;
  character_ = {};
  ++position_;
  if (peek() == '\\') {
    ++position_;
    read_escape(character_);
  } else {
    copy_character(character_);
  }
  state_ = LexState::End;
  return true;
}

LiteralStop Lexer::scan_literal(Quote& quote, LiteralText& text) {
  while (!at_end()) {
    const char c = newline_length(position_) > 0 ? '\n' : peek();
    const bool closes = c == quote.close && !quote.is_heredoc;
    if (c == '\n') {
      pass_newline();
      if (closes) return LiteralStop::Closed;
      if (!quote.is_list) text.bytes += '\n';
      if (quote.is_list || quote.is_heredoc) return LiteralStop::Break;
    } else if (closes && quote.depth == 0) {
      ++position_;
      return LiteralStop::Closed;
    } else if (quote.is_list && is_space(c)) {
      ++position_;
      return LiteralStop::Break;
    } else if (c == '\\') {
      escape_begin_ = position_++;
      const bool joins_lines = quote.is_heredoc && quote.interpolates && newline_length(position_) > 0;
      if (!at_end()) read_backslash(quote, text);
      if (joins_lines) return LiteralStop::Joined;
    } else if (c == '#' && quote.interpolates && peek(1) == '{') {
      position_ += 2;
      return LiteralStop::Code;
    } else if (c == '#' && quote.interpolates && at_interpolated_variable()) {
      ++position_;
      return LiteralStop::Variable;
    } else {
      if (closes) --quote.depth;
      if (quote.open && c == quote.open) ++quote.depth;
      copy_character(text);
      copy_plain_run(quote, text);
    }
  }
  return LiteralStop::Unterminated;
}

// Copies at once the characters that cannot mean anything but themselves.
void Lexer::copy_plain_run(const Quote& quote, LiteralText& text) {
  const char lowest = quote.is_list ? '!' : ' ';
  const auto is_plain = [&](char c) {
    return c >= lowest && is_ascii(c) && c != '\\' && c != '#' && c != quote.open && c != quote.close;
  };
  Offset end = position_;
  while (is_plain(at(end))) ++end;
  text.bytes += text_.substr(position_, end - position_);
  position_ = end;
}

bool Lexer::at_interpolated_variable() const {
  if (peek(1) == '@') return is_name_start(peek(peek(2) == '@' ? 3 : 2));
  if (peek(1) != '$') return false;
  return peek(2) == '-' ? is_name_start(peek(3))
                        : is_name_part(peek(2)) || is_one_of(peek(2), "~*$?!@/\\;,.=:<>\"&`'+");
}

void Lexer::read_backslash(const Quote& quote, LiteralText& text) {
  const char c = peek();
  const bool is_delimiter = !quote.is_heredoc && (c == quote.close || (quote.open && c == quote.open));
  if (newline_length(position_) > 0 && (quote.interpolates || quote.is_list)) {
    pass_newline();
    if (quote.is_list) text.bytes += '\n';
  } else if (quote.is_regexp) {
    read_regexp_escape(quote, text);
  } else if (is_delimiter || (quote.is_list && is_space(c)) || (c == '\\' && !quote.is_heredoc)) {
    copy_character(text);
  } else if (quote.interpolates) {
    read_escape(text);
  } else {
    text.bytes += '\\';
  }
}

void Lexer::copy_character(LiteralText& text) {
  const Offset begin = position_;
  skip_character();
  if (position_ == begin + 1) {
    text.bytes += text_[begin];
  } else {
    text.bytes += text_from(begin);
  }
}

std::string_view Lexer::read_regexp_flags() {
  const Offset begin = position_;
  while (is_letter(peek())) ++position_;
  if (outline_ && outline_->lexemes().back().kind == TokenKind::LiteralEnd) {
    outline_->extend_last(TokenKind::RegexpEnd, position_);
  }
  return text_from(begin);
}

}  // namespace rvm::syntax
