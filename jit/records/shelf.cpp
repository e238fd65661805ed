#include "jit/records/shelf.h"

#include <algorithm>

namespace rvm::jit {
namespace {

// One program needs the latest, and others that share the code may each need their own.
constexpr size_t kMostUnitsOfTarget = 3;
constexpr uint64_t kEditionsWithoutUse = 64;

struct ShelfWriter : ByteWriter<ShelfWriter> {
  void shared(const std::shared_ptr<const UnitRecord>& unit) { fields(*unit); }
};

struct ShelfReader : ByteReader<ShelfReader> {
  using ByteReader::ByteReader;

  void shared(std::shared_ptr<const UnitRecord>& unit) {
    auto read = std::make_shared<UnitRecord>();
    fields(*read);
    unit = std::move(read);
  }
};

}  // namespace

static void transfer(auto& stream, std::shared_ptr<const UnitRecord>& unit) { stream.shared(unit); }

static void transfer(auto& stream, TargetRecord& target) {
  Lessons& lessons = target.lessons;
  stream.fields(target.key, target.heat_when_left, target.units);
  stream.fields(lessons.deserves_second_tier, lessons.met_other_receivers, lessons.met_captures, lessons.mutations,
                lessons.extensions);
}

static void transfer(auto& stream, CodeRecord& code) {
  stream.fields(code.last_used, code.runs, code.profile, code.targets);
}

void TargetRecord::add(std::shared_ptr<UnitRecord> unit) {
  unit->serial = units.empty() ? 1 : units.front()->serial + 1;
  units.insert(units.begin(), std::move(unit));
  if (units.size() > kMostUnitsOfTarget) units.pop_back();
  heat_when_left = 0;
}

TargetRecord* CodeRecord::find(uint64_t target_key) {
  const auto found = std::ranges::find(targets, target_key, &TargetRecord::key);
  return found != targets.end() ? &*found : nullptr;
}

TargetRecord& CodeRecord::at(uint64_t target_key) {
  if (TargetRecord* known = find(target_key)) return *known;
  targets.emplace_back().key = target_key;
  return targets.back();
}

Shelf Shelf::from_bytes(std::string_view bytes) {
  Shelf shelf;
  ShelfReader reader(bytes);
  if (!reader.is_at_end()) reader.fields(shelf.edition);
  for (uint64_t key = 0; !reader.is_at_end();) {
    reader.fields(key);
    reader.fields(shelf.codes[key]);
  }
  return shelf;
}

// In the order of the keys, so that the same records give the same bytes.
std::string Shelf::to_bytes() const {
  std::map<uint64_t, const CodeRecord*> sorted;
  for (const auto& [key, code] : codes) sorted[key] = &code;
  ShelfWriter writer;
  writer.fields(edition);
  for (const auto& [key, code] : sorted) writer.fields(key, *code);
  return writer.take();
}

void Shelf::catch_up_with(Shelf stored) {
  edition = std::max(edition, stored.edition);
  for (auto& [key, theirs] : stored.codes) {
    CodeRecord& ours = codes[key];
    theirs.was_used = ours.was_used;
    if (!ours.was_changed) {
      ours = std::move(theirs);
      continue;
    }
    for (TargetRecord& target : theirs.targets) {
      if (TargetRecord& own = ours.at(target.key); own.units.empty() && !target.units.empty()) own = std::move(target);
    }
  }
}

void Shelf::drop_profiles() {
  for (auto& [key, code] : codes) std::exchange(code.profile, {});
}

void Shelf::begin_edition() {
  ++edition;
  for (auto& [key, code] : codes) {
    if (code.was_used) code.last_used = edition;
    code.was_changed = false;
  }
  std::erase_if(codes, [&](const auto& entry) { return entry.second.last_used + kEditionsWithoutUse < edition; });
}

}  // namespace rvm::jit
