// Syntax errors and warnings, as data and as the text that a user sees.
//
// Errors are kept in the order of their places. Whether a warning is shown is for the caller to decide.
#pragma once

#include <string>
#include <vector>

#include "gen/syntax/source.h"

namespace rvm::syntax {

class Outline;

struct Error {
  Span span;
  std::string message;
};

struct Warning {
  int line;
  std::string message;
  bool verbose_only;
};

class Diagnostics {
 public:
  // Thrown by `fail` to abandon the parse. It never leaves `parse`.
  struct Abandoned {};

  explicit Diagnostics(const Source& source, Outline* outline = nullptr) : source_(source), outline_(outline) {}

  // Records an error that parsing can carry on from, unless there have been too many.
  void error(Span span, std::string message);
  [[noreturn]] void fail(Span span, std::string message);
  // Fails, unless an outline is being made.
  void fail_or_go_on(Span span, std::string message);
  void warn(Span span, std::string message);
  void warn_if_verbose(Span span, std::string message);

  bool has_errors() const { return has_errors_; }
  const std::vector<Error>& errors() const { return errors_; }
  const std::vector<Warning>& warnings() const { return warnings_; }

  // The message of the SyntaxError: file and line, then each faulty line with a caret under it.
  std::string render_errors() const;
  // "file:line: warning: message\n"
  std::string render(const Warning& warning) const;

 private:
  const Source& source_;
  Outline* outline_;
  bool has_errors_ = false;
  std::vector<Error> errors_;
  std::vector<Warning> warnings_;
};

}  // namespace rvm::syntax
