// A Reference or Call that was written with a name keeps it as its `text`, so that `finish_tree` can tell.
#include "runtime/core/regexp/pattern/references.h"

namespace rvm::pattern {
namespace {

Reader read_delimited(Reader& reader) {
  const uint32_t closing = reader.next() == '<' ? '>' : '\'';
  Reader name = reader;
  while (!reader.rest.empty() && reader.peek() != closing && reader.peek() != ')') reader.next();
  if (reader.peek() != closing) Reader::fail(fmt::format("invalid group name <{}>", name.rest));
  name.rest.remove_suffix(reader.rest.size());
  reader.next();
  if (name.rest.empty()) Reader::fail("group name is empty");
  return name;
}

bool starts_like_number(const Reader& name) { return name.peek_among("0123456789-"); }

[[noreturn]] void refuse_name(std::string_view name) { Reader::fail(fmt::format("invalid group name <{}>", name)); }

int groups_so_far(const Reader& reader) { return static_cast<int>(reader.tree.groups.size()) - 1; }

}  // namespace

std::string read_group_name(Reader& reader) {
  const Reader name = read_delimited(reader);
  if (starts_like_number(name)) refuse_name(name.rest);
  return std::string(name.rest);
}

Node& numbered_reference(Reader& reader, int group) {
  Node& node = reader.tree.add(Kind::Reference);
  node.groups = {group};
  node.ignores_case = reader.settings.ignores_case;
  return node;
}

Node& read_reference(Reader& reader) {
  Reader name = read_delimited(reader);
  const std::string_view whole = name.rest;
  Node& node = numbered_reference(reader, 0);
  if (starts_like_number(name)) {
    const bool is_relative = name.accept("-");
    const int number = name.number().value_or(0);
    if (number == 0) refuse_name(whole);
    node.groups = {is_relative ? groups_so_far(reader) + 1 - number : number};
  } else {
    for (name.next(); !name.rest.empty() && !name.peek_among("+-");) name.next();
    node.text = whole.substr(0, whole.size() - name.rest.size());
  }
  if (name.peek_among("+-")) {
    const int sign = name.next() == '-' ? -1 : 1;
    const std::optional<int> distance = name.number();
    if (!distance) refuse_name(whole);
    node.level = sign * *distance;
  }
  if (!name.rest.empty()) refuse_name(whole);
  if (node.text.empty()) return node;
  const NamedGroup* named = reader.tree.find_name(node.text);
  if (named == nullptr) Reader::fail(fmt::format("undefined name <{}> reference", node.text));
  node.groups = named->numbers;
  return node;
}

Node& read_call(Reader& reader) {
  Reader name = read_delimited(reader);
  const std::string_view whole = name.rest;
  Node& node = reader.tree.add(Kind::Call);
  const bool is_later = name.accept("+");
  if (!starts_like_number(name)) {
    node.text = name.rest;
    return node;
  }
  const bool is_earlier = name.accept("-");
  const int number = std::min(name.number().value_or(0), kUnbounded / 2);
  if (!name.rest.empty() || (number == 0 && (is_earlier || is_later))) refuse_name(whole);
  node.group = is_earlier ? groups_so_far(reader) + 1 - number : number + (is_later ? groups_so_far(reader) : 0);
  if (is_earlier && node.group <= 0) Reader::fail("invalid backref number/name");
  return node;
}

}  // namespace rvm::pattern
