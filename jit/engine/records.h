// What the JIT remembers of each Code, and the units that it has made.
//
// Both live in the collected heap, so a cancelled unit is unloaded only when no activation is left in it.
#pragma once

#include <list>
#include <map>

#include "headers/support.h"
#include "jit/builder/code_size.h"
#include "jit/builder/request.h"
#include "jit/deopt/exit_table.h"
#include "jit/manager/shared_object.h"
#include "runtime/core/profiling/machine_code.h"

namespace rvm::jit {

class CodeRecord;
class Unit;

// Something that may be compiled, with the history of its versions.
struct Target {
  bool needs_code() const { return (installed == nullptr || is_outdated) && !is_abandoned; }

  EntryPoint entry;
  CodeRecord* record;  // That holds it.

  uint64_t events = 0;  // Calls and iterations credited since its last version was made.
  double heat = 0;      // The same, decaying.
  uint64_t heated_at = 0;
  uint64_t events_at_last_look = 0;  // In the store.
  bool is_queued = false;

  Unit* installed = nullptr;
  Unit* pending = nullptr;
  bool is_outdated = false;  // The installed version exits too often, or deserves the second tier.
  bool deserves_second_tier = false;
  bool is_abandoned = false;
  bool met_other_receivers = false;
  bool met_captures = false;
  uint32_t versions = 0;
  uint32_t mutations = 0;   // Versions made after wrong guesses,
  uint32_t extensions = 0;  // and after reaching new code.
};

// A counter in the interpreter, which tells the JIT when it runs out.
struct Counter {
  int32_t wound_to = 0;
  uint64_t total = 0;
};

class CodeRecord : public Native {
 public:
  static constexpr bool kHasBarriers = true;

  static CodeRecord& of(Code& code);
  static CodeRecord* existing(const Code& code) { return static_cast<CodeRecord*>(code.jit); }
  // A loop that is specialised on a block is kept with that block.
  static Target& target(const EntryPoint& entry);

  explicit CodeRecord(Code& code) : code(code) {}
  void trace(Tracer& tracer);

  const CodeFacts& facts();
  const CodeSize& size();  // It follows the profile, but not closely.

  Code& code;
  Counter calls;
  std::map<uint32_t, Counter> loops;  // By header.
  bool has_compiled_loop = false;
  std::list<Target> targets;
  std::map<std::tuple<const Insn*, const Insn*, ExitReason>, unsigned> failures;  // By context and instruction.

 private:
  std::unique_ptr<CodeFacts> facts_;
  CodeSize size_;
  uint32_t size_requests_ = 0;
};

// One version of a target. It is unloaded by the collector, once it is cancelled and no activation is left.
class Unit : public Native {
 public:
  static constexpr bool kHasBarriers = true;

  explicit Unit(Target& target) : target(target) {}
  void trace(Tracer& tracer);

  // A second version takes the compiler time in proportion to its size, and has to win that back.
  uint64_t events_between_reports() const { return 500 * (size + 200); }
  uint64_t calls() const { return table != nullptr ? table[RVM_TABLE_CALLS] : 0; }

  Target& target;
  std::string name;
  int tier = 1;
  size_t size = 0;  // In nodes.
  bool keeps_locals_in_env = false;
  std::vector<Value> objects;
  std::vector<Dependency> dependencies;
  std::vector<std::unique_ptr<CompiledSite>> sites;
  std::vector<RvmValue> constants;
  std::vector<ShapeId> skipped_shapes;
  ExitTable exits;
  uint64_t costly_exits = 0;
  bool was_held_against_target = false;

  std::shared_ptr<SharedObject> object;  // Shared with the rest of its batch.
  std::unique_ptr<profiling::UnitMap> map;
  CompiledEntry entry = nullptr;
  RvmValue* table = nullptr;
  bool is_cancelled = false;
};

std::string describe(const EntryPoint& entry);

}  // namespace rvm::jit
