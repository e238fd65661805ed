#include "jit/records/store_command.h"

#include <fmt/core.h>

#include "jit/manager/code_store.h"
#include "jit/manager/fault.h"
#include "jit/records/shelf.h"

namespace rvm::jit {
namespace {

using StoredKind = CodeStore::Kind;

struct Tally {
  uint64_t count = 0;
  uint64_t bytes = 0;
};

struct Inventory {
  void add(StoredKind kind, uint64_t size, std::string_view contents) {
    for (Tally* tally : {&all, &by_kind[kind]}) {
      ++tally->count;
      tally->bytes += size;
    }
    if (kind != StoredKind::Shelf) return;
    for (const auto& [key, code] : Shelf::from_bytes(contents).codes) {
      profiles += code.profile.facts.empty() ? 0 : 1;
      for (const TargetRecord& target : code.targets) {
        units += target.units.size();
        unfinished += target.heat_when_left != 0 ? 1 : 0;
      }
    }
  }

  Tally all;
  std::map<StoredKind, Tally> by_kind;
  uint64_t profiles = 0;
  uint64_t units = 0;
  uint64_t unfinished = 0;
};

std::string megabytes(uint64_t bytes) { return fmt::format("{:.1f} MB", static_cast<double>(bytes) / (1 << 20)); }

Inventory take_inventory(const CodeStore* store) {
  Inventory inventory;
  if (store != nullptr) store->each_entry([&](auto... entry) { inventory.add(entry...); });
  return inventory;
}

int with_store(const JitOptions& options, const std::function<void(const std::string&, CodeStore*)>& act) {
  try {
    const std::string folder = store_folder(options, LaunchEnvironment());
    if (folder.empty()) throw Fault("there is no cache folder; name a store with -j:store=DIR");
    act(folder, CodeStore::open(folder, store_capacity(options), CodeStore::Creation::None).get());
    return 0;
  } catch (const Fault& fault) {
    fmt::print(stderr, "rvm: {}\n", fault.what());
    return 1;
  }
}

}  // namespace

int show_store(const JitOptions& options) {
  return with_store(options, [&](const std::string& folder, const CodeStore* store) {
    Inventory held = take_inventory(store);
    const auto print_row = [](const char* label, const std::string& text) { fmt::print("{:<14}{}\n", label, text); };
    const auto size_of = [&](StoredKind kind) { return megabytes(held.by_kind[kind].bytes); };
    print_row("Folder", folder);
    print_row("Size", fmt::format("{} of at most {}", megabytes(held.all.bytes), megabytes(store_capacity(options))));
    print_row("Machine code", fmt::format("{} units in {} libraries, {}", held.units,
                                          held.by_kind[StoredKind::Library].count, size_of(StoredKind::Library)));
    print_row("Records", fmt::format("{} methods and blocks from {} files, {}", held.profiles,
                                     held.by_kind[StoredKind::Shelf].count, size_of(StoredKind::Shelf)));
    print_row("Unfinished", fmt::format("{} units that the next run will compile", held.unfinished));
    print_row("Headers",
              fmt::format("{} precompiled, {}", held.by_kind[StoredKind::Header].count, size_of(StoredKind::Header)));
    print_row("Unusable", fmt::format("{} entries that are damaged or of other builds, {}",
                                      held.by_kind[StoredKind::Foreign].count, size_of(StoredKind::Foreign)));
  });
}

int clear_store(const JitOptions& options) {
  return with_store(options, [](const std::string& folder, CodeStore* store) {
    const Tally removed = take_inventory(store).all;
    if (store != nullptr && !store->clear()) throw system_fault("cannot empty the code store", folder);
    fmt::print("Removed {} entries, {}, from {}\n", removed.count, megabytes(removed.bytes), folder);
  });
}

}  // namespace rvm::jit
