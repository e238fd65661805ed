#include "runtime/object/symbol.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cstring>
#include <memory_resource>
#include <vector>

namespace rvm {
namespace {

struct Spelling {
  const char* text = "";
  uint32_t length = 0;
  uint32_t hash = 0;
  EncodingId encoding = EncodingId::UsAscii;
};

struct SymbolTable {
  std::vector<Spelling> spellings{1};
  std::vector<uint32_t> index = std::vector<uint32_t>(8192);  // Open addressing.
  std::pmr::monotonic_buffer_resource text;

  void grow() {
    index.assign(index.size() * 2, 0);
    for (uint32_t id = 1; id < spellings.size(); ++id) {
      size_t slot = spellings[id].hash;
      while (index[slot & (index.size() - 1)] != 0) ++slot;
      index[slot & (index.size() - 1)] = id;
    }
  }
};

// Never destroyed: names are used until the process ends.
SymbolTable& table = *new SymbolTable;

}  // namespace

Symbol intern_exactly(std::string_view name, EncodingId encoding) {
  // The address is a seed that differs between runs, so that names cannot be chosen to collide.
  const auto hash =
      static_cast<uint32_t>(XXH3_64bits_withSeed(name.data(), name.size(), reinterpret_cast<uintptr_t>(&table)));
  const size_t mask = table.index.size() - 1;
  size_t slot = hash & mask;
  for (; table.index[slot] != 0; slot = (slot + 1) & mask) {
    const Symbol candidate{table.index[slot]};
    const Spelling& spelling = table.spellings[candidate.id];
    if (spelling.hash == hash && spelling.encoding == encoding && name_of(candidate) == name) return candidate;
  }
  auto* text = static_cast<char*>(table.text.allocate(name.size() + 1, 1));
  text[name.copy(text, name.size())] = '\0';
  const Symbol symbol{static_cast<uint32_t>(table.spellings.size())};
  table.spellings.push_back({text, static_cast<uint32_t>(name.size()), hash, encoding});
  table.index[slot] = symbol.id;
  if (table.spellings.size() * 2 > table.index.size()) table.grow();
  return symbol;
}

Symbol intern(std::string_view name, EncodingId encoding) {
  const bool ascii = std::ranges::all_of(name, [](char byte) { return byte >= 0; });
  return intern_exactly(name, ascii ? EncodingId::UsAscii : encoding);
}

std::string_view name_of(Symbol symbol) { return {table.spellings[symbol.id].text, table.spellings[symbol.id].length}; }
EncodingId encoding_of(Symbol symbol) { return table.spellings[symbol.id].encoding; }
uint32_t symbol_count() { return static_cast<uint32_t>(table.spellings.size() - 1); }

}  // namespace rvm
