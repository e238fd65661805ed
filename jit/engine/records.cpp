#include "jit/engine/records.h"

#include <fmt/core.h>

#include <algorithm>

namespace rvm::jit {

CodeRecord& CodeRecord::of(Code& code) {
  if (code.jit == nullptr) {
    code.jit = &make_internal<CodeRecord>(code);
    code.write_barrier(code.jit);
  }
  return *existing(code);
}

Target& CodeRecord::target(const EntryPoint& entry) {
  CodeRecord& record = of(entry.blocks.empty() ? *entry.code : *entry.blocks.back());
  const auto found = std::ranges::find(record.targets, entry, &Target::entry);
  if (found != record.targets.end()) return *found;
  record.write_barrier_for_all();
  return record.targets.emplace_back(Target{entry, &record});
}

// The engine holds the units.
void CodeRecord::trace(Tracer& tracer) {
  tracer.mark(code);
  for (const Target& each : targets) {
    tracer.mark(each.entry.code);
    for (Code* block : each.entry.blocks) tracer.mark(block);
  }
}

const CodeFacts& CodeRecord::facts() {
  if (!facts_) facts_ = std::make_unique<CodeFacts>(code);
  return *facts_;
}

const CodeSize& CodeRecord::size() {
  if (std::has_single_bit(++size_requests_)) size_ = CodeSize::of(code);
  return size_;
}

void Unit::trace(Tracer& tracer) {
  tracer.mark(target.record);
  tracer.mark(objects);
}

std::string describe(const EntryPoint& entry) {
  const auto place = [](const Code& code, int line) {
    return fmt::format("{} ({}:{})", code.label(), code.script().path, line);
  };
  if (!entry.loop) return place(*entry.code, entry.code->source().first_line);
  if (entry.blocks.empty())
    return "loop in " + place(*entry.code, entry.code->line_at(entry.code->instructions + *entry.loop));
  return fmt::format("loop in {} with {}", entry.code->label(),
                     place(*entry.blocks.back(), entry.blocks.back()->source().first_line));
}

}  // namespace rvm::jit
