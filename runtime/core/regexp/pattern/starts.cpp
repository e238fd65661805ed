#include "runtime/core/regexp/pattern/starts.h"

#include <algorithm>

#include "runtime/core/encoding/text.h"

namespace rvm::pattern {
namespace {

// The kind of node with which every match begins, or with which every match ends.
std::optional<Kind> edge_of(const Node& node, bool at_start) {
  check_stack_depth();
  if (node.kind == Kind::Capture || node.kind == Kind::Atomic) return edge_of(node.child(), at_start);
  if (node.children.empty() || (node.kind != Kind::Sequence && node.kind != Kind::Alternation)) return node.kind;
  const std::optional<Kind> edge = edge_of(at_start ? *node.children.front() : *node.children.back(), at_start);
  if (node.kind == Kind::Sequence) return edge;
  const auto others = std::span(node.children).subspan(at_start ? 1 : 0, node.children.size() - 1);
  const bool agree = std::ranges::all_of(others, [&](const Node* other) { return edge_of(*other, at_start) == edge; });
  return agree ? edge : std::nullopt;
}

// False if the node may begin with anything.
bool add_first_bytes(const Node& node, EncodingId encoding, ByteTable& table) {
  check_stack_depth();
  switch (node.kind) {
    case Kind::Text: table.answers[static_cast<uint8_t>(node.text[0])] = ByteTable::kYes; return true;
    case Kind::Set: table.add(node.set, encoding); return true;
    case Kind::Grapheme:
    case Kind::Absent:
    case Kind::Reference:
    case Kind::Call: return false;
    case Kind::LookAhead:
    case Kind::LookBehind: return true;
    default:
      for (const Node* child : node.children) {
        if (!add_first_bytes(*child, encoding, table)) return false;
        if (node.kind == Kind::Sequence && !child->may_be_empty()) break;
      }
      return true;
  }
}

const Node* leading_set(const Node* node) {
  while ((node->kind == Kind::Sequence || node->kind == Kind::Capture) && !node->children.empty())
    node = &node->child();
  const bool is_loop = node->kind == Kind::Repeat && node->most == kUnbounded && node->child().kind == Kind::Set;
  return is_loop ? &node->child() : nullptr;
}

std::string_view prefix_of(const Node& node) {
  check_stack_depth();
  if (node.kind == Kind::Text) return node.text;
  if (node.kind != Kind::Sequence && node.kind != Kind::Capture) return {};
  const auto first = std::ranges::find_if(node.children, [](const Node* item) { return item->longest > 0; });
  return first != node.children.end() ? prefix_of(**first) : "";
}

// The longest, or of those the last.
std::string_view needed_text_of(const Node& node) {
  check_stack_depth();
  if (node.kind == Kind::Text) return node.text;
  const bool needs_children = node.kind == Kind::Sequence || node.kind == Kind::Capture || node.kind == Kind::Atomic ||
                              (node.kind == Kind::Repeat && node.least > 0);
  std::string_view best;
  for (size_t index = 0; needs_children && index < node.children.size(); ++index) {
    const std::string_view text = needed_text_of(*node.children[index]);
    if (text.size() >= best.size()) best = text;
  }
  return best;
}

}  // namespace

Starts::Starts(const Tree& tree) {
  const Node& root = *tree.groups[0];
  const std::optional<Kind> first = edge_of(root, true);
  if (first == Kind::LineStart || first == Kind::TextStart || first == Kind::SearchStart) anchor = first;
  if (!root.may_be_empty() && !add_first_bytes(root, tree.encoding, first_bytes.emplace())) first_bytes.reset();
  const Node* set = tree.has(Kind::Reference) ? nullptr : leading_set(&root);
  if (set != nullptr) leading_loop.emplace().add(set->set, tree.encoding);
  prefix = prefix_of(root);
  needed_text = needed_text_of(root);

  constexpr int kLongestCharacter = 4;
  const std::optional<Kind> last = edge_of(root, false);
  const bool can_step_back = is_self_synchronising(tree.encoding);
  if ((last == Kind::TextEnd || last == Kind::LastLineEnd) && can_step_back && root.longest < kUnbounded / 8) {
    most_bytes_before_end = root.longest * (tree.encoding == EncodingId::UsAscii ? 1 : kLongestCharacter) + 1;
  }
}

}  // namespace rvm::pattern
