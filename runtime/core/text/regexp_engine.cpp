// Giving a Regexp its encoding, and running it on a String.
#include <algorithm>
#include <chrono>

#include "gen/stack/code.h"
#include "runtime/core/text/pattern.h"
#include "runtime/core/text/regexp.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/module.h"

namespace rvm {

double Regexp::default_timeout = 0;

namespace {

// Settles the encoding and the kFixedEncoding option, or says what is wrong.
std::string choose_encoding(std::string_view source, EncodingId& encoding, int& options) {
  if (is_dummy(encoding)) return "can't make regexp with dummy encoding";
  if ((options & Regexp::kNoEncoding) != 0 && encoding != EncodingId::Binary) {
    if (!is_ascii_text(source)) return "/.../n has a non escaped non ASCII character in non ASCII-8BIT script";
    encoding = EncodingId::Binary;
  }
  if (!is_ascii_compatible(encoding)) options |= Regexp::kFixedEncoding;
  const Pattern pattern = translate_pattern(source, encoding, {.extended = (options & Regexp::kExtended) != 0});
  if (!pattern.error.empty()) return pattern.error;
  if (pattern.needed_encoding) {
    const bool insists = (options & (Regexp::kFixedEncoding | Regexp::kNoEncoding)) != 0;
    if (insists && pattern.needed_encoding != encoding) return "incompatible character encoding";
    encoding = *pattern.needed_encoding;
    options |= Regexp::kFixedEncoding;
  }
  if ((options & Regexp::kFixedEncoding) == 0) encoding = EncodingId::UsAscii;
  return "";
}

// Turns the letters u, e and s into an encoding and an option.
int literal_options(long letters, EncodingId& encoding) {
  const int options = static_cast<int>(letters & (Regexp::kMatchingOptions | Regexp::kNoEncoding));
  if (letters == options) return options;
  encoding = (letters & stack::kRegexpEucJp) != 0 ? kEucJp : kWindows31J;
  if ((letters & stack::kRegexpUtf8) != 0) encoding = EncodingId::Utf8;
  return options | Regexp::kFixedEncoding;
}

[[noreturn]] void raise_malformed(std::string_view error, String& source, int options) {
  raise_error(classes.RegexpError, "{}: {}", error, describe_regexp(source, options & Regexp::kMatchingOptions).view());
}

std::shared_ptr<Matcher> checked_matcher(String& source, EncodingId encoding, int options) {
  std::shared_ptr<Matcher> matcher = Matcher::find(source.view(), encoding, options);
  if (!matcher->error().empty()) raise_malformed(matcher->error(), source, options);
  return matcher;
}

}  // namespace

Regexp& Regexp::make(String& source, int options) {
  auto& regexp = rvm::make<Regexp>(*classes.Regexp);
  regexp.initialise(source, options);
  return regexp;
}

void Regexp::initialise(String& text, int new_options) {
  EncodingId new_encoding = text.encoding();
  const std::string error = choose_encoding(text.view(), new_encoding, new_options);
  if (!error.empty()) raise_malformed(error, text, new_options);
  matcher_ = checked_matcher(text, new_encoding, new_options);
  options = new_options;
  encoding = new_encoding;
  source = &String::make(text.view(), encoding);
  freeze(*source);
  write_barrier(source);
}

void Regexp::check_initialised() const {
  if (source == nullptr) raise_error(classes.TypeError, "uninitialized Regexp");
}

Matcher& Regexp::matcher() const {
  check_initialised();
  return *matcher_;
}

Matcher& Regexp::matcher_for(String& subject) {
  check_initialised();
  const CodeRange range = code_range(subject);
  const EncodingId wanted = subject.encoding();
  if (range == CodeRange::Broken) raise_invalid_bytes(wanted);
  if (wanted == encoding || (range == CodeRange::Ascii && is_ascii_compatible(encoding))) return *matcher_;
  if ((options & kFixedEncoding) != 0 || !is_ascii_compatible(wanted)) {
    raise_encoding_error("CompatibilityError"_sym,
                         fmt::format("incompatible encoding regexp match ({} regexp with {} string)",
                                     encoding_display_name(encoding), encoding_display_name(wanted)));
  }
  if ((options & kNoEncoding) != 0 && wanted != EncodingId::Binary) {
    warn(fmt::format("historical binary regexp match /.../n against {} string", encoding_name(wanted)));
  }
  if (!foreign_matcher_ || foreign_matcher_->encoding() != wanted) {
    foreign_matcher_ = checked_matcher(*source, wanted, options);
  }
  return *foreign_matcher_;
}

// A search cannot be interrupted, so it gets a budget of backtracking. When that runs out, signals and the timeout have
// their turn and the search starts again with more, now remembering its failures.
Matcher* Regexp::run_patiently(String& subject, long from, Mode mode, long origin) {
  using Clock = std::chrono::steady_clock;
  constexpr unsigned long kFirstBudget = 200'000;
  const double seconds = timeout > 0 ? timeout : default_timeout;
  const Clock::time_point started = seconds > 0 ? Clock::now() : Clock::time_point();
  const unsigned long first_budget = kFirstBudget + (seconds > 0 ? 0 : subject.byte_count());
  for (unsigned long budget = first_budget;; budget *= 4) {
    Matcher& matcher = matcher_for(subject);
    if (from > subject.byte_count()) return nullptr;
    const std::string_view text = subject.view().substr(origin);
    const bool is_first = budget == first_budget;
    const Matcher::Outcome outcome = is_first ? matcher.run(text, from - origin, mode, budget)
                                              : matcher.run_remembering(text, from - origin, mode, budget);
    if (outcome != Matcher::Outcome::Undecided) return outcome == Matcher::Outcome::Match ? &matcher : nullptr;
    const bool ruled_out = is_first && matcher.rules_out(text, from - origin, mode);
    if (seconds > 0 && std::chrono::duration<double>(Clock::now() - started).count() > seconds) {
      raise_error(&get_constant(*classes.Regexp, "TimeoutError"_sym).as<Module>(), "regexp match timeout");
    }
    if (ruled_out) return nullptr;
    poll();
  }
}

Offsets Regexp::find(String& subject, long from, Mode mode, long origin) {
  const bool usual = subject.cached_code_range() == CodeRange::Ascii && encoding == EncodingId::UsAscii;
  Matcher* matcher = usual ? matcher_.get() : &matcher_for(subject);
  if (from > subject.byte_count()) return {};
  Matcher::Outcome outcome = Matcher::Outcome::Undecided;
  if (timeout == 0 && default_timeout == 0) {
    outcome = matcher->run_quickly(subject.view().substr(origin), from - origin, mode);
  }
  if (outcome == Matcher::Outcome::Undecided) matcher = run_patiently(subject, from, mode, origin);
  if (outcome == Matcher::Outcome::NoMatch || matcher == nullptr) return {};
  if (origin == 0) return matcher->offsets();
  for (int& offset : matcher->offsets()) offset += offset < 0 ? 0 : static_cast<int>(origin);
  return matcher->offsets();
}

MatchData* Regexp::search(String& subject, long from, Mode mode) {
  const Offsets offsets = find(subject, from, mode);
  if (offsets.empty()) return nullptr;
  MatchData& match = MatchData::make(this, subject, static_cast<int>(offsets.size() / 2));
  std::ranges::copy(offsets, match.offsets);
  return &match;
}

Value make_regexp_literal(String& source, long options) {
  EncodingId encoding = source.encoding();
  const int flags = literal_options(options, encoding);
  Regexp& regexp = Regexp::make(String::make(source.view(), encoding), flags);
  freeze(regexp);
  return regexp;
}

bool is_valid_pattern(std::string_view source, EncodingId encoding, int options) {
  return Matcher::find(source, encoding, options)->error().empty();
}

std::string check_regexp_literal(const stack::Literal& literal) {
  const EncodingId written_in = find_encoding(literal.encoding).value_or(EncodingId::Utf8);
  EncodingId encoding = written_in;
  int options = literal_options(literal.integer, encoding);
  if (encoding != written_in && !is_ascii_text(literal.text)) {
    const char japanese = encoding == kEucJp ? 'e' : 's';
    const char letter = encoding == EncodingId::Utf8 ? 'u' : japanese;
    return fmt::format("regexp encoding option '{}' differs from source encoding '{}'", letter,
                       encoding_name(written_in));
  }
  std::string error = choose_encoding(literal.text, encoding, options);
  if (error.empty()) error = Matcher::find(literal.text, encoding, options)->error();
  return error.empty() ? error : fmt::format("{}: /{}/", error, literal.text);
}

}  // namespace rvm
