// sub, gsub and scan.
#include <algorithm>

#include "runtime/core/collection/enumerator.h"
#include "runtime/core/regexp/regexp.h"
#include "runtime/core/string/string_area.h"
#include "runtime/core/string/string_methods.h"
#include "runtime/interp/activations.h"
#include "runtime/object/hash.h"

namespace rvm {
namespace {

// The successive matches of a Regexp or a String.
class Matches {
 public:
  Matches(String& text, Value pattern) : pattern_(pattern), subject_(frozen_copy(text)) {
    if (pattern.is<Regexp>()) return;
    String* string = try_to_string(pattern);
    if (string == nullptr) raise_wrong_type(pattern, "Regexp");
    pattern_ = code_range(*string) == CodeRange::Broken ? Value(Regexp::make(quote_regexp(*string), 0)) : *string;
  }

  // The same MatchData serves again, unless the program has had a chance to see it.
  MatchData* next() {
    int found[2];
    const Offsets offsets = from_ < 0 ? Offsets() : find(found);
    if (offsets.empty()) return nullptr;
    if (last_ == nullptr || std::exchange(shown_, false)) {
      last_ = &MatchData::make(pattern_, subject_, static_cast<int>(offsets.size() / 2));
    }
    std::ranges::copy(offsets, last_->offsets);
    from_ = offsets[0] == offsets[1] ? skip_characters(subject_, offsets[1], 1) : offsets[1];
    return last_;
  }

  String& subject() const { return subject_; }

  void remember_last() {
    shown_ = true;
    set_last_match(Value::or_nil(last_));
  }

 private:
  Offsets find(int (&found)[2]) {
    if (auto* regexp = pattern_.try_as<Regexp>()) return regexp->find(subject_, from_);
    found[0] = static_cast<int>(find_string(subject_, pattern_.as<String>(), from_));
    found[1] = static_cast<int>(found[0] + pattern_.as<String>().byte_count());
    return found[0] < 0 ? Offsets() : found;
  }

  Value pattern_;
  String& subject_;
  MatchData* last_ = nullptr;
  bool shown_ = false;
  long from_ = 0;
};

void append_part(String& result, String& source, Span span) {
  if (result.encoding() == source.encoding()) return result.append(source.view().substr(span.start, span.count));
  append_string(result, substring(source, span));
}

// Appends what the escape at the start of `rest`, which follows a backslash, stands for. Gives its length, or 0.
size_t append_reference(String& result, MatchData& match, std::string_view rest) {
  String& subject = *match.subject;
  const auto append_group = [&](long group) {
    if (match.has_group(group)) append_part(result, subject, match.span(group));
  };
  switch (rest[0]) {
    case '0':
    case '&': append_group(0); return 1;
    case '`': append_part(result, subject, {0, match.begin()}); return 1;
    case '\'': append_part(result, subject, {match.end(), subject.byte_count() - match.end()}); return 1;
    case '+': append_group(match.last_matched_group()); return 1;
    case '\\': result.append("\\"); return 1;
    default: break;
  }
  if (is_digit(rest[0])) {
    if (match.group_count > 1 && !match.regexp().has_names()) append_group(rest[0] - '0');
    return 1;
  }
  if (!rest.starts_with("k<")) return 0;
  const size_t close = rest.find('>');
  if (close == std::string_view::npos) raise_error(classes.RuntimeError, "invalid group name reference format");
  append_group(match.group_number(String::make(rest.substr(2, close - 2), match.regexp().encoding)));
  return close + 1;
}

void append_expanded(String& result, String& replacement, MatchData& match) {
  const std::string_view text = replacement.view();
  size_t start = 0;
  for (size_t slash = 0; (slash = text.find('\\', slash)) < text.size() - 1 && !text.empty();) {
    if (!is_character_boundary(replacement, static_cast<long>(slash))) {
      ++slash;
      continue;
    }
    append_part(result, replacement, {static_cast<long>(start), static_cast<long>(slash - start)});
    const size_t length = append_reference(result, match, text.substr(slash + 1));
    start = length == 0 ? slash : slash + 1 + length;
    slash += 1 + std::max<size_t>(length, 1);
  }
  append_part(result, replacement, {static_cast<long>(start), static_cast<long>(text.size() - start)});
}

// Null if nothing matches.
String* substituted(String& self, Values arguments, Block block, bool all) {
  if (arguments.size() != 2 && !(arguments.size() == 1 && block)) raise_argument_count(arguments.size(), 1, 2);
  Hash* table = arguments.size() == 2 && !arguments[1].is<String>() ? try_to_hash(arguments[1]) : nullptr;
  String* replacement = arguments.size() == 2 && table == nullptr ? &to_string(arguments[1]) : nullptr;
  Matches matches(self, arguments[0]);
  String& subject = matches.subject();
  String* result = nullptr;
  long copied = 0;
  while (MatchData* match = result == nullptr || all ? matches.next() : nullptr) {
    if (result == nullptr) result = &String::with_capacity(subject.byte_count() + 16, subject.encoding());
    append_part(*result, subject, {copied, match->begin() - copied});
    copied = match->end();
    if (replacement != nullptr) {
      append_expanded(*result, *replacement, *match);
      continue;
    }
    if (table == nullptr || !table->default_proc().is_nil()) matches.remember_last();
    String& text = stringify(table != nullptr ? table->get(match->group(0)) : block(match->group(0)));
    if (self.byte_count() != subject.byte_count()) raise_error(classes.RuntimeError, "string modified");
    append_string(*result, text);
  }
  matches.remember_last();
  if (result != nullptr) append_part(*result, subject, {copied, subject.byte_count() - copied});
  return result;
}

template <bool kAll>
Value substitute(String& self, Values arguments, Block block) {
  if (kAll && arguments.size() == 1 && !block) return make_enumerator(self, "gsub"_sym, arguments);
  String* result = substituted(self, arguments, block, kAll);
  return result != nullptr ? *result : self.copy();
}

template <bool kAll>
Value substitute_in_place(String& self, Values arguments, Block block) {
  check_writable(self);
  if (kAll && arguments.size() == 1 && !block) return make_enumerator(self, "gsub!"_sym, arguments);
  String* result = substituted(self, arguments, block, kAll);
  if (result == nullptr) return Value::nil();
  check_writable(self);
  self.replace(*result);
  return self;
}

Value scan(String& self, Value pattern, Block block) {
  Matches matches(self, pattern);
  if (code_range(self) == CodeRange::Broken) raise_invalid_bytes(self.encoding());
  Array& results = Array::make();
  while (const MatchData* match = matches.next()) {
    const Value found = match->group_count == 1 ? match->group(0) : match->groups(1);
    if (!block) {
      results.push(found);
      continue;
    }
    matches.remember_last();
    block(found);
    if (self.byte_count() != matches.subject().byte_count()) raise_error(classes.RuntimeError, "string modified");
  }
  matches.remember_last();
  return block ? Value(self) : Value(results);
}

}  // namespace

void define_string_substitution(ClassBuilder& string) {
  string.method("sub", substitute<false>);
  string.method("gsub", substitute<true>);
  string.method("sub!", substitute_in_place<false>);
  string.method("gsub!", substitute_in_place<true>);
  string.method("scan", scan);
}

}  // namespace rvm
