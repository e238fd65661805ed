#include "runtime/core/encoding/interned_strings.h"

#include <unordered_map>

#include "runtime/core/encoding/encoding.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/hash.h"

namespace rvm {
namespace {

// By the hash of their bytes.
auto& interned_strings = *new std::unordered_multimap<long, String*>;

std::vector<long> hashes_of_new_entries;

void drop_dead_strings() {
  const auto is_dead = [](const auto& entry) { return !heap::is_marked(entry.second); };
  if (heap::is_major_collection()) std::erase_if(interned_strings, is_dead);
  for (const long hash : std::exchange(hashes_of_new_entries, {})) {
    for (auto [entry, end] = interned_strings.equal_range(hash); entry != end;) {
      entry = is_dead(*entry) ? interned_strings.erase(entry) : std::next(entry);
    }
  }
}

String& find_or_add(std::string_view text, EncodingId encoding, String* candidate) {
  if (interned_strings.bucket_count() <= 1) heap::add_weak_cleaner(drop_dead_strings);
  const long hash = hash_bytes(text.data(), text.size());
  for (auto [entry, end] = interned_strings.equal_range(hash); entry != end; ++entry) {
    if (entry->second->view() == text && entry->second->encoding() == encoding) return *entry->second;
  }
  String& string = candidate != nullptr ? *candidate : String::make(text, encoding);
  code_range(string);
  freeze(string);
  interned_strings.emplace(hash, &string);
  hashes_of_new_entries.push_back(hash);
  return string;
}

}  // namespace

String& interned_string(std::string_view text, EncodingId encoding) { return find_or_add(text, encoding, nullptr); }
String& intern_frozen_string(String& string) { return find_or_add(string.view(), string.encoding(), &string); }

}  // namespace rvm
