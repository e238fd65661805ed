// Each directive is a letter, modifiers for size and byte order, and a count.
#include "runtime/core/string/pack_template.h"

#include <array>
#include <charconv>

#include "runtime/core/encoding/text.h"

namespace rvm {
namespace {

constexpr std::array<PackDirective, 256> kDirectives = [] {
  std::array<PackDirective, 256> table{};
  const std::pair<std::string_view, int> sizes[] = {{"cC", 1}, {"sSnv", 2}, {"iIlLNVfFeg", 4}, {"qQjJdDEG", 8}};
  for (const auto& [types, size] : sizes) {
    for (const char type : types) table[type].size = size;
  }
  for (const char type : std::string_view("csilqj")) table[type].is_signed = true;
  for (const char type : std::string_view("fFegdDEG")) table[type].is_float = true;
  for (const char type : std::string_view("nNgG")) table[type].big_endian = true;
  return table;
}();

bool is_modifier(char byte) { return byte == '_' || byte == '!' || byte == '<' || byte == '>'; }

}  // namespace

void PackTemplate::read_modifiers(PackDirective& directive) {
  constexpr std::string_view kModifiable = "sSiIlLqQjJ";
  bool has_order = false;
  for (; is_modifier(text_[position_]); ++position_) {
    const char modifier = text_[position_];
    if (!is_among(directive.type, kModifiable)) {
      raise_error(classes.ArgumentError, "'{}' allowed only after types {}", modifier, kModifiable);
    }
    if (modifier == '<' || modifier == '>') {
      if (std::exchange(has_order, true)) raise_error(classes.RangeError, "Can't use both '<' and '>'");
      directive.big_endian = modifier == '>';
    } else if (is_among(directive.type, "lL")) {
      directive.size = sizeof(long);
    }
  }
}

std::optional<PackDirective> PackTemplate::next() {
  while (position_ < text_.size() && (is_space(text_[position_]) || text_[position_] == '#')) {
    position_ = text_[position_] == '#' ? text_.find('\n', position_) : position_ + 1;
  }
  if (position_ >= text_.size()) return std::nullopt;
  PackDirective directive = kDirectives[static_cast<uint8_t>(text_[position_])];
  directive.type = text_[position_++];
  read_modifiers(directive);
  if (text_[position_] == '*') {
    directive.star = true;
    ++position_;
  } else if (is_digit(text_[position_])) {
    const auto parsed = std::from_chars(&text_[position_], text_.data() + text_.size(), directive.count.emplace());
    if (parsed.ec != std::errc()) raise_error(classes.RangeError, "pack length too big");
    position_ = parsed.ptr - text_.data();
  }
  return directive;
}

void PackTemplate::raise_unknown(char type) const {
  if (type == '%') raise_error(classes.ArgumentError, "% is not supported");
  const auto escaped = [](std::string_view text) {
    return escape_string(String::make(text, EncodingId::Binary)).view();
  };
  raise_error(classes.ArgumentError, "unknown {} directive '{}' in '{}'", operation_, escaped({&type, 1}),
              escaped(text_));
}

}  // namespace rvm
