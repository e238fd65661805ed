#include "runtime/core/profiling/profiling.h"

#include "runtime/core/boot.h"
#include "runtime/core/library.h"
#include "runtime/core/profiling/call_tree.h"
#include "runtime/core/profiling/sampler.h"
#include "runtime/interp/call.h"
#include "runtime/interp/execution.h"

namespace rvm::profiling {
namespace {

CallTree* tree = nullptr;  // Null unless the program is being profiled.
std::string* report_path = nullptr;
bool is_forked = false;

void sum_samples() {
  take_samples([](const Sample& sample) { tree->add(sample); });
}

}  // namespace

void report() {
  if (tree == nullptr) return;
  sum_samples();
  if (is_forked && tree->is_empty()) return;
  const CallTree::Summary summary = tree->summarise();
  *tree = {};
  load_embedded("core/profiling/profile.rb");
  call(internal_module("Profile"_sym), "report"_sym, String::make(*report_path), summary.methods, summary.stacks);
}

void start(const std::string& path, FindBlockedFrame find_blocked_frame) {
  tree = new CallTree;
  report_path = new std::string(path);
  set_poll_handler(Poll::Collect, [] {
    sum_samples();
    heap::collect_as_needed();
  });
  heap::add_roots([](Tracer& tracer) {
    sum_samples();
    tree->trace(tracer);
  });
  start_sampling(find_blocked_frame);
}

void after_fork() {
  if (tree == nullptr) return;
  *tree = {};
  is_forked = true;
  start_sampling_again();
}

Optimising::Optimising() { optimiser_depth = optimiser_depth + 1; }
Optimising::~Optimising() { optimiser_depth = optimiser_depth - 1; }

}  // namespace rvm::profiling
