// Compiling and running patterns with Oniguruma, and deciding when to hand them to PCRE2.
#include "runtime/core/text/matcher.h"

#include <oniguruma.h>

#include <algorithm>
#include <array>

#include "runtime/core/text/pattern.h"
#include "runtime/core/text/text.h"
#include "runtime/object/hash.h"

namespace rvm {
namespace {

// Work is counted in bytes searched. Making machine code takes about as long as this much searching does.
constexpr long kWorkOfOneSearch = 64;
constexpr long kWorkWorthCompiling = 8192;
constexpr long kNeverCompile = -1;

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

}  // namespace

void Matcher::Release::operator()(re_pattern_buffer* program) const { onig_free(program); }

std::shared_ptr<Matcher> Matcher::find(std::string_view source, EncodingId encoding, int options) {
  static auto& recent = *new std::array<std::shared_ptr<Matcher>, 1024>;
  options &= kIgnoreCase | kExtended | kMultiline;
  const size_t hash = hash_bytes(source.data(), source.size()) + 8L * static_cast<int>(encoding) + options;
  std::shared_ptr<Matcher>& entry = recent[hash % recent.size()];
  if (!entry || entry->source_ != source || entry->encoding_ != encoding || entry->options_ != options) {
    entry = std::make_shared<Matcher>(source, encoding, options);
    heap::note_external_growth(1024 + 16 * source.size());
  }
  return entry;
}

Matcher::Matcher(std::string_view source, EncodingId encoding, int options)
    : source_(source), encoding_(encoding), options_(options) {
  compile(false);
  if (!error_.empty()) return;
  has_names_ = onig_number_of_names(program_.get()) > 0;
  offsets_.resize(2L * (onig_number_of_captures(program_.get()) + 1));
}

void Matcher::compile(bool wraps_assertions) {
  OnigEncoding target = onig_encoding(encoding_);
  const Pattern pattern = translate_pattern(source_, encoding_,
                                            {.extended = (options_ & kExtended) != 0,
                                             .ignores_case = (options_ & kIgnoreCase) != 0,
                                             .for_ascii = target == ONIG_ENCODING_ASCII,
                                             .wraps_assertions = wraps_assertions});
  error_ = pattern.error;
  if (!error_.empty()) return;
  OnigSyntaxType& syntax = engine().syntax;
  onig_initialize_encoding(target);
  OnigRegex program = nullptr;
  OnigErrorInfo details{};
  const OnigUChar* text = onig_bytes(pattern.text);
  const int status = onig_new(&program, text, text + pattern.text.size(), options_, target, &syntax, &details);
  if (status == ONIG_NORMAL) return program_.reset(program);
  if (status == ONIGERR_TARGET_OF_REPEAT_OPERATOR_INVALID && !wraps_assertions) return compile(true);
  OnigUChar message[ONIG_MAX_ERROR_MESSAGE_LEN];
  error_.assign(message, message + onig_error_code_to_str(message, status, &details));
}

std::vector<Matcher::NamedGroup> Matcher::named_groups() const {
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

std::span<const int> Matcher::groups_named(std::string_view name) const {
  int* numbers = nullptr;
  const int count =
      onig_name_to_group_numbers(program_.get(), onig_bytes(name), onig_bytes(name) + name.size(), &numbers);
  return {numbers, static_cast<size_t>(std::max(count, 0))};
}

std::optional<PcrePattern> Matcher::pcre_pattern() const {
  if (encoding_ > EncodingId::UsAscii || std::ssize(offsets_) > 2L * kMostPcreGroups) return std::nullopt;
  const bool extended = (options_ & kExtended) != 0;
  return translate_for_pcre(translate_pattern(source_, encoding_, {.extended = extended}).text,
                            {.utf8 = encoding_ == EncodingId::Utf8,
                             .has_names = has_names_,
                             .ignore_case = (options_ & kIgnoreCase) != 0,
                             .extended = extended,
                             .multiline = (options_ & kMultiline) != 0});
}

bool Matcher::is_linear() const {
  const std::optional<PcrePattern> pattern = pcre_pattern();
  return pattern && pattern->bounded;
}

Matcher::Outcome Matcher::warm_up(std::string_view text, long from, Mode mode) {
  long& work = work_[static_cast<int>(mode)];
  if (work == kNeverCompile || mode == Mode::Backwards) return Outcome::Undecided;
  work += kWorkOfOneSearch + (mode == Mode::Forwards ? std::ssize(text) - from : 0);
  if (work < kWorkWorthCompiling) return Outcome::Undecided;
  work = kNeverCompile;
  const std::optional<PcrePattern> pattern = pcre_pattern();
  if (!pattern || !pattern->same_groups) return Outcome::Undecided;
  machine_code_[static_cast<int>(mode)] =
      PcreProgram::to_machine_code(pattern->text, encoding_ == EncodingId::Utf8, mode == Mode::Anchored);
  return run_quickly(text, from, mode);
}

bool Matcher::rules_out(std::string_view text, long from, Mode mode) const {
  const std::optional<PcrePattern> pattern = pcre_pattern();
  if (!pattern || !pattern->regular || mode == Mode::Backwards) return false;
  const auto automaton =
      PcreProgram::to_automaton(pattern->text, encoding_ == EncodingId::Utf8, mode == Mode::Anchored);
  return automaton && automaton.run_automaton(text, from) == Outcome::NoMatch;
}

int Matcher::search(std::string_view text, long from, Mode mode) {
  const OnigUChar* start = onig_bytes(text);
  const OnigUChar* end = start + text.size();
  Engine& shared = engine();
  if (mode == Mode::Anchored) {
    return onig_match_with_param(program_.get(), start, end, start + from, &shared.region, ONIG_OPTION_NONE,
                                 shared.limits);
  }
  return onig_search_with_param(program_.get(), start, end, start + from, mode == Mode::Forwards ? end : start,
                                &shared.region, ONIG_OPTION_NONE, shared.limits);
}

// Oniguruma's own backward search lets no match reach far beyond `from`, but only it keeps \G there.
int Matcher::search_backwards(std::string_view text, long from) {
  const bool needs_start = source_.find("\\G") != std::string::npos;
  for (long start = from;;) {
    const int status = search(text, start, Mode::Anchored);
    if (status != ONIG_MISMATCH || start == 0) return status;
    if (needs_start) return search(text, from, Mode::Backwards);
    start = onigenc_get_prev_char_head(onig_encoding(encoding_), onig_bytes(text), onig_bytes(text) + start) -
            onig_bytes(text);
  }
}

Matcher::Outcome Matcher::run(std::string_view text, long from, Mode mode, unsigned long budget) {
  onig_set_retry_limit_in_search_of_match_param(engine().limits, budget);
  const int status = mode == Mode::Backwards ? search_backwards(text, from) : search(text, from, mode);
  if (status == ONIG_MISMATCH) return Outcome::NoMatch;
  if (status == ONIGERR_RETRY_LIMIT_IN_SEARCH_OVER) return Outcome::Undecided;
  if (status < 0) raise_no_memory();
  const OnigRegion& region = engine().region;
  for (size_t group = 0; 2 * group < offsets_.size(); ++group) {
    offsets_[2 * group] = region.beg[group];
    offsets_[2 * group + 1] = region.end[group];
  }
  return Outcome::Match;
}

}  // namespace rvm
