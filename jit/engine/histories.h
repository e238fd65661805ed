// What the JIT remembers of each Code, and the units that it has made.
//
// Both live in the collected heap, so a cancelled unit is unloaded only when no activation is left in it.
#pragma once

#include <list>
#include <map>
#include <variant>

#include "headers/support.h"
#include "jit/builder/code_size.h"
#include "jit/builder/request.h"
#include "jit/records/archive.h"
#include "runtime/core/profiling/machine_code.h"

namespace rvm::jit {

class CodeHistory;
class Unit;

// Something that may be compiled, with the history of its versions.
struct Target {
  bool needs_code() const { return (installed == nullptr || is_outdated) && !is_abandoned; }

  EntryPoint entry;
  CodeHistory* history;  // That holds it.

  uint64_t events = 0;  // Calls and iterations credited since its last version was made.
  double heat = 0;      // The same, decaying.
  uint64_t heated_at = 0;
  uint64_t loop_entries = 0;
  bool is_queued = false;

  Unit* installed = nullptr;
  Unit* pending = nullptr;
  bool is_outdated = false;  // The installed version exits too often, or deserves the second tier.
  bool is_abandoned = false;
  uint32_t versions = 0;
  Lessons lessons;

  uint32_t recall_requests = 0;
  uint64_t worn_out_serial = 0;  // Stored versions up to this one are no better than what has been tried.
  bool has_met_record = false;
};

// A counter in the interpreter, which tells the JIT when it runs out.
struct Counter {
  int32_t wound_to = 0;
  uint64_t total = 0;
};

class CodeHistory : public Native {
 public:
  static constexpr bool kHasBarriers = true;

  static CodeHistory& of(Code& code);
  static CodeHistory* existing(const Code& code) { return static_cast<CodeHistory*>(code.jit); }
  // A loop that is specialised on a block is kept with that block.
  static Target& target(const EntryPoint& entry);

  // Those that `note` has been called on since the last call, and that are still alive.
  static std::vector<CodeHistory*> take_noted();

  explicit CodeHistory(Code& code) : code(code) {}
  ~CodeHistory();
  void trace(Tracer& tracer);

  void note();  // It is worth remembering.
  bool needs_env();
  const CodeFacts& facts();
  const CodeSize& size();  // It follows the profile, but not closely.
  void forget_size() { size_requests_ = 0; }
  uint64_t interpreted_calls() const;

  Code& code;
  Counter calls;
  std::map<uint32_t, Counter> loops;  // By header.
  bool runs_as_lambda = false;
  bool has_compiled_loop = false;
  std::list<Target> targets;
  Failures failures;

  std::optional<Archive::Place> place;
  uint32_t earlier_runs = 0;        // That saw it warm.
  bool has_stored_profile = false;  // Merged into its own.
  bool profile_has_grown = false;   // Past the stored one.

 private:
  uint64_t noted_as_ = 0;
  std::optional<FrameNeeds> needs_;
  std::unique_ptr<CodeFacts> facts_;
  CodeSize size_;
  uint32_t size_requests_ = 0;
};

// One version of a target. It is unloaded by the collector, once it is cancelled and no activation is left.
class Unit : public Native, public Linkage {
 public:
  static constexpr bool kHasBarriers = true;

  explicit Unit(Target& target) : target(target) {}
  void trace(Tracer& tracer);

  // A second version takes the compiler time in proportion to its size, and has to win that back.
  uint64_t events_between_reports() const { return 500 * (facts.size + 200); }
  ExitTable& exits();
  uint64_t calls() const { return table != nullptr ? table[RVM_TABLE_CALLS] : 0; }

  std::string name() const;

  Target& target;
  UnitFacts facts;
  std::vector<ShapeId> skipped_shapes;
  std::variant<ExitTable, PackedExits> exit_table;
  std::shared_ptr<UnitRecord> unfiled_record;  // Until its library is there.
  uint64_t serial = 0;                         // Of its record.
  bool is_from_store = false;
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
