#include "jit/emit/expressions.h"

#include <fmt/format.h>

#include "headers/support.h"

namespace rvm::jit {
namespace {

struct TypeTest {
  Type type;
  const char* code;
};

// The cheapest first. Their unions cover every type.
constexpr TypeTest kTypeTests[] = {
    {type::kFixnum, "($0 & 1) != 0"},
    {type::kNil, "$0 == RVM_NIL"},
    {type::kFalse, "$0 == RVM_FALSE"},
    {type::kTrue, "$0 == RVM_TRUE"},
    {type::kUnset, "$0 == RVM_UNSET"},
    {type::kTruthy, "($0 & ~RVM_NIL) != 0"},
    {type::kFlonum, "($0 & 3) == 2"},
    {type::kSymbol, "($0 & 0xff) == RVM_SYMBOL_TAG"},
    {type::kHeap, "RVM_IS_HEAP($0)"},
    {type::kImmediate & ~type::kFlonum, "($0 & 3) != 2 && !RVM_IS_HEAP($0)"},
    {type::kFloat, "rvm_is_float($0)"},
    {type::kHeapFloat, "RVM_HAS_KIND($0, RVM_KIND_FLOAT)"},
    {type::kBignum, "RVM_HAS_KIND($0, RVM_KIND_BIGNUM)"},
    {type::kString, "RVM_HAS_KIND($0, RVM_KIND_STRING)"},
    {type::kArray, "RVM_HAS_KIND($0, RVM_KIND_ARRAY)"},
    {type::kObject, "RVM_IS_HEAP($0) && RVM_HEADER($0)->kind >= RVM_KIND_OBJECT"},
};

}  // namespace

Word word_of(const Node& constant) {
  const auto bits = static_cast<RvmValue>(constant.number);
  if (constant.op == Op::Constant && (constant.value().is_heap() || constant.value().is_symbol()))
    return {Sort::Object, bits};
  if (constant.op == Op::Shape && bits >= RVM_FIXED_SHAPES) return {Sort::Shape, bits};
  return {constant.op == Op::Address && bits != 0 ? Sort::Address : Sort::Number, bits};
}

Expressions::Expressions(const Function& function, std::vector<Word>& constants)
    : constants_(constants), numbers_(function.node_count()) {
  uint32_t next = 0;
  function.each_node([&](const Node* node) {
    if (node->representation != Representation::None) numbers_[node->id] = next++;
  });
}

std::string Expressions::from_table(Word word) {
  const auto [entry, is_new] = table_indices_.emplace(word, RVM_TABLE_CONSTANTS + constants_.size());
  if (is_new) constants_.push_back(word);
  return fmt::format("TABLE[{}]", entry->second);
}

std::string Expressions::operand(const Node* node) {
  if (is_written_in_place(*node)) return fmt::format("({})", operation(*node));
  if (node->is_constant() && word_of(*node).sort != Sort::Number)
    return (node->op == Op::Shape ? "(long)" : "") + from_table(word_of(*node));
  const auto word = static_cast<RvmValue>(node->number);
  switch (node->op) {
    case Op::Constant: return fmt::format("{:#x}UL", word);
    case Op::Integer:
      return node->number >= 0 ? fmt::format("{}L", node->number) : fmt::format("(~{}L)", ~node->number);
    case Op::Real:
      return std::isfinite(node->real()) ? fmt::format("({:a})", node->real())
                                         : fmt::format("rvm_double({:#x}UL)", word);
    case Op::Truth: return std::to_string(word);
    case Op::Shape: return fmt::format("{}L", word);
    case Op::Address: return "0UL";
    case Op::Parameter: return fmt::format("p{}", node->number);
    case Op::Refine:
    case Op::Checked:
    case Op::Fit: return operand(node->inputs[0]);
    default: return fmt::format("v{}", numbers_[node->id]);
  }
}

std::string Expressions::type_test(const Node& node) {
  const Type possible = node.inputs[0]->type;
  Type wanted = possible & node.key;
  for (const TypeTest& test : kTypeTests) {
    if ((test.type & possible) == wanted) return expand(node, test.code);
    if ((~test.type & possible) == wanted) return fmt::format("!({})", expand(node, test.code));
  }
  std::vector<std::string> parts;
  for (const TypeTest& test : kTypeTests) {
    const bool is_covered_later = test.type == type::kFlonum && is_within(type::kFloat, wanted);
    if ((test.type & wanted) == 0 || !is_within(test.type & possible, wanted) || is_covered_later) continue;
    parts.push_back(fmt::format("({})", expand(node, test.code)));
    wanted &= ~test.type;
  }
  return fmt::format("{}", fmt::join(parts, " || "));
}

std::string Expressions::operation(const Node& node) {
  if (node.op == Op::Is) return type_test(node);
  if (node.op == Op::LoadShape)
    return expand(node, node.inputs[0]->is(type::kHeap) ? "RVM_HEADER($0)->shape" : "RVM_HEAP_SHAPE($0)");
  return expand(node, info_of(node.op).code);
}

std::string Expressions::expand(const Node& node, std::string_view code) {
  size_t named = 0;
  while (code.find(fmt::format("${}", named)) != code.npos) ++named;
  std::string text;
  for (size_t index = 0; index < code.size(); ++index) {
    if (code[index] != '$') {
      text += code[index];
      continue;
    }
    switch (const char escape = code[++index]) {
      case 'r': text += operand(&node); break;
      case 'n': text += std::to_string(node.number); break;
      case 'k': text += std::to_string(node.key); break;
      case 'f': text += static_cast<const char*>(node.pointer); break;
      case '#': text += std::to_string(node.inputs.size() - named); break;
      case '*':
        for (size_t input = named; input < node.inputs.size(); ++input)
          text += (input > named ? ", " : "") + operand(node.inputs[input]);
        break;
      default: text += operand(node.inputs[escape - '0']);
    }
  }
  return text;
}

}  // namespace rvm::jit
