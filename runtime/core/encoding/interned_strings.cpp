#include "runtime/core/encoding/interned_strings.h"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "runtime/core/encoding/encoding.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/hash.h"

namespace rvm {
namespace {

// Open addressing by the hash of the bytes. It keeps no String alive.
class StringTable {
 public:
  String& find_or_add(std::string_view text, EncodingId encoding, String* candidate);
  void drop_dead();

 private:
  static constexpr size_t kFewestSlots = 1024;

  struct Slot {
    String* string = nullptr;  // Null in a free slot, and where a String has died.
    uint32_t hash = 0;
    bool was_used = false;
  };

  size_t next(size_t slot) const { return (slot + 1) & (slots_.size() - 1); }
  void place(Slot entry);
  void rebuild();

  std::vector<Slot> slots_;
  std::vector<size_t> young_;  // The slots whose Strings may die in a minor collection.
  size_t used_count_ = 0;
};

StringTable& table = *new StringTable;

String& StringTable::find_or_add(std::string_view text, EncodingId encoding, String* candidate) {
  if (slots_.empty()) heap::add_weak_cleaner([] { table.drop_dead(); });
  if (used_count_ * 4 >= slots_.size() * 3) rebuild();
  const auto hash = static_cast<uint32_t>(hash_bytes(text.data(), text.size()));
  for (size_t slot = hash & (slots_.size() - 1); slots_[slot].was_used; slot = next(slot)) {
    String* known = slots_[slot].hash == hash ? slots_[slot].string : nullptr;
    if (known != nullptr && known->view() == text && known->encoding() == encoding) return *known;
  }
  String& string = candidate != nullptr ? *candidate : String::make(text, encoding);
  code_range(string);
  freeze(string);
  place({&string, hash, true});
  return string;
}

void StringTable::place(Slot entry) {
  size_t slot = entry.hash & (slots_.size() - 1);
  while (slots_[slot].string != nullptr) slot = next(slot);
  if (!heap::is_marked(entry.string)) young_.push_back(slot);
  used_count_ += slots_[slot].was_used ? 0 : 1;
  slots_[slot] = entry;
}

void StringTable::rebuild() {
  const size_t living = slots_.size() - std::ranges::count(slots_, nullptr, &Slot::string);
  const size_t size = std::max(kFewestSlots, std::bit_ceil(living * 2));
  const std::vector<Slot> earlier = std::exchange(slots_, std::vector<Slot>(size));
  young_.clear();
  used_count_ = 0;
  for (const Slot entry : earlier) {
    if (entry.string != nullptr) place(entry);
  }
}

void StringTable::drop_dead() {
  const auto drop_if_dead = [](Slot& slot) {
    if (!heap::is_marked(slot.string)) slot.string = nullptr;
  };
  if (heap::is_major_collection()) std::ranges::for_each(slots_, drop_if_dead);
  for (const size_t slot : young_) drop_if_dead(slots_[slot]);
  young_.clear();
}

}  // namespace

String& interned_string(std::string_view text, EncodingId encoding) {
  return table.find_or_add(text, encoding, nullptr);
}
String& intern_frozen_string(String& string) { return table.find_or_add(string.view(), string.encoding(), &string); }

}  // namespace rvm
