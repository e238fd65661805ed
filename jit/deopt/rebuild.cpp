#include "jit/deopt/rebuild.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "runtime/interp/body.h"
#include "runtime/interp/execution.h"
#include "runtime/interp/frame.h"
#include "runtime/interp/polls.h"
#include "runtime/interp/unwind.h"
#include "runtime/object/array.h"

namespace rvm::jit {
namespace {

// Nothing here polls, so the values in its vectors need no roots, and one set of vectors serves all exits.
class Rebuilder {
 public:
  Rebuilder(const ExitState& state, const RvmValue* raw) : state_(state), raw_(raw) {
    boxes_.clear();
    objects_.clear();
    frames_.clear();
    for (const RemovedObject& object : state.objects) objects_.push_back(materialise(object));
  }

  bool run(Frame* replaced) {
    for (const FrameLayout::Frame& saved : state_.layout.frames) {
      Frame& frame = frames_.empty() && replaced != nullptr ? *replaced : push(saved);
      rvm_machine.frame = frames_.emplace_back(&frame);
      if (saved.locals_in_env) take_over(frame, *reinterpret_cast<Env*>(next().bits()));
      for (const uint32_t index : saved.registers) frame.env.registers()[index] = next();
      frame.set_instruction(saved.instruction);
    }
    return state_.layout.after_call && !complete_call(*frames_.back(), next());
  }

 private:
  uint64_t word_of(const ExitValue& value) const {
    return value.source == ExitValue::Source::Raw ? raw_[value.word] : value.word;
  }

  // A raw float is boxed once, since the variables that hold it hold one object.
  Value value_of(const ExitValue& value) {
    if (value.source == ExitValue::Source::Removed) return objects_[value.word];
    if (value.source == ExitValue::Source::Constant || value.representation != Representation::Float) return box(value);
    if (value.word >= boxes_.size()) boxes_.resize(value.word + 1, Value::unset());
    if (boxes_[value.word].is_unset()) boxes_[value.word] = box(value);
    return boxes_[value.word];
  }

  Value box(const ExitValue& value) const {
    const double real = std::bit_cast<double>(word_of(value));
    switch (value.representation) {
      case Representation::Integer: return Value::integer(static_cast<long>(word_of(value)));
      case Representation::Float: return value.is_new_float ? Value::real(real) : Value::from_bits(rvm_box_float(real));
      case Representation::Truth: return Value::boolean(word_of(value) != 0);
      default: return Value::from_bits(word_of(value));
    }
  }

  Value next() { return value_of(state_.values[next_value_++]); }

  Value materialise(const RemovedObject& object) {
    const std::span<const ExitValue> fields = std::span(object.parts).subspan(1);
    if (object.kind == Kind::Array) {
      Array& array = Array::make(std::ssize(fields));
      for (const ExitValue& element : fields) array.push(value_of(element));
      return array;
    }
    const auto shape = static_cast<ShapeId>(word_of(object.parts[0]));
    auto& made =
        *static_cast<Object*>(heap::allocate(sizeof(Object) + fields.size() * sizeof(Value), shape, object.kind));
    made.overflow = nullptr;
    std::ranges::transform(fields, made.inline_slots(), [&](const ExitValue& field) { return value_of(field); });
    return made;
  }

  Frame& push(const FrameLayout::Frame& saved) {
    Env* outer = saved.outer >= 0 ? &frames_[saved.outer]->env : nullptr;
    if (saved.outer == FrameLayout::kPassed) outer = reinterpret_cast<Env*>(next().bits());
    Frame* owner = saved.block_owner >= 0 ? frames_[saved.block_owner] : nullptr;
    Block block = owner != nullptr ? owner->pass_block(*saved.block_code, owner->passed_block.proc) : Block();
    if (saved.block_owner == FrameLayout::kPassed) block = Block(next());
    Frame& frame =
        push_frame(*saved.code, Value::nil(), outer, block, saved.flags | (frames_.empty() ? RVM_ENV_ENTRY : 0));
    frame.passed_block.proc = 0;
    std::fill_n(frame.env.own_registers(), saved.code->body().rtl.register_count, Value::nil());
    return frame;
  }

  // A `break` or `return` may be on its way to the compiled environment.
  static void take_over(Frame& frame, Env& compiled) {
    frame.env.take_over(compiled);
    frame.passed_block.proc = RVM_PASSED_BLOCK(&compiled)->proc;
    if (pending_unwind.target == &compiled) pending_unwind.target = &frame.env;
  }

  static bool complete_call(Frame& frame, Value result) {
    // A deferred call is simply made again.
    if (result.is_unwind()) return pending_unwind.reason == Unwind::Reason::Defer;
    const Insn& insn = *frame.instruction();
    if (rtl::format_of(insn.opcode).operands[0] == rtl::OperandKind::Out) frame.env.registers()[insn.a] = result;
    frame.set_instruction(&insn + 1);
    return true;
  }

  const ExitState& state_;
  const RvmValue* raw_;
  size_t next_value_ = 0;
  static inline std::vector<Value> boxes_;  // By raw word.
  static inline std::vector<Value> objects_;
  static inline std::vector<Frame*> frames_;
};

}  // namespace

bool frames_fit(const ExitState& state, const Frame* replaced) {
  const ExecutionStacks& stacks = running_stacks();
  const auto native_end = std::midpoint(reinterpret_cast<unsigned long>(stacks.native_low), native_stack_limit);
  if (reinterpret_cast<unsigned long>(__builtin_frame_address(0)) < native_end) return false;
  ptrdiff_t bytes = replaced != nullptr ? -ptrdiff_t{replaced->env.code().frame_bytes} : 0;
  for (const FrameLayout::Frame& saved : state.layout.frames) bytes += saved.code->frame_bytes;
  return bytes <= stacks.registers_high - register_stack.top;
}

bool rebuild_frames(const ExitState& state, const RvmValue* raw, Frame* replaced) {
  return Rebuilder(state, raw).run(replaced);
}

}  // namespace rvm::jit
