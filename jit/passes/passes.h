// The optimiser. Each pass is a function in a file of its name, and leaves the function tidy and analysed.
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

void propagate_constants(Function& function);
void number_values(Function& function);
void forward_memory(Function& function);
bool replace_allocations(Function& function);  // True if it removed any.
void infer_types(Function& function);
void unbox_phis(Function& function, const MayHoist& may_hoist);
void hoist_invariants(Function& function, const MayHoist& may_hoist);
void remove_dead_code(Function& function);

// These rely on nodes staying where they are.
void remove_checks(Function& function);
void remove_barriers(Function& function);
void sink_boxes(Function& function);

}  // namespace rvm::jit
