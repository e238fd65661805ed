#include "runtime/core/encoding/ages.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/core/encoding/unicode.h"

namespace rvm {
namespace {

struct Run {
  uint32_t first;
  uint8_t age;
};

constexpr Run kRuns[] = {
#include "runtime/core/encoding/ages.def"
};

}  // namespace

std::vector<std::pair<uint32_t, uint32_t>> characters_of_age(std::string_view version) {
  const auto is_named = [&](Run run) {
    return run.age != 0 && fmt::format("{}.{}", run.age / 10, run.age % 10) == version;
  };
  const Run* named = std::ranges::find_if(kRuns, is_named);
  if (named == std::end(kRuns)) return {};
  std::vector<std::pair<uint32_t, uint32_t>> members;
  for (const Run* run = kRuns; run != std::end(kRuns); ++run) {
    if (run->age == 0 || run->age > named->age) continue;
    members.emplace_back(run->first, run + 1 == std::end(kRuns) ? kLastCodePoint : run[1].first - 1);
  }
  return members;
}

bool is_assigned_by(uint32_t code, int tenfold_version) {
  const int age = std::ranges::upper_bound(kRuns, code, {}, &Run::first)[-1].age;
  return age != 0 && age <= tenfold_version;
}

}  // namespace rvm
