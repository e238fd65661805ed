// `rvm --profile`: where the processor time of a program goes.
//
// A timer's signal notes the stack as raw words (sampler.h), which are checked and summed before the collector could
// free what they name (call_tree.h). Ruby code writes the report. A program that is not profiled pays nothing.
#pragma once

#include <string>

namespace rvm::profiling {

// An empty path asks for a summary on standard error. The file's other profiles, if it has any, are kept.
void start(const std::string& path);

void after_fork();  // In the child, which reports only its own time.

// Does nothing unless the profiler runs. Whatever follows, as when `exec` fails, goes into another report.
void report();

// Time in its scope is the JIT's.
class Optimising {
 public:
  Optimising();
  Optimising(const Optimising&) = delete;
  ~Optimising();
};

}  // namespace rvm::profiling
