// Reading the values of options. Where CRuby has the same option, the messages are worded as its are.
#include "runtime/cli/option_values.h"

#include <fmt/core.h>
#include <strings.h>

#include <algorithm>
#include <charconv>

namespace rvm::cli {
namespace {

template <typename Group>
struct NamedFlag {
  std::string_view name;
  bool Group::*flag;
};

constexpr NamedFlag<DumpOptions> kDumps[] = {
    {"ast", &DumpOptions::ast}, {"stack", &DumpOptions::stack}, {"rtl", &DumpOptions::rtl},
    {"ir", &DumpOptions::ir},   {"c", &DumpOptions::c},
};

constexpr NamedFlag<WarningCategories> kCategories[] = {
    {"deprecated", &WarningCategories::deprecated},
    {"experimental", &WarningCategories::experimental},
    {"performance", &WarningCategories::performance},
    {"strict_unused_block", &WarningCategories::strict_unused_block},
};

struct Feature {
  std::string_view name;
  void (*set)(Options&, bool);
};

constexpr Feature kFeatures[] = {
    {"gems", [](Options& options, bool on) { options.features.gems = on; }},
    {"error_highlight", [](Options& options, bool on) { options.features.error_highlight = on; }},
    {"did_you_mean", [](Options& options, bool on) { options.features.did_you_mean = on; }},
    {"syntax_suggest", [](Options& options, bool on) { options.features.syntax_suggest = on; }},
    {"rubyopt", [](Options& options, bool on) { options.features.rubyopt = on; }},
    {"frozen_string_literal", [](Options& options, bool on) { options.features.frozen_string_literal = on; }},
    {"jit", switch_jit},
    {"yjit", switch_jit},
    {"zjit", switch_jit},
};

template <typename Group, size_t Count>
bool set_flag(Group& group, const NamedFlag<Group> (&flags)[Count], std::string_view name, bool on) {
  const auto found = std::ranges::find(flags, name, &NamedFlag<Group>::name);
  if (found == std::end(flags)) return false;
  group.*found->flag = on;
  return true;
}

// A feature's name may be cut short, in either case, with hyphens for underscores.
bool abbreviates(std::string_view typed, std::string_view name) {
  const auto same = [](unsigned char left, char right) { return (left == '-' ? '_' : std::tolower(left)) == right; };
  return std::ranges::equal(typed, name.substr(0, typed.size()), same);
}

std::optional<int64_t> integer(std::string_view text, int base = 10) {
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

void set_encoding_once(std::string& encoding, std::string_view role, std::string_view name) {
  if (name.empty()) return;
  if (!encoding.empty() && strcasecmp(encoding.c_str(), std::string(name).c_str()) != 0) {
    throw OptionError{fmt::format("{} already set to {}", role, encoding)};
  }
  encoding = name;
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::string_view piece = text.substr(0, text.find_first_of(separators));
    if (!piece.empty()) pieces.push_back(piece);
    text.remove_prefix(std::min(piece.size() + 1, text.size()));
  }
  return pieces;
}

uint32_t number(const Use& use, uint32_t least, uint32_t most) {
  const std::optional<int64_t> value = integer(use.value);
  if (value && *value >= least && *value <= most) return *value;
  throw OptionError{fmt::format("invalid value for {}: '{}' (expected a number from {} to {})", use.spelling, use.value,
                                least, most)};
}

void add_load_paths(const Use& use) {
  for (const std::string_view path : split(use.value, ":")) use.options.load_paths.emplace_back(path);
}

void set_backtrace_limit(const Use& use) {
  const std::optional<int64_t> limit = integer(use.value);
  if (!limit || *limit < -1 || *limit > INT32_MAX) throw OptionError{"wrong limit for backtrace length"};
  use.options.backtrace_limit = *limit < 0 ? std::nullopt : std::optional<uint32_t>(*limit);
}

void set_debug(const Use& use) {
  if (use.value.empty()) {
    use.options.debug = true;
    use.options.warning_level = 2;
  }
  for (const std::string_view name : split(use.value, ", ")) {
    if (abbreviates(name, "frozen_string_literal")) {
      use.options.debug_frozen_string_literal = true;
    } else {
      use.options.warnings.push_back(fmt::format("unknown argument for --debug: '{}'", name));
    }
  }
}

void set_dumps(const Use& use) {
  for (const std::string_view stage : split(use.value, ",")) {
    if (stage == "ir" || stage == "c") switch_jit(use.options, true);
    if (set_flag(use.options.dump, kDumps, stage, true)) continue;
    throw OptionError{fmt::format("invalid value for --dump: '{}' (expected ast, stack, rtl, ir or c)", stage)};
  }
}

void set_encodings(const Use& use) {
  const size_t colon = use.value.find(':');
  set_external_encoding(use.options, use.value.substr(0, colon));
  if (colon == std::string_view::npos) return;

  const std::string_view rest = use.value.substr(colon + 1);
  const size_t extra = rest.find(':');
  if (extra != std::string_view::npos && extra + 1 < rest.size()) {
    throw OptionError{fmt::format("extra argument for {}: {}", use.spelling, rest.substr(extra + 1))};
  }
  set_internal_encoding(use.options, rest.substr(0, extra));
}

void set_external_encoding(Options& options, std::string_view name) {
  set_encoding_once(options.external_encoding, "default_external", name);
}

void set_internal_encoding(Options& options, std::string_view name) {
  set_encoding_once(options.internal_encoding, "default_internal", name);
}

void set_features(const Use& use, bool on) {
  for (const std::string_view name : split(use.value, ", ")) {
    bool known = false;
    for (const Feature& feature : kFeatures) {
      if (name != "all" && !abbreviates(name, feature.name)) continue;
      feature.set(use.options, on);
      known = true;
    }
    if (!known) use.options.warnings.push_back(fmt::format("unknown argument for {}: '{}'", use.spelling, name));
  }
}

void set_input_separator(const Use& use) {
  const int64_t code = integer(use.value, 8).value_or(0);
  if (code > UINT8_MAX) {
    use.options.input_separator.reset();
  } else if (code == 0 && !use.value.empty()) {
    use.options.input_separator = "";
  } else {
    use.options.input_separator = std::string(1, static_cast<char>(code));
  }
}

void set_source_encoding(const Use& use) {
  if (use.value.empty()) return;
  switch (std::tolower(static_cast<unsigned char>(use.value[0]))) {
    case 'e': use.options.source_encoding = "EUC-JP"; break;
    case 's': use.options.source_encoding = "Windows-31J"; break;
    case 'u': use.options.source_encoding = "UTF-8"; break;
    case 'a':
    case 'n': use.options.source_encoding = "ASCII-8BIT"; break;
    default: break;
  }
}

void set_warning_level(Options& options, int level) {
  options.warning_level = std::min(level, 2);
  options.warning_categories.deprecated = level >= 2;
}

void set_warnings(const Use& use) {
  if (!use.value.starts_with(':')) return set_warning_level(use.options, integer(use.value).value_or(2));

  const bool on = !use.value.starts_with(":no-");
  const std::string_view category = use.value.substr(on ? 1 : 4);
  if (!set_flag(use.options.warning_categories, kCategories, category, on)) {
    use.options.warnings.push_back(fmt::format("unknown warning category: '{}'", category));
  }
}

}  // namespace rvm::cli
