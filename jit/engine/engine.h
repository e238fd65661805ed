// The JIT as the interpreter sees it. It turns heat into units, and keeps them installed while their assumptions hold.
//
// A unit comes from the compiler, or from a record that an earlier run left in the store.
//
// Everything here runs on the Ruby thread. Only C text goes to the workers, and only loaded code comes back.
#pragma once

#include <set>
#include <unordered_map>

#include "jit/engine/heat_queue.h"
#include "jit/engine/perf_map.h"
#include "jit/engine/reincarnations.h"
#include "jit/engine/report.h"
#include "jit/manager/compile_service.h"

namespace rvm::jit {

// A version of a target that has been built, and may yet be dropped.
struct Draft {
  Unit* unit;
  int level;  // The C compiler's.
  std::string text;
  std::string ir;  // Only if it is to be dumped.
  std::vector<Code*> inlined;
};

class Engine final : public Jit, private Knowledge {
 public:
  Engine(const Settings& settings, std::string program_name);

  // sampling.cpp
  int32_t first_countdown() const override;
  void method_created(Code& code) override;
  void code_is_hot(Code& code) override;
  Value loop_is_hot(Frame& frame, Insn& loop) override;

  // lifetimes.cpp
  void script_compiled(const stack::Code& source) override;
  void assumption_broken(Assumption assumption) override;
  void first_inspection_of(Code& code) override;
  void keep_dead_locals(const char* why) override;
  void frame_readers_are(FrameReaders reach) override;
  void heap_will_be_walked() override;
  void cancel_all(const char* why);

  // exits.cpp
  Value take_exit(Unit& unit, unsigned id, const RvmValue* raw, Frame* replaced);
  void unit_is_hot(Unit& unit);
  bool must_force_exit() { return ++guards_passed_ % *settings_.force_exit == 0; }

  // engine.cpp
  void before_fork() override { service_.before_fork(); }
  void after_fork(bool in_child) override;
  void before_exit() override;
  void set_paused(bool paused);
  void wait_until_idle();
  size_t pending_count() const { return queue_.size() + batches_.size(); }
  const Statistics& statistics() const { return report_.statistics; }

 private:
  // sampling.cpp
  int32_t count(CodeHistory& history, Counter& counter, int32_t remaining);
  void credit(Target* target, uint64_t events);
  uint64_t events_needed(const Target& target) const;
  Value enter_loop(Unit& unit, Frame& frame);

  // recall.cpp
  CodeRecord* record_of(CodeHistory& history);
  CodeRecord* whole_record_of(CodeHistory& history);
  TargetRecord* record_of(Target& target);
  void meet(Code& code);
  void meet_loop(Frame& frame, uint32_t header);
  bool recall(Target& target);
  bool install_stored(Target& target);
  bool install_stored(Target& target, const UnitRecord& record);
  void carry_on(Target& target, const TargetRecord& record);
  bool has_run(Code& code) override;

  // remembering.cpp
  CodeRecord* record_to_change(CodeHistory& history);
  void file_unit(Unit& unit, const std::string& library, size_t position);
  void file_profile(CodeHistory& history);
  void file_unfinished_work(CodeHistory& history);
  void save_now_and_then();
  void save_at_exit();

  // training.cpp
  void train();
  std::vector<Target*> targets_to_train(const std::vector<CodeHistory*>& histories);
  bool needs_training(Target& target);
  void compile_all(const std::vector<Target*>& targets);

  // compilation.cpp
  bool may_compile() const;
  void start_compiling();
  void wait_for_oldest_batch();
  void submit_batch(Target& first);
  void submit(std::vector<Draft> drafts, double priority);
  void adopt(const Draft& drafted);
  void cool_down(const Code& code);
  void collect_finished();
  bool finish(Unit& unit, const std::shared_ptr<SharedObject>& object, size_t position, const CompileResult& result);

  // drafts.cpp
  std::optional<Draft> draft(Target& target);
  std::string build_optimised(Target& target, BuiltUnit& built);
  Request request_for(Target& target);
  // No version of it has run, nor will in this process, so it had better make no guess that only an exit would correct.
  bool goes_untried(const Target& target) const { return has_ended_ && target.versions == 0; }
  bool needs_env(Code& code) override { return CodeHistory::of(code).needs_env(); }
  const CodeFacts& facts_of(Code& code) override { return CodeHistory::of(code).facts(); }
  const CodeSize& size_of(Code& code) override { return CodeHistory::of(code).size(); }
  unsigned failures_of(const Origin& origin, ExitReason reason) override;
  bool is_settled(Symbol name) override;
  bool may_linger(ShapeId shape) override { return lingering_shapes_.contains(shape); }

  // lifetimes.cpp
  void track(Unit& unit);
  void install(Unit& unit);
  void cancel(Unit& unit, std::string_view why);
  void take_precautions(Precautions wanted, const char* why);
  void unload_coldest(const Unit& newest);
  void trace(Tracer& tracer);

  // exits.cpp
  void learn_from_exits(Unit& unit);

  const Settings settings_;
  Report report_;
  CompileService service_;
  Archive archive_;
  HeatQueue queue_;
  PerfMap perf_map_;
  bool is_paused_ = false;
  uint64_t events_ = 0;
  uint64_t guards_passed_ = 0;
  Precautions precautions_;
  bool is_recalling_ = false;
  bool has_ended_ = false;  // The program has, so any unit that is still made is for the store.
  bool is_forked_ = false;
  bool has_carried_on_ = false;
  std::chrono::steady_clock::time_point saved_at_ = std::chrono::steady_clock::now();

  UnitId last_batch_ = 0;
  std::map<UnitId, std::vector<Unit*>> batches_;                 // With the compiler.
  std::vector<Unit*> units_;                                     // Pending or installed, the oldest first.
  std::unordered_map<uint64_t, std::vector<Unit*>> dependents_;  // By assumption.
  std::unordered_map<uint32_t, unsigned> cancellations_;         // By the name whose change caused them.
  std::set<ShapeId> lingering_shapes_;
  Reincarnations reincarnations_;
};

// Null unless the JIT is on.
inline Engine* engine() { return static_cast<Engine*>(active_jit); }

// Defines RVM::JIT, which is there whether or not the JIT is on.
void define_ruby_interface();

}  // namespace rvm::jit
