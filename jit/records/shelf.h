// The records of the source files that share a name, which are one entry of the store.
//
// Nothing in it says where a file was, so a project can be moved.
#pragma once

#include <unordered_map>

#include "jit/records/profile.h"
#include "jit/records/unit_record.h"

namespace rvm::jit {

// What a target's exits have taught.
struct Lessons {
  bool deserves_second_tier = false;
  bool met_other_receivers = false;
  bool met_captures = false;
  uint32_t mutations = 0;   // Versions made after wrong guesses,
  uint32_t extensions = 0;  // and after reaching new code.
};

struct TargetRecord {
  void add(std::shared_ptr<UnitRecord> unit);

  uint64_t key = 0;
  Lessons lessons;
  uint64_t heat_when_left = 0;                           // Zero unless a run ended while it waited for the compiler.
  std::vector<std::shared_ptr<const UnitRecord>> units;  // The latest first.
  bool has_dropped_units = false;                        // From memory.
};

struct CodeRecord {
  TargetRecord* find(uint64_t target_key);
  TargetRecord& at(uint64_t target_key);

  uint64_t last_used = 0;  // As the shelf's edition.
  uint32_t runs = 0;       // That have seen it warm. Counting stops once it no longer matters.
  Profile profile;
  std::vector<TargetRecord> targets;

  bool was_used = false;  // These two are about this process.
  bool was_changed = false;
};

struct Shelf {
  static Shelf from_bytes(std::string_view bytes);
  std::string to_bytes() const;

  // Takes over all that this process has not changed itself.
  void catch_up_with(Shelf stored);
  // Before it is written. Records that have gone unused through many editions are of code that is no more.
  void begin_edition();

  // Nearly all runs only install each unit once, and have no use for the rest.
  void drop_profiles();

  bool is_whole = false;  // It has all that its entry has, and keeps that from now on.
  uint64_t edition = 0;
  std::unordered_map<uint64_t, CodeRecord> codes;  // By key.
};

}  // namespace rvm::jit
