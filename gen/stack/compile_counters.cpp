// The counters of coverage. Those of lines are emitted by the Builder, which knows where a statement's code starts.
#include <algorithm>

#include "gen/stack/compiler.h"

namespace rvm::stack {
namespace {

bool is_constant(const syntax::Node& node) {
  using namespace syntax;
  if (const auto* regexp = node_cast<Regexp>(&node)) return regexp->source->is<String>();
  return is_number(node) || is_any<Nil, True, False, Symbol>(node);
}

}  // namespace

// A literal that starts out as a copy of constants counts on the line of its bracket, and not that of its first
// element.
void Compiler::count_line_of_literal(const Node& node) {
  if (!unit_.options.coverage) return;
  const bool has_frozen_strings = unit_.tree.frozen_string_literal.value_or(false);
  const auto is_fixed = [&](const Node* element) {
    return is_constant(*element) || (has_frozen_strings && element->is<syntax::String>());
  };
  if (const auto* hash = syntax::node_cast<syntax::Hash>(&node)) {
    const auto* first = hash->elements.empty() ? nullptr : syntax::node_cast<syntax::Pair>(hash->elements[0]);
    if (first && (is_constant(*first->key) || first->key->is<syntax::String>()) && is_fixed(first->value)) {
      out_.count_line();
    }
    return;
  }
  if (std::ranges::all_of(node.as<syntax::Array>().elements, is_fixed)) out_.count_line();
}

void Compiler::count_line_at(const Node& node) {
  if (!unit_.options.coverage) return;
  const int32_t line = out_.line();
  set_line(node.span.begin);
  out_.count_line();
  out_.set_line(line);
}

void Compiler::count_arm(const Node& branching, size_t arm) {
  if (has_counters(branching)) out_.emit_counter(Primitive::count_passage, unit_.branch_counters[&branching] + arm);
}

void Compiler::count_calls() {
  CoveragePlan* plan = unit_.options.coverage;
  if (!plan || !plan->counts_calls || (kind_ != CodeKind::Method && kind_ != CodeKind::Block)) return;
  plan->bodies.push_back({&out_.code(), area_of(unit_.tree.source, node_.span)});
  out_.emit(Primitive::count_call);
  out_.emit(Opcode::Pop);
}

}  // namespace rvm::stack
