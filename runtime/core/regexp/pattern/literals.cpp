// Nodes for literal text and for classes, with the other cases of their letters spelled out if case is ignored.
#include <algorithm>

#include "runtime/core/regexp/pattern/case_folds.h"
#include "runtime/core/regexp/pattern/reader.h"

namespace rvm::pattern {
namespace {

// Overlapping expansions multiply, so a chain of them, as in "ssssssss", is cut at this length.
constexpr size_t kLongestTangle = 6;

Node& text_node(Reader& reader, std::u32string_view codes) {
  Node& node = reader.tree.add(Kind::Text);
  for (const uint32_t code : codes) {
    if (code < 0x80 && is_ascii_compatible(reader.tree.encoding)) {
      node.text += static_cast<char>(code);
    } else {
      node.text += reader.bytes_of(code);
    }
  }
  node.least = static_cast<int>(codes.size());
  return node;
}

// Its text has been folded: each character is the first of its kind.
class Folder {
 public:
  explicit Folder(Reader& reader) : reader_(reader), folds_(CaseFolds::of(reader.tree.encoding)) {
    // What a look-behind matches has one length.
    if (!reader.settings.looks_behind) expansions_ = folds_.expansions();
  }

  std::u32string folded(std::u32string_view codes) const {
    std::u32string text;
    for (const uint32_t code : codes) {
      const auto expansion = code < 0x80 ? expansions_.end() : std::ranges::find(expansions_, code, &Expansion::code);
      if (expansion != expansions_.end()) {
        text += expansion->parts;
      } else {
        text += folds_.first_of_kind(code);
      }
    }
    return text;
  }

  Node& sequence(std::u32string_view text) {
    std::vector<Node*> parts;
    while (!text.empty()) {
      const size_t length = tangle_length(text);
      parts.push_back(length == 1 ? &any_case(text[0]) : &alternatives(text.substr(0, length)));
      text.remove_prefix(length);
    }
    return parts.size() == 1 ? *parts[0] : reader_.tree.add(Kind::Sequence, std::move(parts));
  }

  Node& letters(std::u32string_view text) {
    Node& node = reader_.tree.add(Kind::Sequence);
    for (const char32_t code : text) node.children.push_back(&any_case(code));
    return node;
  }

 private:
  using Expansion = CaseFolds::Expansion;

  Node& any_case(char32_t code) {
    if (folds_.pairs_of(code).empty()) return text_node(reader_, {&code, 1});
    CodeSet set{{code, code}};
    for (const CaseFolds::Pair& pair : folds_.pairs_of(code)) set.add(pair.other);
    return set_node(reader_.tree, std::move(set));
  }

  // How far the expansions that start at the first character reach, with those that overlap them.
  size_t tangle_length(std::u32string_view text) const {
    size_t length = 1;
    for (size_t start = 0; start < length; ++start) {
      for (const Expansion& expansion : expansions_) {
        const size_t end = start + expansion.parts.size();
        if (end <= kLongestTangle && text.substr(start).starts_with(expansion.parts)) length = std::max(length, end);
      }
    }
    return length;
  }

  Node& alternatives(std::u32string_view tangle) {
    Tree& tree = reader_.tree;
    Node& choice = tree.add(Kind::Alternation);
    choice.children.push_back(&tree.add(Kind::Sequence, {&any_case(tangle[0]), &sequence(tangle.substr(1))}));
    for (size_t length = 2; length <= tangle.size(); ++length) {
      CodeSet contracted;
      for (const Expansion& expansion : expansions_) {
        if (expansion.parts == tangle.substr(0, length)) contracted.add(expansion.code);
      }
      if (contracted.empty()) continue;
      choice.children.push_back(
          &tree.add(Kind::Sequence, {&set_node(tree, contracted), &sequence(tangle.substr(length))}));
    }
    return choice;
  }

  Reader& reader_;
  const CaseFolds& folds_;
  std::span<const Expansion> expansions_;
};

}  // namespace

Node& literal_node(Reader& reader, std::u32string_view codes) {
  if (!reader.settings.ignores_case) return text_node(reader, codes);
  Folder folder(reader);
  return folder.sequence(folder.folded(codes));
}

Node& folded_set_node(Reader& reader, CodeSet set, const CodeSet& crossing, bool negated) {
  Tree& tree = reader.tree;
  if (!reader.settings.ignores_case) return set_node(tree, negated ? set.inverse() : std::move(set));
  const CaseFolds& folds = CaseFolds::of(tree.encoding);
  CodeSet others;
  for (const CodeSet::Range range : set.ranges()) {
    auto pair = std::ranges::lower_bound(folds.pairs(), range.first, {}, &CaseFolds::Pair::code);
    for (; pair != folds.pairs().end() && pair->code <= range.last; ++pair) {
      const bool crosses = (pair->code < 0x80) != (pair->other < 0x80);
      if ((!crosses || crossing.contains(pair->code)) && !set.contains(pair->other)) others.add(pair->other);
    }
  }
  set.add(others);
  if (negated || reader.settings.looks_behind) return set_node(tree, negated ? set.inverse() : std::move(set));

  std::vector<Node*> choices{&set_node(tree, set)};
  for (const CaseFolds::Expansion& expansion : folds.expansions()) {
    if (set.contains(expansion.code)) choices.push_back(&Folder(reader).letters(expansion.parts));
  }
  return choices.size() == 1 ? *choices[0] : tree.add(Kind::Alternation, std::move(choices));
}

}  // namespace rvm::pattern
