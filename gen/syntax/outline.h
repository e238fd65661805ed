// An outline: a text as it was written, for tools such as Ripper, where the syntax tree has only what it means.
//
// The lexer notes every stretch of the text, in the order of reading, so a heredoc's body follows its opening. The
// parser notes how the tokens group. While an outline is made, no error ends the parse.
#pragma once

#include <string>
#include <vector>

#include "gen/syntax/token.h"

namespace rvm::syntax {

enum class Form : uint8_t {
#define FORM(name) name,
#include "gen/syntax/forms.def"
  Token,
};

struct Lexeme {
  TokenKind kind;
  Span span;  // Empty for the end of the text, and for a Newline that a comment has taken.
  LexState state_before = LexState::Begin;
  bool is_variable = false;
};

// The constructs in postfix order: each follows its children.
struct Step {
  Form form;
  uint32_t operand;  // The index of a Token's lexeme, or else the number of children.
};

struct Remark {
  enum class Kind : uint8_t { Error, BadToken, Warning, VerboseWarning };

  Kind kind;
  Span span;
  std::string message;
  size_t lexemes_read;
};

class Outline {
 public:
  const std::vector<Lexeme>& lexemes() const { return lexemes_; }
  const std::vector<Step>& steps() const { return steps_; }
  const std::vector<Remark>& remarks() const { return remarks_; }

  // For the lexer. Each lexeme starts at the cursor, where the last one ended.
  Offset cursor() const { return cursor_; }
  void move_to(Offset offset) { cursor_ = offset; }
  void add(TokenKind kind, Offset end);  // Nothing if it would be empty.
  void add_token(const Token& token, LexState state_before, bool is_variable);
  void add_content(Offset end, bool continues);
  void extend_last(TokenKind kind, Offset end);
  void cut_last(Offset end);
  void join_sign_to_number();
  void blame_token() { remarks_.back().kind = Remark::Kind::BadToken; }

  // For the parser: it is done with all that has been read, and then with the construct that starts at `begin`.
  void shift();
  void reduce(Form form, Offset begin);
  void remark(Remark::Kind kind, Span span, std::string message);

 private:
  // A token or construct that is not yet part of another.
  struct Item {
    Offset end;
  };

  std::vector<Lexeme> lexemes_;
  std::vector<Step> steps_;
  std::vector<Remark> remarks_;
  std::vector<Item> items_;
  size_t shifted_ = 0;
  Offset cursor_ = 0;
};

}  // namespace rvm::syntax
