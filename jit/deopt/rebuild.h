// Turning a compiled activation into interpreter frames.
//
// Removed objects are made here, each once, so that frames which shared one still do.
#pragma once

#include "jit/deopt/exit_table.h"

namespace rvm {
struct Frame;
}

namespace rvm::jit {

// An exit may go past the stacks' limits, but a handler that it reaches may call and exit again, so there is an end.
bool frames_fit(const ExitState& state, const Frame* replaced);

// The compiled activation has left the chain. The outermost frame is `replaced`, whose loop the unit took over, or if
// that is null a new entry frame. Returns true if the innermost frame is to unwind, and not to go on.
bool rebuild_frames(const ExitState& state, const RvmValue* raw, Frame* replaced);

}  // namespace rvm::jit
