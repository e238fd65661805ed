// The order of the passes. Each exposes work for the others, so the cheap ones run several times.
#include "headers/invariant.h"
#include "jit/passes/passes.h"

namespace rvm::jit {
namespace {

constexpr int kDeepestNestOfRemovedObjects = 4;

class Pipeline {
 public:
  Pipeline(Function& function, const PassSettings& settings) : function_(function), settings_(settings) {}

  std::string run() {
    step("build", [](Function& function) { function.analyse(); });
    clean_up();
    forward();
    remove_objects();
    unbox();
    if (!function_.loops.empty()) {
      step("hoist_invariants", [&](Function& function) { hoist_invariants(function, settings_.may_hoist); });
      forward();
      unbox();
    }
    remove_objects();
    for (BasicBlock* block : function_.blocks) block->entry_state = nullptr;
    step("remove_checks", remove_checks);
    step("propagate_constants", propagate_constants);
    step("remove_barriers", remove_barriers);
    step("remove_dead_code", remove_dead_code);
    step("sink_boxes", sink_boxes);
    return problem_;
  }

 private:
  template <class Pass>
  void step(const char* name, const Pass& pass) {
    if (!problem_.empty()) return;
    pass(function_);
    if (const std::string problem = verify(function_); !problem.empty()) problem_ = problem + " after " + name;
    RVM_ASSERT(problem_.empty(), problem_.c_str());  // A user's build only leaves the unit to the interpreter.
    if (settings_.after_each) settings_.after_each(name, function_);
  }

  void clean_up() {
    step("propagate_constants", propagate_constants);
    step("number_values", number_values);
    step("infer_types", infer_types);
    step("propagate_constants", propagate_constants);
    step("remove_dead_code", remove_dead_code);
  }

  void forward() {
    step("forward_memory", forward_memory);
    clean_up();
  }

  void unbox() {
    step("unbox_phis", [&](Function& function) { unbox_phis(function, settings_.may_hoist); });
    clean_up();
  }

  void remove_objects() {
    bool found = settings_.escape_analysis;
    for (int depth = 0; found && depth < kDeepestNestOfRemovedObjects; ++depth) {
      found = false;
      step("replace_allocations", [&](Function& function) { found = replace_allocations(function); });
      if (found) unbox();
    }
  }

  Function& function_;
  const PassSettings& settings_;
  std::string problem_;
};

}  // namespace

std::string optimise(Function& function, const PassSettings& settings) { return Pipeline(function, settings).run(); }

}  // namespace rvm::jit
