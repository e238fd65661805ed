#include "runtime/core/regexp/pattern/case_folds.h"

#include <algorithm>
#include <map>

#include "runtime/core/encoding/conversion/charset.h"
#include "runtime/core/encoding/text.h"
#include "runtime/core/regexp/pattern/unicode_tables.h"

namespace rvm::pattern {

const CaseFolds& CaseFolds::of(EncodingId encoding) {
  static auto& tables = *new std::map<EncodingId, CaseFolds>;
  if (is_unicode(encoding)) encoding = EncodingId::Utf8;
  if (const auto known = tables.find(encoding); known != tables.end()) return known->second;
  CaseFolds folds;
  if (is_unicode(encoding)) {
    folds.add_unicode();
  } else {
    folds.add_ascii();
    folds.add_through_unicode(encoding);
  }
  std::ranges::sort(folds.pairs_);
  for (Expansion& expansion : folds.expansions_) {
    for (char32_t& part : expansion.parts) part = folds.first_of_kind(part);
  }
  return tables[encoding] = std::move(folds);
}

void CaseFolds::add_ascii() {
  for (uint32_t code = 'A'; code <= 'z'; ++code) {
    if (is_letter(code)) pairs_.push_back({code, code ^ 0x20});
  }
}

void CaseFolds::add_unicode() {
  const auto add = [](OnigCodePoint code, OnigCodePoint* others, int count, void* self) {
    auto& folds = *static_cast<CaseFolds*>(self);
    if (count == 1) {
      folds.pairs_.push_back({code, others[0]});
    } else {
      folds.expansions_.push_back({code, {others, others + count}});
    }
    return 0;
  };
  unicode_tables()->apply_all_case_fold(INTERNAL_ONIGENC_CASE_FOLD_MULTI_CHAR, add, this);
}

void CaseFolds::add_through_unicode(EncodingId encoding) {
  if (family_of(encoding) == EncodingFamily::EucJp) encoding = kEucJp;
  if (family_of(encoding) == EncodingFamily::ShiftJis) encoding = kShiftJis;
  const bool is_narrow = has_single_byte_letters(encoding);
  auto* charset =
      is_narrow || encoding == kEucJp || encoding == kShiftJis ? conversion::Charset::find(encoding) : nullptr;
  if (charset == nullptr) return;
  const uint32_t last = is_narrow ? 0xff : 0xffff;
  const auto is_beyond_ascii = [&](uint32_t code) { return code >= 0x80 && code <= last; };
  for (const Pair& pair : of(EncodingId::Utf8).pairs()) {
    const uint32_t code = charset->encode(pair.code);
    const uint32_t other = is_beyond_ascii(code) ? charset->encode(pair.other) : 0;
    if (is_beyond_ascii(other)) pairs_.push_back({code, other});
  }
  if (is_narrow && charset->encode(U'ß') <= last) expansions_.push_back({charset->encode(U'ß'), U"SS"});
}

std::span<const CaseFolds::Pair> CaseFolds::pairs_of(uint32_t code) const {
  const auto first = std::ranges::lower_bound(pairs_, code, {}, &Pair::code);
  return {first, std::find_if(first, pairs_.end(), [&](const Pair& pair) { return pair.code != code; })};
}

uint32_t CaseFolds::first_of_kind(uint32_t code) const {
  const std::span<const Pair> others = pairs_of(code);
  return others.empty() ? code : std::min(code, others[0].other);
}

}  // namespace rvm::pattern
