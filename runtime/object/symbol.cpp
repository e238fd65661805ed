#include "runtime/object/symbol.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory_resource>
#include <utility>
#include <vector>

#include "runtime/heap/heap.h"

namespace rvm {
namespace {

// The text follows. A collectable Symbol's entry is in the heap, so that the collector's pacing knows its whole cost.
struct Entry {
  std::array<Value, static_cast<size_t>(SymbolCompanion::Count)> companions = {};
  uint32_t length = 0;
  EncodingId encoding = EncodingId::UsAscii;
  bool is_permanent = true;
  bool is_in_heap = false;
  char text[1] = {};

  void trace(Tracer& tracer) const {
    if (is_in_heap) tracer.mark(reinterpret_cast<const Buffer*>(this) - 1);
    tracer.mark(companions);
  }
};

enum class Life : uint8_t { Permanent, Collectable, Unborn };  // The last is for looking without adding.

Entry unused_entry;

// Storing a Symbol has no barrier, so only a major collection can tell that one is dead.
class SymbolTable {
 public:
  void join_collector();
  Symbol find_or_add(std::string_view name, EncodingId encoding, Life life);
  void note_new_objects(Symbol symbol) { changed_.push_back(symbol.id); }

  std::vector<Entry*> entries = {&unused_entry};

 private:
  static constexpr size_t kSmallestIndex = 4096;

  // With the hash here, a search waits for the memory of no entry but the one that it wants.
  struct Slot {
    uint32_t id = 0;
    uint32_t hash = 0;
  };

  Symbol add(std::string_view name, EncodingId encoding, Life life);
  void rebuild_index();
  void trace(Tracer& tracer);
  void sweep();
  size_t used_count() const { return entries.size() - free_ids_.size(); }

  std::vector<Slot> index_ = std::vector<Slot>(kSmallestIndex);  // Open addressing.
  std::vector<uint32_t> free_ids_;
  std::vector<uint32_t> changed_;  // Those whose entries may hold young objects.
  std::vector<uint8_t> marks_;
  std::pmr::monotonic_buffer_resource permanent_entries_;
};

// Never destroyed: names are used until the process ends.
SymbolTable& table = *new SymbolTable;

void SymbolTable::join_collector() {
  heap::before_major_marking([](Tracer& tracer) {
    table.marks_.assign(table.entries.size(), 0);
    tracer.record_symbols_in(table.marks_);
  });
  heap::add_ephemeron_tracer([](Tracer& tracer) { table.trace(tracer); });
  heap::add_weak_cleaner([] { table.sweep(); });
}

Symbol SymbolTable::find_or_add(std::string_view name, EncodingId encoding, Life life) {
  // The address is a seed that differs between runs, so that names cannot be chosen to collide.
  const auto hash =
      static_cast<uint32_t>(XXH3_64bits_withSeed(name.data(), name.size(), reinterpret_cast<uintptr_t>(this)));
  const size_t mask = index_.size() - 1;
  size_t slot = hash & mask;
  for (; index_[slot].id != 0; slot = (slot + 1) & mask) {
    const Symbol candidate{index_[slot].id};
    if (index_[slot].hash != hash || encoding_of(candidate) != encoding || name_of(candidate) != name) continue;
    return life == Life::Permanent ? make_permanent(candidate) : candidate;
  }
  if (life == Life::Unborn) return {};
  const Symbol symbol = add(name, encoding, life);
  index_[slot] = {symbol.id, hash};
  if (used_count() * 2 > index_.size()) rebuild_index();
  return symbol;
}

Symbol SymbolTable::add(std::string_view name, EncodingId encoding, Life life) {
  const bool is_in_heap = life == Life::Collectable;
  const size_t size = std::max(sizeof(Entry), offsetof(Entry, text) + name.size() + 1);
  void* memory = is_in_heap ? Buffer::make(size).data<void>() : permanent_entries_.allocate(size, alignof(Entry));
  auto* entry = new (memory) Entry{{}, static_cast<uint32_t>(name.size()), encoding, !is_in_heap, is_in_heap};
  char* text = static_cast<char*>(memory) + offsetof(Entry, text);
  text[name.copy(text, name.size())] = '\0';

  const Symbol symbol{free_ids_.empty() ? static_cast<uint32_t>(entries.size()) : free_ids_.back()};
  if (free_ids_.empty()) {
    entries.push_back(entry);
  } else {
    entries[symbol.id] = entry;
    free_ids_.pop_back();
  }
  if (is_in_heap) note_new_objects(symbol);
  return symbol;
}

void SymbolTable::rebuild_index() {
  size_t size = kSmallestIndex;
  while (size < entries.size() * 3) size *= 2;
  for (const Slot kept : std::exchange(index_, std::vector<Slot>(size))) {
    if (entries[kept.id] == &unused_entry) continue;
    size_t slot = kept.hash;
    while (index_[slot & (size - 1)].id != 0) ++slot;
    index_[slot & (size - 1)] = kept;
  }
}

void SymbolTable::trace(Tracer& tracer) {
  if (!heap::is_major_collection()) {
    for (const uint32_t id : changed_) entries[id]->trace(tracer);
    return;
  }
  for (uint32_t id = 1; id < entries.size(); ++id) {
    if (entries[id]->is_permanent || marks_[id] != 0) entries[id]->trace(tracer);
  }
}

void SymbolTable::sweep() {
  changed_.clear();
  if (!heap::is_major_collection()) return;
  const size_t used_before = used_count();
  for (auto id = static_cast<uint32_t>(entries.size() - 1); id > 0; --id) {
    if (entries[id]->is_permanent || marks_[id] != 0) continue;
    entries[id] = &unused_entry;
    free_ids_.push_back(id);
  }
  if (used_count() != used_before) rebuild_index();
}

EncodingId encoding_for(std::string_view name, EncodingId given) {
  char bits = 0;
  for (const char byte : name) bits |= byte;
  return bits >= 0 ? EncodingId::UsAscii : given;
}

}  // namespace

Symbol intern(std::string_view name, EncodingId encoding) {
  return table.find_or_add(name, encoding_for(name, encoding), Life::Permanent);
}

Symbol find_symbol(std::string_view name, EncodingId encoding) {
  return table.find_or_add(name, encoding_for(name, encoding), Life::Unborn);
}

Symbol intern_weakly(std::string_view name, EncodingId encoding) {
  return intern_exactly(name, encoding_for(name, encoding));
}

Symbol intern_exactly(std::string_view name, EncodingId encoding) {
  return table.find_or_add(name, encoding, Life::Collectable);
}

Symbol make_permanent(Symbol symbol) {
  table.entries[symbol.id]->is_permanent = true;
  return symbol;
}

std::string_view name_of(Symbol symbol) { return {table.entries[symbol.id]->text, table.entries[symbol.id]->length}; }
EncodingId encoding_of(Symbol symbol) { return table.entries[symbol.id]->encoding; }
uint32_t symbol_count() { return static_cast<uint32_t>(table.entries.size() - 1); }
bool is_permanent(Symbol symbol) { return table.entries[symbol.id]->is_permanent; }
bool is_in_use(Symbol symbol) { return table.entries[symbol.id] != &unused_entry; }

Value companion_of(Symbol symbol, SymbolCompanion which) {
  return table.entries[symbol.id]->companions[static_cast<size_t>(which)];
}

void set_companion(Symbol symbol, SymbolCompanion which, Value companion) {
  table.entries[symbol.id]->companions[static_cast<size_t>(which)] = companion;
  table.note_new_objects(symbol);
}

void start_collecting_symbols() { table.join_collector(); }

}  // namespace rvm
