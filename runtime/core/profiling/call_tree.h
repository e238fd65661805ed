// The sum of the samples: for each chain of calls, the time that was spent at its end.
//
// Like a backtrace, it shows a core method only where the program's Ruby code called it. Adding a sample allocates
// nothing in the heap, so it may happen during a collection.
#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "runtime/core/profiling/sampler.h"
#include "runtime/heap/heap.h"

namespace rvm::profiling {

// In the order of RVM::Profile::KINDS.
enum class TimeKind : uint8_t { Interpreted, Compiled, Core, Extension, Collector, Optimiser, Count };

class CallTree {
 public:
  struct Summary {
    Value methods;  // Each is [label, path, line], with no path for what is not written in the program's Ruby.
    Value stacks;   // Each is [indexes of methods from the outermost, kind, samples, seconds].
  };

  void add(const Sample& sample);
  bool is_empty() const { return times_.empty(); }
  void trace(Tracer& tracer) const { tracer.mark(subjects_); }
  Summary summarise() const;

 private:
  struct Time {
    long samples = 0;
    long nanoseconds = 0;
  };
  struct Node {
    uint32_t parent = 0;
    uint32_t subject = 0;
  };

  uint32_t child_of(uint32_t parent, Value subject);

  std::vector<Value> subjects_;  // Each a Code, a native Method, or nil for the frames that a deep stack lost.
  std::unordered_map<RvmValue, uint32_t> subject_indexes_;
  std::vector<Node> nodes_ = {{}};                   // The root comes first.
  std::unordered_map<uint64_t, uint32_t> children_;  // By parent and subject.
  std::map<std::pair<uint32_t, TimeKind>, Time> times_;
};

}  // namespace rvm::profiling
