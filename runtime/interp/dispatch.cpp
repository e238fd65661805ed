// The interpreter's loop: threaded dispatch over the handlers that gen/rtl/instructions.def names.
#include <algorithm>

#include "runtime/interp/handlers/calls.h"
#include "runtime/interp/handlers/control.h"
#include "runtime/interp/handlers/literals.h"
#include "runtime/interp/handlers/variables.h"
#include "runtime/interp/polls.h"
#include "runtime/interp/tracing.h"

namespace rvm {
namespace {

using namespace handlers;

constexpr auto kOpcodeCount = static_cast<size_t>(rtl::Opcode::Count);

// While a trace hook is set, every entry leads to the label that calls it.
const void* dispatch_table[kOpcodeCount];

[[gnu::noinline]] void trace_instruction(Frame& frame) {
  const Insn& insn = *frame.instruction();
  if (insn.has(rtl::kStartsStatement) && trace_hook != nullptr) trace_hook(TraceEvent::Line, Value::nil());
  if (insn.opcode == rtl::Opcode::Leave && trace_hook != nullptr) {
    trace_hook(TraceEvent::Leave, frame.env.registers()[insn.a]);
  }
}

// The specialised forms call no method, and a joined one hides its successor, so they would make no events.
rtl::Opcode form_while_tracing(const Frame& frame, const Insn& insn) {
  return frame.env.code().is_core() && insn.origin() != rtl::Opcode::Load ? insn.opcode : insn.origin();
}

// Runs from the frame's instruction until an entry frame leaves or unwinding starts. Without a frame, fills the table.
[[gnu::noinline]] Value dispatch(Frame* first) {
  static const void* const kLabels[] = {
#define RTL(name, format_name, handler, origin) &&name,
#include "gen/rtl/instructions.def"
#undef RTL
  };
  if (first == nullptr) {
    std::ranges::copy(kLabels, dispatch_table);
    if (trace_hook != nullptr) std::ranges::fill(dispatch_table, &&trace);
    return Value::nil();
  }
  State state;
  Step step = Step::Next;
  state.resume(*first);
  goto* dispatch_table[static_cast<size_t>(state.pc->opcode)];

#define RTL(name, format_name, handler, origin)                                            \
  name:                                                                                    \
  step = (handler)(state, state.pc->as<format::format_name>());                            \
  if (step == Step::Next) goto* dispatch_table[static_cast<size_t>((++state.pc)->opcode)]; \
  if (step == Step::Jumped) goto* dispatch_table[static_cast<size_t>(state.pc->opcode)];   \
  return step == Step::Finished ? state.result : Value::unwind();
#include "gen/rtl/instructions.def"
#undef RTL

trace:
  trace_instruction(state.saved());
  proceed(state);
  goto* kLabels[static_cast<size_t>(form_while_tracing(*state.frame, *state.pc))];
}

Value run(bool unwinding) {
  for (;; unwinding = true) {
    if (unwinding) {
      const Value outcome = unwind_to_handler();
      if (outcome != kEntered) return outcome;
    }
    try {
      const Value result = dispatch(&current_frame());
      if (!result.is_unwind()) return result;
    } catch (const Unwinding&) {
    } catch (...) {
      unwind_from_exception();
    }
  }
}

[[maybe_unused]] const Value kTableIsFilled = dispatch(nullptr);

}  // namespace

TraceHook trace_hook = nullptr;

void set_trace_hook(TraceHook hook) {
  trace_hook = hook;
  dispatch(nullptr);
  keep_polling(hook != nullptr);
  if (active_jit != nullptr && hook != nullptr) active_jit->assumption_broken({Assumption::Kind::NoTracing});
}

Value interpret() {
  if (RVM_LIKELY(!native_stack_is_full())) return run(false);
  protect([]() -> Value { raise_stack_overflow(); });
  return run(true);
}

Value interpret_from_unwinding() { return run(true); }

}  // namespace rvm
