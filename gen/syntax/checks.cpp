// Errors that depend on what surrounds a node, which is not known while it is parsed: `break while true` is valid.
#include "gen/syntax/checks.h"

#include <fmt/core.h>
#include <algorithm>

namespace rvm::syntax {
namespace {

// What the enclosing constructs permit.
struct Context {
  int depth = 0;
  bool in_loop = false;  // Or in a block.
  bool in_rescue = false;
  bool in_method = false;
  bool in_class = false;  // Directly, with no block between.
  bool in_def = false;    // In a method of this text, perhaps with a singleton class between.
  bool in_defined = false;
  bool is_target = false;
};

// The jump that keeps an expression from ever having a value, or null.
const Node* void_cause(const Node* node, int depth = 0) {
  if (!node || depth > kMaxNesting) return nullptr;
  if (is_jump(*node)) return node;
  if (const auto* parentheses = node_cast<Parentheses>(node)) return void_cause(parentheses->body, depth + 1);
  if (const auto* sequence = node_cast<Sequence>(node)) return void_cause(sequence->statements.back(), depth + 1);
  if (const auto* begin = node_cast<Begin>(node)) {
    if (const Node* cause = void_cause(begin->ensure, depth + 1)) return cause;
    const auto is_void = [&](const Node* clause) { return void_cause(clause->as<Rescue>().body, depth + 1); };
    if (!std::ranges::all_of(begin->rescues, is_void)) return nullptr;
    return void_cause(begin->else_branch ? begin->else_branch : begin->body, depth + 1);
  }
  const auto* conditional = node_cast<If>(node);
  const Node* cause = conditional ? void_cause(conditional->then_branch, depth + 1) : nullptr;
  return cause && void_cause(conditional->else_branch, depth + 1) ? cause : nullptr;
}

bool needs_value(const Node& parent, const Node* child) {
  switch (parent.kind) {
    case NodeKind::Array:
    case NodeKind::Pair:
    case NodeKind::Range:
    case NodeKind::Assign:
    case NodeKind::OperatorAssign:
    case NodeKind::Call:
    case NodeKind::Super:
    case NodeKind::Yield:
    case NodeKind::Splat:
    case NodeKind::DoubleSplat:
    case NodeKind::BlockPass:
    case NodeKind::Parameter:
    case NodeKind::MatchPattern:
    case NodeKind::Break:
    case NodeKind::Next:
    case NodeKind::Return: return true;
    case NodeKind::And: return child == parent.as<And>().left;
    case NodeKind::Or: return child == parent.as<Or>().left;
    case NodeKind::If: return child == parent.as<If>().condition;
    case NodeKind::While: return child == parent.as<While>().condition;
    case NodeKind::Case: return child == parent.as<Case>().subject;
    case NodeKind::SingletonClass: return child == parent.as<SingletonClass>().object;
    case NodeKind::CaseIn: return child == parent.as<CaseIn>().subject;
    default: return false;
  }
}

Context context_of(const Node& parent, const Node* child, Context context) {
  const auto enter_body = [&](bool is_method) {
    const bool in_def = is_method || context.in_def;
    context = {.depth = context.depth, .in_method = is_method, .in_class = !in_def, .in_def = in_def};
  };
  ++context.depth;
  context.is_target = false;
  switch (parent.kind) {
    case NodeKind::Def:
      if (child != parent.as<Def>().singleton) enter_body(true);
      break;
    case NodeKind::Class:
      if (child == parent.as<Class>().body) enter_body(false);
      break;
    case NodeKind::Module:
      if (child == parent.as<Module>().body) enter_body(false);
      break;
    case NodeKind::SingletonClass:
      if (child == parent.as<SingletonClass>().body) enter_body(false);
      break;
    case NodeKind::Block:
    case NodeKind::AtExit:
      context.in_loop = true;
      context.in_class = context.in_rescue = false;
      break;
    case NodeKind::While: context.in_loop = true; break;
    case NodeKind::For:
      context.in_loop |= child == parent.as<For>().body;
      context.is_target = child == parent.as<For>().target;
      break;
    case NodeKind::Rescue: context.in_rescue |= child == parent.as<Rescue>().body; break;
    case NodeKind::Begin: context.in_rescue &= child != parent.as<Begin>().ensure; break;
    case NodeKind::Defined: context.in_defined = true; break;
    case NodeKind::Assign: context.is_target = child == parent.as<Assign>().target; break;
    case NodeKind::MultipleTarget:
    case NodeKind::Parameters: context.is_target = true; break;
    default: break;
  }
  return context;
}

class Checker {
 public:
  explicit Checker(Tree& tree) : tree_(tree) { pending_.reserve(256); }

  void check(const Node& node, Context context) {
    if (context.depth > kMaxTreeDepth) tree_.diagnostics.fail(node.span, "nesting too deep");
    if (is_jump(node) || is_any<MultipleTarget, Yield>(node)) check_placement(node, context);
    warn_about(node, tree_);
    const size_t first = pending_.size();
    append_children(node, pending_);
    for (size_t index = first; index < pending_.size(); ++index) {
      const Node* child = pending_[index];
      const Node* cause = needs_value(node, child) ? void_cause(child) : nullptr;
      if (cause) tree_.diagnostics.error(cause->span, "unexpected void value expression");
      check(*child, context_of(node, child, context));
    }
    pending_.resize(first);
  }

 private:
  void check_placement(const Node& node, Context context) {
    const auto reject = [&](std::string message) { tree_.diagnostics.error(node.span, std::move(message)); };
    if (node.is<MultipleTarget>() && !context.is_target) reject("unexpected write target");
    if (context.in_defined) return;
    if ((node.is<Break>() || node.is<Next>() || node.is<Redo>()) && !context.in_loop) {
      const Text spelling = tree_.source.text(node.span);
      const Text keyword = spelling.substr(0, spelling.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
      reject(fmt::format("Invalid {}", keyword));
    }
    if (node.is<Retry>() && !context.in_rescue) reject("Invalid retry without rescue");
    if (node.is<Yield>() && !context.in_method) reject("Invalid yield");
    if (node.is<Return>() && context.in_class) reject("Invalid return in class/module body");
  }

  Tree& tree_;
  std::vector<const Node*> pending_;  // The children of every node on the path from the root.
};

}  // namespace

void check_tree(const Program& program, const ParseOptions& options, Tree& tree) {
  Checker(tree).check(program, {.in_method = options.inside_method});
}

}  // namespace rvm::syntax
