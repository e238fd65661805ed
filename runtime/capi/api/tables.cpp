// st_table: a hash table of words that keeps the order of insertion. Its callbacks may raise, so no function here holds
// anything that would have to be destroyed.
#include <strings.h>

#include <bit>
#include <cstring>

#include "runtime/capi/api/api.h"

namespace rvm::capi {

RVM_API void rb_gc_mark(VALUE value);

namespace {

using Word = uintptr_t;
using Visitor = int (*)(Word key, Word value, Word data, int is_error);
using Updater = int (*)(Word* key, Word* value, Word data, int exists);

struct Table : CTable {
  struct Entry {
    Word hash;
    Word key;
    Word value;
    uint32_t next;  // In its bucket.
    bool is_live;
  };
  static constexpr uint32_t kNone = UINT32_MAX;

  uint32_t& bucket(Word hash) { return buckets[(hash * 0x9e3779b97f4a7c15 >> 32) & (buckets.size() - 1)]; }

  Entry* find(Word key) {
    const Word hash = type->hash(key);
    for (uint32_t index = bucket(hash); index != kNone; index = entries[index].next) {
      const Entry entry = entries[index];
      if (entry.is_live && entry.hash == hash && (entry.key == key || type->compare(key, entry.key) == 0))
        return &entries[index];
    }
    return nullptr;
  }

  void add(Word key, Word value) {
    const Word hash = type->hash(key);
    if (entries.size() >= buckets.size()) rebuild();
    entries.push_back({hash, key, value, std::exchange(bucket(hash), entries.size()), true});
    ++count;
  }

  void remove(Entry& entry) {
    count -= std::exchange(entry.is_live, false) ? 1 : 0;
    while (first < entries.size() && !entries[first].is_live) ++first;
  }

  void rebuild() {
    if (std::erase_if(entries, [](const Entry& entry) { return !entry.is_live; }) != 0) ++compactions;
    first = 0;
    buckets.assign(std::bit_ceil(2 * entries.size() + 4), kNone);
    for (uint32_t index = 0; index < entries.size(); ++index)
      entries[index].next = std::exchange(bucket(entries[index].hash), index);
  }

  std::vector<Entry> entries = {};
  std::vector<uint32_t> buckets = {kNone};
  size_t first = 0;  // None before it is live.
  size_t compactions = 0;
};

const char* text_of(Word key) { return reinterpret_cast<const char*>(key); }
int lower(char byte) { return is_letter(byte) ? byte | 0x20 : static_cast<unsigned char>(byte); }

}  // namespace

RVM_API int rb_st_locale_insensitive_strncasecmp(const char* left, const char* right, size_t count) {
  for (; count > 0 && *left != '\0' && lower(*left) == lower(*right); --count) ++left, ++right;
  return count == 0 ? 0 : (lower(*left) > lower(*right)) - (lower(*left) < lower(*right));
}

RVM_API int rb_st_locale_insensitive_strcasecmp(const char* left, const char* right) {
  return rb_st_locale_insensitive_strncasecmp(left, right, SIZE_MAX);
}

RVM_API int rb_st_numcmp(Word left, Word right) { return left != right; }
RVM_API Word rb_st_numhash(Word key) { return key; }
RVM_API Word rb_memhash(const void* bytes, long count) { return hash_bytes(bytes, count); }
RVM_API Word rb_st_hash_uint(Word hash, Word more) {
  return combine_hashes(static_cast<long>(hash), static_cast<long>(more));
}
RVM_API Word rb_st_hash_uint32(Word hash, uint32_t more) { return rb_st_hash_uint(hash, more); }
RVM_API Word rb_st_hash(const void* bytes, size_t count, Word seed) {
  return rb_st_hash_uint(seed, hash_bytes(bytes, count));
}
RVM_API Word rb_st_hash_end(Word hash) { return rb_st_hash_uint(hash, 0); }
RVM_ALIAS(rb_st_hash_start, rb_st_hash_end);
RVM_ALIAS(rb_hash_start, rb_st_hash_end);

RVM_API Table* rb_st_init_table(const CTableType* type) { return new Table{{0, type, 0}}; }

RVM_API Table* rb_st_init_numtable() {
  static constexpr CTableType kType = {rb_st_numcmp, rb_st_numhash};
  return rb_st_init_table(&kType);
}

RVM_API Table* rb_st_init_strtable() {
  static constexpr CTableType kType = {
      [](Word left, Word right) { return std::strcmp(text_of(left), text_of(right)); },
      [](Word key) -> Word { return hash_bytes(text_of(key), std::strlen(text_of(key))); }};
  return rb_st_init_table(&kType);
}

RVM_API Table* rb_st_init_strcasetable() {
  constexpr auto kHash = [](Word key) {
    Word hash = 0;
    for (const char* at = text_of(key); *at != '\0'; ++at) hash = hash * 31 + lower(*at);
    return hash;
  };
  constexpr auto kCompare = [](Word left, Word right) {
    return rb_st_locale_insensitive_strcasecmp(text_of(left), text_of(right));
  };
  static constexpr CTableType kType = {kCompare, kHash};
  return rb_st_init_table(&kType);
}

// The size is a hint.
RVM_ALIAS(rb_st_init_table_with_size, rb_st_init_table);
RVM_ALIAS(rb_st_init_numtable_with_size, rb_st_init_numtable);
RVM_ALIAS(rb_st_init_strtable_with_size, rb_st_init_strtable);
RVM_ALIAS(rb_st_init_strcasetable_with_size, rb_st_init_strcasetable);

RVM_API Table* rb_st_copy(const Table* table) { return new Table(*table); }
RVM_API void rb_st_free_table(Table* table) { delete table; }
RVM_API void rb_st_clear(Table* table) { *table = {{0, table->type, 0}}; }
RVM_API size_t rb_st_table_size(const Table* table) { return table->count; }

RVM_API size_t rb_st_memsize(const Table* table) {
  return sizeof(Table) + table->entries.capacity() * sizeof(Table::Entry) + table->buckets.size() * sizeof(uint32_t);
}

RVM_API int rb_st_lookup(Table* table, Word key, Word* value) {
  const Table::Entry* entry = table->find(key);
  if (entry != nullptr && value != nullptr) *value = entry->value;
  return entry != nullptr;
}

RVM_API int rb_st_get_key(Table* table, Word key, Word* stored) {
  const Table::Entry* entry = table->find(key);
  if (entry != nullptr && stored != nullptr) *stored = entry->key;
  return entry != nullptr;
}

RVM_API void rb_st_add_direct(Table* table, Word key, Word value) { table->add(key, value); }

RVM_API int rb_st_insert(Table* table, Word key, Word value) {
  Table::Entry* entry = table->find(key);
  entry != nullptr ? void(entry->value = value) : table->add(key, value);
  return entry != nullptr;
}

static int take_out(Table& table, Table::Entry* entry, Word* key, Word* value) {
  if (value != nullptr) *value = entry != nullptr ? entry->value : 0;
  if (entry == nullptr) return 0;
  *key = entry->key;
  table.remove(*entry);
  return 1;
}

RVM_API int rb_st_delete(Table* table, Word* key, Word* value) {
  return take_out(*table, table->find(*key), key, value);
}
RVM_ALIAS(rb_st_delete_safe, rb_st_delete);

RVM_API int rb_st_shift(Table* table, Word* key, Word* value) {
  return take_out(*table, table->count != 0 ? &table->entries[table->first] : nullptr, key, value);
}

RVM_API int rb_st_update(Table* table, Word key, Updater update, Word data) {
  const Table::Entry* found = table->find(key);
  const bool exists = found != nullptr;
  Word new_key = exists ? found->key : key;
  Word value = exists ? found->value : 0;
  const int verdict = update(&new_key, &value, data, exists);
  Table::Entry* entry = exists ? &table->entries[found - table->entries.data()] : nullptr;
  if (verdict == kDelete && exists) table->remove(*entry);
  if (verdict == kContinue && !exists) table->add(new_key, value);
  if (verdict == kContinue && exists) *entry = {entry->hash, new_key, value, entry->next, true};
  return exists;
}

RVM_API int rb_st_foreach(Table* table, Visitor visit, Word data) {
  for (size_t index = table->first; index < table->entries.size(); ++index) {
    const Table::Entry entry = table->entries[index];
    if (!entry.is_live) continue;
    const size_t compactions = table->compactions;
    const int verdict = visit(entry.key, entry.value, data, 0);
    if (table->compactions != compactions) {
      const Table::Entry* moved = table->find(entry.key);
      if (moved == nullptr) return 1;
      index = moved - table->entries.data();
    }
    if (verdict == kStop || index >= table->entries.size()) break;
    if (verdict == kDelete) table->remove(table->entries[index]);
  }
  return 0;
}

RVM_ALIAS(rb_st_foreach_check, rb_st_foreach);
RVM_ALIAS(rb_st_foreach_safe, rb_st_foreach);

static void mark_entries(const Table* table, Word Table::Entry::*field) {
  if (table == nullptr) return;
  for (const Table::Entry& entry : table->entries) {
    if (entry.is_live) rb_gc_mark(VALUE::from_bits(entry.*field));
  }
}

RVM_API void rb_mark_set(const Table* table) { mark_entries(table, &Table::Entry::key); }
RVM_API void rb_mark_tbl(const Table* table) { mark_entries(table, &Table::Entry::value); }
RVM_ALIAS(rb_mark_tbl_no_pin, rb_mark_tbl);

RVM_API void rb_mark_hash(const Table* table) {
  rb_mark_set(table);
  rb_mark_tbl(table);
}

}  // namespace rvm::capi
