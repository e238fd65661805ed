// What lies between tokens: white space, continued lines, comments (magic ones too), `=begin` and `__END__`.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "gen/syntax/lexer.h"

namespace rvm::syntax {
namespace {

std::string_view trim(std::string_view text, std::string_view characters = " \t\r") {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
  return text.substr(0, text.find_last_not_of(characters) + 1);
}

}  // namespace

// Stops at the next token, which is a line break if that ends a statement.
void Lexer::skip_layout() {
  bool skips_newlines =
      state_ == LexState::Dot || state_ == LexState::Name || (expects_operand() && state_ != LexState::Optional);
  while (true) {
    Offset end = position_;
    while (at(end) == ' ') ++end;
    position_ = end;
    const char c = peek();
    const bool starts_line = position_ == start_ || at(position_ - 1) == '\n';
    if (c == '\n') {
      if (!skips_newlines && !next_line_continues()) return;
      skips_newlines = true;
      if (outline_) outline_layout(TokenKind::IgnoredNewline, position_ + 1);
      pass_newline();
    } else if (is_space(c)) {
      if (c == '\r' && peek(1) != '\n') {
        tree_.diagnostics.warn({position_, position_ + 1},
                               "encountered \\r in middle of line, treated as a mere space");
      }
      ++position_;
    } else if (c == '#') {
      skip_comment();
    } else if (c == '\\' && newline_length(position_ + 1) > 0) {
      if (outline_) outline_layout(TokenKind::Space, position_ + 1 + newline_length(position_ + 1));
      ++position_;
      pass_newline();
    } else if (c == '=' && starts_line && has_word_at(position_, "=begin")) {
      skip_embedded_document();
    } else if (c != '_' || !starts_line || !accept_data_marker()) {
      return;
    }
  }
}

void Lexer::skip_comment() {
  const Span comment{position_, line_end(position_)};
  if (!seen_token_) read_encoding_comment(comment);
  read_magic_comment(comment);
  if (outline_) outline_layout(TokenKind::Comment, comment.end + 1);
  position_ = comment.end;
}

void Lexer::skip_embedded_document() {
  const Offset begin = position_;
  do {
    if (outline_) {
      outline_layout(position_ == begin ? TokenKind::DocumentBegin : TokenKind::Document, line_end(position_) + 1);
    }
    position_ = line_end(position_);
    if (at_end()) tree_.diagnostics.fail({begin, line_end(begin)}, "embedded document meets end of file");
    ++position_;
  } while (!has_word_at(position_, "=end"));
  if (outline_) outline_layout(TokenKind::DocumentEnd, line_end(position_) + 1);
  position_ = line_end(position_);
}

bool Lexer::accept_data_marker() {
  constexpr std::string_view kMarker = "__END__";
  const Offset end = position_ + kMarker.size();
  if (!rest().starts_with(kMarker) || (end < text_.size() && newline_length(end) == 0)) return false;
  tree_.data_offset = end + newline_length(end);
  if (outline_) outline_layout(TokenKind::DataMarker, *tree_.data_offset);
  text_ = text_.substr(0, position_);
  return true;
}

// A line that starts with a dot or a logical operator carries on from the last one, across any comment lines.
bool Lexer::next_line_continues() const {
  Offset next = heredocs_end_ ? heredocs_end_ : position_ + 1;
  while (true) {
    while (is_space(at(next)) && at(next) != '\n') ++next;
    if (at(next) != '#') break;
    next = line_end(next) + 1;
  }
  const auto is_keyword = [&](std::string_view word) {
    return text_.substr(next).starts_with(word) && !is_name_part(at(next + word.size())) &&
           !is_one_of(at(next + word.size()), "?!:");
  };
  switch (at(next)) {
    case '.': return at(next + 1) != '.';
    case '&': return at(next + 1) == '.' || at(next + 1) == '&';
    case '|': return at(next + 1) == '|';
    case 'a': return is_keyword("and");
    case 'o': return is_keyword("or");
    default: return false;
  }
}

void Lexer::pass_newline() {
  position_ += newline_length(position_);
  if (!heredocs_end_) return;
  if (outline_) {
    outline_->add_content(position_, true);  // Between tokens, the line break has been noted already.
    outline_->move_to(heredocs_end_);
  }
  position_ = std::exchange(heredocs_end_, 0);
}

// Either `# key: value`, or `# -*- key: value; key: value -*-`.
void Lexer::read_magic_comment(Span comment) {
  std::string_view settings = tree_.source.text(comment).substr(1);
  if (settings.find(':') == std::string_view::npos) return;
  const size_t open = settings.find("-*-");
  const size_t close = open == std::string_view::npos ? open : settings.find("-*-", open + 3);
  const bool is_list = close != std::string_view::npos;
  if (is_list) settings = settings.substr(open + 3, close - open - 3);
  while (!settings.empty()) {
    const std::string_view setting = settings.substr(0, is_list ? settings.find(';') : settings.size());
    settings.remove_prefix(std::min(setting.size() + 1, settings.size()));
    const size_t colon = setting.find(':');
    if (colon == std::string_view::npos) continue;
    apply_magic_comment(comment, trim(setting.substr(0, colon)), trim(setting.substr(colon + 1), " \t\r\""));
  }
}

void Lexer::apply_magic_comment(Span comment, std::string_view spelling, std::string_view value) {
  if (spelling.find(' ') != std::string_view::npos) return;  // Most comments with a colon are prose.
  std::string key(spelling);
  std::ranges::replace(key, '-', '_');
  if (equals_ignoring_case(key, "warn_indent")) tree_.checks_indentation = equals_ignoring_case(value, "true");
  if (equals_ignoring_case(key, "shareable_constant_value")) check_sharing_comment(comment, std::string(value));
  if (!equals_ignoring_case(key, "frozen_string_literal") || value.find(' ') != std::string_view::npos) return;
  if (seen_token_) {
    tree_.diagnostics.warn_if_verbose(comment, "'frozen_string_literal' is ignored after any tokens");
  } else if (equals_ignoring_case(value, "true") || equals_ignoring_case(value, "false")) {
    tree_.frozen_string_literal = equals_ignoring_case(value, "true");
  } else {
    tree_.diagnostics.warn_if_verbose(comment, fmt::format("invalid magic comment value for {}: {}", key, value));
  }
}

// It only matters to Ractors.
void Lexer::check_sharing_comment(Span comment, std::string value) {
  std::ranges::replace(value, '-', '_');
  constexpr std::string_view kValues[] = {"none", "literal", "experimental_everything", "experimental_copy"};
  if (!tree_.source.indentation_before(comment.begin)) {
    tree_.diagnostics.warn_if_verbose(comment, "'shareable_constant_value' is ignored unless in comment-only line");
  } else if (std::ranges::count(kValues, value) == 0) {
    tree_.diagnostics.warn_if_verbose(comment, fmt::format("invalid value for shareable_constant_value: {}", value));
  }
}

// `coding: name` or `coding=name`, anywhere in a comment on the first line, or on the second after `#!`.
void Lexer::read_encoding_comment(Span comment) {
  const int line = tree_.source.line_at(comment.begin) - tree_.source.first_line();
  if (line != (text_.starts_with("#!") ? 1 : 0)) return;
  constexpr std::string_view kKey = "coding";
  for (std::string_view text = tree_.source.text(comment); !text.empty(); text.remove_prefix(1)) {
    if (!equals_ignoring_case(text.substr(0, kKey.size()), kKey)) continue;
    std::string_view name = trim(text.substr(kKey.size()));
    if (!name.starts_with(':') && !name.starts_with('=')) continue;
    name = trim(name.substr(1), " \t\"");
    const auto ends_name = [](char c) { return !is_name_part(c) && c != '-' && c != '.'; };
    name = name.substr(0, std::ranges::find_if(name, ends_name) - name.begin());
    name = trim(name, ".");  // ANSI_X3.4-1968 has a dot, but one at the end closes a sentence.
    for (const std::string_view line_ending : {"-unix", "-dos", "-mac"}) {
      if (name.ends_with(line_ending) && !equals_ignoring_case(name, "utf8-mac"))
        name.remove_suffix(line_ending.size());
    }
    if (name.empty()) return;
    tree_.encoding = name;
    character_set_ = character_set_of(name);
    return;
  }
}

Offset Lexer::line_end(Offset from) const {
  return static_cast<Offset>(std::min(text_.find('\n', from), text_.size()));
}

Offset Lexer::newline_length(Offset offset) const {
  if (at(offset) == '\n') return 1;
  return at(offset) == '\r' && at(offset + 1) == '\n' ? 2 : 0;
}

bool Lexer::has_word_at(Offset offset, std::string_view word) const {
  const Offset end = offset + word.size();
  return text_.substr(offset).starts_with(word) &&
         (is_space(at(end)) || at(end) == '\0' || is_one_of(at(end), "\x04\x1a"));
}

}  // namespace rvm::syntax
