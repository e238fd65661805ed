// Words, variables, symbols and punctuation, and the choices between the meanings of one character.
#include "gen/syntax/lexer.h"

#include <fmt/core.h>
#include <array>

namespace rvm::syntax {
namespace {

struct Spelling {
  std::string_view text;
  TokenKind kind;
  LexState state;
};

constexpr Spelling kPunctuation[] = {
#define TOKEN(name, description)
#define PUNCTUATION(name, spelling, state) {spelling, TokenKind::name, LexState::state},
#define KEYWORD(name, spelling, state)
#include "gen/syntax/tokens.def"
};

constexpr Spelling kKeywords[] = {
#define TOKEN(name, description)
#define PUNCTUATION(name, spelling, state)
#define KEYWORD(name, spelling, state) {spelling, TokenKind::name, LexState::state},
#include "gen/syntax/tokens.def"
};

constexpr std::string_view kDescriptions[] = {
#define TOKEN(name, description) description,
#define PUNCTUATION(name, spelling, state) "'" spelling "'",
#define KEYWORD(name, spelling, state) "'" spelling "'",
#include "gen/syntax/tokens.def"
};

// A name comes before any that is a prefix of it.
constexpr std::string_view kOperatorNames[] = {"[]=", "[]", "**", "*",  "+@", "+",   "-@", "-",  "<=>", "<<",
                                               "<=",  "<",  ">>", ">=", ">",  "===", "==", "=~", "!=",  "!~",
                                               "!@",  "!",  "~@", "~",  "/",  "%",   "&",  "|",  "^",   "`"};

// For each byte, the run of a table's rows that start with it.
class SpellingIndex {
 public:
  constexpr explicit SpellingIndex(std::span<const Spelling> table) : table_(table.data()) {
    for (const Spelling& spelling : table) {
      Run& run = runs_[static_cast<unsigned char>(spelling.text[0])];
      run.end = static_cast<uint8_t>(&spelling - table.data() + 1);
      run.begin = std::min<uint8_t>(run.begin, run.end - 1);
    }
  }

  std::span<const Spelling> starting_with(char first) const {
    const Run run = runs_[static_cast<unsigned char>(first)];
    return {table_ + std::min(run.begin, run.end), table_ + run.end};
  }

 private:
  struct Run {
    uint8_t begin = UINT8_MAX;
    uint8_t end = 0;
  };

  const Spelling* table_;
  std::array<Run, 256> runs_{};
};

constexpr SpellingIndex kKeywordIndex(kKeywords);
constexpr SpellingIndex kPunctuationIndex(kPunctuation);

constexpr auto kAsciiNameParts = [] {
  std::array<bool, 256> table{};
  for (int byte = 0; byte < 0x80; ++byte) table[byte] = is_name_part(static_cast<char>(byte));
  return table;
}();

const Spelling* find_keyword(std::string_view word) {
  for (const Spelling& keyword : kKeywordIndex.starting_with(word[0])) {
    if (keyword.text.back() == word.back() && keyword.text == word) return &keyword;
  }
  return nullptr;
}

bool combines_with_assignment(TokenKind kind) {
  using enum TokenKind;
  return kind == Plus || kind == Minus || kind == Star || kind == Power || kind == Slash || kind == Percent ||
         kind == Ampersand || kind == Pipe || kind == Caret || kind == AndAnd || kind == OrOr || kind == ShiftLeft ||
         kind == ShiftRight;
}

std::string_view describe_backslash(char next) {
  switch (next) {
    case ' ': return "escaped space";
    case '\t': return "escaped horizontal tab";
    case '\f': return "escaped form feed";
    case '\r': return "escaped carriage return";
    case '\v': return "escaped vertical tab";
    default: return "backslash";
  }
}

// `!@` and `~@` are other spellings of `!` and `~`.
std::string_view canonical_name(std::string_view name) {
  return name == "!@" || name == "~@" ? name.substr(0, 1) : name;
}

}  // namespace

std::string_view describe(TokenKind kind) {
  if (kind == TokenKind::ShiftLeft) return "<<";
  return kind == TokenKind::Power ? "**" : kDescriptions[static_cast<int>(kind)];
}

TokenKind keyword_kind(std::string_view word) {
  const Spelling* keyword = find_keyword(word);
  return keyword ? keyword->kind : TokenKind::Identifier;
}

Lexer::Lexer(Tree& tree, const Scopes& scopes, Outline* outline)
    : tree_(tree), scopes_(scopes), outline_(outline), text_(tree.source.text()) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text_.starts_with(kByteOrderMark)) {
    start_ = position_ = kByteOrderMark.size();
    tree.encoding = "UTF-8";
    if (outline_) outline_->move_to(start_);
  }
  character_set_ = character_set_of(tree.encoding);
}

void Lexer::move_back_to(Offset position) {
  position_ = position;
  if (outline_) outline_->cut_last(position);
}

Token Lexer::scan() {
  Token token;
  const Offset previous_end = position_;
  skip_layout();
  if (outline_) outline_space();
  seen_token_ = true;
  token.space_before = position_ != previous_end;
  token.span.begin = position_;
  if (peek() == '\n') {
    token.kind = TokenKind::Newline;
    token.span.end = position_ + 1;
    if (outline_) outline_->add_token(token, state_, false);
    pass_newline();
    state_ = LexState::Begin;
    return token;
  }
  token.kind = read_token(token);
  token.span.end = position_;
  if (!token.text.data()) token.text = text_from(token.span.begin);
  return token;
}

TokenKind Lexer::read_token(Token& token) {
  const char c = peek();
  if (is_name_start(c)) return read_word(token);
  if (is_digit(c)) return read_number();
  if (state_ == LexState::Name && c == '%' && peek(1) == 's' && is_one_of(peek(2), "([{<")) {
    return open_percent_literal(token);
  }
  if ((state_ == LexState::Dot || state_ == LexState::Name) && accept_operator_name()) {
    token.text = canonical_name(text_from(token.span.begin));
    state_ = LexState::Argument;
    return TokenKind::MethodName;
  }
  switch (c) {
    case '\0':
    case '\x04':
    case '\x1a': return TokenKind::EndOfInput;
    case '@': return read_instance_variable();
    case '$': return read_global_variable();
    case '"':
    case '\'': token.may_be_label = allows_label(); return open_literal(token, TokenKind::StringBegin, 0, c == '"');
    case '`': return open_literal(token, TokenKind::CommandBegin, 0, true);
    case '/':
      if (!expects_operand() && (peek(1) == '=' || !is_prefix_position(token, 1))) break;
      if (!expects_operand()) {
        tree_.diagnostics.warn_if_verbose(
            token.span, "ambiguous `/`; wrap regexp in parentheses or add a space after `/` operator");
      }
      return open_literal(token, TokenKind::RegexpBegin, 0, true);
    case '%':
      if (expects_operand() || (peek(1) != '=' && is_prefix_position(token, 1))) return open_percent_literal(token);
      break;
    case '<':
      if (state_ != LexState::Class && is_prefix_position(token, 1) && accept_heredoc_opening(token)) {
        return TokenKind::HeredocBegin;
      }
      break;
    case '?':
      if (accept_character_literal()) return TokenKind::Character;
      break;
    case ':':
      if (state_ == LexState::End || state_ == LexState::Variable) break;
      if (peek(1) == '"' || peek(1) == '\'') return open_literal(token, TokenKind::SymbolBegin, 1, peek(1) == '"');
      if (!accept_symbol()) break;
      token.text = canonical_name(text_from(token.span.begin + 1));
      return TokenKind::Symbol;
    default: break;
  }
  return read_punctuation(token);
}

TokenKind Lexer::read_word(Token& token) {
  const bool is_method_position = state_ == LexState::Dot || state_ == LexState::Name;
  skip_name();
  const bool has_suffix = accept_predicate_suffix() || (state_ == LexState::Name && accept_setter_suffix());
  const std::string_view word = token.text = text_from(token.span.begin);
  if (allows_label() && accept_label_colon()) return TokenKind::Label;
  if (const Spelling* keyword = is_method_position ? nullptr : find_keyword(word)) {
    state_ = keyword->state;
    return keyword->kind;
  }
  state_ = LexState::Argument;
  if (has_suffix) return TokenKind::MethodName;
  if (starts_with_capital(character_set_, word)) return TokenKind::Constant;
  if (!is_method_position && scopes_.is_variable(word)) state_ = LexState::Variable;
  return TokenKind::Identifier;
}

TokenKind Lexer::read_punctuation(Token& token) {
  const char first = peek();
  for (const Spelling& spelling : kPunctuationIndex.starting_with(first)) {
    if (!is_next(spelling.text)) continue;
    const auto length = static_cast<Offset>(spelling.text.size());
    token.text = spelling.text;
    token.is_prefix = is_prefix_position(token, spelling.kind == TokenKind::LeftBracket ? 0 : length);
    position_ += length;
    if (is_one_of(first, "([{")) ++open_brackets_;
    if (is_one_of(first, ")]}") && open_brackets_ > 0) --open_brackets_;
    state_ = spelling.state;
    if (peek() != '=' || !combines_with_assignment(spelling.kind)) return spelling.kind;
    ++position_;
    state_ = LexState::Begin;
    return TokenKind::OperatorAssign;
  }
  ++position_;
  if (first == '\\') fail(token.span.begin, fmt::format("unexpected {}, ignoring it", describe_backslash(peek())));
  fail(token.span.begin, fmt::format("Invalid char '\\x{:02X}' in expression", static_cast<int>(first)));
}

TokenKind Lexer::read_instance_variable() {
  const Offset begin = position_;
  const bool is_class_variable = peek(1) == '@';
  const std::string_view what = is_class_variable ? "a class variable" : "an instance variable";
  position_ += is_class_variable ? 2 : 1;
  const char first = peek();
  skip_name();
  if (is_digit(first)) fail(begin, fmt::format("'{}' is not allowed as {} name", text_from(begin), what));
  if (!is_name_start(first)) {
    fail(begin, fmt::format("'{}' without identifiers is not allowed as {} name", text_from(begin), what));
  }
  state_ = LexState::End;
  return is_class_variable ? TokenKind::ClassVariable : TokenKind::InstanceVariable;
}

TokenKind Lexer::read_global_variable() {
  const Offset begin = position_++;
  if (is_one_of(peek(), "~*$?!@/\\;,.=:<>\"&`'+")) {
    ++position_;
  } else if (peek() == '-' && is_name_part(peek(1))) {
    ++position_;
    skip_character();
  } else if (peek() == '0' && is_name_part(peek(1))) {
    skip_name();
    fail(begin, fmt::format("'{}' is not allowed as a global variable name", text_from(begin)));
  } else if (is_digit(peek())) {
    while (is_digit(peek())) ++position_;
  } else if (is_name_start(peek())) {
    skip_name();
  } else if (at_end() || is_space(peek())) {
    fail(begin, "'$' without identifiers is not allowed as a global variable name");
  } else {
    ++position_;
    fail(begin, fmt::format("'{}' is not allowed as a global variable name", text_from(begin)));
  }
  state_ = LexState::End;
  return TokenKind::GlobalVariable;
}

bool Lexer::accept_symbol() {
  ++position_;
  if (peek() == '@') {
    read_instance_variable();
  } else if (peek() == '$') {
    read_global_variable();
  } else if (is_name_start(peek())) {
    skip_name();
    if (!accept_predicate_suffix()) accept_setter_suffix();
  } else if (!accept_operator_name()) {
    --position_;
    return false;
  }
  state_ = LexState::End;
  return true;
}

bool Lexer::accept_operator_name() {
  for (const std::string_view name : kOperatorNames) {
    if (!is_next(name)) continue;
    if (name == "[]=" && peek(3) == '>') continue;
    position_ += name.size();
    return true;
  }
  return false;
}

void Lexer::skip_name() {
  while (true) {
    Offset end = position_;
    while (kAsciiNameParts[static_cast<unsigned char>(at(end))]) ++end;
    position_ = end;
    if (is_ascii(peek())) return;
    skip_character();
  }
}

bool Lexer::accept_predicate_suffix() {
  if (peek() != '?' && peek() != '!') return false;
  if (peek(1) == '=') return false;
  ++position_;
  return true;
}

bool Lexer::accept_setter_suffix() {
  if (peek() != '=' || peek(1) == '~' || peek(1) == '>' || (peek(1) == '=' && peek(2) != '>')) return false;
  ++position_;
  return true;
}

bool Lexer::accept_label_colon() {
  if (peek() != ':' || peek(1) == ':') return false;
  ++position_;
  state_ = LexState::Optional;
  return true;
}

void Lexer::skip_character() {
  if (is_ascii(peek())) {
    ++position_;
    return;
  }
  const size_t length = character_length(character_set_, rest());
  if (length == 0) {
    const auto byte = static_cast<unsigned char>(text_[position_++]);
    fail(position_ - 1, character_set_ == CharacterSet::Ascii
                            ? "invalid multibyte char (US-ASCII)"
                            : fmt::format("invalid multibyte character '\\x{:02X}'", byte));
  }
  position_ += length;
}

bool Lexer::expects_operand() const {
  using enum LexState;
  return state_ == Begin || state_ == Item || state_ == Class || state_ == Optional;
}

bool Lexer::allows_label() const {
  using enum LexState;
  return state_ == Item || state_ == Optional || state_ == Argument || state_ == Variable;
}

// After a method's name, an operator with space before it and none after it starts an argument.
bool Lexer::is_prefix_position(const Token& token, Offset length) const {
  return expects_operand() || (state_ == LexState::Argument && token.space_before && !is_space(peek(length)));
}

void Lexer::fail(Offset begin, std::string message) const {
  tree_.diagnostics.fail({begin, position_}, std::move(message));
}

}  // namespace rvm::syntax
