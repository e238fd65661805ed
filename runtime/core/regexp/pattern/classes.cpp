// Reads classes of characters: those in brackets, shorthands such as \d, and properties.
#include <algorithm>

#include "runtime/core/regexp/pattern/properties.h"
#include "runtime/core/regexp/pattern/reader.h"
#include "runtime/interp/warnings.h"

namespace rvm::pattern {
namespace {

struct Members {
  Members inverse() const { return {all.inverse(), crossing.inverse()}; }
  Members intersection(const Members& other) const {
    return {all.intersection(other.all), crossing.intersection(other.crossing)};
  }

  CodeSet all;
  // Those whose other case counts although only one of the two is ASCII. \W has the Kelvin sign, but must not gain k.
  CodeSet crossing;
};

Members named_members(const CodeSet& set, bool negated, bool may_cross) {
  Members members{negated ? set.inverse() : set, {}};
  if (may_cross) members.crossing = members.all;
  return members;
}

const CodeSet& limited_set(std::string_view name, bool to_ascii, const Reader& reader) {
  return bracket_set(name, to_ascii ? EncodingId::UsAscii : reader.tree.encoding);
}

std::optional<Members> read_shorthand(Reader& reader) {
  if (!reader.peek_among("wWdDsShH")) return std::nullopt;
  const uint32_t letter = reader.next();
  const uint32_t lower = letter | 0x20;
  const char* names[] = {"word", "digit", "space", "xdigit"};
  const char* name = names[std::string_view("wdsh").find(static_cast<char>(lower))];
  return named_members(limited_set(name, reader.settings.ascii_shorthands, reader), letter != lower, lower != 'w');
}

struct Property {
  CodeSet set;
  bool negated;
  bool is_ascii;
};

std::optional<Property> read_property(Reader& reader) {
  if (!reader.looks_at("p{") && !reader.looks_at("P{")) return std::nullopt;
  bool negated = reader.next() == 'P';
  reader.next();
  if (reader.accept("^")) negated = !negated;
  std::string name;
  while (!reader.rest.empty() && !reader.peek_among("}(){|")) {
    const uint32_t code = reader.next();
    name += code < 0x80 ? std::string(1, static_cast<char>(code)) : reader.bytes_of(code);
  }
  std::optional<CodeSet> set = reader.accept("}") ? property_set(name, reader.tree.encoding) : std::nullopt;
  if (!set) Reader::fail(fmt::format("invalid character property name {{{}}}", name));
  const bool is_ascii = *set == CodeSet{{0, 0x7f}};
  return Property{std::move(*set), negated, is_ascii};
}

class ClassReader {
 public:
  explicit ClassReader(Reader& reader) : negated(reader.accept("^")), reader_(reader) {}

  // What the class has, before it is `negated`.
  Members read() {
    reader_.descend();
    if (reader_.accept("]")) {
      if (!has_closing_bracket()) Reader::fail("empty char-class");
      warn_unescaped(']');
      add_character(']');
    }
    while (!reader_.accept("]")) read_member();
    end_operand();
    --reader_.depth;
    return std::move(*earlier_operands_);
  }

  const bool negated;

 private:
  // What came last: nothing, a character that may start a range, that and a hyphen, a range, or a named class.
  enum class State : uint8_t { Start, Character, Hyphen, Range, Class };

  bool has_closing_bracket() const {
    for (Reader ahead = reader_; !ahead.rest.empty();) {
      const uint32_t code = ahead.next();
      if (code == ']') return true;
      if (code == '\\') ahead.next();
    }
    return false;
  }

  void read_member() {
    if (reader_.rest.empty()) Reader::fail("premature end of char-class");
    if (reader_.accept("&&")) return end_operand();
    const uint32_t code = reader_.next();
    if (code == '-') return read_hyphen();
    if (code == '[') return read_bracket();
    if (code != '\\') return add_character(code);
    if (const std::optional<Members> shorthand = read_shorthand(reader_)) return add_class(*shorthand);
    if (const std::optional<Property> property = read_property(reader_)) {
      return add_class(named_members(property->set, property->negated, !property->is_ascii));
    }
    add_character(reader_.escaped_character());
  }

  void read_hyphen() {
    const bool is_last = reader_.looks_at("]");
    const bool ends_operand = reader_.looks_at("&&");
    if ((state_ == State::Character || state_ == State::Class) && !is_last && !ends_operand) {
      if (state_ == State::Class) Reader::fail("unmatched range specifier in char-class");
      state_ = State::Hyphen;
      return;
    }
    const bool is_clear =
        state_ == State::Start ? !reader_.looks_at("-") && !earlier_operands_ : state_ != State::Hyphen && is_last;
    if (!is_clear) warn_unescaped('-');
    add_character('-');
  }

  void read_bracket() {
    if (reader_.looks_at(":") && closes_like_posix_bracket()) {
      if (read_posix_bracket()) return;
      warn_unescaped('[');
      return add_character('[');
    }
    ClassReader inner(reader_);
    const Members members = inner.read();
    add(inner.negated ? members.inverse() : members);
  }

  bool closes_like_posix_bracket() const {
    constexpr size_t kFurthest = 256;
    Reader ahead = reader_;
    ahead.rest = ahead.rest.substr(0, kFurthest);
    for (ahead.next(); !ahead.rest.empty() && !ahead.looks_at("]");) {
      if (ahead.accept(":]")) return true;
      if (ahead.next() == '\\') ahead.next();
    }
    return false;
  }

  bool read_posix_bracket() {
    constexpr size_t kLongestName = 20;
    Reader ahead = reader_;
    ahead.next();
    const bool is_negated = ahead.accept("^");
    std::string name;
    while (!ahead.peek_among(":]")) name += static_cast<char>(std::min<uint32_t>(ahead.next(), 0x7f));
    if (name.size() > kLongestName || !ahead.accept(":]")) return false;
    if (!is_bracket_name(name)) Reader::fail("invalid POSIX bracket type");
    reader_.rest = ahead.rest;
    const bool to_ascii = reader_.settings.ascii_brackets;
    const bool may_cross = !to_ascii && name != "word" && name != "ascii";
    add_class(named_members(limited_set(name, to_ascii, reader_), is_negated, may_cross));
    return true;
  }

  void add_character(uint32_t code) {
    if (state_ == State::Hyphen) {
      if (code < pending_) Reader::fail("empty range in char class");
      add_range({pending_, code});
      state_ = State::Range;
      return;
    }
    if (state_ == State::Character) add_range({pending_, pending_});
    pending_ = code;
    state_ = State::Character;
  }

  void add_class(const Members& members) {
    if (state_ == State::Hyphen) Reader::fail("char-class value at end of range");
    if (state_ == State::Character) add_range({pending_, pending_});
    add(members);
    state_ = State::Class;
  }

  void add_range(CodeSet::Range range) {
    if (members_.all.overlaps(range)) warn_duplicated();
    members_.all.add(range);
    if (reader_.settings.ignores_case) members_.crossing.add(range);
  }

  void add(const Members& members) {
    if (!members_.all.intersection(members.all).empty()) warn_duplicated();
    members_.all.add(members.all);
    if (reader_.settings.ignores_case) members_.crossing.add(members.crossing);
  }

  void end_operand() {
    if (state_ == State::Character) add_range({pending_, pending_});
    earlier_operands_ = earlier_operands_ ? earlier_operands_->intersection(members_) : std::move(members_);
    members_ = {};
    state_ = State::Start;
  }

  void warn_unescaped(char code) { reader_.warn(fmt::format("character class has '{}' without escape", code)); }

  void warn_duplicated() { reader_.warn("character class has duplicated range", true); }

  Reader& reader_;
  Members members_;
  std::optional<Members> earlier_operands_;  // What those before && have in common.
  State state_ = State::Start;
  uint32_t pending_ = 0;
};

}  // namespace

Node& read_class(Reader& reader) {
  ClassReader contents(reader);
  Members members = contents.read();
  return folded_set_node(reader, std::move(members.all), members.crossing, contents.negated);
}

Node* read_named_class(Reader& reader) {
  if (std::optional<Members> shorthand = read_shorthand(reader))
    return &set_node(reader.tree, std::move(shorthand->all));
  const std::optional<Property> property = read_property(reader);
  if (!property) return nullptr;
  return &folded_set_node(reader, property->set, property->is_ascii ? CodeSet() : property->set, property->negated);
}

}  // namespace rvm::pattern
