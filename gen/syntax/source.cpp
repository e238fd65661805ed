// The table that turns byte offsets into line numbers.
#include "gen/syntax/source.h"

#include <algorithm>

namespace rvm::syntax {

Source::Source(std::string file, std::string_view text, int first_line)
    : file_(std::move(file)), text_(text), first_line_(first_line), line_starts_{0} {
  constexpr size_t kShortLine = 24;
  line_starts_.reserve(text.size() / kShortLine + 1);
  for (size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) {
    line_starts_.push_back(static_cast<Offset>(at + 1));
  }
}

int Source::line_at(Offset offset) const {
  // The compiler asks in nearly the order of the text.
  constexpr int kMostSteps = 4;
  const auto is_later = [&] {
    return recent_index_ + 1 < line_starts_.size() && offset >= line_starts_[recent_index_ + 1];
  };
  for (int steps = 0; steps < kMostSteps && is_later(); ++steps) ++recent_index_;
  if (offset < line_starts_[recent_index_] || is_later()) {
    recent_index_ = std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin() - 1;
  }
  return static_cast<int>(first_line_ + static_cast<long>(recent_index_));
}

std::optional<size_t> Source::indentation_before(Offset offset) const {
  Offset begin = offset;
  while (begin > 0 && (text_[begin - 1] == ' ' || text_[begin - 1] == '\t')) --begin;
  if (begin > 0 && text_[begin - 1] != '\n') return std::nullopt;
  size_t column = 0;
  for (const char blank : text({begin, offset})) column = column_after(column, blank);
  return column;
}

Span Source::line_span(int line) const {
  const size_t index = static_cast<unsigned>(line) - static_cast<unsigned>(first_line_);
  const Offset begin = line_starts_[index];
  Offset end = index + 1 < line_starts_.size() ? line_starts_[index + 1] - 1 : static_cast<Offset>(text_.size());
  if (end > begin && text_[end - 1] == '\r') --end;
  return {begin, end};
}

}  // namespace rvm::syntax
