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

void Report::note_interpreted(CodeRecord& record) {
  if (!settings_.profile) return;
  heap::pin(record);
  records_.push_back(&record);
}

void Report::note_unit(const Unit& unit) {
  if (!settings_.profile || unit.table == nullptr) return;
  Row& row = rows_[unit.name];
  row.compiled += unit.calls();
  ++row.versions;
  for (const Exit& exit : unit.exits.exits) {
    if (exit.count == 0 || exit.reason == ExitReason::LoopEnd) continue;
    const Code& code = *exit.origin.context_code;
    row.exits += exit.count;
    exits_[fmt::format("{}:{}: {}", code.script().path, code.line_at(exit.origin.context), describe(exit.reason))] +=
        exit.count;
  }
}

void Report::print_profile() {
  if (!settings_.profile) return;
  for (const CodeRecord* record : records_) {
    const int64_t since_last_sample =
        record->code.compiled != nullptr ? 0 : record->calls.wound_to - record->code.countdown;
    rows_[describe(EntryPoint{&record->code})].interpreted +=
        record->calls.total + std::max<int64_t>(since_last_sample, 0);
  }
  std::string text =
      fmt::format("{:>12} {:>12} {:>8} {:>10}  {}\n", "interpreted", "compiled", "versions", "exits", "code");
  for (const auto& [name, row] : ranked(rows_, [](const Row& each) { return each.interpreted + each.compiled; })) {
    text +=
        fmt::format("{:>12} {:>12} {:>8} {:>10}  {}\n", row.interpreted, row.compiled, row.versions, row.exits, name);
  }
  if (!exits_.empty()) text += fmt::format("\n{:>12}  {}\n", "exits", "where and why");
  for (const auto& [place, count] : ranked(exits_, std::identity())) text += fmt::format("{:>12}  {}\n", count, place);
  std::fputs(text.c_str(), stderr);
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
