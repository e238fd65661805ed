#include "jit/engine/histories.h"

#include <fmt/core.h>

#include <algorithm>

namespace rvm::jit {

namespace {

// In the order in which they were noted, so that like runs write like records.
auto& noted = *new std::map<uint64_t, CodeHistory*>;
uint64_t notes_made = 0;

}  // namespace

std::vector<CodeHistory*> CodeHistory::take_noted() {
  std::vector<CodeHistory*> histories;
  for (const auto& [number, history] : std::exchange(noted, {})) {
    history->noted_as_ = 0;
    histories.push_back(history);
  }
  return histories;
}

void CodeHistory::note() {
  if (noted_as_ == 0) noted[noted_as_ = ++notes_made] = this;
}

CodeHistory::~CodeHistory() { noted.erase(noted_as_); }

CodeHistory& CodeHistory::of(Code& code) {
  if (code.jit == nullptr) {
    code.jit = &make_internal<CodeHistory>(code);
    code.write_barrier(code.jit);
  }
  return *existing(code);
}

Target& CodeHistory::target(const EntryPoint& entry) {
  CodeHistory& history = of(entry.blocks.empty() ? *entry.code : *entry.blocks.back());
  const auto found = std::ranges::find(history.targets, entry, &Target::entry);
  if (found != history.targets.end()) return *found;
  history.write_barrier_for_all();
  return history.targets.emplace_back(Target{.entry = entry, .history = &history, .lessons = {}});
}

// The engine holds the units.
void CodeHistory::trace(Tracer& tracer) {
  tracer.mark(code);
  for (const Target& each : targets) {
    tracer.mark(each.entry.code);
    for (Code* block : each.entry.blocks) tracer.mark(block);
  }
}

uint64_t CodeHistory::interpreted_calls() const {
  return calls.total + (code.compiled != nullptr ? 0 : std::max(calls.wound_to - code.countdown, 0));
}

bool CodeHistory::needs_env() {
  if (CodeFacts::is_too_large(code)) return true;
  if (!needs_) needs_.emplace(code);
  return needs_->needs_env();
}

const CodeFacts& CodeHistory::facts() {
  if (!facts_) facts_ = std::make_unique<CodeFacts>(code);
  return *facts_;
}

const CodeSize& CodeHistory::size() {
  if (std::has_single_bit(++size_requests_)) size_ = CodeSize::of(code);
  return size_;
}

ExitTable& Unit::exits() {
  if (const auto* packed = std::get_if<PackedExits>(&exit_table)) exit_table = packed->unpack();
  return std::get<ExitTable>(exit_table);
}

std::string Unit::name() const { return describe(target.entry); }

void Unit::trace(Tracer& tracer) {
  tracer.mark(target.history);
  tracer.mark(objects);
}

std::string describe(const EntryPoint& entry) {
  const auto place = [](const Code& code, int line) {
    return fmt::format("{} ({}:{})", code.label(), code.script().path, line);
  };
  if (!entry.loop) return place(*entry.code, entry.code->outline().first_line);
  if (entry.blocks.empty())
    return "loop in " + place(*entry.code, entry.code->line_at(entry.code->instructions + *entry.loop));
  return fmt::format("loop in {} with {}", entry.code->label(),
                     place(*entry.blocks.back(), entry.blocks.back()->outline().first_line));
}

}  // namespace rvm::jit
