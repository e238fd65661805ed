// The text of a function. Nodes and blocks are numbered afresh, so that a dump does not depend on what was removed.
#include <fmt/format.h>

#include <unordered_map>

#include "gen/stack/real_text.h"
#include "jit/ir/function.h"
#include "runtime/interp/body.h"
#include "runtime/object/module.h"

namespace rvm::jit {
namespace {

std::string snake_case(std::string_view name) {
  std::string text;
  for (const char letter : name) {
    if (std::isupper(letter) != 0 && !text.empty()) text += '_';
    text += static_cast<char>(std::tolower(letter));
  }
  return text;
}

std::string describe_shape(ShapeId id) {
  if (id == RVM_SHAPE_INTERNAL) return "<none>";
  const Shape& shape = *shape_table[id];
  Module* klass = shape.klass;
  while (klass->is_singleton()) klass = klass->superclass;
  return fmt::format("<{}/{}{}>", module_name(*klass), shape.ivar_count, shape.frozen ? " frozen" : "");
}

std::string describe_constant(const Node& node) {
  const Value value = node.value();
  switch (node.op) {
    case Op::Integer: return std::to_string(node.number);
    case Op::Real: return stack::real_text(node.real());
    case Op::Truth: return node.number != 0 ? "yes" : "no";
    case Op::Shape: return describe_shape(static_cast<ShapeId>(node.number));
    case Op::Address: return node.number != 0 ? "<address>" : "<null>";
    default: break;
  }
  if (value.is_fixnum()) return fmt::format("'{}", value.as_fixnum());
  if (value.is_float()) return "'" + stack::real_text(value.as_float());
  if (value.is_symbol()) return fmt::format(":{}", name_of(value.as_symbol()));
  if (value.is<Module>()) return module_name(value.as<Module>());
  return value.is_heap() ? fmt::format("<{}>", describe(node.type)) : describe(node.type);
}

class Printer {
 public:
  explicit Printer(const Function& function) : function_(function) {
    function.each_node([&](const Node* node) {
      if (node->op == Op::State) names_[node] = fmt::format("s{}", state_count_++);
      if (node->representation != Representation::None) names_[node] = fmt::format("v{}", value_count_++);
    });
    for (size_t index = 0; index < function.blocks.size(); ++index) {
      names_[function.blocks[index]] = fmt::format("b{}", index);
    }
  }

  std::string print() {
    std::string text = function_.name + '\n';
    for (const BasicBlock* block : function_.blocks) {
      text += names_[block] + (block->is_loop_header() ? ": loop\n" : ":\n");
      for (const Node* phi : block->phis) text += line(*phi);
      for (const Node* node : block->nodes) text += line(*node);
    }
    return text;
  }

 private:
  std::string name(const Node* node) { return node->is_constant() ? describe_constant(*node) : names_[node]; }

  static std::string position(const Node& state) {
    std::vector<std::string> frames;
    for (const FrameLayout::Frame& frame : static_cast<const FrameLayout*>(state.pointer)->frames) {
      frames.push_back(std::to_string(frame.code->body().index_of(frame.instruction)));
    }
    return fmt::format("@{}", fmt::join(frames, "/"));
  }

  static std::string detail(const Node& node) {
    if (node.op == Op::State) return position(node);
    if (node.op == Op::Phi && node.representation == Representation::Value) return describe(node.type);
    if (node.op == Op::Is) return describe(static_cast<Type>(node.key));
    if (node.op == Op::MathFunction) return static_cast<const char*>(node.pointer);
    if (node.op == Op::OperateOnIntegers) return rtl::spelling_of(static_cast<rtl::Operator>(node.number));
    if (node.is_refinement() && node.number != 0) return describe_shape(static_cast<ShapeId>(node.number));
    if (node.is_refinement() && node.representation == Representation::Value) return describe(node.type);
    const bool has_number = node.op == Op::Parameter || node.op == Op::Load || node.op == Op::Store;
    return has_number ? fmt::format("#{}", node.number) : "";
  }

  std::string line(const Node& node) {
    std::vector<std::string> parts;
    if (std::string first = detail(node); !first.empty()) parts.push_back(std::move(first));
    for (const Node* input : node.inputs) parts.push_back(name(input));
    if (&node == node.block->end()) {
      for (const BasicBlock* successor : node.block->successors) parts.push_back(names_[successor]);
    }
    std::string text = names_.contains(&node) ? fmt::format("  {} = ", name(&node)) : "  ";
    text += snake_case(info_of(node.op).name);
    if (!parts.empty()) text += fmt::format(" {}", fmt::join(parts, ", "));
    if (node.state != nullptr) text += fmt::format(" -> {}", name(node.state));
    return text + '\n';
  }

  const Function& function_;
  std::unordered_map<const void*, std::string> names_;
  int value_count_ = 0;
  int state_count_ = 0;
};

}  // namespace

std::string print(const Function& function) { return Printer(function).print(); }

}  // namespace rvm::jit
