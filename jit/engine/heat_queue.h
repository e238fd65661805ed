// The targets that are waiting to be compiled, by how hot they have been lately.
//
// Time is counted in samples. A target's IR is built only when a compiler is free, so it has the latest profile.
#pragma once

#include "jit/engine/histories.h"

namespace rvm::jit {

class HeatQueue {
 public:
  void tick() { ++now_; }
  double heat_of(const Target& target) const;
  void heat_up(Target& target, double events);

  void add(Target& target);
  void remove(Target& target);
  Target* hottest();  // Null if there is none.
  size_t size() const { return waiting_.size(); }

  void trace(Tracer& tracer) const;

 private:
  std::vector<Target*> waiting_;
  uint64_t now_ = 0;
};

}  // namespace rvm::jit
