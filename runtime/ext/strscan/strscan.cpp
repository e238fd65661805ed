// StringScanner: matching patterns one after another along a String.
#include <algorithm>

#include "runtime/core/numeric/number_text.h"
#include "runtime/core/regexp/regexp.h"
#include "runtime/core/string/string_methods.h"
#include "runtime/interp/constants.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

using Mode = Regexp::Mode;

// The program may change the String at any time, so every offset is checked against it when it is used.
struct Scanner : Native {
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "StringScanner";

  void trace(Tracer& tracer) const {
    tracer.mark(string);
    tracer.mark(last);
    tracer.mark(last_regexp);
  }

  String& text() const {
    if (string == nullptr) raise_error(classes.ArgumentError, "uninitialized StringScanner object");
    return *string;
  }

  std::string_view rest() const { return text().view().substr(std::min(position, text().byte_count())); }

  String* extract(long start, long end) const {
    if (start > text().byte_count()) return nullptr;
    return &string->slice(start, std::min(end, string->byte_count()) - start);
  }

  void remember(Value pattern, Offsets offsets) {
    const auto groups = static_cast<int>(offsets.size() / 2);
    if (groups > room) {
      room = std::max(groups, 4);
      last = &MatchData::make(pattern, text(), room);
      write_barrier(last);
    }
    last->pattern.set(*last, pattern);
    last->group_count = groups;
    std::ranges::copy(offsets, last->offsets);
    last_regexp = nullptr;
    previous = position;
    matched = true;
  }

  void remember(long start, long count) {
    const int offsets[] = {static_cast<int>(start), static_cast<int>(start + count)};
    remember(Value::nil(), offsets);
  }

  // Takes these bytes as a match.
  String* advance(long count) {
    remember(position, count);
    position += count;
    return extract(previous, position);
  }

  String* group(long number) const {
    if (number < 0) number += last->group_count;
    return last->has_group(number) ? extract(last->begin(number), last->end(number)) : nullptr;
  }

  String* string = nullptr;
  MatchData* last = nullptr;      // Programs never see it, so it serves one match after another.
  Regexp* last_regexp = nullptr;  // If that failed to match.
  int room = 0;                   // For how many groups.
  long position = 0;
  long previous = 0;
  bool matched = false;
  bool fixed_anchor = false;
};

bool find_text(Scanner& self, String& wanted, Mode mode) {
  long start = self.position;
  if (mode == Mode::Anchored) {
    check_compatible(self.text(), wanted);
    if (!self.rest().starts_with(wanted.view())) return false;
  } else {
    start = find_string(self.text(), wanted, start);
  }
  if (start >= 0) self.remember(start, wanted.byte_count());
  return start >= 0;
}

bool find(Scanner& self, Value pattern, Mode mode) {
  self.matched = false;
  if (!pattern.is<Regexp>()) self.last_regexp = nullptr;
  auto* regexp = pattern.try_as<Regexp>();
  String* wanted = regexp == nullptr ? &to_string(pattern) : nullptr;
  if (self.position > self.text().byte_count()) return false;
  if (wanted != nullptr) return find_text(self, *wanted, mode);
  const Offsets offsets = regexp->find(self.text(), self.position, mode, self.fixed_anchor ? 0 : self.position);
  if (!offsets.empty()) {
    self.remember(pattern, offsets);
  } else if (self.last_regexp != regexp) {
    self.last_regexp = regexp;
    self.write_barrier(regexp);
  }
  return self.matched;
}

template <Mode kMode>
Value scan_with(Scanner& self, Value pattern, bool advances, bool gives_text) {
  if (!find(self, pattern, kMode)) return Value::nil();
  const long end = self.last->end();
  if (advances) self.position = end;
  return gives_text ? Value::or_nil(self.extract(self.previous, end)) : Value::fixnum(end - self.previous);
}

template <Mode kMode, bool kAdvances, bool kGivesText>
Value scan(Scanner& self, Value pattern) {
  return scan_with<kMode>(self, pattern, kAdvances, kGivesText);
}

String* next_character(Scanner& self) {
  self.matched = false;
  return self.rest().empty() ? nullptr : self.advance(decode_character(self.rest(), self.text().encoding()).length);
}

String* next_byte(Scanner& self) {
  self.matched = false;
  return self.rest().empty() ? nullptr : self.advance(1);
}

std::optional<uint8_t> peek_byte(Scanner& self) {
  if (self.rest().empty()) return std::nullopt;
  return self.rest()[0];
}

std::optional<uint8_t> scan_byte(Scanner& self) {
  const std::optional<uint8_t> byte = peek_byte(self);
  self.matched = false;
  if (!byte) return byte;
  self.remember(self.position, 1);
  ++self.position;
  return byte;
}

Value scan_integer(Scanner& self, Keywords keywords) {
  keywords.allow_only({"base"_sym});
  const Value base = keywords.hash != nullptr ? keywords.get("base"_sym) : Value::fixnum(10);
  const bool hexadecimal = base == Value::fixnum(16);
  if (!hexadecimal && base != Value::fixnum(10)) {
    raise_error(classes.ArgumentError, "Unsupported integer base: {}, expected 10 or 16", inspect(base));
  }
  self.matched = false;
  check_ascii_compatible(self.text());
  const std::string_view rest = self.rest();
  const auto digit_at = [&](size_t offset) {
    return offset < rest.size() && (hexadecimal ? hex_digit_value(rest[offset]) >= 0 : is_digit(rest[offset]));
  };
  size_t end = rest.starts_with('-') || rest.starts_with('+') ? 1 : 0;
  if (hexadecimal && rest.substr(end).starts_with("0x") && digit_at(end + 2)) end += 2;
  if (!digit_at(end)) return Value::nil();
  while (digit_at(end)) ++end;
  return parse_integer(self.advance(static_cast<long>(end))->view(), hexadecimal ? 16 : 10, false);
}

String* group(Scanner& self, Value selector) {
  if (!self.matched) return nullptr;
  if (!selector.is_symbol() && !selector.is<String>()) {
    const long number = to_long(selector);
    return self.group(number);
  }
  if (self.last->pattern.get().is_nil()) {
    raise_error(classes.IndexError, "undefined group name reference: {}", stringify(selector).view());
  }
  return self.group(self.last->group_number(selector));
}

Array* captures(Scanner& self) {
  if (!self.matched) return nullptr;
  Array& result = Array::make(self.last->group_count - 1);
  for (int number = 1; number < self.last->group_count; ++number) result.push(Value::or_nil(self.group(number)));
  return &result;
}

String& peek(Scanner& self, long count) {
  if (count < 0) raise_error(classes.ArgumentError, "negative string size (or size too big)");
  return String::make(self.rest().substr(0, count), self.text().encoding());
}

String& rest(Scanner& self) {
  return self.rest().empty() ? empty_like(self.text()) : substring_from(self.text(), self.position);
}

long set_position(Scanner& self, long position) {
  if (position < 0) position += self.text().byte_count();
  if (position < 0 || position > self.text().byte_count()) raise_error(classes.RangeError, "index out of range");
  return self.position = position;
}

Scanner& jump(Scanner& self, long position) {
  self.position = position;
  self.matched = false;
  self.last_regexp = nullptr;
  return self;
}

String& set_string(Scanner& self, String& string) {
  self.string = &string;
  self.write_barrier(string);
  jump(self, 0);
  return string;
}

Scanner& unscan(Scanner& self) {
  if (self.matched) return jump(self, self.previous);
  raise_error(&get_constant(real_class_of(self), "Error"_sym).as<Module>(),
              "unscan failed: previous match record not exist");
}

Scanner& copy_from(Scanner& self, Scanner& other) {
  if (&self == &other) return self;
  set_string(self, other.text());
  if (other.matched) self.remember(other.last->pattern, {other.last->offsets, 2UL * other.last->group_count});
  self.position = other.position;
  self.previous = other.previous;
  self.fixed_anchor = other.fixed_anchor;
  return self;
}

std::optional<bool> at_line_start(Scanner& self) {
  if (self.position > self.text().byte_count()) return std::nullopt;
  return self.position == 0 || self.text().view()[self.position - 1] == '\n';
}

void define_scanning(ClassBuilder& scanner) {
  scanner.method("scan", scan<Mode::Anchored, true, true>);
  scanner.method("skip", scan<Mode::Anchored, true, false>);
  scanner.method("check", scan<Mode::Anchored, false, true>);
  scanner.method("match?", scan<Mode::Anchored, false, false>);
  scanner.method("scan_full", scan_with<Mode::Anchored>);
  scanner.method("scan_until", scan<Mode::Forwards, true, true>);
  scanner.method("skip_until", scan<Mode::Forwards, true, false>);
  scanner.method("check_until", scan<Mode::Forwards, false, true>);
  scanner.method("exist?", scan<Mode::Forwards, false, false>);
  scanner.method("search_full", scan_with<Mode::Forwards>);
  scanner.method("getch", next_character, Effects::WritesReceiver);
  scanner.method("get_byte", next_byte, Effects::WritesReceiver);
  scanner.method("scan_byte", scan_byte, Effects::WritesReceiver);
  scanner.method("scan_integer", scan_integer);
  scanner.method("peek", peek, Effects::Pure);
  scanner.method("peek_byte", peek_byte, Effects::Pure);
  scanner.method("unscan", unscan);
}

void define_position(ClassBuilder& scanner) {
  scanner.method("string", [](Scanner& self) -> String& { return self.text(); });
  scanner.method("string=", set_string, Effects::WritesReceiver);
  scanner.method("pos", [](Scanner& self) { return self.position; });
  scanner.method("pos=", set_position, Effects::WritesReceiver);
  scanner.alias("pointer", "pos");
  scanner.alias("pointer=", "pos=");
  scanner.method("charpos", [](Scanner& self) {
    return characters_before(self.text(), std::min(self.position, self.text().byte_count()));
  });
  scanner.method("reset", [](Scanner& self) -> Scanner& { return jump(self, 0); });
  scanner.method("terminate", [](Scanner& self) -> Scanner& { return jump(self, self.text().byte_count()); });
  scanner.method("eos?", [](Scanner& self) { return self.rest().empty(); });
  scanner.method("rest?", [](Scanner& self) { return !self.rest().empty(); });
  scanner.method("rest", rest);
  scanner.method("rest_size", [](Scanner& self) { return self.rest().size(); });
  scanner.method("beginning_of_line?", at_line_start, Effects::Pure);
  scanner.alias("bol?", "beginning_of_line?");
  scanner.method("fixed_anchor?", [](Scanner& self) { return self.fixed_anchor; });
}

void define_last_match(ClassBuilder& scanner) {
  scanner.method("[]", group, Effects::Pure);
  scanner.method("captures", captures, Effects::Pure);
  scanner.method("matched?", [](Scanner& self) { return self.matched; });
  scanner.method("matched", [](Scanner& self) { return self.matched ? self.group(0) : nullptr; });
  scanner.method("matched_size",
                 [](Scanner& self) { return self.matched ? Value::fixnum(self.last->span().count) : Value::nil(); });
  scanner.method("size",
                 [](Scanner& self) { return self.matched ? Value::fixnum(self.last->group_count) : Value::nil(); });
  scanner.method("pre_match",
                 [](Scanner& self) { return self.matched ? self.extract(0, self.last->begin()) : nullptr; });
  scanner.method("post_match", [](Scanner& self) {
    return self.matched ? self.extract(self.last->end(), String::kMaxLength) : nullptr;
  });
  define_primitive("scanner_regexp", [](Scanner& self) {
    return self.matched ? self.last->pattern.get() : Value::or_nil(self.last_regexp);
  });
}

}  // namespace

void define_strscan() {
  ClassBuilder scanner(define_class(*classes.Object, "StringScanner", *classes.Object));
  scanner.allocator([](Module& klass) { return Value(make<Scanner>(klass)); });
  scanner.private_method("initialize", [](Scanner& self, String& string, std::optional<Value>, Keywords keywords) {
    const Value fixed_anchor = keywords.get("fixed_anchor"_sym);
    self.fixed_anchor = !fixed_anchor.is_unset() && fixed_anchor.truthy();
    set_string(self, string);
  });
  scanner.private_method("initialize_copy", copy_from);
  define_scanning(scanner);
  define_position(scanner);
  define_last_match(scanner);
}

}  // namespace rvm
