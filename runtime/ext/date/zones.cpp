// The offsets of time zones, from their names or from digits.
#include <algorithm>
#include <unordered_map>

#include "runtime/core/numeric/exact.h"
#include "runtime/ext/date/date.h"
#include "runtime/ext/date/text_cursor.h"

namespace rvm::date {
namespace {

constexpr long kHour = 3600;

// Minutes east of UTC, and names. An underscore stands for a space.
constexpr std::pair<int, std::string_view> kNamedZones[] = {
    {-720, "aoe dateline idlw"},
    {-660, "nt nut samoa sst"},
    {-600, "ahst ckt hast hawaiian hst taht"},
    {-540, "akst alaskan gamt hadt hdt yst"},
    {-510, "mart"},
    {-480, "akdt pacific pst ydt"},
    {-420, "mountain mst pdt us_mountain"},
    {-360, "canada_central central central_america cst east galt mdt mexico"},
    {-300, "act cdt cist cot easst eastern ect est pet sa_pacific us_eastern"},
    {-240, "ast atlantic bot cidst clt edt fkt gyt pacific_sa sa_western vet"},
    {-210, "newfoundland"},
    {-180, "adt art brt clst e._south_america fkst gft greenland pmst pyst rott sa_eastern srt uyt warst"},
    {-150, "nst"},
    {-120, "at brst fnt pmdt uyst wgt"},
    {-90, "ndt"},
    {-60, "azores azot cape_verde cvt egt wgst"},
    {0, "azost egst gmt greenwich ut utc wet wt"},
    {60,
     "bst central_europe central_european cet fwt met mewt mez romance swt w._central_africa w._europe wat "
     "west"},
    {120, "cat cest e._europe eet egypt fle fst gtb jerusalem mest mesz sast south_africa wast"},
    {180, "arab arabic bt e._africa eat eest fet idt msk russian syot trt"},
    {210, "iran irst"},
    {240, "arabian azt caucasus get kuyt msd mut ret samt sct"},
    {270, "afghanistan aft irdt"},
    {300, "aqtt azst ekaterinburg mawt mvt orat pkt tft tjt tmt uzt west_asia yekt"},
    {330, "india ist"},
    {345, "nepal npt"},
    {360, "almt btt central_asia iot kgt n._central_asia omst qyzt sri_lanka vost yekst"},
    {390, "cct mmt myanmar"},
    {420, "cxt davt hovt ict krat north_asia novst novt omsst se_asia wib"},
    {480,
     "awst bnt cast china chot hkt hovst irkt krast malay_peninsula myt north_asia_east pht sgt taipei "
     "ulat w._australia wadt wita"},
    {525, "acwst"},
    {540, "awdt chost irkst jst korea kst pwt tlt tokyo ulast wit yakt yakutsk"},
    {570, "acst aus_central cen._australia"},
    {600,
     "aest aus_eastern chst chut ddut e._australia gst pgt tasmania vladivostok vlat west_pacific yakst "
     "yapt"},
    {630, "acdt lhst"},
    {660, "aedt central_pacific eadt kost lhdt magt nct nft pont sakt sbt sret vlast vut"},
    {720, "anast anat fiji fjt gilt idle magst mht new_zealand nfdt nrt nzst nzt petst pett tvt wakt wft"},
    {765, "chast"},
    {780, "fjst nzdt phot tkt tonga tot"},
    {825, "chadt"},
    {840, "lint tost"},
};

std::optional<long> named_offset(std::string_view name) {
  constexpr std::string_view kMilitary = "yxwvutsrqponzabcdefghiklm";
  if (name.size() == 1 && kMilitary.find(name) != kMilitary.npos) {
    return (static_cast<long>(kMilitary.find(name)) - 12) * kHour;
  }
  static const auto kOffsets = [] {
    std::unordered_map<std::string_view, long> offsets;
    for (const auto& [minutes, names] : kNamedZones) {
      for (size_t start = 0, end = 0; start < names.size(); start = end + 1) {
        end = std::min(names.find(' ', start), names.size());
        offsets[names.substr(start, end - start)] = minutes * 60L;
      }
    }
    return offsets;
  }();
  const auto found = kOffsets.find(name);
  return found == kOffsets.end() ? std::nullopt : std::optional(found->second);
}

// In lower case, with one underscore between words.
std::string normalised(std::string_view zone) {
  std::string name;
  TextCursor cursor{zone};
  for (cursor.skip_spaces(); !cursor.rest.empty(); cursor.skip_spaces()) {
    if (!name.empty()) name += '_';
    for (const char letter : cursor.take_while([](char character) { return !is_space(character); })) {
      name += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
  }
  return name;
}

bool remove_suffix(std::string_view& text, std::string_view suffix) {
  const bool found = text.ends_with(suffix);
  if (found) text.remove_suffix(suffix.size());
  return found;
}

// Seven digits are enough for a millisecond. The eighth rounds them, with halves going to the even one.
Value fraction_of_hour(std::string_view digits) {
  constexpr size_t kMostDigits = 7;
  const std::string_view kept = digits.substr(0, kMostDigits);
  Whole count = number_from(kept);
  if (digits.size() > kMostDigits && digits[kMostDigits] >= (count % 2 == 0 ? '6' : '5')) count = count + 1;
  return make_rational((count * kHour).value(), power_of_ten(std::ssize(kept)));
}

// Nil if it is out of range.
Value magnitude_from(TextCursor cursor) {
  const std::string_view digits = cursor.take_digits();
  const Whole hours = number_from(digits);
  if (cursor.take(':')) {
    const Whole minutes = number_from(cursor.take_digits());
    const Whole seconds = cursor.take(':') ? number_from(cursor.take_digits()) : 0;
    return hours > 23 || minutes > 59 || seconds > 59 ? Value::nil() : (hours * kHour + minutes * 60 + seconds).value();
  }
  if (cursor.take('.') || cursor.take(',')) {
    return hours > 23 ? Value::nil() : exact_add((hours * kHour).value(), fraction_of_hour(cursor.take_digits()));
  }
  TextCursor run{digits};
  const Whole whole_hours = number_from(run.take_digits(2 - digits.size() % 2));
  const Whole minutes = number_from(run.take_digits(2));
  return (whole_hours * kHour + minutes * 60 + number_from(run.take_digits(2))).value();
}

Value numeric_offset(TextCursor cursor) {
  if (!cursor.take_word("gmt")) cursor.take_word("utc");
  const bool negative = cursor.take('-');
  if (!negative && !cursor.take('+')) return Value::nil();
  const Value magnitude = magnitude_from(cursor);
  return magnitude.is_nil() ? magnitude : exact_simplified(negative ? exact_negate(magnitude) : magnitude);
}

}  // namespace

Value zone_offset(std::string_view zone) {
  if (zone.starts_with('+') || zone.starts_with('-')) return numeric_offset({zone});
  const std::string whole_name = normalised(zone);
  std::string_view name = whole_name;
  const bool summer =
      !remove_suffix(name, "_standard_time") && (remove_suffix(name, "_daylight_time") || remove_suffix(name, "_dst"));
  if (const std::optional<long> offset = named_offset(name)) return Value::fixnum(*offset + (summer ? kHour : 0));
  return numeric_offset({name});
}

}  // namespace rvm::date
