// Collects diagnostics, and draws errors under the lines that they belong to.
#include "gen/syntax/diagnostics.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "gen/syntax/characters.h"
#include "gen/syntax/outline.h"

namespace rvm::syntax {
namespace {

constexpr size_t kMostErrors = 20;
constexpr int kContextLines = 2;
constexpr Offset kLongestWholeLine = 200;
constexpr Offset kExcerptMargin = 32;

bool is_continuation_byte(char c) { return (c & 0xC0) == 0x80; }

size_t width_of(std::string_view text) { return text.size() - std::ranges::count_if(text, is_continuation_byte); }

// The part of a line that is shown: all of it, unless it is very long.
Span excerpt(const Source& source, Span line, Offset focus) {
  if (line.end - line.begin <= kLongestWholeLine) return line;
  focus = std::min(focus, line.end);
  Span shown{focus - std::min(focus - line.begin, kExcerptMargin), std::min(line.end, focus + 2 * kExcerptMargin)};
  while (shown.begin > line.begin && is_continuation_byte(source.text()[shown.begin])) --shown.begin;
  while (shown.end < line.end && is_continuation_byte(source.text()[shown.end])) ++shown.end;
  return shown;
}

// Bytes that are not UTF-8 would make the whole message an invalid string.
std::string printable(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const size_t length = character_length(CharacterSet::Utf8, text);
    out += length == 0 ? "?" : text.substr(0, length);
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return out;
}

std::string render_line(const Source& source, int number, size_t gutter, const std::vector<Error>& errors) {
  const Span line = source.line_span(number);
  const auto is_here = [&](const Error& error) { return source.line_at(error.span.begin) == number; };
  const auto first = std::ranges::find_if(errors, is_here);
  const Span shown = excerpt(source, line, first == errors.end() ? line.begin : first->span.begin);
  const std::string_view cut_before = shown.begin > line.begin ? "... " : "";
  std::string out = fmt::format("{} {:>{}} | {}{}{}\n", first == errors.end() ? ' ' : '>', number, gutter, cut_before,
                                printable(source.text(shown)), shown.end < line.end ? " ..." : "");
  for (auto error = first; error != errors.end() && is_here(*error); ++error) {
    const Offset begin = std::min(error->span.begin, shown.end);
    const Offset end = std::clamp(error->span.end, begin, shown.end);
    const std::string indent(cut_before.size() + width_of(source.text({shown.begin, begin})), ' ');
    const std::string underline(std::max<size_t>(width_of(source.text({begin, end})), 1) - 1, '~');
    out += fmt::format("  {:{}} | {}^{} {}\n", "", gutter, indent, underline, printable(error->message));
  }
  return out;
}

}  // namespace

void Diagnostics::error(Span span, std::string message) {
  const auto size = static_cast<Offset>(source_.text().size());
  span = {std::min(span.begin, size), std::min(span.end, size)};
  has_errors_ = true;
  if (outline_) return outline_->remark(Remark::Kind::Error, span, std::move(message));
  const auto is_later = [&](const Error& other) { return other.span.begin > span.begin; };
  errors_.insert(std::ranges::find_if(errors_, is_later), {span, std::move(message)});
  if (errors_.size() >= kMostErrors) throw Abandoned{};
}

void Diagnostics::fail(Span span, std::string message) {
  error(span, std::move(message));
  throw Abandoned{};
}

void Diagnostics::fail_or_go_on(Span span, std::string message) {
  error(span, std::move(message));
  if (!outline_) throw Abandoned{};
}

void Diagnostics::warn(Span span, std::string message) {
  if (outline_) return outline_->remark(Remark::Kind::Warning, span, std::move(message));
  warnings_.push_back({source_.line_at(span.begin), std::move(message), false});
}

void Diagnostics::warn_if_verbose(Span span, std::string message) {
  if (outline_) return outline_->remark(Remark::Kind::VerboseWarning, span, std::move(message));
  warnings_.push_back({source_.line_at(span.begin), std::move(message), true});
}

std::string Diagnostics::render_errors() const {
  if (errors_.empty()) return {};
  const bool ends_with_newline = source_.text().ends_with('\n');
  const int last_line = source_.last_line() - (ends_with_newline ? 1 : 0);
  std::set<int> lines;
  for (const Error& error : errors_) {
    const int line = source_.line_at(error.span.begin);
    lines.insert(line);
    for (int distance = 1; distance <= kContextLines; ++distance) {
      if (line - source_.first_line() >= distance) lines.insert(line - distance);
      if (last_line - line >= distance) lines.insert(line + distance);
    }
  }
  const size_t gutter = std::to_string(*lines.rbegin()).size();
  // An opening that was left unclosed only explains the end of the text.
  const bool ends_early = errors_.size() == 2 && errors_.back().message.starts_with("unexpected end-of-input");
  const Error& cause = ends_early ? errors_.back() : errors_.front();
  std::string out = fmt::format("{}:{}: syntax error{} found\n", source_.file(), source_.line_at(cause.span.begin),
                                errors_.size() > 1 ? "s" : "");
  for (const int line : lines) {
    if (line != *lines.begin() && !lines.contains(line - 1)) out += fmt::format("  {:~>{}}\n", "", gutter + 4);
    out += render_line(source_, line, gutter, errors_);
  }
  return out;
}

std::string Diagnostics::render(const Warning& warning) const {
  return fmt::format("{}:{}: warning: {}\n", source_.file(), warning.line, warning.message);
}

}  // namespace rvm::syntax
