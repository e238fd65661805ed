// Splitting and joining paths.
#include <algorithm>

#include "jit/builder/path_builder.h"

namespace rvm::jit {
namespace {

constexpr double kTypicalIterations = 10;
constexpr double kUnlikely = 0.05;

// The most that is known of a value on both paths, or null if they hold different values.
Node* common_refinement(Node* left, Node* right) {
  for (;; left = left->inputs[0]) {
    for (Node* candidate = right;; candidate = candidate->inputs[0]) {
      if (candidate == left) return left;
      if (!candidate->is_refinement()) break;
    }
    if (!left->is_refinement()) return nullptr;
  }
}

void keep_common_shapes(std::vector<KnownShape>& shapes, const std::vector<KnownShape>& others) {
  std::erase_if(shapes, [&](KnownShape& known) {
    const auto other = std::ranges::find(others, known.object, &KnownShape::object);
    if (other == others.end() || other->shape != known.shape) return true;
    if (other->witness != known.witness) known.witness = nullptr;
    return false;
  });
}

}  // namespace

void PathBuilder::end_block(Op op, std::vector<Node*> inputs) { add(op, std::move(inputs)); }

Path PathBuilder::fork(Node* condition, double probability) {
  if (condition->op == Op::Truth) return condition->is_truth(true) ? Path() : take_path();
  BasicBlock* from = path.block;
  end_block(Op::Branch, {condition});
  from->end()->number = probability < kUnlikely ? -1 : (probability > 1 - kUnlikely ? 1 : 0);
  Path other = path;
  path.block = function.new_block(from->frequency * probability);
  other.block = function.new_block(from->frequency * (1 - probability));
  Function::connect(from, path.block);
  Function::connect(from, other.block);
  return other;
}

std::vector<Path> PathBuilder::fork_on_cases(Node* subject, const std::vector<int64_t>& cases) {
  std::vector<Node*> inputs = {subject};
  for (const int64_t value : cases) inputs.push_back(integer(value));
  end_block(Op::Switch, std::move(inputs));
  const Path from = take_path();
  std::vector<Path> paths(cases.size() + 1, from);
  for (Path& each : paths) {
    // Any arm of a long `case` may be the hot one.
    each.block = function.new_block(from.block->frequency / std::min<double>(static_cast<double>(paths.size()), 4));
    Function::connect(from.block, each.block);
  }
  return paths;
}

void PathBuilder::exit(ExitReason reason) {
  add(Op::Exit, {}, reason);
  path = {};
}

Node* PathBuilder::merge_register(const std::vector<Path>& paths, size_t index) {
  Node* common = paths[0].registers[index];
  for (const Path& each : paths) {
    if (each.registers[index] == nullptr) return nullptr;
    if (common != nullptr) common = common_refinement(common, each.registers[index]);
  }
  if (common != nullptr) return common;
  Node* phi = function.new_phi(path.block, Representation::Value);
  phi->type = 0;
  for (const Path& each : paths) {
    phi->inputs.push_back(each.registers[index]);
    phi->type |= each.registers[index]->type;
  }
  return phi;
}

void PathBuilder::merge(std::vector<Path> paths) {
  if (paths.size() == 1) {
    path = std::move(paths[0]);
    return;
  }
  Path joined = paths[0];
  joined.block = function.new_block(0);
  for (const Path& each : paths) {
    path.block = each.block;
    end_block(Op::Jump);
    Function::connect(each.block, joined.block);
    joined.block->frequency += each.block->frequency;
    if (each.checkpoint != joined.checkpoint) joined.checkpoint = nullptr;
    keep_common_shapes(joined.shapes, each.shapes);
  }
  path = std::move(joined);
  for (const InlineFrame* owner : frames()) {
    for (uint32_t index = 0; index < owner->code->body().rtl.register_count; ++index) {
      reg(*owner, index) = is_live(*owner, index) ? merge_register(paths, owner->first_register + index) : nullptr;
    }
  }
}

void PathBuilder::open_loop() {
  begin_instruction();
  BasicBlock* header = function.new_block(path.block->frequency * kTypicalIterations);
  header->entry_state = request.speculates ? path.checkpoint : nullptr;
  header->origin = origin_;
  end_block(Op::Jump);
  Function::connect(path.block, header);
  path.block = header;
  path.checkpoint = nullptr;
  forget_changeable_shapes();

  OpenLoop loop{header, {}};
  const std::vector<bool> assigned = frame->facts->assigned_in_loop(frame->position);
  for (const InlineFrame* owner : frames()) {
    for (uint32_t index = 0; index < owner->code->body().rtl.register_count; ++index) {
      Node*& value = reg(*owner, index);
      if (!is_live(*owner, index)) value = nullptr;
      if (value == nullptr || !(owner == frame ? assigned[index] : owner->facts->is_written_by_blocks(index))) continue;
      Node* phi = function.new_phi(header, Representation::Value);
      phi->inputs = {value};
      value = phi;
      loop.registers.push_back(owner->first_register + index);
    }
  }
  frame->loops[frame->position] = std::move(loop);
  begin_instruction();
  add(Op::Count, {});
  add(Op::Poll, {}, ExitReason::Poll);
}

void PathBuilder::close_loop(const OpenLoop& loop) {
  for (size_t index = 0; index < loop.registers.size(); ++index) {
    Node* value = path.registers[loop.registers[index]];
    loop.header->phis[index]->inputs.push_back(value != nullptr ? value : nil());
  }
  end_block(Op::Jump);
  Function::connect(path.block, loop.header);
  path = {};
}

}  // namespace rvm::jit
