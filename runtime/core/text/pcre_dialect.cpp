// Only what is known to mean the same is translated. For anything else the translator gives up.
#include "runtime/core/text/pcre_dialect.h"

#include <algorithm>
#include <vector>

#include "runtime/core/text/text.h"

namespace rvm {
namespace {

constexpr int kDeepestNesting = 64;

// What POSIX brackets and the properties of the same names hold in Unicode.
constexpr std::pair<std::string_view, std::string_view> kUnicodeSets[] = {
    {"alpha", R"(A-Za-z\p{Alphabetic})"},
    {"alnum", R"(0-9A-Za-z\p{Alphabetic}\p{Nd})"},
    {"word", R"(0-9A-Z_a-z\p{Alphabetic}\p{M}\p{Nd}\p{Pc})"},
    {"upper", R"(A-Z\p{Uppercase})"},
    {"lower", R"(a-z\p{Lowercase})"},
    {"digit", R"(0-9\p{Nd})"},
    {"space", R"(\t-\r\x{85}\p{Z})"},
    {"blank", R"(\t\p{Zs})"},
};

// Empty if it is not one of those.
std::string_view unicode_set(std::string_view name) {
  const auto has_name = [&](const auto& set) {
    return std::ranges::equal(set.first, name, {}, {}, [](char letter) { return letter | 0x20; });
  };
  const auto* found = std::ranges::find_if(kUnicodeSets, has_name);
  return found != std::end(kUnicodeSets) ? found->second : "";
}

// Each `read_` function of a part of the pattern says whether that part can match the empty string.
class PcreTranslator {
 public:
  PcreTranslator(std::string_view pattern, PcreSettings settings) : rest_(pattern), settings_(settings) {}

  std::optional<PcrePattern> run() {
    open_options();
    read_alternatives();
    emit(")");
    return given_up_ || !rest_.empty() ? std::nullopt : std::optional(result_);
  }

 private:
  bool give_up() {
    given_up_ = true;
    rest_ = {};
    return false;
  }
  void emit(std::string_view text) { result_.text += text; }
  char peek() const { return rest_.empty() ? '\0' : rest_[0]; }
  std::string_view take(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  bool accept(std::string_view text) { return rest_.starts_with(text) && !take(text.size()).empty(); }
  bool pass(std::string_view text) {
    const bool found = accept(text);
    if (found) emit(text);
    return found;
  }

  void skip_ignored() {
    while (accept("(?#)") || (settings_.extended && is_among(peek(), " \t\n\r\f") && !take(1).empty())) continue;
  }

  bool read_alternatives() {
    bool nullable = read_sequence(true);
    while (pass("|")) nullable |= read_sequence(false);
    return nullable;
  }

  bool read_sequence(bool first) {
    bool nullable = true;
    for (skip_ignored(); !rest_.empty() && peek() != '|' && peek() != ')'; skip_ignored()) {
      nullable &= read_repetition(std::exchange(first, false));
    }
    return nullable;
  }

  bool read_repetition(bool first) {
    const size_t groups_before = closed_groups_.size();
    const bool is_assertion = is_among(peek(), "^$") || (peek() == '\\' && is_among(rest_[1], "AzZbBG"));
    const bool nullable = read_atom(first);
    skip_ignored();
    const std::optional<bool> optional = read_quantifier();
    if (!optional) return nullable;
    skip_ignored();
    if (is_assertion || is_among(peek(), "*+?{")) return give_up();
    // The libraries leave a loop differently after an empty round.
    const bool captures = closed_groups_.size() > groups_before;
    if (nullable && (repeats_ || captures)) result_.same_groups = false;
    // PCRE2 keeps what a possessive group captured, even once the match has gone another way.
    if (captures && possessive_) result_.same_groups = false;
    return nullable || *optional;
  }

  // Whether it allows no repetition at all; nothing if there is no quantifier.
  std::optional<bool> read_quantifier() {
    if (peek() == '{') return read_interval();
    if (!is_among(peek(), "*+?")) return std::nullopt;
    const char kind = peek();
    emit(take(1));
    repeats_ = kind != '?';
    possessive_ = !pass("?") && pass("+");
    result_.regular &= !possessive_;
    return kind != '+';
  }

  std::optional<bool> read_interval() {
    const size_t close = rest_.find_first_not_of("0123456789,", 1);
    if (close == std::string_view::npos || rest_[close] != '}') return std::nullopt;
    const std::string_view bounds = rest_.substr(1, close - 1);
    const size_t comma = bounds.find(',');
    if (bounds.empty() || bounds == "," || comma != bounds.rfind(',')) return std::nullopt;
    emit(fmt::format("{{{}{}}}", comma == 0 ? "0" : "", bounds));
    take(close + 1);
    repeats_ = true;
    possessive_ = false;
    if (comma != std::string_view::npos) pass("?");
    return bounds.substr(0, comma).find_first_not_of('0') == std::string_view::npos;
  }

  bool read_atom(bool first) {
    if (pass("^") || pass("$")) return true;
    if (pass(".")) return false;
    if (accept("(")) return read_group(first);
    if (accept("[")) return read_class();
    if (peek() == '\\' && is_among(rest_[1], "AzZbBG")) return read_anchor();
    if (peek() == '\\' && rest_[1] >= '1' && rest_[1] <= '9') return read_back_reference();
    if (is_among(peek(), "*+?")) return give_up();
    if (!read_shorthand(false)) read_literal(false);
    return false;
  }

  bool read_anchor() {
    const std::string_view anchor = take(2);
    if (!settings_.utf8 || !is_among(anchor[1], "bB")) {
      emit(anchor);
    } else {
      // Oniguruma also counts the superscripts and fractions of Latin-1 as parts of words here.
      const std::string word = fmt::format(R"([{}\x{{b2}}\x{{b3}}\x{{b9}}\x{{bc}}-\x{{be}}])", unicode_set("word"));
      const bool boundary = anchor == "\\b";
      emit(fmt::format("(?-i:(?<={0})(?{1}{0})|(?<!{0})(?{2}{0}))", word, boundary ? '!' : '=', boundary ? '=' : '!'));
    }
    return true;
  }

  bool read_back_reference() {
    const size_t group = take(2)[1] - '0';
    if (is_digit(peek()) || group > closed_groups_.size() || !closed_groups_[group - 1]) return give_up();
    if (settings_.ignore_case && settings_.utf8) return give_up();
    emit(fmt::format("\\g{{{}}}", group));
    result_.regular = false;
    return true;
  }

  void open_options() {
    emit(settings_.ignore_case ? "(?i:" : "(?-i:");
    emit(settings_.multiline ? "(?s)" : "(?-s)");
  }

  void read_options() {
    for (bool on = true; is_among(peek(), "imx-"); take(1)) {
      on &= peek() != '-';
      if (peek() == 'i') settings_.ignore_case = on;
      if (peek() == 'm') settings_.multiline = on;
      if (peek() == 'x') settings_.extended = on;
    }
    open_options();
  }

  bool read_group(bool first) {
    if (++depth_ > kDeepestNesting) return give_up();
    const PcreSettings outer = settings_;
    const bool nullable = read_group_contents(first);
    settings_ = outer;
    --depth_;
    emit(")");
    return nullable;
  }

  bool read_to_closing() {
    const bool nullable = read_alternatives();
    return accept(")") ? nullable : give_up();
  }

  bool read_group_contents(bool first) {
    for (const std::string_view opening : {"?=", "?!", "?<=", "?<!", "?>"}) {
      if (accept(opening)) return read_atomic_group(opening);
    }
    const bool named = accept("?<") && !take(rest_.find('>') + 1).empty();
    if (named || (peek() != '?' && !settings_.has_names)) return read_capture();
    const bool has_options = accept("?");
    has_options ? read_options() : emit("(?:");
    if (!has_options || accept(":")) return read_to_closing();
    // Options on their own reach to the end of the group around them, across any `|`.
    return first && accept(")") ? read_alternatives() : give_up();
  }

  bool read_atomic_group(std::string_view opening) {
    const size_t groups_before = closed_groups_.size();
    emit("(");
    emit(opening);
    const bool nullable = read_to_closing();
    if (opening == "?>") result_.regular = false;
    if (opening.ends_with('!') && closed_groups_.size() > groups_before) result_.same_groups = false;
    return nullable || opening != "?>";
  }

  bool read_capture() {
    const size_t index = closed_groups_.size();
    closed_groups_.push_back(false);
    emit("(");
    const bool nullable = read_to_closing();
    closed_groups_[index] = true;
    return nullable;
  }

  bool read_class() {
    emit("[");
    pass("^");
    read_class_members();
    emit("]");
    return false;
  }

  void read_class_members() {
    if (peek() == ']') give_up();
    while (!rest_.empty() && !accept("]")) {
      if (rest_.starts_with("&&") || rest_.starts_with("[^")) {
        give_up();
      } else if (rest_.starts_with("[:")) {
        read_named_class();
      } else if (accept("[")) {
        read_class_members();
        if (peek() == '-') give_up();
      } else if (!read_shorthand(true)) {
        read_range();
      }
    }
  }

  void read_named_class() {
    const std::string_view name = take(rest_.find(":]") + 2);
    if (name.size() < 8 || peek() == '-') give_up();
    if (!given_up_) emit_set(name.substr(2, name.size() - 4));
  }

  void emit_set(std::string_view name) {
    const bool has_case = name.ends_with("ower") || name.ends_with("pper");
    const std::string_view members = unicode_set(name);
    if ((settings_.ignore_case && (has_case || settings_.utf8)) || (settings_.utf8 && members.empty())) give_up();
    emit(settings_.utf8 ? std::string(members) : fmt::format("[:{}:]", name));
  }

  // A general category such as \p{Lu}, or a property named after a POSIX bracket.
  bool read_property(bool in_class) {
    if (!accept("\\p{")) return false;
    const std::string_view name = take(rest_.find('}'));
    const bool is_category = !name.empty() && name.size() <= 2 && is_among(name[0], "LMNPSZ");
    if (!accept("}") || !settings_.utf8 || settings_.ignore_case || (in_class && peek() == '-')) return !give_up();
    if (is_category) {
      emit(fmt::format("\\p{{{}}}", name));
    } else if (name.size() == 5) {
      emit(in_class ? "" : "[");
      emit_set(name);
      emit(in_class ? "" : "]");
    } else {
      give_up();
    }
    return true;
  }

  void read_range() {
    read_literal(true);
    if (peek() != '-' || rest_.starts_with("-]")) return;
    emit(take(1));
    if (peek() == '[') give_up();
    read_literal(true);
  }

  bool read_shorthand(bool in_class) {
    if (read_property(in_class)) return true;
    if (peek() != '\\' || !is_among(rest_[1], in_class ? "wWdDsSh" : "wWdDsShH")) return false;
    const std::string_view escape = take(2);
    if (in_class && escape == "\\W" && settings_.utf8 && settings_.ignore_case) give_up();
    if (escape == "\\h" || escape == "\\H") {
      emit(in_class ? "0-9A-Fa-f" : fmt::format("[{}0-9A-Fa-f]", escape == "\\H" ? "^" : ""));
    } else {
      emit(escape);
    }
    return true;
  }

  uint32_t read_escaped_character() {
    if (accept("x{")) return give_up();
    if (accept("x")) return std::stoi(std::string(take(2)), nullptr, 16);
    const size_t simple = std::string_view("tnrfvae").find(peek());
    if (simple == std::string_view::npos && (is_letter(peek()) || is_digit(peek()) || peek() <= 0)) return give_up();
    const char byte = take(1)[0];
    return simple == std::string_view::npos ? byte : "\t\n\r\f\v\a\x1b"[simple];
  }

  uint32_t read_character() {
    if (rest_.empty()) return give_up();
    if (accept("\\")) return read_escaped_character();
    const Character character = decode_character(rest_, settings_.utf8 ? EncodingId::Utf8 : EncodingId::Binary);
    take(character.length);
    return character.code;
  }

  void read_literal(bool in_class) {
    const uint32_t code = read_character();
    emit(fmt::format("\\x{{{:x}}}", code));
    if (!settings_.utf8 || !settings_.ignore_case) return;
    // Oniguruma lets one character stand for several, as ß does for "ss" and ﬁ for "fi".
    const char next = static_cast<char>(peek() | 0x20);
    const bool starts_ligature =
        ((code | 0x20) == 's' && is_among(next, "st")) || ((code | 0x20) == 'f' && is_among(next, "fil"));
    if (code >= 0x80 || (starts_ligature && !in_class)) give_up();
  }

  std::string_view rest_;
  PcreSettings settings_;
  PcrePattern result_;
  std::vector<bool> closed_groups_;
  int depth_ = 0;
  bool repeats_ = false;  // Whether the last quantifier allows more than one round.
  bool possessive_ = false;
  bool given_up_ = false;
};

}  // namespace

std::optional<PcrePattern> translate_for_pcre(std::string_view pattern, PcreSettings settings) {
  return PcreTranslator(pattern, settings).run();
}

}  // namespace rvm
