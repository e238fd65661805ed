// `rvm --profile`: where the processor time of a program goes.
//
// A timer's signal notes the stack as raw words (sampler.h), which are checked and summed before the collector could
// free what they name (call_tree.h). Ruby code writes the report. A program that is not profiled pays nothing.
#pragma once

#include <string>

struct RvmLink;

namespace rvm::profiling {

// Gives the innermost frame of the calling thread's blocking call, or null outside one.
using FindBlockedFrame = RvmLink* (*)();

// An empty path asks for a summary on standard error. The file's other profiles, if it has any, are kept.
void start(const std::string& path, FindBlockedFrame find_blocked_frame);

// For each thread of the system that comes to run Ruby. It does nothing the second time, or without the profiler.
void sample_this_thread();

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
