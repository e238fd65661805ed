#include "runtime/core/regexp/pattern/reader.h"

#include <algorithm>

#include "runtime/interp/warnings.h"

namespace rvm::pattern {

Node& Tree::add(Kind kind, std::vector<Node*> children) {
  kinds |= 1U << static_cast<int>(kind);
  Node& node = nodes.emplace_back();
  node.kind = kind;
  node.children = std::move(children);
  return node;
}

const NamedGroup* Tree::find_name(std::string_view name) const {
  const auto found = std::ranges::find(names, name, &NamedGroup::name);
  return found != names.end() ? &*found : nullptr;
}

Node& set_node(Tree& tree, CodeSet set) {
  Node& node = tree.add(Kind::Set);
  node.set = std::move(set);
  return node;
}

uint32_t Reader::next() {
  if (rest.empty()) return kEnd;
  const Character character = decode_character(rest, tree.encoding);
  rest.remove_prefix(character.length);
  return character.code;
}

bool Reader::accept(std::string_view ascii) {
  const std::string_view start = rest;
  for (const char wanted : ascii) {
    if (next() == static_cast<uint32_t>(wanted)) continue;
    rest = start;
    return false;
  }
  return true;
}

std::optional<int> Reader::number(int base, int most_digits) {
  std::optional<int> result;
  for (int count = 0; count < most_digits && peek() < 0x80; ++count, next()) {
    const int digit = hex_digit_value(static_cast<char>(peek()));
    if (digit < 0 || digit >= base) break;
    result = static_cast<int>(std::min<long>(static_cast<long>(result.value_or(0)) * base + digit, kUnbounded));
  }
  return result;
}

// In UTF-16 and UTF-32, several such escapes make a character. In other encodings they have been joined already.
uint32_t Reader::escaped_bytes(uint32_t first) {
  if (first > 0xff) fail("invalid escape code");
  if (is_ascii_compatible(tree.encoding)) return first;
  std::string bytes(1, static_cast<char>(first));
  while (valid_character_length(bytes, tree.encoding) == kIncompleteCharacter && accept("\\x")) {
    bytes += static_cast<char>(number(16, 2).value_or(0));
  }
  if (valid_character_length(bytes, tree.encoding) <= 0) fail("too short multibyte code string");
  return code_point_of(bytes, tree.encoding);
}

uint32_t Reader::escaped_character() {
  if (rest.empty()) fail("too short escape sequence");
  if (const std::optional<int> octal = number(8, 3)) return escaped_bytes(*octal);
  if (accept("x")) return escaped_bytes(number(16, 2).value_or(0));
  if (accept("u")) return number(16, 4).value_or(0);
  const uint32_t code = next();
  const size_t simple = code < 0x80 ? std::string_view("tnrfvaeb").find(static_cast<char>(code)) : std::string::npos;
  if (simple != std::string::npos) return "\t\n\r\f\v\a\x1b\b"[simple];
  if (is_letter(code) && code != 'o') warn(fmt::format("Unknown escape \\{:c} is ignored", code), true);
  return code;
}

void Reader::warn(std::string message, bool verbose_only) {
  if (std::ranges::count(tree.warnings, message, &Warning::message) > 0) return;
  tree.warnings.push_back({std::move(message), verbose_only});
}

void Reader::descend() {
  constexpr int kDeepest = 4095;
  if (++depth > kDeepest) fail("parse depth limit over");
  check_stack_depth();
}

}  // namespace rvm::pattern
