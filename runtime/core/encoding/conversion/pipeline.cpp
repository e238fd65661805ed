#include "runtime/core/encoding/conversion/pipeline.h"

#include <algorithm>
#include <boost/container/static_vector.hpp>

namespace rvm::conversion {
namespace {

using Route = boost::container::static_vector<EncodingId, 8>;

Route route_to_utf8(EncodingId encoding) {
  Route route{encoding};
  while (route.back() != EncodingId::Utf8) {
    const EncodingId usual = route.back() == kStatelessIso2022Jp ? kEucJp : EncodingId::Utf8;
    route.push_back(ascii_compatible_relative(route.back()).value_or(usual));
  }
  return route;
}

Route route_between(EncodingId from, EncodingId to) {
  Route up = route_to_utf8(from);
  Route down = route_to_utf8(to);
  if (from == kShiftJis && std::ranges::count(down, kEucJp) > 0) up.insert(up.begin() + 1, kEucJp);
  if (to == kShiftJis && std::ranges::count(up, kEucJp) > 0) down.insert(down.begin() + 1, kEucJp);
  while (up.size() > 1 && down.size() > 1 && up.end()[-2] == down.end()[-2]) {
    up.pop_back();
    down.pop_back();
  }
  up.insert(up.end(), down.rbegin() + 1, down.rend());
  return up;
}

bool converts(const Pipeline::Stage& stage) { return stage.decorator.empty(); }

}  // namespace

std::optional<EncodingId> ascii_compatible_relative(EncodingId encoding) {
  if (encoding == kIso2022Jp) return kStatelessIso2022Jp;
  if (encoding == kCp50220 || encoding == kCp50221) return kCp51932;
  if (encoding == kIbm037) return kLatin1;
  return encoding >= kUtf16Be && encoding <= kUtf32 ? std::optional(EncodingId::Utf8) : std::nullopt;
}

bool Pipeline::add_conversion(EncodingId from, EncodingId to) {
  const Route route = route_between(from, to);
  for (size_t index = 1; index < route.size(); ++index) {
    Stage& stage = stages_.emplace_back();
    stage.from = route[index - 1];
    stage.to = route[index];
    for (const auto find_step : {unicode_step, japanese_step, table_step}) {
      if (!stage.step) stage.step = find_step(stage.from, stage.to);
    }
    if (!stage.step) return false;
  }
  return from != to;
}

bool Pipeline::add_decorator(std::string_view name) {
  Stage stage;
  stage.step = decorator_step(name);
  stage.decorator = name;
  if (!stage.step) return false;
  stages_.insert(stages_.end() - (ends_incompatibly() ? 1 : 0), std::move(stage));
  return true;
}

bool Pipeline::ends_incompatibly() const { return !stages_.empty() && !is_ascii_compatible(stages_.back().to); }

std::optional<EncodingId> Pipeline::source_encoding() const {
  const auto first = std::ranges::find_if(stages_, converts);
  return first != stages_.end() ? std::optional(first->from) : std::nullopt;
}

std::optional<EncodingId> Pipeline::destination_encoding() const {
  const auto last = std::find_if(stages_.rbegin(), stages_.rend(), converts);
  return last != stages_.rend() ? std::optional(last->to) : std::nullopt;
}

std::optional<EncodingId> Pipeline::insertion_encoding() const {
  return ends_incompatibly() ? stages_.back().from : destination_encoding();
}

bool Pipeline::may_fail_late() const {
  const auto may_fail = [](const Stage& stage) {
    return converts(stage) && !(stage.from == EncodingId::Utf8 && stage.to >= kUtf16Be && stage.to <= kUtf8Mac);
  };
  return !stages_.empty() && std::any_of(stages_.begin() + 1, stages_.end(), may_fail);
}

bool Pipeline::fail(size_t stage, std::string_view& input, Reading reading) {
  const size_t length = reading.problem == Problem::Incomplete ? input.size() : reading.length;
  failure.problem = reading.problem;
  failure.from = stages_[stage].from;
  failure.to = stages_[stage].to;
  failure.bytes = input.substr(0, length);
  failure.looked_ahead = input.substr(length, reading.looked_ahead);
  input.remove_prefix(length);
  idle_ = false;
  return false;
}

// A problem is kept quiet, to be met again, while what came before it has further steps to take.
Reading Pipeline::run(size_t stage, std::string_view& input, bool just_one) {
  std::string& next = output_of(stage);
  const size_t before = next.size();
  const Reading reading = stages_[stage].step->run(input, next, just_one);
  return &next != &output && next.size() > before ? Reading() : reading;
}

// Moves all that waits between the steps to the output, the furthest first.
bool Pipeline::drain() {
  for (size_t index = stages_.size(); index-- > 1;) {
    Stage& stage = stages_[index];
    std::string_view input = std::string_view(stage.waiting).substr(stage.taken);
    if (input.empty()) continue;
    const Reading reading = run(index, input, false);
    const bool may_be_completed = reading.problem == Problem::Incomplete && finished_ < index;
    const bool advanced = reading.problem == Problem::None || may_be_completed || fail(index, input, reading);
    stage.taken = input.empty() ? 0 : stage.waiting.size() - input.size();
    if (input.empty()) stage.waiting.clear();
    if (!advanced) return false;
    if (!may_be_completed) index = stages_.size();
  }
  return true;
}

// The held bytes come first, and grow one at a time until they are a character or a failure.
bool Pipeline::advance_held(std::string_view& source) {
  while (true) {
    std::string_view input = held_;
    const Reading reading = run(0, input, true);
    if (reading.problem != Problem::Incomplete) {
      const bool advanced = reading.problem == Problem::None || fail(0, input, reading);
      held_.erase(0, held_.size() - input.size());
      idle_ = advanced && held_.empty();
      return advanced;
    }
    if (source.empty()) return true;
    held_ += source[0];
    source.remove_prefix(1);
  }
}

bool Pipeline::advance(std::string_view& source, bool just_one) {
  if (stages_.empty()) {
    const std::string_view taken = source.substr(0, just_one ? 1 : source.size());
    output += taken;
    source.remove_prefix(taken.size());
    return true;
  }
  idle_ = true;
  if (!drain()) return false;
  if (!held_.empty()) return advance_held(source) && drain();
  if (source.empty()) return true;
  const Reading reading = run(0, source, just_one);
  if (reading.problem == Problem::None) return drain();
  if (reading.problem == Problem::Incomplete) {
    held_ = std::exchange(source, {});
    return true;
  }
  fail(0, source, reading);
  held_ = failure.looked_ahead;
  source.remove_prefix(held_.size());
  return false;
}

bool Pipeline::finish() {
  while (!held_.empty()) {
    if (!drain()) return false;
    std::string_view input = held_;
    const Reading reading = run(0, input, true);
    const bool advanced = reading.problem == Problem::None || fail(0, input, reading);
    held_.erase(0, held_.size() - input.size());
    if (!advanced) return false;
  }
  for (; finished_ <= stages_.size(); ++finished_) {
    if (!drain()) return false;
    if (finished_ < stages_.size()) stages_[finished_].step->finish(output_of(finished_));
  }
  return true;
}

std::string Pipeline::put_back(size_t most) {
  const size_t count = failure.problem == Problem::Invalid ? std::min(most, held_.size()) : 0;
  std::string bytes = held_.substr(held_.size() - count);
  held_.resize(held_.size() - count);
  return bytes;
}

void Pipeline::insert(std::string_view text) {
  const size_t end = stages_.size() - (ends_incompatibly() ? 1 : 0);
  // What the last decorators hold back comes first, unless a step after them has stopped before it.
  size_t first = end;
  if (end == stages_.size() || stages_.back().waiting.empty()) {
    while (first > 0 && !converts(stages_[first - 1])) --first;
  }
  std::string flushed;
  for (size_t index = first; index < end; ++index) {
    const std::string earlier = std::exchange(flushed, {});
    if (std::string_view input = earlier; !input.empty()) stages_[index].step->run(input, flushed, false);
    stages_[index].step->flush(flushed);
  }
  for (std::string_view part : {std::string_view(flushed), text}) {
    if (end == stages_.size()) {
      output += part;
    } else if (!part.empty()) {
      stages_.back().step->run(part, output, false);
    }
  }
}

}  // namespace rvm::conversion
