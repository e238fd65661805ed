// Replacing, deleting and counting the characters that belong to a set.
#include <algorithm>
#include <array>

#include "runtime/core/encoding/variants.h"
#include "runtime/core/string/character_set.h"
#include "runtime/core/string/string_area.h"

namespace rvm {
namespace {

// Some codes between the two ends may not be characters.
void add_valid_runs(CharacterList& list, CharacterList::Run run, EncodingId encoding) {
  constexpr uint32_t kLongestChecked = 0x20000;
  const bool has_gaps = !has_one_byte_characters(encoding) && !is_unicode(encoding) && run.last >= 0x80;
  if (!has_gaps || run.last - run.first > kLongestChecked) return list.runs.push_back(run);
  list.runs.push_back({run.first, run.first});
  for (uint32_t code = run.first + 1; code <= run.last; ++code) {
    if (encode_code_point(code, encoding).empty()) continue;
    if (list.runs.back().last + 1 != code) list.runs.push_back({code, code});
    list.runs.back().last = code;
  }
}

}  // namespace

CharacterList::CharacterList(String& text, bool may_negate) {
  boost::container::small_vector<uint32_t, 32> codes;
  for (std::string_view rest = text.view(); !rest.empty();) {
    const Character character = decode_valid_character(rest, text.encoding());
    codes.push_back(character.code);
    rest.remove_prefix(character.length);
  }
  negated = may_negate && codes.size() > 1 && codes[0] == '^';
  for (size_t index = negated ? 1 : 0; index < codes.size(); ++index) {
    if (codes[index] == '\\' && index + 1 < codes.size()) ++index;
    Run run{codes[index], codes[index]};
    if (index + 2 < codes.size() && codes[index + 1] == '-') run.last = codes[index += 2];
    if (run.first > run.last) {
      if (run.first >= 0x80) raise_error(classes.ArgumentError, "invalid range in string transliteration");
      raise_error(classes.ArgumentError, "invalid range \"{:c}-{:c}\" in string transliteration", run.first, run.last);
    }
    add_valid_runs(*this, run, text.encoding());
  }
}

long CharacterList::last_position_of(uint32_t code) const {
  long found = -1;
  long position = 0;
  for (const Run& run : runs) {
    if (code >= run.first && code <= run.last) found = position + code - run.first;
    position += run.last - run.first + 1;
  }
  return found;
}

uint32_t CharacterList::at(long position) const {
  for (const Run& run : runs) {
    if (position <= run.last - run.first) return static_cast<uint32_t>(run.first + position);
    position -= run.last - run.first + 1;
  }
  return runs.back().last;
}

CharacterSet::CharacterSet(String& subject, Values selectors) {
  low_.fill(1);
  for (const Value selector : selectors) {
    String& text = to_string(selector);
    check_compatible(subject, text);
    const CharacterList& list = lists_.emplace_back(text, true);
    std::array<uint8_t, 256> members;
    members.fill(list.negated ? 1 : 0);
    for (const CharacterList::Run& run : list.runs) {
      for (uint32_t code = run.first; code <= run.last && code < members.size(); ++code) {
        members[code] = list.negated ? 0 : 1;
      }
    }
    for (size_t code = 0; code < members.size(); ++code) low_[code] &= members[code];
  }
}

bool CharacterSet::all_contain(uint32_t code) const {
  return std::ranges::all_of(lists_, [&](const CharacterList& list) { return list.contains(code); });
}

namespace {

bool is_one_ascii_character(String& text) { return text.byte_count() == 1 && is_ascii_only(text); }

// Whether an ASCII byte in it is always a character.
bool has_plain_ascii(String& text) {
  return is_self_synchronising(text.encoding()) && code_range(text) != CodeRange::Broken;
}

template <class Visitor>
void each_character(String& string, const Visitor& visit) {
  const std::string_view text = string.view();
  if (is_single_byte(string)) {
    for (const char& byte : text) visit(static_cast<uint8_t>(byte), std::string_view(&byte, 1));
    return;
  }
  for (std::string_view rest = text; !rest.empty();) {
    const Character character = decode_character(rest, string.encoding());
    if (!character.valid) raise_invalid_bytes(string.encoding());
    visit(character.code, rest.substr(0, character.length));
    rest.remove_prefix(character.length);
  }
}

template <class Predicate>
String* keep_if(String& self, const Predicate& keeps) {
  String& result = String::make(self.view(), self.encoding());
  char* const start = result.writable_bytes();
  char* end = start;
  if (is_single_byte(self)) {
    // Without a branch, since which bytes stay is hard to predict.
    for (const char byte : self.view()) {
      *end = byte;
      end += keeps(static_cast<uint8_t>(byte)) ? 1 : 0;
    }
  } else {
    each_character(self, [&](uint32_t code, std::string_view bytes) {
      if (keeps(code)) end = std::copy(bytes.begin(), bytes.end(), end);
    });
  }
  result.resize(end - start);
  return result.byte_count() == self.byte_count() ? nullptr : &result;
}

String* deleted(String& self, Values selectors) {
  if (self.empty()) return nullptr;
  if (selectors.empty()) raise_argument_count(0, 1, kUnlimited);
  const CharacterSet set(self, selectors);
  return keep_if(self, [&](uint32_t code) { return !set.contains(code); });
}

String* squeezed(String& self, Values selectors) {
  const CharacterSet set(self, selectors);
  long previous = -1;
  if (selectors.empty()) return keep_if(self, [&](uint32_t code) { return std::exchange(previous, code) != code; });
  return keep_if(self, [&](uint32_t code) { return std::exchange(previous, code) != code || !set.contains(code); });
}

// The fixed length of a block lets the compiler use vector instructions.
long count_byte(std::string_view text, char wanted) {
  constexpr size_t kBlock = 64;
  long total = 0;
  for (; text.size() >= kBlock; text.remove_prefix(kBlock)) {
    uint8_t found = 0;
    for (size_t index = 0; index < kBlock; ++index) found += text[index] == wanted ? 1 : 0;
    total += found;
  }
  return total + std::ranges::count(text, wanted);
}

long count(String& self, Values selectors) {
  if (selectors.empty()) raise_argument_count(0, 1, kUnlimited);
  auto* only = selectors.size() == 1 ? selectors[0].try_as<String>() : nullptr;
  if (only != nullptr && is_one_ascii_character(*only) && has_plain_ascii(self)) {
    return count_byte(self.view(), only->view()[0]);
  }
  const CharacterSet set(self, selectors);
  long total = 0;
  each_character(self, [&](uint32_t code, std::string_view) { total += set.contains(code) ? 1 : 0; });
  return total;
}

// Says what a character becomes, or -1. It remembers the answers for the lowest codes.
class Translation {
 public:
  Translation(const CharacterList& from, const CharacterList& to) : from_(from), to_(to) { known_.fill(0); }

  long operator()(uint32_t code) {
    if (code >= known_.size()) return look_up(code);
    if (known_[code] == 0) {
      known_[code] = 1;
      answers_[code] = look_up(code);
    }
    return answers_[code];
  }

 private:
  long look_up(uint32_t code) const {
    const long position = from_.last_position_of(code);
    if ((position >= 0) == from_.negated) return -1;
    return from_.negated ? to_.runs.back().last : to_.at(position);
  }

  const CharacterList& from_;
  const CharacterList& to_;
  std::array<uint8_t, 256> known_;
  std::array<long, 256> answers_;
};

void append_character(String& result, uint32_t code) {
  const auto byte = static_cast<char>(code);
  if (code < 0x80 && is_ascii_compatible(result.encoding())) return result.append({&byte, 1});
  result.append(encode_code_point(code, result.encoding()));
}

String* translated_bytes(String& self, const CharacterList& from, const CharacterList& to) {
  Translation translation(from, to);
  String& result = String::make(self.view(), self.encoding());
  bool changed = false;
  for (char& byte : std::span(result.writable_bytes(), result.byte_count())) {
    const long target = translation(static_cast<uint8_t>(byte));
    changed |= target >= 0;
    byte = target >= 0 ? static_cast<char>(target) : byte;
  }
  return changed ? &result : nullptr;
}

// A program tends to translate many short texts by the same two lists, which may be long. Valid until the next call.
template <bool kMayNegate>
const CharacterList& remembered_list(String& text) {
  constexpr long kLongestKept = 4096;
  static std::string spelling;
  static EncodingId encoding;
  static std::optional<CharacterList> list;
  if (!list || spelling != text.view() || encoding != text.encoding()) {
    list.emplace(text, kMayNegate);
    spelling = text.byte_count() <= kLongestKept ? text.view() : "";
    encoding = text.encoding();
  }
  return *list;
}

// The commonest case, which needs no lists.
String* replaced_byte(String& self, char from, char to) {
  if (!is_among(from, self.view())) return nullptr;
  String& result = String::make(self.view(), self.encoding());
  for (char& byte : std::span(result.writable_bytes(), result.byte_count())) byte = byte == from ? to : byte;
  result.cache_code_range(self.cached_code_range());
  return &result;
}

template <bool kSqueezes>
String* translated(String& self, String& from_text, String& to_text) {
  if (self.empty()) return nullptr;
  if (to_text.empty()) return deleted(self, {{Value(from_text)}});
  if (!kSqueezes && is_one_ascii_character(from_text) && is_one_ascii_character(to_text) && has_plain_ascii(self)) {
    return replaced_byte(self, from_text.view()[0], to_text.view()[0]);
  }
  const EncodingId first = check_compatible(self, from_text);
  const EncodingId encoding = first == check_compatible(self, to_text) ? first : check_compatible(from_text, to_text);
  if (from_text.empty()) {
    if (code_range(self) == CodeRange::Broken) raise_invalid_bytes(self.encoding());
    return nullptr;
  }
  const CharacterList& from = remembered_list<true>(from_text);
  const CharacterList& to = remembered_list<false>(to_text);
  if (!kSqueezes && is_single_byte(self) && is_single_byte(to_text) && encoding == self.encoding()) {
    return translated_bytes(self, from, to);
  }
  String& result = String::with_capacity(self.byte_count(), encoding);
  long previous = -1;
  const char* copied = self.view().begin();
  Translation translation(from, to);
  each_character(self, [&](uint32_t code, std::string_view bytes) {
    const long target = translation(code);
    if (target >= 0) {
      result.append({std::exchange(copied, bytes.end()), bytes.begin()});
      if (!kSqueezes || target != previous) append_character(result, static_cast<uint32_t>(target));
    }
    previous = target;
  });
  if (copied == self.view().begin()) return nullptr;
  result.append({copied, self.view().end()});
  return &result;
}

}  // namespace

void define_string_translation(ClassBuilder& string) {
  define_rewriting<translated<false>, String&, String&>(string, "tr");
  define_rewriting<translated<true>, String&, String&>(string, "tr_s");
  define_rewriting<deleted, Values>(string, "delete");
  define_rewriting<squeezed, Values>(string, "squeeze");
  string.method("count", count, Effects::Pure);
}

}  // namespace rvm
