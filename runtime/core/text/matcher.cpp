// Compiling and running patterns with Oniguruma, and deciding when to hand them to PCRE2.
#include "runtime/core/text/matcher.h"

#include <oniguruma.h>

#include <algorithm>
#include <array>

#include "runtime/core/text/checkpoints.h"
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

// For each position in the text, the checkpoints from which the current search has failed there.
class Failures {
 public:
  // `text` is from the search's first position on. No checkpoint is in a look-behind.
  Failures(std::string_view text, size_t checkpoints)
      : origin_(onig_bytes(text)), checkpoints_(checkpoints), failed_((text.size() + 1) * checkpoints) {}

  static int pass(OnigCalloutArgs* call, void* failures) {
    Failures& self = *static_cast<Failures*>(failures);
    const size_t position = onig_get_current_by_callout_args(call) - self.origin_;
    const size_t state = position * self.checkpoints_ + onig_get_callout_num_by_callout_args(call) - 1;
    if (self.failed_[state]) return ONIG_CALLOUT_FAIL;
    self.passed_.push_back(state);
    return ONIG_CALLOUT_SUCCESS;
  }

  static int backtrack(OnigCalloutArgs* /*call*/, void* failures) {
    Failures& self = *static_cast<Failures*>(failures);
    self.failed_[self.passed_.back()] = true;
    self.passed_.pop_back();
    return ONIG_CALLOUT_SUCCESS;
  }

 private:
  const OnigUChar* origin_;
  size_t checkpoints_;
  std::vector<bool> failed_;
  std::vector<size_t> passed_;  // On the way back, Oniguruma does not say where it passed the checkpoint.
};

// Searches run one at a time, so they share these.
struct Engine {
  Engine() {
    onig_initialize(nullptr, 0);
    onig_copy_syntax(&syntax, ONIG_SYNTAX_RUBY);
    syntax.op2 |= ONIG_SYN_OP2_OPTION_ONIGURUMA;
    syntax.behavior |= ONIG_SYN_VARIABLE_LEN_LOOK_BEHIND;
    callout_syntax = syntax;
    callout_syntax.op2 |= ONIG_SYN_OP2_QMARK_BRACE_CALLOUT_CONTENTS;
    limits = onig_new_match_param();
    onig_set_retry_limit_in_match_of_match_param(limits, ULONG_MAX);
    onig_set_progress_callout_of_match_param(limits, Failures::pass);
    onig_set_retraction_callout_of_match_param(limits, Failures::backtrack);
  }

  OnigSyntaxType syntax;
  OnigSyntaxType callout_syntax;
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
  compile();
  if (!error_.empty()) return;
  has_names_ = onig_number_of_names(program_.get()) > 0;
  offsets_.resize(2L * (onig_number_of_captures(program_.get()) + 1));
}

Pattern Matcher::translated() const {
  return translate_pattern(source_, encoding_,
                           {.extended = (options_ & kExtended) != 0,
                            .ignores_case = (options_ & kIgnoreCase) != 0,
                            .for_ascii = onig_encoding(encoding_) == ONIG_ENCODING_ASCII,
                            .wraps_assertions = wraps_assertions_});
}

void Matcher::compile() {
  const Pattern pattern = translated();
  error_ = pattern.error;
  if (!error_.empty()) return;
  OnigEncoding target = onig_encoding(encoding_);
  onig_initialize_encoding(target);
  OnigRegex program = nullptr;
  OnigErrorInfo details{};
  const OnigUChar* text = onig_bytes(pattern.text);
  const int status = onig_new(&program, text, text + pattern.text.size(), options_, target, &engine().syntax, &details);
  if (status == ONIG_NORMAL) return program_.reset(program);
  if (status == ONIGERR_TARGET_OF_REPEAT_OPERATOR_INVALID && !std::exchange(wraps_assertions_, true)) return compile();
  OnigUChar message[ONIG_MAX_ERROR_MESSAGE_LEN];
  error_.assign(message, message + onig_error_code_to_str(message, status, &details));
}

const Matcher::CheckedProgram& Matcher::checked_program() {
  if (checked_) return *checked_;
  CheckedProgram& checked = checked_.emplace();
  if (encoding_ > EncodingId::UsAscii) return checked;
  const std::optional<CheckedPattern> pattern = add_checkpoints(translated().text, (options_ & kExtended) != 0);
  if (!pattern) return checked;
  OnigRegex program = nullptr;
  const OnigUChar* text = onig_bytes(pattern->text);
  const int status = onig_new(&program, text, text + pattern->text.size(), options_, onig_encoding(encoding_),
                              &engine().callout_syntax, nullptr);
  if (status == ONIG_NORMAL) checked = {Program(program), pattern->checkpoints, pattern->complete};
  return checked;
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

bool Matcher::rules_out(std::string_view text, long from, Mode mode) {
  const std::optional<PcrePattern> pattern = pcre_pattern();
  if (!pattern || !pattern->regular || mode == Mode::Backwards) return false;
  // Checkpoints are quicker, unless a group in a loop may be empty: Oniguruma then searches its stack in each round.
  if (is_linear() && pattern->same_groups) return false;
  const auto automaton =
      PcreProgram::to_automaton(pattern->text, encoding_ == EncodingId::Utf8, mode == Mode::Anchored);
  return automaton && automaton.run_automaton(text, from) == Outcome::NoMatch;
}

int Matcher::search(re_pattern_buffer* program, std::string_view text, long from, Mode mode) {
  const OnigUChar* start = onig_bytes(text);
  const OnigUChar* end = start + text.size();
  Engine& shared = engine();
  if (mode == Mode::Anchored) {
    return onig_match_with_param(program, start, end, start + from, &shared.region, ONIG_OPTION_NONE, shared.limits);
  }
  return onig_search_with_param(program, start, end, start + from, mode == Mode::Forwards ? end : start, &shared.region,
                                ONIG_OPTION_NONE, shared.limits);
}

// Oniguruma's own backward search lets no match reach far beyond `from`, but only it keeps \G there.
int Matcher::search_backwards(re_pattern_buffer* program, std::string_view text, long from) const {
  const bool needs_start = source_.find("\\G") != std::string::npos;
  for (long start = from;;) {
    const int status = search(program, text, start, Mode::Anchored);
    if (status != ONIG_MISMATCH || start == 0) return status;
    if (needs_start) return search(program, text, from, Mode::Backwards);
    start = onigenc_get_prev_char_head(onig_encoding(encoding_), onig_bytes(text), onig_bytes(text) + start) -
            onig_bytes(text);
  }
}

Matcher::Outcome Matcher::run(std::string_view text, long from, Mode mode, unsigned long budget) {
  return run_program(program_.get(), text, from, mode, budget);
}

Matcher::Outcome Matcher::run_remembering(std::string_view text, long from, Mode mode, unsigned long budget) {
  const CheckedProgram& checked = checked_program();
  if (!checked.program) return run(text, from, mode, budget);
  Failures failures(text.substr(mode == Mode::Backwards ? 0 : from), checked.checkpoints);
  onig_set_callout_user_data_of_match_param(engine().limits, &failures);
  return run_program(checked.program.get(), text, from, mode, budget);
}

Matcher::Outcome Matcher::run_program(re_pattern_buffer* program, std::string_view text, long from, Mode mode,
                                      unsigned long budget) {
  onig_set_retry_limit_in_search_of_match_param(engine().limits, budget);
  const int status =
      mode == Mode::Backwards ? search_backwards(program, text, from) : search(program, text, from, mode);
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
