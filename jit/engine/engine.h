// The JIT as the interpreter sees it. It turns heat into units, and keeps them installed while their assumptions hold.
#pragma once

#include <set>
#include <unordered_map>

#include "jit/engine/heat_queue.h"
#include "jit/engine/reincarnations.h"
#include "jit/engine/report.h"
#include "jit/manager/compile_service.h"

namespace rvm::jit {

class Engine final : public Jit, private Knowledge {
 public:
  explicit Engine(const Settings& settings);

  // sampling.cpp
  int32_t first_countdown() const override;
  void method_created(Code& code) override;
  void code_is_hot(Code& code) override;
  Value loop_is_hot(Frame& frame, Insn& loop) override;

  // lifetimes.cpp
  void script_compiled(const stack::Code& source) override;
  void assumption_broken(Assumption assumption) override;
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
  int32_t count(CodeRecord& record, Counter& counter, int32_t remaining);
  void credit(Target* target, uint64_t events);
  Value enter_loop(Unit& unit, Frame& frame);

  // compilation.cpp
  void start_compiling();
  UnitId submit_batch(Target& first);
  Unit* build(Target& target, size_t index, std::string& text);
  Request request_for(Target& target);
  void collect_finished();
  const CodeFacts& facts_of(Code& code) override { return CodeRecord::of(code).facts(); }
  const CodeSize& size_of(Code& code) override { return CodeRecord::of(code).size(); }
  unsigned failures_of(const Origin& origin, ExitReason reason) override;
  bool is_settled(Symbol name) override;

  // lifetimes.cpp
  void track(Unit& unit);
  void install(Unit& unit);
  void cancel(Unit& unit, std::string_view why);
  void unload_coldest(const Unit& newest);
  void trace(Tracer& tracer);

  // exits.cpp
  void learn_from_exits(Unit& unit);

  const Settings settings_;
  Report report_;
  CompileService service_;
  HeatQueue queue_;
  bool is_paused_ = false;
  uint64_t events_ = 0;
  uint64_t guards_passed_ = 0;
  bool keeps_dead_locals_ = false;

  UnitId last_batch_ = 0;
  std::map<UnitId, std::vector<Unit*>> batches_;  // With the compiler.
  std::vector<Unit*> units_;                      // Pending or installed, the oldest first.
  std::map<std::pair<Assumption::Kind, uint32_t>, std::set<Unit*>> dependents_;
  std::unordered_map<uint32_t, unsigned> cancellations_;  // By the name whose change caused them.
  Reincarnations reincarnations_;
};

// Null unless the JIT is on.
inline Engine* engine() { return static_cast<Engine*>(active_jit); }

// Defines RVM::JIT, which is there whether or not the JIT is on.
void define_ruby_interface();

}  // namespace rvm::jit
