// The optimiser. Each pass is a function in a file of its name, which opens with the reason that it is safe.
//
// Every pass needs, and leaves, a function that is tidy (no user points at a replaced node), analysed (blocks in order,
// with their dominators and loops) and accepted by `verify`. The comments below say what each needs and leaves besides.
#pragma once

#include <functional>

#include "jit/ir/function.h"

namespace rvm::jit {

// Whether a guard for this instruction may be put before its loop: not if one has failed there.
using MayHoist = std::function<bool(const Origin&)>;

struct PassSettings {
  bool escape_analysis = true;
  MayHoist may_hoist;
  std::function<void(const char* pass, const Function&)> after_each;
};

// Runs all the passes. Returns what the verifier found wrong, if anything.
std::string optimise(Function& function, const PassSettings& settings);

// Leaves no node that `fold` could simplify from its inputs as they were, no branch on a constant, and no block that
// cannot be reached. What it makes unused stays.
void propagate_constants(Function& function);

// Leaves no movable node that reads no memory and is dominated by its equal. Finds more after constants are folded.
void number_values(Function& function);

// Leaves no read whose value is known from an earlier read or store on every path. Needs equal addresses to be one
// node, so it follows `number_values`.
void forward_memory(Function& function);

// Needs an object's loads and stores to name the object itself. Leaves a Virtual in each state that held a removed
// object, and new phis that are still boxed. An object inside a removed one goes in the next run. True if any went.
bool replace_allocations(Function& function);

// Leaves each phi with the narrowest type that its inputs allow. It removes no test itself.
void infer_types(Function& function);

// Needs the types of phis, and the loops' entry states. Leaves boxes and unboxings around raw phis, for folding.
void unbox_phis(Function& function, const MayHoist& may_hoist);

// Needs the loops' entry states, which the guards that it moves take. Leaves reads that `forward_memory` can merge.
void hoist_invariants(Function& function, const MayHoist& may_hoist);

// Leaves only nodes with an effect, and what they use.
void remove_dead_code(Function& function);

// The last three prove facts about a node's place, so no pass that moves nodes may follow them.

// Needs raw integers and unboxed phis. Leaves unchecked arithmetic, and guards on constant truths, for folding.
void remove_checks(Function& function);

// Needs the polls and calls to be final, since they are where an object can grow old.
void remove_barriers(Function& function);

// Needs dead code to be gone, or it would follow unused users. Leaves copies of a box, which nothing may merge again.
void sink_boxes(Function& function);

}  // namespace rvm::jit
