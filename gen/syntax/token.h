// Tokens, and the lexer states that decide how an ambiguous character is read.
//
// A token's text points into the source, and lives as long as the tree.
#pragma once

#include <cstdint>
#include <string_view>

#include "gen/syntax/source.h"

namespace rvm::syntax {

enum class TokenKind : uint8_t {
#define TOKEN(name, description) name,
#define PUNCTUATION(name, spelling, state) name,
#define KEYWORD(name, spelling, state) name,
#include "gen/syntax/tokens.def"
};

// What the previous token leads the lexer to expect.
enum class LexState : uint8_t {
  Begin,     // An operand must follow, so line breaks are skipped and `/` opens a regexp.
  Item,      // As Begin, and it may be a label: after `(` or `,`.
  Class,     // As Begin, but `<<` opens no heredoc.
  Optional,  // An operand or a label may follow on this line: after `return`.
  Argument,  // After a method's name, where spacing tells `foo -1` from `foo - 1`.
  Variable,  // As End, but a label may follow.
  End,       // An operand is complete, so `/` divides.
  Dot,       // The name of a method being called; keywords and operators qualify.
  Name,      // The name of a method being defined; so do setters.
};

// The delimiters and rules of a string-like literal.
struct Quote {
  char open = 0;  // Set when the delimiters nest.
  char close = 0;
  bool interpolates = false;
  bool is_regexp = false;
  bool is_list = false;
  bool is_heredoc = false;
  bool is_dedented = false;
  int depth = 0;
};

struct Token {
  TokenKind kind = TokenKind::EndOfInput;
  bool space_before = false;
  bool is_prefix = false;     // An operator placed as a prefix would be.
  bool may_be_label = false;  // A string that a colon may turn into a key.
  Span span;
  std::string_view text;  // Without a label's or symbol's colon, a heredoc's quotes, or the `=` of `+=`.
  Quote quote;
};

// A number, or text between delimiters of any kind.
inline bool starts_literal(TokenKind kind) {
  using enum TokenKind;
  return kind == Integer || kind == Float || kind == Character || kind == Symbol || kind == StringBegin ||
         kind == SymbolBegin || kind == CommandBegin || kind == RegexpBegin || kind == WordsBegin ||
         kind == SymbolsBegin || kind == HeredocBegin;
}

// How error messages name a kind of token.
std::string_view describe(TokenKind kind);

// The keyword spelled this way, or Identifier if there is none.
TokenKind keyword_kind(std::string_view word);

}  // namespace rvm::syntax
