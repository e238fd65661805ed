// The storage of a Hash. Nothing here checks frozenness, but hashing and comparing keys may run Ruby code.
//
// Entries lie in insertion order in one buffer, and a deleted one stays as a hole until the buffer is rebuilt. A small
// table is searched from end to end; a larger one has an open-addressed index after its entries.
#pragma once

#include "runtime/heap/object.h"

namespace rvm {

class String;

// What the `hash` methods give: seeded for each process, and always a fixnum.
long hash_of(Value value);  // Sends `hash` unless the value is a number, a Symbol or a plain String.
long hash_identity(Value value);
long hash_string(const String& string);
long hash_bytes(const void* bytes, size_t count);
long combine_hashes(long first, long second);

// `left.eql?(right)`, with identity as a short cut.
bool eql(Value left, Value right);

class Hash : public Native {
 public:
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "Hash";

  struct Entry {
    Value key;  // Unset in a hole.
    Value value;
    long code;  // In a hole, a later position with only holes before it.
  };

  // Stays safe if the hash changes, since it holds a position and hands out copies.
  struct Iterator {
    struct End {};
    Entry operator*() const { return hash->entry_at(position); }
    void operator++() { position = hash->next_position(position + 1); }
    bool operator!=(End) const { return position >= 0; }

    const Hash* hash;
    long position;
  };

  static Hash& make(long capacity = 0);
  static Hash& make(Module& klass);

  long size() const { return count_; }
  bool empty() const { return count_ == 0; }

  Value find(Value key);  // Unset if it is absent.
  Value get(Value key);   // As Hash#[], with the default.
  Value default_for(Value key);
  // Stores a frozen copy of a String key. Raises if it would add a key during iteration.
  void store(Value key, Value value);
  bool insert(Value key, Value value);  // The same, but leaves an existing key alone; true if it was new.
  Value erase(Value key);               // Its value, or unset.
  void clear();
  void reserve(long wanted);
  void shrink_if_sparse();  // Moves the entries, so it does nothing during iteration.
  void rehash();

  Hash& copy();                       // A plain Hash with the same entries and comparison, and no default.
  void replace_entries(Hash& other);  // Takes its entries and comparison.

  bool compares_by_identity() const { return by_identity_; }
  void compare_by_identity();

  // The default is a value, or a Proc to call.
  Value default_value() const { return has_default_proc_ ? Value::nil() : default_.get(); }
  Value default_proc() const { return has_default_proc_ ? default_.get() : Value::nil(); }
  void set_default(Value value, bool is_proc = false) {
    default_.set(*this, value);
    has_default_proc_ = is_proc;
  }
  void copy_default(const Hash& other) { set_default(other.default_, other.has_default_proc_); }

  Iterator begin() const { return {this, next_position(0)}; }
  Iterator::End end() const { return {}; }

  // Positions are stable until a key is added, or erased outside an iteration.
  long position_of(Value key);  // -1 if it is absent.
  // The first entry at or after `position`, or -1.
  long next_position(long position) const {
    if (position >= used_) return -1;
    return entries_[position].key.is_unset() ? skip_holes(position) : position;
  }
  const Entry& entry_at(long position) const { return entries_[position]; }
  void set_value_at(long position, Value value) {
    entries_[position].value = value;
    write_barrier(value);
  }
  void erase_at(long position);

  void trace(Tracer& tracer) const;

  bool ruby2_keywords = false;
  uint32_t iterations = 0;  // How many are running.

 private:
  long skip_holes(long position) const;
  long code_of(Value key) const;
  long search(Value key, long code);
  template <class Matches>
  long probe(long code, const Matches& matches) const;
  void append(Value key, Value value, long code);
  void add_to_index(uint32_t position);
  void rebuild(long capacity);
  uint32_t* index() const { return reinterpret_cast<uint32_t*>(entries_ + capacity_); }

  Entry* entries_ = nullptr;
  Field default_;
  uint32_t count_ = 0;
  uint32_t first_ = 0;  // Only holes lie before this.
  uint32_t used_ = 0;
  uint32_t capacity_ = 0;
  bool by_identity_ = false;
  bool has_default_proc_ = false;
};

}  // namespace rvm
