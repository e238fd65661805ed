// Regular expressions and their matches. Offsets are in bytes.
#pragma once

#include <memory>

#include "runtime/core/encoding/text.h"
#include "runtime/core/regexp/pattern/options.h"

namespace rvm {

namespace stack {
struct Literal;
struct RegexpReport;
}  // namespace stack

namespace pattern {
class Matcher;
struct NamedGroup;
}  // namespace pattern

class MatchData;

// The start and end of each group of a match, -1 for a group that took no part. Empty if nothing matched. They are
// valid until the next search.
using Offsets = std::span<const int>;

class Regexp : public Native {
 public:
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "Regexp";
  enum Option : uint8_t {
    kIgnoreCase = pattern::kIgnoreCase,
    kExtended = pattern::kExtended,
    kMultiline = pattern::kMultiline,
    kFixedEncoding = 16,
    kNoEncoding = 32,
  };
  static constexpr int kMatchingOptions = kIgnoreCase | kExtended | kMultiline;
  static constexpr int kAllOptions = kMatchingOptions | kFixedEncoding | kNoEncoding;
  using Mode = pattern::Mode;

  static Regexp& make(String& source, int options);
  void initialise(String& text, int new_options);  // Raises RegexpError.
  void check_initialised() const;
  void give_warnings() const;  // About doubtful parts of the pattern. For a literal, the compiler does this.
  void trace(Tracer& tracer) const { tracer.mark(source); }

  // None of these sets $~. The bytes before `origin` are taken for absent.
  Offsets find(String& subject, long from, Mode mode = Mode::Forwards, long origin = 0);
  // The match refers to `subject` itself, so a program may see it only if that is frozen.
  MatchData* search(String& subject, long from, Mode mode = Mode::Forwards);
  bool matches(String& subject, long from) { return !find(subject, from).empty(); }

  pattern::Matcher& matcher() const;  // For its own encoding.
  const std::vector<pattern::NamedGroup>& named_groups() const;
  bool has_names() const;
  Array& names() const;

  String* source = nullptr;
  int options = 0;
  EncodingId encoding = EncodingId::Binary;
  double timeout = 0;  // In seconds; 0 is none.
  static double default_timeout;

 private:
  const std::shared_ptr<pattern::Matcher>& matcher_for(String& subject);
  bool run_patiently(std::shared_ptr<pattern::Matcher> matcher, String& subject, long from, Mode mode, long origin);

  std::shared_ptr<pattern::Matcher> matcher_;
  std::shared_ptr<pattern::Matcher> foreign_matcher_;  // For the other encoding that it last met.
};

class MatchData : public Native {
 public:
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "MatchData";

  // `pattern` is a Regexp, or the String that was found.
  static MatchData& make(Value pattern, String& subject, int group_count);
  void trace(Tracer& tracer) const;

  Regexp& regexp();
  long last_matched_group() const;  // -1 if none but the whole did.
  bool has_group(long group) const { return group >= 0 && group < group_count && offsets[2 * group] >= 0; }
  long begin(long group = 0) const { return offsets[2 * group]; }
  long end(long group = 0) const { return offsets[2 * group + 1]; }
  Span span(long group = 0) const { return {begin(group), end(group) - begin(group)}; }
  Value group(long number) const;           // Counts from the end if negative; nil if it did not match.
  int find_group(std::string_view name);    // -1 if there is none of this name.
  long group_number(Value number_or_name);  // Raises IndexError for an unknown name.
  Array& groups(int first) const;
  String& before() const { return subject->slice(0, begin()); }
  String& after() const { return substring_from(*subject, end()); }

  Field pattern;
  String* subject = nullptr;
  int group_count = 0;
  int* offsets = inline_offsets;
  int inline_offsets[8];
};

String& frozen_copy(String& string);  // The String itself, if it is frozen.
// Searches, and sets $~.
MatchData* search_and_remember(Regexp& regexp, String& subject, long from, Regexp::Mode mode = Regexp::Mode::Forwards);
String& describe_regexp(String& source, int options);  // As Regexp#inspect.
String& quote_regexp(String& text);
Regexp& to_pattern(Value pattern);                    // A Regexp, or one compiled from a String.
Value match_position(Regexp& regexp, Value subject);  // Regexp#=~

Value make_interpolated_regexp(Array& parts, long options);
bool is_valid_pattern(std::string_view source, EncodingId encoding, int options);
// For CompileOptions::check_regexp.
std::vector<std::string> names_of_groups(std::string_view source, std::string_view encoding, bool is_extended);
stack::RegexpReport check_regexp_literal(const stack::Literal& literal, bool is_part);

}  // namespace rvm
