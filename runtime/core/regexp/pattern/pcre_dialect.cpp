// Every set is written as ranges, so the result depends on none of PCRE2's tables and options.
#include "runtime/core/regexp/pattern/pcre_dialect.h"

#include <algorithm>

#include "runtime/core/encoding/text.h"
#include "runtime/core/regexp/pattern/properties.h"

namespace rvm::pattern {
namespace {

// PCRE2 compiles by recursion, and may have only a fiber's stack.
constexpr int kDeepestNesting = 100;
constexpr size_t kLongestSpelling = 500'000;

// Whether every match of the node starts, or ends, with a character of the set.
bool has_edge_in(const Node& node, const CodeSet& set, bool at_start, EncodingId encoding) {
  check_stack_depth();
  const auto has_it = [&](const Node* part) { return has_edge_in(*part, set, at_start, encoding); };
  if (node.may_be_empty()) return false;
  switch (node.kind) {
    case Kind::Set: return node.set.intersection(set) == node.set;
    case Kind::Text: {
      const long offset = at_start ? 0 : character_start(node.text, std::ssize(node.text) - 1, encoding);
      return set.contains(decode_character(std::string_view(node.text).substr(offset), encoding).code);
    }
    case Kind::Sequence: return has_it(at_start ? node.children.front() : node.children.back());
    default: return !node.children.empty() && std::ranges::all_of(node.children, has_it);
  }
}

class Speller {
 public:
  explicit Speller(const Tree& tree) : tree_(tree), closed_(tree.groups.size()) {
    const bool is_utf8 = family_of(tree.encoding) == EncodingFamily::Utf8;
    characters_ = is_utf8 ? CodeSet{{0, 0xd7ff}, {0xe000, 0x10ffff}} : CodeSet{{0, 0xff}};
  }

  // False if PCRE2 may read it differently.
  bool add(const Node& node) {
    if (depth_ == kDeepestNesting || text.size() > kLongestSpelling) return false;
    ++depth_;
    const bool added = add_contents(node);
    --depth_;
    return added;
  }

  std::string text;

 private:
  bool write(std::string_view part) {
    text += part;
    return true;
  }

  bool add_contents(const Node& node) {
    switch (node.kind) {
      case Kind::Text: return add_text(node.text);
      case Kind::Set: return write(spelled(node.set));
      case Kind::Sequence: return add_sequence(node);
      case Kind::Alternation: return add_group("(?:", node);
      case Kind::Repeat: return add_repetition(node);
      case Kind::Capture: return closed_[node.group] = add_group("(", node);
      case Kind::Atomic: return add_scope("(?>", node);
      case Kind::LookAhead: return add_scope(node.negated ? "(?!" : "(?=", node);
      case Kind::LookBehind: return add_scope(node.negated ? "(?<!" : "(?<=", node);
      case Kind::Reference:
        return node.groups.size() == 1 && closed_[node.groups[0]] && !node.ignores_case && !node.level &&
               write(fmt::format("\\g{{{}}}", node.groups[0]));
      case Kind::Boundary: return add_boundary(node, nullptr, nullptr);
      case Kind::LineStart: return write("^");
      case Kind::LineEnd: return write("$");
      case Kind::TextStart: return write("\\A");
      case Kind::TextEnd: return write("\\z");
      case Kind::LastLineEnd: return write("\\Z");
      case Kind::SearchStart: return write("\\G");
      default: return false;
    }
  }

  bool add_text(std::string_view bytes) {
    while (!bytes.empty()) {
      const Character character = decode_character(bytes, tree_.encoding);
      text += fmt::format("\\x{{{:x}}}", character.code);
      bytes.remove_prefix(character.length);
    }
    return true;
  }

  std::string spelled(const CodeSet& set) const {
    const CodeSet members = set.intersection(characters_);
    const CodeSet others = set.inverse().intersection(characters_);
    if (members.empty()) return "(?:(?!)(?s:.))";
    if (others.empty()) return "(?s:.)";
    const bool negates = others.ranges().size() < members.ranges().size();
    std::vector<CodeSet::Range> ranges = (negates ? others : members).ranges();
    // They are tried in turn, so the ideographs, syllables and kana go first.
    std::stable_partition(ranges.begin(), ranges.end(), [](CodeSet::Range range) {
      return range.last - range.first > 10'000 || (range.first >= U'ぁ' && range.last <= U'ヿ');
    });
    std::string result = negates ? "[^" : "[";
    for (const auto [first, last] : ranges) {
      result += first == last ? fmt::format("\\x{{{:x}}}", first) : fmt::format("\\x{{{:x}}}-\\x{{{:x}}}", first, last);
    }
    return result + "]";
  }

  bool add_sequence(const Node& node) {
    const std::vector<Node*>& items = node.children;
    for (size_t index = 0; index < items.size(); ++index) {
      const Node* previous = index > 0 ? items[index - 1] : nullptr;
      const Node* following = index + 1 < items.size() ? items[index + 1] : nullptr;
      const Node& item = *items[index];
      if (!(item.kind == Kind::Boundary ? add_boundary(item, previous, following) : add(item))) return false;
    }
    return true;
  }

  // Unicode's letters are a long list, so it is written only once if a neighbour settles one side.
  bool add_boundary(const Node& node, const Node* previous, const Node* following) {
    if (node.set == bracket_set("word", EncodingId::UsAscii)) return write(node.negated ? "\\B" : "\\b");
    const std::string word = spelled(node.set);
    const char beside_word = node.negated ? '=' : '!';
    const char beside_other = node.negated ? '!' : '=';
    if (following != nullptr && has_edge_in(*following, node.set, true, tree_.encoding)) {
      return write(fmt::format("(?<{}{})", beside_word, word));
    }
    if (previous != nullptr && has_edge_in(*previous, node.set, false, tree_.encoding)) {
      return write(fmt::format("(?{}{})", beside_word, word));
    }
    return write(fmt::format("(?(?<={0})(?{1}{0})|(?{2}{0}))", word, beside_word, beside_other));
  }

  bool add_group(std::string_view opening, const Node& node) {
    text += opening;
    for (const Node* choice : node.children) {
      if (!add(*choice)) return false;
      text += choice == node.children.back() ? ")" : "|";
    }
    return true;
  }

  // PCRE2 does not always forget what a group in there captured once the match has gone another way.
  bool add_scope(std::string_view opening, const Node& node) { return !node.has_captures && add_group(opening, node); }

  bool add_repetition(const Node& node) {
    const Node& body = node.child();
    // The two leave a loop differently after an empty round.
    if (node.most == 0 || (body.may_be_empty() && node.most > 1)) return false;
    const bool is_one_character = body.kind == Kind::Set || (body.kind == Kind::Text && body.least == 1);
    if (!(is_one_character || body.kind == Kind::Capture ? add(body) : add_group("(?:", node))) return false;
    const std::string most = node.most == kUnbounded ? "" : std::to_string(node.most);
    return write(fmt::format("{{{},{}}}{}", node.least, most, node.greedy ? "" : "?"));
  }

  const Tree& tree_;
  CodeSet characters_;
  std::vector<bool> closed_;
  int depth_ = 0;
};

}  // namespace

std::optional<std::string> spell_for_pcre(const Tree& tree) {
  if (!is_self_synchronising(tree.encoding)) return std::nullopt;
  Speller speller(tree);
  return speller.add(*tree.groups[0]) ? std::optional(std::move(speller.text)) : std::nullopt;
}

}  // namespace rvm::pattern
