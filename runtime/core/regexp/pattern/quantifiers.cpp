#include "runtime/core/regexp/pattern/quantifiers.h"

#include <algorithm>

#include "runtime/interp/warnings.h"

namespace rvm::pattern {
namespace {

constexpr int kMostRepetitions = 100'000;

constexpr std::string_view kSpellings[] = {"?", "*", "+", "??", "*?", "+?"};
constexpr Quantifier kCommon[] = {{0, 1},        {0, kUnbounded},        {1, kUnbounded},
                                  {0, 1, false}, {0, kUnbounded, false}, {1, kUnbounded, false}};

// Ruby merges two of those that are nested, which may change what they match. Rows are the inner one. An entry is
// empty if both stay, and "=" if the outer one is dropped.
constexpr std::string_view kMerged[6][6] = {
    {"=", "*", "*", "??", "*?", ""},      {"=", "=", "=", "+ and ??", "+ and ??", "="},
    {"*", "*", "=", "", "+ and ??", "="}, {"=", "*?", "*?", "=", "*?", "*?"},
    {"=", "=", "=", "=", "=", "="},       {"", "", "", "*?", "*?", "="},
};

std::optional<int> read_count(Reader& reader) {
  const std::optional<int> count = reader.number();
  if (count > kMostRepetitions) Reader::fail("too big number for repeat range");
  return count;
}

// Braces that do not hold a range are ordinary characters.
std::optional<Quantifier> read_interval(Reader& reader) {
  Reader ahead = reader;
  ahead.next();
  const std::optional<int> least = read_count(ahead);
  const bool has_comma = ahead.accept(",");
  const std::optional<int> most = has_comma ? read_count(ahead) : least;
  if ((!least && !most) || !ahead.accept("}")) return std::nullopt;
  if (most && least > most) Reader::fail("upper is smaller than lower in repeat range");
  reader.rest = ahead.rest;
  return Quantifier{least.value_or(0), most.value_or(kUnbounded), !(has_comma && reader.accept("?"))};
}

Node& with_quantifier(Node& node, Quantifier quantifier) {
  node.least = quantifier.least;
  node.most = quantifier.most;
  node.greedy = quantifier.greedy;
  return node;
}

Quantifier spelled(std::string_view spelling) { return kCommon[std::ranges::find(kSpellings, spelling) - kSpellings]; }

Node& merge_or_nest(Reader& reader, Node& target, Quantifier quantifier) {
  const auto index_of = [](Quantifier wanted) { return std::ranges::find(kCommon, wanted) - kCommon; };
  const long inner =
      target.kind == Kind::Repeat ? index_of({target.least, target.most, target.greedy}) : std::ssize(kCommon);
  const long outer = index_of(quantifier);
  const std::string_view merged = std::max(inner, outer) < std::ssize(kCommon) ? kMerged[inner][outer] : "";
  if (merged == "=") {
    reader.warn(fmt::format("regular expression has redundant nested repeat operator '{}'", kSpellings[inner]));
    return target;
  }
  if (!merged.empty()) {
    reader.warn(fmt::format("nested repeat operator '{}' and '{}' was replaced with '{}' in regular expression",
                            kSpellings[inner], kSpellings[outer], merged));
    if (merged != "+ and ??") return with_quantifier(target, spelled(merged));
    with_quantifier(target, spelled("+"));
    quantifier = spelled("??");
  }
  return with_quantifier(reader.tree.add(Kind::Repeat, {&target}), quantifier);
}

}  // namespace

std::optional<Quantifier> read_quantifier(Reader& reader) {
  if (reader.peek() == '{') return read_interval(reader);
  if (!reader.peek_among("?*+")) return std::nullopt;
  const auto symbol = static_cast<char>(reader.next());
  Quantifier quantifier = spelled({&symbol, 1});
  quantifier.greedy = !reader.accept("?");
  quantifier.possessive = quantifier.greedy && reader.accept("+");
  return quantifier;
}

Node& repeat(Reader& reader, Node& target, Quantifier quantifier) {
  if (quantifier.least == 1 && quantifier.most == 1) return target;
  const bool possessive = std::exchange(quantifier.possessive, false);
  Node& node = merge_or_nest(reader, target, quantifier);
  return possessive ? reader.tree.add(Kind::Atomic, {&node}) : node;
}

}  // namespace rvm::pattern
