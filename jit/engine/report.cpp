#include "jit/engine/report.h"

#include <algorithm>
#include <fstream>

namespace rvm::jit {
namespace {

constexpr size_t kLongestQuote = 160;

template <class Map, class Weight>
auto ranked(const Map& map, const Weight& weight) {
  std::vector<std::pair<std::string, typename Map::mapped_type>> rows(map.begin(), map.end());
  std::ranges::stable_sort(rows, std::greater(), [&](const auto& row) { return weight(row.second); });
  return rows;
}

}  // namespace

void Report::print_line(const std::string& text) const {
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
  std::fputs(fmt::format("rvm jit {:8.3f}s: {}\n", elapsed.count(), text).c_str(), stderr);
}

void Report::note_interpreted(CodeHistory& history) {
  if (!settings_.profile) return;
  heap::pin(history);
  histories_.push_back(&history);
}

void Report::note_queued(const Target& target) {
  ++statistics.queued;
  if (settings_.verbosity != 0)
    log(1, "queued {} after {} calls and iterations", describe(target.entry), target.events);
}

void Report::note_acceptance(const Target& target) {
  if (settings_.profile) refusals_.erase(describe(target.entry));
}

void Report::note_refusal(const Target& target, std::string_view why) {
  if (settings_.verbosity >= 2) log(2, "refused a record of {}: {}", describe(target.entry), why);
  if (settings_.profile) refusals_[describe(target.entry)] = why;
}

void Report::note_unrecordable(const Unit& unit) {
  ++unrecordable_;
  if (settings_.verbosity >= 2) log(2, "cannot record {}: no name leads to a class that it relies on", unit.name());
}

std::string Report::describe_records() const {
  if (statistics.compiled == 0 && refusals_.empty()) return "";
  std::string text =
      fmt::format("\nrecords: {} of {} units, with {}% of the compiled code; {} refused, {} not recordable\n",
                  statistics.from_store, statistics.compiled, nodes_from_store_ * 100 / std::max<uint64_t>(nodes_, 1),
                  refusals_.size(), unrecordable_);
  for (const auto& [name, why] : refusals_) text += fmt::format("  refused {}: {}\n", name, why);
  return text;
}

void Report::note_unit(Unit& unit) {
  if (!settings_.profile || unit.table == nullptr) return;
  nodes_ += unit.facts.size;
  nodes_from_store_ += unit.is_from_store ? unit.facts.size : 0;
  Row& row = rows_[unit.name()];
  row.is_uncounted = row.is_uncounted || !unit.facts.counts_calls;
  row.compiled += unit.calls();
  ++row.versions;
  for (const Exit& exit : unit.exits().exits) {
    if (exit.count == 0 || exit.reason == ExitReason::LoopEnd) continue;
    const Code& code = *exit.origin.context_code;
    row.exits += exit.count;
    exits_[fmt::format("{}:{}: {}", code.script().path, code.line_at(exit.origin.context), describe(exit.reason))] +=
        exit.count;
  }
}

void Report::print_profile() {
  if (!settings_.profile) return;
  for (const CodeHistory* history : histories_) {
    rows_[describe(EntryPoint{&history->code})].interpreted += history->interpreted_calls();
  }
  std::string text =
      fmt::format("{:>12} {:>12} {:>8} {:>10}  {}\n", "interpreted", "compiled", "versions", "exits", "code");
  for (const auto& [name, row] : ranked(rows_, [](const Row& each) { return each.interpreted + each.compiled; })) {
    const std::string compiled = row.is_uncounted ? "uncounted" : std::to_string(row.compiled);
    text += fmt::format("{:>12} {:>12} {:>8} {:>10}  {}\n", row.interpreted, compiled, row.versions, row.exits, name);
  }
  if (!exits_.empty()) text += fmt::format("\n{:>12}  {}\n", "exits", "where and why");
  for (const auto& [place, count] : ranked(exits_, std::identity())) text += fmt::format("{:>12}  {}\n", count, place);
  std::fputs((text + describe_records()).c_str(), stderr);
}

std::string Report::quote_line(const Origin& origin) {
  const Script& script = origin.context_code->script();
  const auto [file, is_new] = files_.try_emplace(script.absolute_path);
  if (std::ifstream stream(script.absolute_path); is_new) {
    for (std::string line; std::getline(stream, line);) file->second.push_back(line);
  }
  const auto number = static_cast<size_t>(origin.context_code->line_at(origin.context));
  std::string line = number - 1 < file->second.size() ? file->second[number - 1] : "";
  line.erase(0, line.find_first_not_of(" \t"));
  std::string quote;
  for (const char byte : fmt::format("{}:{}: {}", script.path, number, line.substr(0, kLongestQuote))) {
    const char last = quote.empty() ? ' ' : quote.back();
    if ((last == '*' && byte == '/') || (last == '/' && byte == '*') || (last == '?' && byte == '?')) quote += ' ';
    quote += byte >= ' ' && byte <= '~' ? byte : '.';
  }
  return quote;
}

}  // namespace rvm::jit
