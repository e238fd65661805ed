// File.fnmatch, and the pieces that Dir.glob is built from.
#include "runtime/core/file/file_matching.h"

#include <utf8proc.h>

#include <algorithm>

#include "runtime/core/file/file_area.h"
#include "runtime/core/io/system.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

constexpr size_t kNone = std::string_view::npos;

class Matcher {
 public:
  Matcher(int flags, EncodingId encoding) : flags_(flags), encoding_(encoding) {}

  bool matches(std::string_view pattern, std::string_view path) const {
    if (!has(kPathname)) return matches_name(pattern, path);
    check_stack_depth();
    const size_t slash = path.find('/');
    if (pattern.starts_with("**/")) {
      while (pattern.starts_with("**/**/")) pattern.remove_prefix(3);
      if (matches(pattern.substr(3), path)) return true;
      return slash != kNone && (has(kDotMatch) || !path.starts_with('.')) && matches(pattern, path.substr(slash + 1));
    }
    const size_t end = end_of_name(pattern);
    if ((end == kNone) != (slash == kNone) || !matches_name(pattern.substr(0, end), path.substr(0, slash))) {
      return false;
    }
    return end == kNone || matches(pattern.substr(end + 1), path.substr(slash + 1));
  }

 private:
  bool has(MatchFlag flag) const { return (flags_ & flag) != 0; }

  uint32_t take(std::string_view& text) const {
    const Character character = decode_character(text, encoding_);
    text.remove_prefix(character.length);
    const bool folds = has(kCaseFold) && (character.code < 0x80 || is_unicode(encoding_));
    return folds ? utf8proc_tolower(static_cast<int32_t>(character.code)) : character.code;
  }

  uint32_t take_literal(std::string_view& pattern) const {
    if (pattern.size() > 1 && pattern[0] == '\\' && !has(kNoEscape)) pattern.remove_prefix(1);
    return take(pattern);
  }

  bool matches_class(std::string_view& pattern, uint32_t code) const {
    const bool negated = pattern.starts_with('!') || pattern.starts_with('^');
    if (negated) pattern.remove_prefix(1);
    bool found = false;
    while (!pattern.empty() && pattern[0] != ']') {
      const uint32_t first = take_literal(pattern);
      uint32_t last = first;
      if (pattern.size() > 1 && pattern[0] == '-' && pattern[1] != ']') {
        last = take_literal(pattern = pattern.substr(1));
      }
      found |= code == first || code == last || (code > first && code < last);
    }
    if (pattern.empty()) return false;
    pattern.remove_prefix(1);
    return found != negated;
  }

  bool matches_character(std::string_view& pattern, std::string_view& name) const {
    const uint32_t code = take(name);
    const char next = pattern[0];
    if (next != '?' && next != '[') return take_literal(pattern) == code;
    pattern.remove_prefix(1);
    return next == '?' || matches_class(pattern, code);
  }

  // Only the latest star ever has to take more, so this is quadratic at worst.
  bool matches_name(std::string_view pattern, std::string_view name) const {
    if (!has(kDotMatch) && name.starts_with('.') && !pattern.starts_with('.') && !pattern.starts_with("\\.")) {
      return false;
    }
    std::optional<std::string_view> after_star;
    std::string_view unclaimed;
    while (!name.empty()) {
      if (pattern.starts_with('*')) {
        after_star = pattern = pattern.substr(1);
        unclaimed = name;
      } else if (pattern.empty() || !matches_character(pattern, name)) {
        if (!after_star) return false;
        take(unclaimed);
        pattern = *after_star;
        name = unclaimed;
      }
    }
    return pattern.find_first_not_of('*') == kNone;
  }

  int flags_;
  EncodingId encoding_;
};

void add_choices(const std::string& pattern, bool escapes, std::vector<std::string>& results) {
  check_stack_depth();
  std::vector<size_t> marks;  // The first opening brace, its commas and its closing brace.
  int depth = 0;
  for (size_t index = 0; index < pattern.size() && (marks.empty() || depth > 0); ++index) {
    const char byte = pattern[index];
    if ((byte == '{' && ++depth == 1) || (byte == ',' && depth == 1) || (byte == '}' && depth > 0 && --depth == 0)) {
      marks.push_back(index);
    }
    if (byte == '\\' && escapes) ++index;
  }
  if (marks.empty()) results.push_back(pattern);
  for (size_t part = 1; part < marks.size() && depth == 0; ++part) {
    const std::string choice = pattern.substr(marks[part - 1] + 1, marks[part] - marks[part - 1] - 1);
    add_choices(pattern.substr(0, marks.front()) + choice + pattern.substr(marks.back() + 1), escapes, results);
  }
}

bool matches_file_name(String& pattern, Value given, std::optional<Value> options) {
  const int flags = options ? to_int32(*options) : 0;
  String& path = to_path(given);
  if (pattern.view().find('\0') != kNone) raise_error(classes.ArgumentError, "string contains null byte");
  const auto matches = [&](String& choice) {
    const std::optional<EncodingId> encoding = compatible_encoding(choice, path);
    return encoding && matches_pattern(choice.view(), path.view(), flags, *encoding);
  };
  if ((flags & kBraces) == 0) return matches(pattern);
  return std::ranges::any_of(expand_braces(std::string(pattern.view()), flags), [&](const std::string& choice) {
    return matches(String::make(choice, pattern.encoding()));
  });
}

}  // namespace

bool matches_pattern(std::string_view pattern, std::string_view path, int flags, EncodingId encoding) {
  return Matcher(flags, encoding).matches(pattern, path);
}

std::vector<std::string> expand_braces(const std::string& pattern, int flags) {
  std::vector<std::string> choices;
  add_choices(pattern, (flags & kNoEscape) == 0, choices);
  return choices;
}

size_t end_of_name(std::string_view pattern) {
  const size_t slash = pattern.find('/');
  const size_t open = pattern.find('[');
  const bool opens = open < slash && (open == 0 || pattern[open - 1] != '\\');
  const size_t close = opens ? pattern.find(']', open) : kNone;
  return close != kNone && close > slash ? pattern.find('/', close) : slash;
}

void define_file_matching() {
  ClassBuilder constants(define_module(*classes.File, "Constants"));
  const std::pair<const char*, int> flags[] = {{"FNM_NOESCAPE", kNoEscape}, {"FNM_PATHNAME", kPathname},
                                               {"FNM_DOTMATCH", kDotMatch}, {"FNM_CASEFOLD", kCaseFold},
                                               {"FNM_EXTGLOB", kBraces},    {"FNM_SYSCASE", 0},
                                               {"FNM_SHORTNAME", 0}};
  for (const auto& [name, number] : flags) constants.constant(name, Value::fixnum(number));
  ClassBuilder(classes.IO).include(&constants.module());
  ClassBuilder file(classes.File);
  file.singleton_function("fnmatch", matches_file_name);
  file.singleton_function("fnmatch?", matches_file_name);
}

}  // namespace rvm
