// Warnings about code that has no effect: unused values, unreachable statements, and repeated keys and clauses.
#include <fmt/core.h>

#include <unordered_map>

#include "gen/syntax/checks.h"
#include "gen/syntax/table_index.h"

namespace rvm::syntax {
namespace {

// What to call a statement that only yields a value, or nothing if it may do more.
std::string_view useless_value(const Node& node) {
  constexpr Text kOperators[] = {"+",   "-", "*",  "/", "%",  "**", "|",  "^",  "&",
                                 "<=>", ">", ">=", "<", "<=", "==", "!=", "+@", "-@"};
  switch (node.kind) {
    case NodeKind::LocalVariable:
    case NodeKind::InstanceVariable:
    case NodeKind::ClassVariable:
    case NodeKind::GlobalVariable:
    case NodeKind::BackReference:
    case NodeKind::NthReference: return "a variable";
    case NodeKind::Constant: return "a constant";
    case NodeKind::ScopedConstant: return "::";
    case NodeKind::Integer:
    case NodeKind::Float:
    case NodeKind::Rational:
    case NodeKind::Imaginary:
    case NodeKind::String:
    case NodeKind::Symbol:
    case NodeKind::Regexp: return "a literal";
    case NodeKind::Self: return "self";
    case NodeKind::Nil: return "nil";
    case NodeKind::True: return "true";
    case NodeKind::False: return "false";
    case NodeKind::Defined: return "defined?";
    case NodeKind::Range: return node.as<Range>().exclusive ? "..." : "..";
    case NodeKind::Call:
      for (const Text name : kOperators) {
        if (node.as<Call>().style == CallStyle::Operator && node.as<Call>().name == name) return name;
      }
      return {};
    default: return {};
  }
}

void warn_if_useless(const Node& statement, Diagnostics& diagnostics) {
  const std::string_view what = useless_value(statement);
  if (what.empty()) return;
  diagnostics.warn_if_verbose(statement.span, fmt::format("possibly useless use of {} in void context", what));
}

void warn_about_statements(List statements, Diagnostics& diagnostics) {
  for (size_t index = 0; index + 1 < statements.size(); ++index) {
    const Node& statement = *statements[index];
    if (is_jump(statement)) {
      diagnostics.warn_if_verbose(statements[index + 1]->span, "statement not reached");
    } else {
      warn_if_useless(statement, diagnostics);
    }
  }
}

// A literal as `inspect` shows it, or nothing for any other node.
std::string literal_key(const Node& node, const Source& source) {
  if (node.is<Symbol>()) return fmt::format(":{}", node.as<Symbol>().name);
  if (node.is<SourceFile>()) return quoted(source.file());
  if (const auto* integer = node_cast<Integer>(&node); integer && integer->base == 10) {
    return fmt::format("{}{}", integer->negative ? "-" : "", integer->digits);
  }
  if (node.is<String>()) return quoted(node.as<String>().bytes);
  const bool is_literal = is_number(node) || is_any<Nil, True, False>(node);
  return is_literal ? std::string(source.text(node.span)) : "";
}

using SeenLiterals = std::unordered_map<std::string, Span>;

// Most hashes have a few Symbols or Strings as keys, and those can be told apart without spelling them out.
bool may_repeat_a_key(const Hash& hash) {
  std::vector<Text> keys;
  keys.reserve(hash.elements.size());
  TableIndex index;
  for (const Node* element : hash.elements) {
    const Node* key = element->is<Pair>() ? element->as<Pair>().key : nullptr;
    if (key == nullptr || !is_any<Symbol, String>(*key)) return true;
    const Text text = key->is<Symbol>() ? key->as<Symbol>().name : key->as<String>().bytes;
    if (index.find({text}, [&](uint32_t position) { return keys[position] == text; })) return true;
    index.add({text}, static_cast<uint32_t>(keys.size()));
    keys.push_back(text);
  }
  return false;
}

// The keys of a literal hash spread into this one count as its own.
void warn_about_keys(const Hash& hash, SeenLiterals& seen, Tree& tree) {
  for (const Node* element : hash.elements) {
    const auto* spread = element->is<DoubleSplat>() ? node_cast<Hash>(element->as<DoubleSplat>().value) : nullptr;
    if (spread) warn_about_keys(*spread, seen, tree);
    if (!element->is<Pair>()) continue;
    const std::string key = literal_key(*element->as<Pair>().key, tree.source);
    if (key.empty()) continue;
    const auto [earlier, is_new] = seen.emplace(key, element->span);
    if (is_new) continue;
    tree.diagnostics.warn(earlier->second, fmt::format("key {} is duplicated and overwritten on line {}", key,
                                                       tree.source.line_at(element->span.begin)));
    earlier->second = element->span;
  }
}

void warn_about_clauses(const Case& node, Tree& tree) {
  SeenLiterals seen;
  for (const Node* clause : node.clauses) {
    for (const Node* test : clause->as<When>().tests) {
      const std::string key = literal_key(*test, tree.source);
      const auto [earlier, is_new] = seen.emplace(key, test->span);
      if (is_new || key.empty()) continue;
      tree.diagnostics.warn_if_verbose(
          test->span, fmt::format("'when' clause on line {} duplicates 'when' clause on line {} and is ignored",
                                  tree.source.line_at(test->span.begin), tree.source.line_at(earlier->second.begin)));
    }
  }
}

}  // namespace

static bool is_comparison(const Node* node) {
  const auto* call = node_cast<Call>(node);
  if (!call || call->style != CallStyle::Operator) return false;
  return call->name == "<" || call->name == ">" || call->name == "<=" || call->name == ">=";
}

void warn_about(const Node& node, Tree& tree) {
  if (is_comparison(&node) && is_comparison(node.as<Call>().receiver)) {
    tree.diagnostics.warn_if_verbose(node.span, fmt::format("comparison '{}' after comparison", node.as<Call>().name));
  }
  if (node.is<Sequence>()) warn_about_statements(node.as<Sequence>().statements, tree.diagnostics);
  if (const auto* begin = node_cast<Begin>(&node); begin && begin->ensure) {
    const auto* sequence = node_cast<Sequence>(begin->ensure);
    warn_if_useless(sequence ? *sequence->statements.back() : *begin->ensure, tree.diagnostics);
  }
  if (node.is<Case>()) warn_about_clauses(node.as<Case>(), tree);
  if (node.is<Hash>() && may_repeat_a_key(node.as<Hash>())) {
    SeenLiterals seen;
    warn_about_keys(node.as<Hash>(), seen, tree);
  }
}

}  // namespace rvm::syntax
