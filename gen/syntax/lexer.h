// The lexer. It reads one token at a time, never ahead, and always stands just after the last one.
//
// That lets the parser steer it: overrule the state between two tokens, or have it read the inside of a string, where
// there are no tokens, up to the next interpolation.
#pragma once

#include <string>
#include <string_view>

#include "gen/syntax/characters.h"
#include "gen/syntax/outline.h"
#include "gen/syntax/parse.h"
#include "gen/syntax/scopes.h"
#include "gen/syntax/token.h"

namespace rvm::syntax {

// The text of a literal, with its escapes resolved.
struct LiteralText {
  std::string bytes;
  Escapes escapes = Escapes::Plain;
};

// Why the lexer stopped reading a literal.
enum class LiteralStop {
  Closed,
  Unterminated,
  Code,      // After `#{`.
  Variable,  // After the `#` of `#@name` or `#$name`.
  Break,     // After white space in a list, or a line of a heredoc.
  Joined,    // After a line of a heredoc that ends with a backslash.
};

// The start of a numeric literal that gives its base, such as `0x`.
struct NumberPrefix {
  int base;
  Offset length;
};

NumberPrefix number_prefix(std::string_view literal);

class Lexer {
 public:
  Lexer(Tree& tree, const Scopes& scopes, Outline* outline);

  Token next() { return outline_ ? scan_into_outline() : scan(); }
  void set_state(LexState state) { state_ = state; }
  Offset position() const { return position_; }
  void move_back_to(Offset position);  // Within the last token.
  char peek(Offset ahead = 0) const { return at(position_ + ahead); }
  CharacterSet character_set() const { return character_set_; }
  bool is_within_brackets() const { return open_brackets_ > 0; }

  // lexer_literals.cpp
  LiteralStop read_literal(Quote& quote, LiteralText& text) {
    return outline_ ? read_literal_into_outline(quote, text) : scan_literal(quote, text);
  }
  const LiteralText& character() const { return character_; }  // The value of the last Character token.
  std::string_view read_regexp_flags();
  bool accept_label_colon();

  // A heredoc's body is read as soon as it opens; the rest of the opening line follows, and then skips the body.
  void enter_heredoc();
  bool accept_heredoc_end(std::string_view terminator, bool may_be_indented);
  std::string_view read_indentation();
  void leave_heredoc(Offset opening_end);

 private:
  // lexer.cpp
  Token scan();
  TokenKind read_token(Token& token);
  TokenKind read_word(Token& token);
  TokenKind read_punctuation(Token& token);
  TokenKind read_instance_variable();
  TokenKind read_global_variable();
  bool accept_symbol();
  bool accept_operator_name();
  void skip_name();
  bool accept_predicate_suffix();
  bool accept_setter_suffix();
  void skip_character();
  bool expects_operand() const;
  bool allows_label() const;
  bool is_prefix_position(const Token& token, Offset length) const;

  // lexer_layout.cpp
  void skip_layout();
  void skip_comment();
  void skip_embedded_document();
  bool accept_data_marker();
  bool next_line_continues() const;
  void pass_newline();
  void read_magic_comment(Span comment);
  void apply_magic_comment(Span comment, std::string_view spelling, std::string_view value);
  void check_sharing_comment(Span comment, std::string value);
  void read_encoding_comment(Span comment);
  Offset line_end(Offset from) const;
  Offset newline_length(Offset offset) const;
  bool has_word_at(Offset offset, std::string_view word) const;

  // lexer_numbers.cpp
  TokenKind read_number();
  void skip_digits(int base);
  void skip_number_suffix(bool may_be_rational);

  // lexer_literals.cpp
  TokenKind open_literal(Token& token, TokenKind kind, Offset prefix_length, bool interpolates);
  TokenKind open_percent_literal(Token& token);
  bool accept_heredoc_opening(Token& token);
  bool accept_character_literal();
  LiteralStop scan_literal(Quote& quote, LiteralText& text);
  bool at_interpolated_variable() const;
  void read_backslash(const Quote& quote, LiteralText& text);
  void copy_character(LiteralText& text);
  void copy_plain_run(const Quote& quote, LiteralText& text);

  // lexer_escapes.cpp
  void read_escape(LiteralText& text);
  void read_regexp_escape(const Quote& quote, LiteralText& text);
  int read_byte_escape(bool in_control, bool in_meta);
  int read_modified_byte(bool in_control, bool in_meta);
  void read_unicode_escape(LiteralText& text);
  void append_code_point(LiteralText& text, int least_digits, int most_digits);
  int read_digits(int base, int most, int& count);
  void note_escape(LiteralText& text, Escapes escapes);

  // lexer_outline.cpp
  Token scan_into_outline();
  void skip_bad_token();
  void outline_space();
  void outline_layout(TokenKind kind, Offset end);
  LiteralStop read_literal_into_outline(Quote& quote, LiteralText& text);
  void outline_literal(const Quote& quote, LiteralStop stop, bool continues);

  char at(Offset offset) const { return offset < text_.size() ? text_[offset] : '\0'; }
  bool at_end() const { return position_ >= text_.size(); }
  bool is_next(std::string_view mark) const {
    for (Offset index = 0; index < mark.size(); ++index) {
      if (peek(index) != mark[index]) return false;
    }
    return true;
  }
  std::string_view rest() const { return text_.substr(position_); }
  std::string_view text_from(Offset begin) const { return text_.substr(begin, position_ - begin); }
  [[noreturn]] void fail(Offset begin, std::string message) const;

  Tree& tree_;
  const Scopes& scopes_;
  Outline* outline_;
  std::string_view text_;
  CharacterSet character_set_;
  LexState state_ = LexState::Begin;
  Offset start_ = 0;  // After any byte order mark.
  Offset position_ = 0;
  Offset heredocs_end_ = 0;  // Where the next line really starts, if heredocs opened on this one.
  Offset escape_begin_ = 0;  // The last backslash in a literal.
  bool seen_token_ = false;
  int open_brackets_ = 0;
  LiteralText character_;
};

}  // namespace rvm::syntax
