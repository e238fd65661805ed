// Class Regexp.
#include "runtime/core/regexp/regexp.h"

#include <algorithm>

#include "runtime/core/regexp/pattern/matcher.h"
#include "runtime/core/regexp/regexp_area.h"
#include "runtime/interp/activations.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/semantics.h"
#include "runtime/interp/warnings.h"
#include "runtime/object/hash.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

Regexp& initialised(Regexp& regexp) {
  regexp.check_initialised();
  return regexp;
}

std::string option_letters(int options) {
  std::string letters;
  if ((options & Regexp::kMultiline) != 0) letters += 'm';
  if ((options & Regexp::kIgnoreCase) != 0) letters += 'i';
  if ((options & Regexp::kExtended) != 0) letters += 'x';
  return letters;
}

int option_of(char letter) {
  if (letter == 'm') return Regexp::kMultiline;
  if (letter == 'i') return Regexp::kIgnoreCase;
  return letter == 'x' ? Regexp::kExtended : 0;
}

int parse_options(Value options) {
  if (options.is_fixnum()) return static_cast<int>(options.as_fixnum() & Regexp::kAllOptions);
  if (!options.truthy()) return 0;
  if (String* letters = try_to_string(options)) {
    int bits = 0;
    for (const char letter : letters->view()) {
      if (option_of(letter) == 0) raise_error(classes.ArgumentError, "unknown regexp option: {}", letters->view());
      bits |= option_of(letter);
    }
    return bits;
  }
  if (!options.is_true()) warn_verbose(fmt::format("expected true or false as ignorecase: {}", inspect(options)));
  return Regexp::kIgnoreCase;
}

double parse_timeout(Value seconds) {
  if (seconds.is_nil() || seconds.is_unset()) return 0;
  const double number = to_double(seconds);
  if (number <= 0) raise_error(classes.ArgumentError, "invalid timeout: {}", inspect(seconds));
  return std::min(number, static_cast<double>(UINT64_MAX) / 1e9);
}

std::optional<double> timeout_value(double seconds) { return seconds > 0 ? std::optional(seconds) : std::nullopt; }

Regexp& initialize(Regexp& self, Value source, std::optional<Value> options, Keywords keywords) {
  check_not_frozen(self);
  if (self.source != nullptr) raise_error(classes.TypeError, "already initialized regexp");
  if (keywords.hash != nullptr) {
    keywords.allow_only({"timeout"_sym});
    self.timeout = parse_timeout(keywords.get("timeout"_sym));
  }
  if (auto* other = source.try_as<Regexp>()) {
    if (options && !options->is_nil()) warn("flags ignored");
    self.initialise(*initialised(*other).source, other->options);
  } else {
    const int bits = parse_options(options.value_or(Value::nil()));
    self.initialise(to_string(source), bits);
    self.give_warnings();
  }
  return self;
}

// The source with slashes and unprintable characters escaped.
void append_source(String& result, std::string_view source, EncodingId encoding, bool keeps_wide,
                   bool escapes_slashes = true) {
  const auto is_plain = [](char byte) { return byte >= ' ' && byte != 0x7f && byte != '\\' && byte != '/'; };
  while (!source.empty()) {
    if (is_ascii_compatible(encoding) && is_plain(source[0])) {
      const size_t plain = std::ranges::find_if_not(source, is_plain) - source.begin();
      result.append(source.substr(0, plain));
      source.remove_prefix(plain);
      continue;
    }
    const Character character = decode_character(source, encoding);
    size_t length = character.length;
    if (character.code == '\\' && source.size() > length) length += character_length(source.substr(length), encoding);
    if (character.code == '/' && escapes_slashes) append_ascii(result, "\\");
    if (!character.valid ||
        (character.code < 0x80 && !is_printable(character.code, encoding) && !is_space(character.code))) {
      append_ascii(result, fmt::format("\\x{:02X}", character.code));
    } else if (character.code >= 0x80 && !keeps_wide) {
      result.append(escape_string(String::make(source.substr(0, length), encoding)).view());
    } else {
      result.append(source.substr(0, length));
    }
    source.remove_prefix(length);
  }
}

// Moves the options of a pattern such as (?i:...) or (?i)... into `options`, and gives what is left.
std::string_view unwrap(Regexp& regexp, int& options) {
  std::string_view source = regexp.source->view();
  while (source.starts_with("(?")) {
    const size_t end = source.find_first_not_of("mix-", 2);
    if (end == std::string_view::npos) break;
    int inner = options;
    bool negative = false;
    for (const char letter : source.substr(2, end - 2)) {
      negative |= letter == '-';
      inner = negative ? inner & ~option_of(letter) : inner | option_of(letter);
    }
    if (source[end] == ')') {
      source.remove_prefix(end + 1);
      options = inner;
      continue;
    }
    const std::string_view body = source.substr(end + 1, source.size() - end - 2);
    if (source[end] != ':' || !source.ends_with(')') || !is_valid_pattern(body, regexp.encoding, inner)) break;
    options = inner;
    return body;
  }
  if (!source.starts_with("(?")) return source;
  options = regexp.options;
  return regexp.source->view();
}

String& with_options(Regexp& self, bool escapes_slashes) {
  int options = initialised(self).options;
  const std::string_view body = unwrap(self, options);
  const std::string absent = option_letters(~options);
  String& result = String::with_capacity(self.source->byte_count() + 8, self.encoding);
  append_ascii(result, "(?" + option_letters(options) + (absent.empty() ? "" : "-") + absent + ":");
  append_source(result, body, self.encoding, true, escapes_slashes);
  append_ascii(result, ")");
  return result;
}

String& subject_of(Value value) {
  return value.is_symbol() ? symbol_to_string(value.as_symbol()) : native::from_value<String&>(value);
}

MatchData* match_at(Regexp& self, Value subject, std::optional<long> position) {
  String* text = subject.is_nil() ? nullptr : &subject_of(subject);
  std::optional<Span> start = text != nullptr && position ? character_span(*text, *position, 0) : Span();
  if (!start && *position > 0) start = Span{text->byte_count(), 0};
  if (text != nullptr && start) return search_and_remember(self, *text, start->start);
  set_last_match(Value::nil());
  return nullptr;
}

Value match(Regexp& self, Value subject, std::optional<long> position, Block block) {
  MatchData* result = match_at(initialised(self), subject, position);
  return result != nullptr && block ? block(*result) : Value::or_nil(result);
}

bool matches(Regexp& self, Value subject, std::optional<long> position) {
  if (subject.is_nil()) return false;
  String& text = subject_of(subject);
  const std::optional<Span> start = position ? character_span(text, *position, 0) : Span();
  return start && self.matches(text, start->start);
}

bool case_equals(Regexp& self, Value subject) {
  if (!subject.is_symbol() && !subject.is<String>()) subject = Value::or_nil(try_to_string(subject));
  return match_at(self, subject, std::nullopt) != nullptr;
}

bool equals(Regexp& self, Value other) {
  auto* regexp = other.try_as<Regexp>();
  return regexp != nullptr && initialised(self).source->view() == initialised(*regexp).source->view() &&
         (self.options | Regexp::kNoEncoding) == (regexp->options | Regexp::kNoEncoding) &&
         self.encoding == regexp->encoding;
}

Hash& named_captures(Regexp& self) {
  Hash& result = Hash::make();
  for (const pattern::NamedGroup& group : self.named_groups()) {
    Array& numbers = Array::make();
    for (const int number : group.numbers) numbers.push(Value::fixnum(number));
    result.store(String::make(group.name, self.encoding), numbers);
  }
  return result;
}

Hash& search_counts() {
  Hash& counts = Hash::make();
  counts.store("backtracking"_sym, Value::fixnum(pattern::search_counts.backtracking));
  counts.store("with_checkpoints"_sym, Value::fixnum(pattern::search_counts.with_checkpoints));
  counts.store("machine_code"_sym, Value::fixnum(pattern::search_counts.machine_code));
  return counts;
}

void define_class_methods(ClassBuilder& regexp) {
  regexp.allocator([](Module& klass) { return Value(make<Regexp>(klass)); });
  regexp.constant("IGNORECASE", Value::fixnum(Regexp::kIgnoreCase));
  regexp.constant("EXTENDED", Value::fixnum(Regexp::kExtended));
  regexp.constant("MULTILINE", Value::fixnum(Regexp::kMultiline));
  regexp.constant("FIXEDENCODING", Value::fixnum(Regexp::kFixedEncoding));
  regexp.constant("NOENCODING", Value::fixnum(Regexp::kNoEncoding));
  define_class(*classes.Regexp, "TimeoutError", *classes.RegexpError);
  for (const char* name : {"escape", "quote"}) {
    regexp.singleton_function(
        name, [](Value text) -> String& { return quote_regexp(subject_of(text)); }, Effects::Pure);
  }
  regexp.singleton_function("try_convert",
                            [](Value value) { return try_convert(value, *classes.Regexp, "to_regexp"_sym); });
  regexp.singleton_function("timeout", [] { return timeout_value(Regexp::default_timeout); });
  regexp.singleton_function("timeout=", [](Value seconds) {
    Regexp::default_timeout = parse_timeout(seconds);
    return seconds;
  });
  regexp.singleton_function(
      "last_match",
      [](std::optional<Value> group) {
        auto* last = last_match().try_as<MatchData>();
        return last != nullptr && group ? last->group(last->group_number(*group)) : Value::or_nil(last);
      },
      Effects::CallerFrame);
}

}  // namespace

Array& Regexp::names() const {
  Array& result = Array::make();
  for (const pattern::NamedGroup& group : named_groups()) result.push(String::make(group.name, encoding));
  return result;
}

String& frozen_copy(String& string) {
  if (string.shape_id() == RVM_SHAPE_FROZEN_STRING) return string;
  code_range(string);
  String& copy = string.copy();
  copy.header.shape = RVM_SHAPE_FROZEN_STRING;
  return copy;
}

MatchData* search_and_remember(Regexp& regexp, String& subject, long from, Regexp::Mode mode) {
  MatchData* match = regexp.search(subject, from, mode);
  if (match != nullptr) match->subject = &frozen_copy(subject);
  set_last_match(Value::or_nil(match));
  return match;
}

Value match_position(Regexp& regexp, Value subject) {
  const MatchData* match = match_at(regexp, subject, std::nullopt);
  if (match == nullptr) return Value::nil();
  String& text = subject.is<String>() ? subject.as<String>() : *match->subject;
  return Value::fixnum(characters_before(text, pattern::found.attempt_start));
}

Regexp& to_pattern(Value pattern) {
  if (auto* regexp = pattern.try_as<Regexp>()) return *regexp;
  String* source = try_to_string(pattern);
  if (source == nullptr) raise_wrong_type(pattern, "Regexp");
  Regexp& regexp = Regexp::make(*source, 0);
  regexp.give_warnings();
  return regexp;
}

String& describe_regexp(String& source, int options) {
  const EncodingId encoding = source.encoding();
  String& result = String::make("/", is_ascii_compatible(encoding) ? encoding : EncodingId::UsAscii);
  if (is_ascii_compatible(encoding)) {
    // Once anything needs escaping, so does all that is not ASCII.
    const auto needs_escape = [](char byte) { return byte == '/' || byte == 0x7f || (byte >= 0 && byte < ' '); };
    const bool keeps_wide = encoding == result_encoding() && code_range(source) != CodeRange::Broken &&
                            std::ranges::none_of(source.view(), needs_escape);
    append_source(result, source.view(), encoding, keeps_wide);
  } else {
    result.append(escape_string(source).view());
  }
  result.append("/" + option_letters(options) + ((options & Regexp::kNoEncoding) != 0 ? "n" : ""));
  return result;
}

String& quote_regexp(String& text) {
  String& result =
      String::with_capacity(text.byte_count() + 4, is_ascii_only(text) ? EncodingId::UsAscii : text.encoding());
  for (std::string_view rest = text.view(); !rest.empty();) {
    if (is_ascii_compatible(text.encoding())) {
      const size_t plain = std::ranges::find_if_not(rest, is_alphanumeric) - rest.begin();
      result.append(rest.substr(0, plain));
      rest.remove_prefix(plain);
      if (rest.empty()) break;
    }
    const Character character = decode_character(rest, text.encoding());
    const char byte = character.code < 0x80 ? static_cast<char>(character.code) : '\0';
    if (byte >= '\t' && byte <= '\r') {
      append_ascii(result, std::string{'\\', "tnvfr"[byte - '\t']});
    } else {
      if (is_among(byte, "[]{}()|-*.\\?+^$# ")) append_ascii(result, "\\");
      result.append(rest.substr(0, character.length));
    }
    rest.remove_prefix(character.length);
  }
  return result;
}

void define_regexp() {
  ClassBuilder regexp(classes.Regexp);
  define_class_methods(regexp);
  regexp.private_method("initialize", initialize);
  regexp.private_method("initialize_copy", [](Regexp& self, Regexp& other) -> Regexp& {
    return &self == &other ? self : initialize(self, other, std::nullopt, {});
  });
  regexp.method("=~", match_position, Effects::Pure);
  regexp.method("===", case_equals, Effects::Pure);
  regexp.method("match", match, Effects::Pure);
  regexp.method("match?", matches, Effects::Pure);
  regexp.method(
      "~", [](Regexp& self) { return match_position(self, last_line().is<String>() ? last_line() : Value::nil()); },
      Effects::CallerFrame);
  regexp.method("==", equals);
  regexp.alias("eql?", "==");
  regexp.method("hash", [](Regexp& self) {
    return combine_hashes(hash_string(*initialised(self).source), self.options & Regexp::kMatchingOptions);
  });
  regexp.method("source", [](Regexp& self) { return initialised(self).source; });
  regexp.method("options", [](Regexp& self) { return initialised(self).options; });
  regexp.method("casefold?", [](Regexp& self) { return (initialised(self).options & Regexp::kIgnoreCase) != 0; });
  regexp.method("fixed_encoding?", [](Regexp& self) { return (self.options & Regexp::kFixedEncoding) != 0; });
  regexp.method("encoding", [](Regexp& self) { return encoding_object(self.encoding); });
  regexp.method("timeout", [](Regexp& self) { return timeout_value(self.timeout); });
  regexp.method("named_captures", named_captures);
  regexp.method("names", [](Regexp& self) -> Array& { return self.names(); });
  regexp.method("to_s", [](Regexp& self) -> String& { return with_options(self, true); });
  regexp.method("inspect", [](Regexp& self) -> String& {
    return self.source != nullptr ? describe_regexp(*self.source, self.options) : default_to_s(self);
  });

  define_primitive("regexp_with_options", with_options);
  define_primitive("linear_regexp?", [](Regexp& self) { return self.matcher().is_linear(); });
  define_primitive("new_regexp", make_interpolated_regexp);
  ClassBuilder(get_constant(*classes.Object, "RVM"_sym).as<Module>()).singleton_function("regexp_stats", search_counts);
}

}  // namespace rvm
