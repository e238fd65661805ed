// Giving a Regexp its encoding, and running it on a String.
#include <algorithm>
#include <chrono>

#include "gen/stack/code.h"
#include "gen/stack/regexp_report.h"
#include "runtime/core/regexp/pattern/escapes.h"
#include "runtime/core/regexp/pattern/matcher.h"
#include "runtime/core/regexp/regexp.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/semantics.h"
#include "runtime/interp/warnings.h"
#include "runtime/object/module.h"

namespace rvm {

double Regexp::default_timeout = 0;

namespace {

using pattern::Malformed;
using pattern::Matcher;

constexpr const char* kNotBinary = "/.../n has a non escaped non ASCII character in non ASCII-8BIT script";

// The message if `work` finds a pattern malformed, or else nothing.
template <class Work>
std::optional<std::string> problem_of(const Work& work) {
  try {
    work();
  } catch (Malformed& problem) {
    return std::move(problem.message);
  }
  return std::nullopt;
}

std::optional<EncodingId> needed_encoding(std::string_view source, EncodingId encoding, int options) {
  const bool is_plain = is_ascii_compatible(encoding) && is_ascii_text(source) && !is_among('\\', source);
  return is_plain ? std::nullopt : pattern::normalise_escapes(source, encoding, options).needed_encoding;
}

std::optional<EncodingId> encoding_of_part(String& part, EncodingId encoding, long options) {
  std::string problem;
  try {
    return needed_encoding(part.view(), encoding, static_cast<int>(options));
  } catch (Malformed& malformed) {
    problem = std::move(malformed.message);
  }
  raise_error(classes.ArgumentError, "{}", problem);
}

// Settles the encoding and the kFixedEncoding option. Throws Malformed.
void choose_encoding(std::string_view source, EncodingId& encoding, int& options) {
  if (is_dummy(encoding)) throw Malformed{"can't make regexp with dummy encoding"};
  if ((options & Regexp::kNoEncoding) != 0 && encoding != EncodingId::Binary) {
    if (!is_ascii_text(source)) throw Malformed{kNotBinary};
    encoding = EncodingId::Binary;
  }
  if (!is_ascii_compatible(encoding)) options |= Regexp::kFixedEncoding;
  if (const std::optional<EncodingId> needed = needed_encoding(source, encoding, options)) {
    const bool insists = (options & (Regexp::kFixedEncoding | Regexp::kNoEncoding)) != 0;
    if (insists && needed != encoding) throw Malformed{"incompatible character encoding"};
    encoding = *needed;
    options |= Regexp::kFixedEncoding;
  }
  if ((options & Regexp::kFixedEncoding) == 0) encoding = EncodingId::UsAscii;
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
  String& shown = describe_regexp(source, options & Regexp::kMatchingOptions);
  raise_in_encoding(classes.RegexpError, fmt::format("{}: {}", error, shown.view()), shown.encoding());
}

std::string warning_message(const pattern::Warning& warning, std::string_view source, EncodingId encoding) {
  std::string message = warning.message + ": ";
  for (const char byte : describe_regexp(String::make(source, encoding), 0).view()) {
    message += byte == '\n' ? "\\x0a" : std::string(1, byte);
  }
  return message;
}

// Lets signals, other threads and the timeout have their turn during a long search.
class Watch final : public pattern::Supervisor {
 public:
  using Clock = std::chrono::steady_clock;

  Watch(String& subject, double seconds) : subject_(subject), seconds_(seconds) {
    if (seconds > 0) started_ = Clock::now();
  }

  // The search is abandoned if the text has moved or changed its length.
  bool check_in() override {
    if (seconds_ > 0 && std::chrono::duration<double>(Clock::now() - started_).count() > seconds_) {
      raise_error(&get_constant(*classes.Regexp, "TimeoutError"_sym).as<Module>(), "regexp match timeout");
    }
    const std::string_view before = subject_.view();
    poll();
    return subject_.view().data() == before.data() && subject_.view().size() == before.size();
  }

 private:
  String& subject_;
  double seconds_;
  Clock::time_point started_;
};

}  // namespace

Regexp& Regexp::make(String& source, int options) {
  auto& regexp = rvm::make<Regexp>(*classes.Regexp);
  regexp.initialise(source, options);
  return regexp;
}

void Regexp::initialise(String& text, int new_options) {
  EncodingId new_encoding = text.encoding();
  const std::optional<std::string> problem = problem_of([&] {
    choose_encoding(text.view(), new_encoding, new_options);
    matcher_ = Matcher::find(text.view(), new_encoding, new_options);
  });
  if (problem) raise_malformed(*problem, text, new_options);
  options = new_options;
  encoding = new_encoding;
  source = &String::make(text.view(), encoding);
  freeze(*source);
  write_barrier(source);
}

void Regexp::give_warnings() const {
  for (const pattern::Warning& warning : matcher().warnings()) {
    if (!warning.verbose_only || is_verbose()) warn(warning_message(warning, source->view(), encoding));
  }
}

void Regexp::check_initialised() const {
  if (source == nullptr) raise_error(classes.TypeError, "uninitialized Regexp");
}

Matcher& Regexp::matcher() const {
  check_initialised();
  return *matcher_;
}

const std::vector<pattern::NamedGroup>& Regexp::named_groups() const { return matcher().names(); }
bool Regexp::has_names() const { return !named_groups().empty(); }

const std::shared_ptr<Matcher>& Regexp::matcher_for(String& subject) {
  check_initialised();
  const CodeRange range = code_range(subject);
  const EncodingId wanted = subject.encoding();
  if (range == CodeRange::Broken) raise_invalid_bytes(wanted);
  if (wanted == encoding || (range == CodeRange::Ascii && is_ascii_compatible(encoding))) return matcher_;
  if ((options & kFixedEncoding) != 0 || !is_ascii_compatible(wanted)) {
    raise_encoding_error("CompatibilityError"_sym,
                         fmt::format("incompatible encoding regexp match ({} regexp with {} string)",
                                     encoding_display_name(encoding), encoding_display_name(wanted)));
  }
  if ((options & kNoEncoding) != 0 && wanted != EncodingId::Binary) {
    warn(fmt::format("historical binary regexp match /.../n against {} string", encoding_name(wanted)));
  }
  if (!foreign_matcher_ || foreign_matcher_->encoding() != wanted) {
    const auto problem = problem_of([&] { foreign_matcher_ = Matcher::find(source->view(), wanted, options); });
    if (problem) raise_malformed(*problem, *source, options);
  }
  return foreign_matcher_;
}

Offsets Regexp::find(String& subject, long from, Mode mode, long origin) {
  const bool usual = subject.cached_code_range() == CodeRange::Ascii && encoding == EncodingId::UsAscii;
  const std::shared_ptr<Matcher>& matcher = usual ? matcher_ : matcher_for(subject);
  if (from > subject.byte_count()) return {};
  from -= origin;
  Matcher::Outcome outcome = matcher->run_quickly(subject.view().substr(origin), from, mode);
  if (outcome == Matcher::Outcome::Undecided)
    outcome = run_patiently(matcher, subject, from, mode, origin) ? Matcher::Outcome::Match : Matcher::Outcome::NoMatch;
  if (outcome == Matcher::Outcome::NoMatch) return {};
  std::vector<int>& offsets = pattern::found.offsets;
  if (origin == 0) return offsets;
  for (int& offset : offsets) offset += offset < 0 ? 0 : static_cast<int>(origin);
  return offsets;
}

// It owns a share of the matcher, which another thread may take from the Regexp meanwhile.
bool Regexp::run_patiently(std::shared_ptr<Matcher> matcher, String& subject, long from, Mode mode, long origin) {
  Watch watch(subject, timeout > 0 ? timeout : default_timeout);
  while (origin + from <= subject.byte_count()) {
    const Matcher::Outcome outcome = matcher->run(subject.view().substr(origin), from, mode, watch);
    if (outcome != Matcher::Outcome::Undecided) return outcome == Matcher::Outcome::Match;
    matcher = matcher_for(subject);
  }
  return false;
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

// An escape such as \xFF means what it does in the encoding of the part that it came in.
Value make_interpolated_regexp(Array& parts, long options) {
  const String* deciding = nullptr;
  EncodingId fixed = EncodingId::UsAscii;
  for (const Value value : parts.values()) {
    auto& part = value.as<String>();
    EncodingId encoding = part.encoding();
    const bool is_binary = (options & Regexp::kNoEncoding) != 0;
    if (is_binary && encoding != EncodingId::Binary && !is_ascii_only(part))
      raise_error(classes.RegexpError, "{}", kNotBinary);
    if (is_basic(encoding) && is_ascii_only(part)) literal_options(options, encoding);
    const std::optional<EncodingId> needed = encoding_of_part(part, is_binary ? EncodingId::Binary : encoding, options);
    if (!needed) continue;
    if (std::exchange(deciding, &part) != nullptr && needed != fixed) {
      raise_error(classes.RegexpError, "encoding mismatch in dynamic regexp: {} and {}", encoding_display_name(fixed),
                  encoding_display_name(*needed));
    }
    fixed = *needed;
  }
  String& source = interpolate(parts.values());
  if (deciding != nullptr) source.set_encoding(fixed);
  const Value regexp = make_regexp_literal(source, options);
  regexp.as<Regexp>().give_warnings();
  return regexp;
}

bool is_valid_pattern(std::string_view source, EncodingId encoding, int options) {
  return !problem_of([&] { Matcher::find(source, encoding, options); });
}

std::vector<std::string> names_of_groups(std::string_view source, std::string_view encoding, bool is_extended) {
  EncodingId chosen = find_encoding(encoding).value_or(EncodingId::Utf8);
  int options = is_extended ? Regexp::kExtended : 0;
  std::vector<std::string> names;
  problem_of([&] {
    choose_encoding(source, chosen, options);
    const std::shared_ptr<Matcher> matcher = Matcher::find(source, chosen, options);
    for (const pattern::NamedGroup& group : matcher->names()) names.push_back(group.name);
  });
  return names;
}

stack::RegexpReport check_regexp_literal(const stack::Literal& literal, bool is_part) {
  const EncodingId written_in = find_encoding(literal.encoding).value_or(EncodingId::Utf8);
  EncodingId encoding = written_in;
  int options = literal_options(literal.integer, encoding);
  stack::RegexpReport report;
  if (encoding != written_in && !is_ascii_text(literal.text)) {
    const char japanese = encoding == kEucJp ? 'e' : 's';
    const char letter = encoding == EncodingId::Utf8 ? 'u' : japanese;
    report.error =
        fmt::format("regexp encoding option '{}' differs from source encoding '{}'", letter, encoding_name(written_in));
    return report;
  }
  const std::optional<std::string> problem = problem_of([&] {
    if (is_part) {
      needed_encoding(literal.text, (options & Regexp::kNoEncoding) != 0 ? EncodingId::Binary : encoding, options);
      return;
    }
    choose_encoding(literal.text, encoding, options);
    const std::shared_ptr<Matcher> matcher = Matcher::find(literal.text, encoding, options);
    for (const pattern::Warning& warning : matcher->warnings()) {
      report.warnings.push_back({warning_message(warning, literal.text, encoding), warning.verbose_only});
    }
  });
  if (problem) report.error = fmt::format("{}: /{}/", *problem, literal.text);
  return report;
}

}  // namespace rvm
