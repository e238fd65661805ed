// A unit's tables and premises in a form that another process can check and use.
#pragma once

#include <memory>

#include "jit/deopt/exit_table.h"
#include "jit/records/steps.h"

namespace rvm::jit {

// What ties a unit's machine code to the process that runs it.
struct Linkage {
  std::vector<Value> objects;  // That the code refers to.
  std::vector<Dependency> dependencies;
  std::vector<std::unique_ptr<CompiledSite>> sites;
  std::vector<RvmValue> constants;
};

// How a unit was made.
struct UnitFacts {
  int tier = 1;
  size_t size = 0;        // In nodes.
  bool is_final = false;  // The second tier has nothing to add.
  bool counts_calls = false;
  bool keeps_locals_in_env = false;
  Precautions precautions;
};

struct UnitRecord {
  uint64_t serial = 0;  // Higher in a later version of the same target.
  std::string library;  // Its key in the store.
  uint32_t position = 0;
  UnitFacts facts;
  std::string steps;
  std::string tables;
  std::string exits;  // Deflated.
  uint64_t exits_size = 0;
};

void transfer(auto& stream, UnitRecord& record) {
  UnitFacts& facts = record.facts;
  stream.fields(record.serial, record.library, record.position, record.steps, record.tables, record.exits,
                record.exits_size);
  stream.fields(facts.tier, facts.size, facts.is_final, facts.counts_calls, facts.keeps_locals_in_env);
  stream.fields(facts.precautions.keeps_dead_locals, facts.precautions.makes_every_object,
                facts.precautions.frame_readers);
}

// Fills the fields from `steps` on. Null if the unit relies on something that another process could not find.
std::unique_ptr<UnitRecord> record_unit(const EntryPoint& entry, const BuiltUnit& built,
                                        std::span<const Word> constants, const ExitTable& exits, Knowledge& knowledge);

// Most units never exit, so their table is unpacked only when they do.
struct PackedExits {
  ExitTable unpack() const;

  std::string deflated;
  uint64_t size = 0;
  std::vector<uint64_t> nouns;
};

// Returns the first question that this process answers otherwise, or else fills the last two arguments.
std::optional<Question> link_unit(const EntryPoint& entry, const UnitRecord& record, Knowledge& knowledge,
                                  Linkage& linkage, PackedExits& exits);

}  // namespace rvm::jit
