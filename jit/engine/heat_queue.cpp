#include "jit/engine/heat_queue.h"

#include <algorithm>
#include <cmath>

namespace rvm::jit {
namespace {

constexpr double kHalfLife = 1500;
// Below this a target has gone cold, and has to earn its place again.
constexpr double kCold = 30;

}  // namespace

double HeatQueue::heat_of(const Target& target) const {
  return target.heat * std::exp2(-static_cast<double>(now_ - target.heated_at) / kHalfLife);
}

void HeatQueue::heat_up(Target& target, double events) {
  target.heat = heat_of(target) + events;
  target.heated_at = now_;
}

void HeatQueue::add(Target& target) {
  if (!std::exchange(target.is_queued, true)) waiting_.push_back(&target);
}

void HeatQueue::remove(Target& target) {
  if (std::exchange(target.is_queued, false)) std::erase(waiting_, &target);
}

Target* HeatQueue::hottest() {
  std::erase_if(waiting_, [&](Target* target) {
    target->is_queued = target->heated_at == now_ || heat_of(*target) >= std::min(kCold, target->heat / 16);
    return !target->is_queued;
  });
  const auto found = std::ranges::max_element(waiting_, {}, [&](const Target* target) { return heat_of(*target); });
  return found != waiting_.end() ? *found : nullptr;
}

void HeatQueue::trace(Tracer& tracer) const {
  for (const Target* target : waiting_) tracer.mark(target->history);
}

}  // namespace rvm::jit
