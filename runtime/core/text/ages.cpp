#include "runtime/core/text/ages.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

namespace rvm {
namespace {

struct Run {
  uint32_t first;
  uint8_t age;
};

constexpr Run kRuns[] = {
#include "runtime/core/text/ages.def"
};

constexpr uint32_t kLastCodePoint = 0x10FFFF;

}  // namespace

std::string characters_of_age(std::string_view version, bool negated) {
  const auto is_named = [&](Run run) {
    return run.age != 0 && fmt::format("{}.{}", run.age / 10, run.age % 10) == version;
  };
  const Run* named = std::ranges::find_if(kRuns, is_named);
  if (named == std::end(kRuns)) return {};
  std::string members;
  for (const Run* run = kRuns; run != std::end(kRuns); ++run) {
    const bool was_assigned = run->age != 0 && run->age <= named->age;
    if (was_assigned == negated) continue;
    const uint32_t last = run + 1 == std::end(kRuns) ? kLastCodePoint : run[1].first - 1;
    members += fmt::format("\\x{{{:X}}}-\\x{{{:X}}}", run->first, last);
  }
  return members;
}

}  // namespace rvm
