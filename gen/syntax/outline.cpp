#include "gen/syntax/outline.h"

#include <algorithm>

namespace rvm::syntax {
namespace {

bool is_part_of_constructs(TokenKind kind) {
  using enum TokenKind;
  const bool is_layout = kind >= Space && kind <= Invalid;
  return !is_layout && kind != Newline && kind != Semicolon && kind != EndOfInput;
}

}  // namespace

void Outline::add(TokenKind kind, Offset end) {
  if (end <= cursor_) return;
  lexemes_.push_back({kind, {cursor_, end}});
  cursor_ = end;
}

void Outline::add_token(const Token& token, LexState state_before, bool is_variable) {
  const bool is_symbol = token.kind == TokenKind::Symbol;
  if (is_symbol) lexemes_.push_back({TokenKind::SymbolMark, {cursor_, ++cursor_}, state_before});
  // Where an operand is due, `||` is a block's two bars.
  const bool is_two_bars = token.kind == TokenKind::OrOr && state_before == LexState::Begin;
  if (is_two_bars) lexemes_.push_back({TokenKind::OrOr, {cursor_, ++cursor_}, state_before});
  const Offset end = std::max(cursor_, token.span.end);
  lexemes_.push_back({is_two_bars ? TokenKind::Pipe : token.kind, {cursor_, end}, state_before, is_variable});
  cursor_ = end;
}

void Outline::add_content(Offset end, bool continues) {
  Lexeme& last = lexemes_.back();
  if (!continues || last.kind != TokenKind::Content || last.span.end != cursor_) return add(TokenKind::Content, end);
  last.span.end = cursor_ = std::max(cursor_, end);
}

void Outline::extend_last(TokenKind kind, Offset end) {
  lexemes_.back().kind = kind;
  lexemes_.back().span.end = cursor_ = end;
}

void Outline::cut_last(Offset end) {
  while (lexemes_.back().span.begin >= end) lexemes_.pop_back();
  lexemes_.back().span.end = std::min(lexemes_.back().span.end, end);
  cursor_ = end;
}

// The sign has been shifted, and the number after it not yet.
void Outline::join_sign_to_number() {
  const Lexeme number = lexemes_.back();
  lexemes_.pop_back();
  lexemes_.back().kind = number.kind;
  lexemes_.back().span.end = items_.back().end = number.span.end;
}

void Outline::shift() {
  for (; shifted_ < lexemes_.size(); ++shifted_) {
    if (!is_part_of_constructs(lexemes_[shifted_].kind)) continue;
    steps_.push_back({Form::Token, static_cast<uint32_t>(shifted_)});
    items_.push_back({lexemes_[shifted_].span.end});
  }
}

// A literal counts as ending with its opening, since a heredoc's body lies beyond what comes next.
void Outline::reduce(Form form, Offset begin) {
  size_t first = items_.size();
  while (first > 0 && items_[first - 1].end > begin) --first;
  const auto count = static_cast<uint32_t>(items_.size() - first);
  Item whole = items_.empty() ? Item{0} : items_.back();
  if (form == Form::Literal && count > 0) whole = items_[first];
  items_.resize(first);
  items_.push_back(whole);
  steps_.push_back({form, count});
}

void Outline::remark(Remark::Kind kind, Span span, std::string message) {
  remarks_.push_back({kind, span, std::move(message), lexemes_.size()});
}

}  // namespace rvm::syntax
