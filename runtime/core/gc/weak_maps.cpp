// The tables of ObjectSpace::WeakMap and WeakKeyMap. weak_maps.rb has the methods that iterate.
#include <list>
#include <unordered_map>

#include "runtime/core/gc/object_space.h"
#include "runtime/core/library.h"
#include "runtime/interp/jit_interface.h"
#include "runtime/object/hash.h"

namespace rvm {
namespace {

// Entries in insertion order. A collection may drop any whose key is not held elsewhere, so no position outlives a call
// of Ruby code.
class WeakTable : public Native {
 public:
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "weak map";

  // A WeakMap compares keys by identity and holds neither side. A WeakKeyMap uses `eql?`, and holds its values.
  enum class Flavour : uint8_t { Identity, Equality };

  struct Entry {
    Value key;
    Value value;
    long code;
  };

  explicit WeakTable(Flavour flavour) : flavour_(flavour) {}

  const std::list<Entry>& entries() const { return entries_; }

  Entry* find(Value key) {
    const long code = code_of(key);
    return find_identical(flavour_ == Flavour::Identity ? key : equal_key(key, code), code);
  }

  void store(Value key, Value value) {
    if (Entry* entry = find(key)) {
      entry->value = value;
      unswept_ = entries_.size();
    } else {
      const long code = code_of(key);
      index_.emplace(code, entries_.insert(entries_.end(), {key, value, code}));
      ++unswept_;
      heap::note_external_growth(2 * sizeof(Entry));
    }
    if (flavour_ == Flavour::Equality) write_barrier(value);
  }

  void erase(const Entry& entry) {
    const auto place = place_of(entry.key, entry.code);
    entries_.erase(place->second);
    index_.erase(place);
  }

  void clear() {
    entries_.clear();
    index_.clear();
  }

  void trace(Tracer& tracer) {
    // A Symbol has no barrier, and only a major collection asks after one.
    if (flavour_ == Flavour::Identity && !heap::is_major_collection()) return;
    for (const Entry& entry : entries_) {
      if (!entry.key.is_heap()) tracer.mark(entry.key);
      if (!entry.value.is_heap() || flavour_ == Flavour::Equality) tracer.mark(entry.value);
    }
  }

  void sweep() {
    const size_t count = std::min(heap::is_major_collection() ? SIZE_MAX : unswept_, entries_.size());
    unswept_ = 0;
    for (auto next = std::prev(entries_.end(), static_cast<long>(count)); next != entries_.end();) {
      const Entry& entry = *next++;
      if (!heap::is_marked(entry.key) || !heap::is_marked(entry.value)) erase(entry);
    }
  }

 private:
  using Index = std::unordered_multimap<long, std::list<Entry>::iterator>;

  long code_of(Value key) const { return flavour_ == Flavour::Identity ? hash_identity(key) : hash_of(key); }

  Index::iterator place_of(Value key, long code) {
    for (auto [place, end] = index_.equal_range(code); place != end; ++place) {
      if (place->second->key == key) return place;
    }
    return index_.end();
  }

  Entry* find_identical(Value key, long code) {
    const auto place = place_of(key, code);
    return place != index_.end() ? &*place->second : nullptr;
  }

  Value equal_key(Value key, long code) {
    if (find_identical(key, code) != nullptr || !index_.contains(code)) return key;
    Array& candidates = Array::make();
    for (auto [place, end] = index_.equal_range(code); place != end; ++place) candidates.push(place->second->key);
    for (long index = 0; index < candidates.size(); ++index) {
      if (eql(key, candidates[index])) return candidates[index];
    }
    return key;
  }

  Flavour flavour_;
  std::list<Entry> entries_;
  Index index_;
  size_t unswept_ = 0;  // How many of the last entries may hold new objects.
};

std::vector<WeakTable*>& tables = *new std::vector<WeakTable*>;

void sweep_tables() {
  std::erase_if(tables, [](WeakTable* table) { return !heap::is_marked(table); });
  for (WeakTable* table : tables) table->sweep();
}

template <WeakTable::Flavour kFlavour>
Value allocate_table(Module& klass) {
  note_visible_lifetime();
  return tables.emplace_back(&make<WeakTable>(klass, kFlavour));
}

template <Value WeakTable::Entry::*kPart>
Value look_up(WeakTable& self, Value key) {
  const WeakTable::Entry* entry = self.find(key);
  return entry != nullptr ? entry->*kPart : Value::nil();
}

template <Value WeakTable::Entry::*kPart>
Array& list(WeakTable& self) {
  Array& parts = Array::make(std::ssize(self.entries()));
  for (const WeakTable::Entry& entry : self.entries()) parts.push(entry.*kPart);
  return parts;
}

Array& pairs(WeakTable& self) {
  Array& all = Array::make(std::ssize(self.entries()));
  for (const WeakTable::Entry& entry : self.entries()) all.push(Array::of(entry.key, entry.value));
  return all;
}

long size(WeakTable& self) { return std::ssize(self.entries()); }

Value store(WeakTable& self, Value key, Value value) {
  self.store(key, value);
  return value;
}

Value store_under_object(WeakTable& self, Value key, Value value) {
  if (!key.can_have_state()) {
    raise_error(classes.ArgumentError, "WeakKeyMap keys must be garbage collectable");
  }
  return store(self, key, value);
}

Value remove(WeakTable& self, Value key, Block block) {
  const WeakTable::Entry* entry = self.find(key);
  if (entry == nullptr) return block ? block(key) : Value::nil();
  const Value value = entry->value;
  self.erase(*entry);
  return value;
}

void define_shared(ClassBuilder& map) {
  map.method("[]", look_up<&WeakTable::Entry::value>);
  map.method("key?", [](WeakTable& self, Value key) { return self.find(key) != nullptr; });
  map.method("delete", remove);
}

}  // namespace

void define_weak_maps(Module& weak_map, Module& weak_key_map) {
  heap::add_weak_cleaner(sweep_tables);
  define_primitive("weak_pairs", pairs);
  define_primitive("weak_size", size);

  ClassBuilder by_identity(weak_map);
  define_shared(by_identity);
  by_identity.allocator(allocate_table<WeakTable::Flavour::Identity>);
  by_identity.method("[]=", store);
  by_identity.alias("include?", "key?");
  by_identity.alias("member?", "key?");
  by_identity.method("size", size);
  by_identity.alias("length", "size");
  by_identity.method("keys", list<&WeakTable::Entry::key>);
  by_identity.method("values", list<&WeakTable::Entry::value>);

  ClassBuilder by_equality(weak_key_map);
  define_shared(by_equality);
  by_equality.allocator(allocate_table<WeakTable::Flavour::Equality>);
  by_equality.method("[]=", store_under_object);
  by_equality.method("getkey", look_up<&WeakTable::Entry::key>);
  by_equality.method("clear", [](WeakTable& self) { return self.clear(), &self; });
}

}  // namespace rvm
