// A program's text, and positions in it.
//
// Offsets count bytes. Lines count from `first_line`, which an eval may set to any number.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rvm::syntax {

using Offset = uint32_t;

// The bytes from `begin` up to, but not including, `end`.
struct Span {
  Offset begin = 0;
  Offset end = 0;
};

// The column after a space or a tab.
inline size_t column_after(size_t column, char blank) {
  constexpr size_t kTabWidth = 8;
  return blank == '\t' ? (column / kTabWidth + 1) * kTabWidth : column + 1;
}

class Source {
 public:
  Source(std::string file, std::string_view text, int first_line);

  const std::string& file() const { return file_; }
  std::string_view text() const { return text_; }
  std::string_view text(Span span) const { return text_.substr(span.begin, span.end - span.begin); }

  int first_line() const { return first_line_; }
  int last_line() const { return line_at(static_cast<Offset>(text_.size())); }
  int line_at(Offset offset) const;
  // The column of an offset that has only blanks before it on its line.
  std::optional<size_t> indentation_before(Offset offset) const;
  // A line without its line break.
  Span line_span(int line) const;

 private:
  std::string file_;
  std::string_view text_;
  int first_line_;
  std::vector<Offset> line_starts_;
  mutable size_t recent_index_ = 0;  // Most questions are about the same line as the last one.
};

}  // namespace rvm::syntax
