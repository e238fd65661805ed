// Compiling and running regular expressions with Oniguruma.
#include <oniguruma.h>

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

const OnigUChar* onig_bytes(std::string_view text) { return reinterpret_cast<const OnigUChar*>(text.data()); }

OnigEncoding single_byte_encoding(std::string_view name) {
  const std::pair<std::string_view, OnigEncoding> known[] = {{"ISO-8859-1", ONIG_ENCODING_ISO_8859_1},
                                                             {"ISO-8859-2", ONIG_ENCODING_ISO_8859_2},
                                                             {"ISO-8859-5", ONIG_ENCODING_ISO_8859_5},
                                                             {"ISO-8859-7", ONIG_ENCODING_ISO_8859_7},
                                                             {"ISO-8859-9", ONIG_ENCODING_ISO_8859_9},
                                                             {"ISO-8859-15", ONIG_ENCODING_ISO_8859_15},
                                                             {"Windows-1252", ONIG_ENCODING_ISO_8859_1},
                                                             {"Windows-1251", ONIG_ENCODING_CP1251},
                                                             {"KOI8-R", ONIG_ENCODING_KOI8_R}};
  const auto* found = std::ranges::find(known, name, [](const auto& entry) { return entry.first; });
  return found != std::end(known) ? found->second : ONIG_ENCODING_ASCII;
}

OnigEncoding onig_encoding(EncodingId encoding) {
  switch (family_of(encoding)) {
    case EncodingFamily::Utf8: return ONIG_ENCODING_UTF8;
    case EncodingFamily::EucJp: return ONIG_ENCODING_EUC_JP;
    case EncodingFamily::Euc: return ONIG_ENCODING_EUC_KR;
    case EncodingFamily::EucTw: return ONIG_ENCODING_EUC_TW;
    case EncodingFamily::ShiftJis: return ONIG_ENCODING_SJIS;
    case EncodingFamily::DoubleByte:
    case EncodingFamily::Gb18030: return ONIG_ENCODING_GB18030;
    case EncodingFamily::Utf16Be: return ONIG_ENCODING_UTF16_BE;
    case EncodingFamily::Utf16Le: return ONIG_ENCODING_UTF16_LE;
    case EncodingFamily::Utf32Be: return ONIG_ENCODING_UTF32_BE;
    case EncodingFamily::Utf32Le: return ONIG_ENCODING_UTF32_LE;
    default: return single_byte_encoding(encoding_name(encoding));
  }
}

// Searches run one at a time, so they share these.
struct Engine {
  Engine() {
    onig_initialize(nullptr, 0);
    onig_copy_syntax(&syntax, ONIG_SYNTAX_RUBY);
    syntax.op2 |= ONIG_SYN_OP2_OPTION_ONIGURUMA;
    syntax.behavior |= ONIG_SYN_VARIABLE_LEN_LOOK_BEHIND;
    limits = onig_new_match_param();
    onig_set_retry_limit_in_match_of_match_param(limits, ULONG_MAX);
  }

  OnigSyntaxType syntax;
  OnigRegion region{};
  OnigMatchParam* limits;
};

Engine& engine() {
  static Engine instance;
  return instance;
}

struct Compiled {
  Regexp::Program program;
  std::string error;
};

Compiled compile(std::string_view source, EncodingId encoding, int options) {
  OnigEncoding target = onig_encoding(encoding);
  const Pattern pattern =
      translate_pattern(source, encoding, (options & Regexp::kExtended) != 0, target == ONIG_ENCODING_ASCII);
  if (!pattern.error.empty()) return {nullptr, pattern.error};
  OnigSyntaxType& syntax = engine().syntax;
  onig_initialize_encoding(target);
  OnigRegex program = nullptr;
  OnigErrorInfo details{};
  const OnigUChar* text = onig_bytes(pattern.text);
  const int status = onig_new(&program, text, text + pattern.text.size(), options & Regexp::kMatchingOptions, target,
                              &syntax, &details);
  if (status == ONIG_NORMAL) return {Regexp::Program(program), ""};
  OnigUChar message[ONIG_MAX_ERROR_MESSAGE_LEN];
  return {nullptr, std::string(message, message + onig_error_code_to_str(message, status, &details))};
}

// Settles the encoding and the kFixedEncoding option, or says what is wrong.
std::string choose_encoding(std::string_view source, EncodingId& encoding, int& options) {
  if (is_dummy(encoding)) return "can't make regexp with dummy encoding";
  if ((options & Regexp::kNoEncoding) != 0 && encoding != EncodingId::Binary) {
    if (!is_ascii_text(source)) return "/.../n has a non escaped non ASCII character in non ASCII-8BIT script";
    encoding = EncodingId::Binary;
  }
  if (!is_ascii_compatible(encoding)) options |= Regexp::kFixedEncoding;
  const Pattern pattern = translate_pattern(source, encoding, (options & Regexp::kExtended) != 0, true);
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
  encoding = (letters & stack::kRegexpUtf8) != 0    ? EncodingId::Utf8
             : (letters & stack::kRegexpEucJp) != 0 ? kEucJp
                                                    : kWindows31J;
  return options | Regexp::kFixedEncoding;
}

[[noreturn]] void raise_malformed(std::string_view error, String& source, int options) {
  raise_error(classes.RegexpError, "{}: {}", error, describe_regexp(source, options & Regexp::kMatchingOptions).view());
}

}  // namespace

void Regexp::Release::operator()(re_pattern_buffer* program) const { onig_free(program); }

Regexp& Regexp::make(String& source, int options) {
  auto& regexp = rvm::make<Regexp>(*classes.Regexp);
  regexp.initialise(source, options);
  return regexp;
}

void Regexp::initialise(String& text, int new_options) {
  EncodingId new_encoding = text.encoding();
  const std::string error = choose_encoding(text.view(), new_encoding, new_options);
  if (!error.empty()) raise_malformed(error, text, new_options);
  Compiled compiled = compile(text.view(), new_encoding, new_options);
  if (!compiled.program) raise_malformed(compiled.error, text, new_options);
  program_ = std::move(compiled.program);
  options = new_options;
  encoding = new_encoding;
  has_names = onig_number_of_names(program_.get()) > 0;
  source = &String::make(text.view(), encoding);
  freeze(*source);
  write_barrier(source);
  heap::note_external_growth(1024 + 16 * text.view().size());
}

void Regexp::check_initialised() const {
  if (source == nullptr) raise_error(classes.TypeError, "uninitialized Regexp");
}

re_pattern_buffer& Regexp::program_for(String& subject) {
  check_initialised();
  const CodeRange range = code_range(subject);
  const EncodingId wanted = subject.encoding();
  if (range == CodeRange::Broken) raise_invalid_bytes(wanted);
  if (wanted == encoding || (range == CodeRange::Ascii && is_ascii_compatible(encoding))) return *program_;
  if ((options & kFixedEncoding) != 0 || !is_ascii_compatible(wanted)) {
    raise_encoding_error("CompatibilityError"_sym,
                         fmt::format("incompatible encoding regexp match ({} regexp with {} string)",
                                     encoding_display_name(encoding), encoding_display_name(wanted)));
  }
  if ((options & kNoEncoding) != 0 && wanted != EncodingId::Binary) {
    warn(fmt::format("historical binary regexp match /.../n against {} string", encoding_name(wanted)));
  }
  if (!foreign_program_ || foreign_encoding_ != wanted) {
    Compiled compiled = compile(source->view(), wanted, options);
    if (!compiled.program) raise_malformed(compiled.error, *source, options);
    foreign_program_ = std::move(compiled.program);
    foreign_encoding_ = wanted;
  }
  return *foreign_program_;
}

// Oniguruma cannot be interrupted, so a search gets a budget of backtracking. When that runs out, signals and the
// timeout have their turn and the search starts again with more.
bool Regexp::run(String& subject, long from, Mode mode, long origin, bool wants_groups) {
  using Clock = std::chrono::steady_clock;
  const double seconds = timeout > 0 ? timeout : default_timeout;
  const Clock::time_point started = seconds > 0 ? Clock::now() : Clock::time_point();
  for (unsigned long budget = seconds > 0 ? 100'000 : 30'000'000;; budget *= 2) {
    OnigRegex program = &program_for(subject);
    if (from > subject.byte_count()) return false;
    const OnigUChar* text = onig_bytes(subject.view());
    const OnigUChar* end = text + subject.byte_count();
    Engine& shared = engine();
    OnigRegion* region = wants_groups ? &shared.region : nullptr;
    onig_set_retry_limit_in_search_of_match_param(shared.limits, budget);
    const int status = mode == Mode::Anchored ? onig_match_with_param(program, text + origin, end, text + from, region,
                                                                      ONIG_OPTION_NONE, shared.limits)
                                              : onig_search_with_param(program, text + origin, end, text + from,
                                                                       mode == Mode::Forwards ? end : text + origin,
                                                                       region, ONIG_OPTION_NONE, shared.limits);
    if (status >= ONIG_MISMATCH) return status >= 0;
    if (status != ONIGERR_RETRY_LIMIT_IN_SEARCH_OVER) raise_no_memory();
    if (seconds > 0 && std::chrono::duration<double>(Clock::now() - started).count() > seconds) {
      raise_error(&get_constant(*classes.Regexp, "TimeoutError"_sym).as<Module>(), "regexp match timeout");
    }
    poll();
  }
}

Offsets Regexp::find(String& subject, long from, Mode mode, long origin) {
  if (!run(subject, from, mode, origin, true)) return {};
  const OnigRegion& region = engine().region;
  static std::vector<int> offsets;
  offsets.resize(2L * region.num_regs);
  for (long group = 0; group < region.num_regs; ++group) {
    const int shift = region.beg[group] < 0 ? 0 : static_cast<int>(origin);
    offsets[2 * group] = region.beg[group] + shift;
    offsets[2 * group + 1] = region.end[group] + shift;
  }
  return offsets;
}

MatchData* Regexp::search(String& subject, long from, Mode mode) {
  const Offsets offsets = find(subject, from, mode);
  if (offsets.empty()) return nullptr;
  MatchData& match = MatchData::make(this, subject, static_cast<int>(offsets.size() / 2));
  std::ranges::copy(offsets, match.offsets);
  return &match;
}

bool Regexp::matches(String& subject, long from) { return run(subject, from, Mode::Forwards, 0, false); }

std::vector<Regexp::NamedGroup> Regexp::named_groups() {
  check_initialised();
  std::vector<NamedGroup> groups;
  const auto collect = [](const OnigUChar* name, const OnigUChar* end, int count, int* numbers, OnigRegex, void* all) {
    static_cast<std::vector<NamedGroup>*>(all)->push_back(
        {{reinterpret_cast<const char*>(name), reinterpret_cast<const char*>(end)}, {numbers, numbers + count}});
    return 0;
  };
  onig_foreach_name(program_.get(), collect, &groups);
  std::ranges::sort(groups, {}, [](const NamedGroup& group) { return group.numbers[0]; });
  return groups;
}

std::span<const int> Regexp::groups_named(std::string_view name) {
  int* numbers = nullptr;
  const int count =
      onig_name_to_group_numbers(program_.get(), onig_bytes(name), onig_bytes(name) + name.size(), &numbers);
  return {numbers, static_cast<size_t>(std::max(count, 0))};
}

Value make_regexp_literal(String& source, long options) {
  EncodingId encoding = source.encoding();
  const int flags = literal_options(options, encoding);
  Regexp& regexp = Regexp::make(String::make(source.view(), encoding), flags);
  freeze(regexp);
  return regexp;
}

bool is_valid_pattern(std::string_view source, EncodingId encoding, int options) {
  return compile(source, encoding, options).program != nullptr;
}

std::string check_regexp_literal(const stack::Literal& literal) {
  const EncodingId written_in = find_encoding(literal.encoding).value_or(EncodingId::Utf8);
  EncodingId encoding = written_in;
  int options = literal_options(literal.integer, encoding);
  if (encoding != written_in && !is_ascii_text(literal.text)) {
    const char letter = encoding == EncodingId::Utf8 ? 'u' : encoding == kEucJp ? 'e' : 's';
    return fmt::format("regexp encoding option '{}' differs from source encoding '{}'", letter,
                       encoding_name(written_in));
  }
  std::string error = choose_encoding(literal.text, encoding, options);
  if (error.empty()) error = compile(literal.text, encoding, options).error;
  return error.empty() ? error : fmt::format("{}: /{}/", error, literal.text);
}

}  // namespace rvm
