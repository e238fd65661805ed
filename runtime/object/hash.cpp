#include "runtime/object/hash.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "runtime/object/error.h"
#include "runtime/object/hash_keys.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

constexpr long kLinearLimit = 8;
constexpr long kFirstCapacity = 4;
constexpr long kMaxCapacity = 1L << 30;
constexpr long kAbsent = -1;
constexpr long kChanged = -2;

// The index has two slots for each entry. A slot holds a position plus one, or zero.
size_t buffer_bytes(long capacity) {
  return capacity * (sizeof(Hash::Entry) + (capacity > kLinearLimit ? 2 * sizeof(uint32_t) : 0));
}

long roomy_capacity(unsigned long count) {
  return std::max(kFirstCapacity, static_cast<long>(std::bit_ceil(count + count / 2 + 1)));
}

// A `hash` method may give any numbers, such as multiples of a power of two.
size_t first_slot(long code) { return static_cast<uint64_t>(code) * (kHashSeed | 1) >> 32; }

// Whether nothing but the very same value is `eql?` to this one.
bool is_unique(Value key) { return key.is_flonum() ? key.as_float() != 0 : !key.is_heap(); }

// Equal Floats in the heap are one object.
bool has_one_address(Value key) { return !key.has_kind(Kind::Float); }

// Records are made with the same few names again and again, so they share the copies of short keys.
constexpr long kLongestSharedKey = 64;
std::array<Value, 512> recent_keys;

Value storable_key(Value key, long code) {
  if (!key.is<String>() || is_frozen(key) || &real_class_of(key) != classes.String) return key;
  [[maybe_unused]] static const bool kMarked =
      (heap::add_roots([](Tracer& tracer) { tracer.mark(recent_keys); }), true);
  auto& text = key.as<String>();
  const bool is_short = text.byte_count() <= kLongestSharedKey;
  Value& recent = recent_keys[static_cast<unsigned long>(code) % recent_keys.size()];
  const auto* known = is_short ? recent.try_as<String>() : nullptr;
  if (known != nullptr && known->encoding() == text.encoding() && known->view() == text.view()) return recent;
  String& copy = is_short ? String::make(text.view(), text.encoding()) : text.copy();
  copy.header.shape = RVM_SHAPE_FROZEN_STRING;
  if (is_short) recent = copy;
  return copy;
}

}  // namespace

Hash& Hash::make(long capacity) {
  Hash& hash = make_with_shape<Hash>(RVM_SHAPE_HASH);
  if (capacity > 0) hash.reserve(capacity);
  return hash;
}

Hash& Hash::make(Module& klass) { return rvm::make<Hash>(klass); }

inline long Hash::code_of(Value key) const {
  const bool is_word = key.is_fixnum() || key.is_symbol() || (by_identity_ && has_one_address(key));
  return is_word ? hash_word(key.bits()) : hash_of(key);
}

// `matches` may run Ruby code, so it is given a copy of the entry and the table is checked afterwards.
template <class Matches>
inline long Hash::probe(long code, const Matches& matches) const {
  const Entry* entries = entries_;
  if (capacity_ <= kLinearLimit) {
    for (long position = first_; position < used_; ++position) {
      const bool found = matches(entries[position]);
      if (entries != entries_) return kChanged;
      if (found) return position;
    }
    return kAbsent;
  }
  const uint32_t* slots = index();
  const size_t mask = 2UL * capacity_ - 1;
  for (size_t slot = first_slot(code) & mask; slots[slot] != 0; slot = (slot + 1) & mask) {
    const long position = slots[slot] - 1L;
    const bool found = matches(entries[position]);
    if (entries != entries_) return kChanged;
    if (found) return position;
  }
  return kAbsent;
}

inline long Hash::search(Value key, long code) {
  if (by_identity_ ? has_one_address(key) : is_unique(key)) {
    return probe(code, [key](const Entry& entry) { return entry.key == key; });
  }
  for (;;) {
    const long position = probe(code, [key, code](const Entry& entry) {
      return entry.code == code && !entry.key.is_unset() && eql(key, entry.key);
    });
    if (position == kAbsent || (position != kChanged && !entries_[position].key.is_unset())) return position;
  }
}

long Hash::position_of(Value key) { return count_ == 0 ? kAbsent : search(key, code_of(key)); }

Value Hash::find(Value key) {
  if (count_ == 0) return Value::unset();
  const long position = search(key, code_of(key));
  return position < 0 ? Value::unset() : entries_[position].value;
}

Value Hash::get(Value key) {
  const Value found = find(key);
  if (!found.is_unset()) return found;
  return has_builtin_method(*this, "default"_sym) ? default_for(key) : call(*this, "default"_sym, key);
}

Value Hash::default_for(Value key) { return has_default_proc_ ? Block(default_)(*this, key) : default_.get(); }

void Hash::store(Value key, Value value) {
  const long code = code_of(key);
  const long position = search(key, code);
  if (position >= 0) return set_value_at(position, value);
  append(key, value, code);
}

bool Hash::insert(Value key, Value value) {
  const long code = code_of(key);
  if (search(key, code) >= 0) return false;
  append(key, value, code);
  return true;
}

void Hash::append(Value key, Value value, long code) {
  if (iterations != 0) raise_error(classes.RuntimeError, "can't add a new key into hash during iteration");
  if (!by_identity_) key = storable_key(key, code);
  if (used_ == capacity_) rebuild(roomy_capacity(count_));
  entries_[used_] = {key, value, code};
  if (capacity_ > kLinearLimit) add_to_index(used_);
  ++used_;
  ++count_;
  write_barrier(key);
  write_barrier(value);
}

// Taking over the slot of a hole keeps the chain short when one key is stored and deleted again and again.
inline void Hash::add_to_index(uint32_t position) {
  uint32_t* slots = index();
  const size_t mask = 2UL * capacity_ - 1;
  const bool has_holes = count_ != used_;
  size_t slot = first_slot(entries_[position].code) & mask;
  while (slots[slot] != 0 && !(has_holes && entries_[slots[slot] - 1].key.is_unset())) slot = (slot + 1) & mask;
  slots[slot] = position + 1;
}

void Hash::rebuild(long capacity) {
  if (capacity > kMaxCapacity) raise_no_memory();
  Buffer& buffer = Buffer::make(buffer_bytes(capacity));
  std::copy_if(entries_ + first_, entries_ + used_, buffer.data<Entry>(),
               [](const Entry& entry) { return !entry.key.is_unset(); });
  entries_ = buffer.data<Entry>();
  capacity_ = static_cast<uint32_t>(capacity);
  first_ = 0;
  used_ = count_;
  write_barrier(buffer);
  if (capacity <= kLinearLimit) return;
  std::fill_n(index(), 2 * capacity, 0);
  for (uint32_t position = 0; position < used_; ++position) add_to_index(position);
}

void Hash::reserve(long wanted) {
  if (wanted <= capacity_ || iterations != 0) return;
  if (wanted > kMaxCapacity) raise_no_memory();
  rebuild(wanted <= kLinearLimit ? wanted : static_cast<long>(std::bit_ceil<unsigned long>(wanted)));
}

void Hash::shrink_if_sparse() {
  constexpr uint32_t kEntriesPerSurvivor = 8;
  if (iterations == 0 && used_ / kEntriesPerSurvivor > count_ + kLinearLimit) rebuild(roomy_capacity(count_));
}

// The first hole remembers where the search ended, so that a run of holes is crossed in one step the next time.
long Hash::skip_holes(long position) const {
  long next = std::max<long>(position, first_);
  while (next < used_ && entries_[next].key.is_unset()) next = entries_[next].code;
  entries_[position].code = next;
  return next < used_ ? next : kAbsent;
}

void Hash::erase_at(long position) {
  entries_[position] = {Value::unset(), Value::nil(), position + 1};
  --count_;
  while (first_ < used_ && entries_[first_].key.is_unset()) ++first_;
}

Value Hash::erase(Value key) {
  const long position = position_of(key);
  if (position < 0) return Value::unset();
  const Value value = entries_[position].value;
  erase_at(position);
  shrink_if_sparse();
  return value;
}

void Hash::clear() {
  entries_ = nullptr;
  count_ = first_ = used_ = capacity_ = 0;
}

void Hash::rehash() {
  Hash& fresh = make(count_);
  fresh.by_identity_ = by_identity_;
  for (const Entry entry : *this) fresh.store(entry.key, entry.value);
  replace_entries(fresh);
}

void Hash::compare_by_identity() {
  by_identity_ = true;
  rehash();
}

void Hash::replace_entries(Hash& other) {
  if (&other == this) return;
  by_identity_ = other.by_identity_;
  if (other.empty()) return clear();
  other.shrink_if_sparse();
  auto* entries = Buffer::make(buffer_bytes(other.capacity_)).data<Entry>();
  entries_ = entries;
  count_ = other.count_;
  first_ = other.first_;
  used_ = other.used_;
  capacity_ = other.capacity_;
  std::copy_n(other.entries_, used_, entries_);
  if (capacity_ > kLinearLimit) std::copy_n(other.index(), 2L * capacity_, index());
  write_barrier_for_all();
}

Hash& Hash::copy() {
  Hash& result = make();
  result.replace_entries(*this);
  return result;
}

void Hash::trace(Tracer& tracer) const {
  tracer.mark(default_);
  if (entries_ == nullptr) return;
  tracer.mark(reinterpret_cast<const Buffer*>(entries_) - 1);
  for (const Entry& entry : std::span(entries_ + first_, entries_ + used_)) {
    tracer.mark(entry.key);
    tracer.mark(entry.value);
  }
}

}  // namespace rvm
