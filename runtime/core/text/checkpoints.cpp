#include "runtime/core/text/checkpoints.h"

#include "runtime/core/text/text.h"

namespace rvm {
namespace {

constexpr int kDeepestNesting = 64;

// Each `read_` function returns its part of the pattern, with checkpoints.
class Rewriter {
 public:
  Rewriter(std::string_view pattern, bool extended) : rest_(pattern), extended_(extended) {}

  std::optional<CheckedPattern> run() {
    std::string text = read_alternatives();
    if (given_up_ || !rest_.empty()) return std::nullopt;
    return CheckedPattern{std::move(text), checkpoints_, complete_};
  }

 private:
  std::string give_up() {
    given_up_ = true;
    rest_ = {};
    return "";
  }
  char peek(size_t ahead = 0) const { return ahead < rest_.size() ? rest_[ahead] : '\0'; }
  std::string take(size_t count) {
    std::string taken(rest_.substr(0, count));
    rest_.remove_prefix(taken.size());
    return taken;
  }
  std::string take_through(char last) { return take(rest_.find(last) + 1); }
  std::string taken_since(std::string_view start) const { return {start.data(), start.size() - rest_.size()}; }

  // Oniguruma calls out when the search passes this, and again when it backtracks over it.
  std::string checkpoint() {
    ++checkpoints_;
    return "(?{.}X)";
  }

  std::string read_ignored() {
    const std::string_view start = rest_;
    while (rest_.starts_with("(?#)") || (extended_ && is_among(peek(), " \t\n\r\f"))) take(peek() == '(' ? 4 : 1);
    return taken_since(start);
  }

  std::string read_alternatives() {
    std::string text = read_ignored();
    while (!rest_.empty() && peek() != ')') {
      if (peek() == '|') ++choices_;
      text += peek() == '|' ? take(1) : read_repetition();
      text += read_ignored();
    }
    return text;
  }

  std::string read_repetition() {
    const std::string_view start = rest_;
    const int choices_before = choices_;
    const std::string atom = read_atom();
    const bool has_choices = choices_ > choices_before;
    const std::string quantifiers = read_quantifiers();
    if (quantifiers.empty()) return has_choices ? atom + checkpoint() : atom;

    ++choices_;
    const bool is_plain = quantifiers.size() == 1 || (quantifiers.size() == 2 && quantifiers[1] == '?');
    if (is_plain) return fmt::format("(?:{}{}){}{}", atom, checkpoint(), quantifiers, checkpoint());
    if (has_choices || quantifiers.find_first_of("*+") != std::string::npos || quantifiers.ends_with(",}")) {
      complete_ = false;
    }
    return taken_since(start) + checkpoint();
  }

  std::string read_quantifiers() {
    std::string quantifiers;
    for (read_ignored(); quantifier_length() > 0; read_ignored()) quantifiers += take(quantifier_length());
    return quantifiers;
  }

  size_t quantifier_length() const {
    if (is_among(peek(), "*+?")) return 1;
    if (peek() != '{') return 0;
    const size_t close = rest_.find_first_not_of("0123456789,", 1);
    return close > 1 && peek(close) == '}' ? close + 1 : 0;
  }

  std::string read_atom() {
    if (peek() == '(') return read_group();
    if (peek() == '[') return read_class();
    if (peek() == '\\') return read_escape();
    return take(decode_character(rest_, EncodingId::Utf8).length);
  }

  std::string read_escape() {
    const char letter = peek(1);
    if (is_digit(letter) || letter == 'k' || letter == 'g') return give_up();
    if (is_among(letter, "pPx") && peek(2) == '{') return take_through('}');
    return take(letter == 'x' ? 4 : 2);
  }

  std::string read_class() {
    const std::string_view start = rest_;
    take(peek(1) == '^' ? 2 : 1);
    if (peek() == ']') take(1);
    while (!rest_.empty() && peek() != ']') {
      peek() == '[' ? read_class() : take(peek() == '\\' ? 2 : 1);
    }
    take(1);
    return taken_since(start);
  }

  std::string read_group() {
    if (depth_ == kDeepestNesting || rest_.starts_with("(?(") || rest_.starts_with("(?~")) return give_up();
    const std::string_view start = rest_;
    const bool was_extended = extended_;
    const std::string opening = read_opening();
    // Options on their own reach to the end of the group around them.
    if (opening.ends_with(')')) return opening;

    const int choices_before = choices_;
    ++depth_;
    std::string text = opening + read_alternatives();
    --depth_;
    text += take(1);
    extended_ = was_extended;
    if (!is_atomic(opening)) return text;
    if (choices_ > choices_before) complete_ = false;
    return taken_since(start);
  }

  static bool is_atomic(std::string_view opening) { return opening == "(?>" || is_among(opening.back(), "=!"); }

  std::string read_opening() {
    if (peek(1) != '?') return take(1);
    if (is_among(peek(2), "=!>")) return take(3);
    if (peek(2) == '<') return is_among(peek(3), "=!") ? take(4) : take_through('>');
    if (peek(2) == '\'') return take(rest_.find('\'', 3) + 1);
    std::string options = take(rest_.find_first_of(":)") + 1);
    if (options.find('x') != std::string::npos) extended_ = options.rfind('x') < options.find('-');
    return options;
  }

  std::string_view rest_;
  bool extended_;
  int depth_ = 0;
  int choices_ = 0;  // Alternatives and quantifiers read so far.
  size_t checkpoints_ = 0;
  bool complete_ = true;
  bool given_up_ = false;
};

}  // namespace

std::optional<CheckedPattern> add_checkpoints(std::string_view pattern, bool extended) {
  return Rewriter(pattern, extended).run();
}

}  // namespace rvm
