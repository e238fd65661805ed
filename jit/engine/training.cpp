// -j:train. Once the program has ended, all that was warm is compiled, for the store.
#include <unistd.h>

#include <csignal>

#include "jit/engine/credit.h"
#include "jit/engine/engine.h"
#include "jit/engine/progress.h"

namespace rvm::jit {
namespace {

constexpr uint64_t kLeastCalls = 100;
// In nodes. A later run loads a whole library for its first unit, and an interruption loses a whole batch.
constexpr size_t kBatchSize = 4000;
constexpr std::chrono::milliseconds kMoment(100);

volatile std::sig_atomic_t was_interrupted = 0;

void warn(const std::string& text) { std::fputs(fmt::format("rvm: warning: {}\n", text).c_str(), stderr); }

uint64_t warmth_of(const Target& target) {
  return target.events + (target.entry.loop ? 0 : target.history->interpreted_calls());
}

// The core library's code is left out: it sees all of a program's calls, and so always has news.
bool has_newer_profile(const Unit& unit) {
  return std::ranges::any_of(unit.objects, [](Value object) {
    const Code* code = object.try_as<Code>();
    const CodeHistory* history = code != nullptr && !code->is_core() ? CodeHistory::existing(*code) : nullptr;
    return history != nullptr && history->profile_has_grown;
  });
}

}  // namespace

// It first takes up what another process may have compiled meanwhile.
bool Engine::needs_training(Target& target) {
  if (target.needs_code() && target.pending == nullptr) install_stored(target);
  if (target.is_abandoned || target.pending != nullptr) return false;
  const Unit* unit = target.installed;
  if (unit == nullptr) return true;
  if (!unit->is_from_store) target.lessons.deserves_second_tier = true;
  if (unit->is_from_store) return unit->costly_exits > 1 || target.is_outdated || has_newer_profile(*unit);
  return unit->serial != 0 && (unit->costly_exits > 1 || !unit->facts.is_final);
}

std::vector<Target*> Engine::targets_to_train(const std::vector<CodeHistory*>& histories) {
  std::vector<Target*> targets;
  for (CodeHistory* history : histories) {
    if (history->interpreted_calls() >= kLeastCalls) target_for_calls(history->code, history->runs_as_lambda);
    for (Target& target : history->targets) {
      const bool is_warm = target.versions != 0 || warmth_of(target) >= kLeastCalls;
      if (is_warm && needs_training(target)) targets.push_back(&target);
    }
  }
  // The hottest first, in case the user does not wait for the rest.
  std::ranges::stable_sort(targets, std::greater(),
                           [](const Target* target) { return std::pair(target->versions != 0, warmth_of(*target)); });
  return targets;
}

void Engine::compile_all(const std::vector<Target*>& targets) {
  Progress progress(targets.size());
  for (auto next = targets.begin();
       was_interrupted == 0 && !archive_.has_failed_to_write() && (next != targets.end() || !batches_.empty());) {
    // One more than there are compilers, so that none waits for the optimiser.
    if (next != targets.end() && batches_.size() <= *settings_.threads) {
      std::vector<Draft> drafts;
      const size_t share = (targets.end() - next) / *settings_.threads + 1;
      for (size_t size = 0; next != targets.end() && size < kBatchSize && drafts.size() < share; ++next) {
        std::optional<Draft> drafted = service_.broken() ? std::nullopt : draft(**next);
        if (!drafted || !drafted->unit->unfiled_record) continue;
        adopt(*drafted);
        size += drafted->unit->facts.size;
        drafts.push_back(std::move(*drafted));
      }
      submit(std::move(drafts), 0);
    } else {
      service_.wait_for_any(kMoment);
    }
    collect_finished();
    size_t unfinished = targets.end() - next;
    for (const auto& [id, units] : batches_) unfinished += units.size();
    progress.show_left(unfinished);
  }
}

void Engine::train() {
  const auto start = std::chrono::steady_clock::now();
  CodeStore* store = archive_.store_for_writing();
  if (store == nullptr) return warn("there is no code store to train");
  std::signal(SIGINT, [](int) { was_interrupted = 1; });
  is_paused_ = true;
  // Workers end at much the same time, and have seen much the same.
  Descriptor lock = store->try_lock();
  for (; !lock && was_interrupted == 0; lock = store->try_lock()) std::this_thread::sleep_for(kMoment);

  const heap::NoCollection while_histories_are_held;
  archive_.catch_up();
  for (Unit* unit : units_) {
    learn_from_exits(*unit);
    unit->target.history->note();
  }
  const std::vector<CodeHistory*> histories = CodeHistory::take_noted();
  for (CodeHistory* history : histories) {
    history->has_stored_profile = false;
    file_profile(*history);
  }
  const std::vector<Target*> targets = targets_to_train(histories);
  for (Target* target : targets) queue_.add(*target);
  compile_all(targets);
  for (CodeHistory* history : histories) {
    history->note();
    history->earlier_runs = 1;  // A trained program has settled.
  }
  save_at_exit();

  const Statistics& counts = report_.statistics;
  if (archive_.has_failed_to_write()) return warn("training could not write to " + archive_.folder());
  if (service_.broken() || (is_forked_ && targets.empty())) return;
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  std::fputs(fmt::format("rvm: {} {}: {} units compiled, {} reused; {:.1f} s after the program's end\n",
                         was_interrupted != 0 ? "interrupted while training" : "trained", archive_.folder(),
                         counts.compiled - counts.from_store, counts.from_store, elapsed.count())
                 .c_str(),
             stderr);
}

}  // namespace rvm::jit
