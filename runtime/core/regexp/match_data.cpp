// Class MatchData, and the variables that read the last match.
#include <algorithm>

#include "runtime/core/regexp/pattern/tree.h"
#include "runtime/core/regexp/regexp.h"
#include "runtime/core/regexp/regexp_area.h"
#include "runtime/interp/activations.h"
#include "runtime/interp/globals.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/hash.h"
#include "runtime/object/module.h"
#include "runtime/object/range.h"

namespace rvm {
namespace {

int last_that_matched(const MatchData& match, const std::vector<int>& numbers) {
  const auto found =
      std::find_if(numbers.rbegin(), numbers.rend(), [&](int number) { return match.has_group(number); });
  return found != numbers.rend() ? *found : numbers.back();
}

}  // namespace

MatchData& MatchData::make(Value pattern, String& subject, int group_count) {
  static const ShapeId shape = initial_shape(*classes.MatchData);
  auto& match = make_with_shape<MatchData>(shape);
  match.pattern = Field(pattern);
  match.subject = &subject;
  match.group_count = group_count;
  if (2L * group_count > std::ssize(match.inline_offsets)) {
    match.offsets = Buffer::make(2 * sizeof(int) * group_count).data<int>();
  }
  return match;
}

void MatchData::trace(Tracer& tracer) const {
  tracer.mark(pattern);
  tracer.mark(subject);
  if (offsets != inline_offsets) tracer.mark(reinterpret_cast<Buffer*>(offsets) - 1);
}

Regexp& MatchData::regexp() {
  if (!pattern.get().is<Regexp>()) pattern.set(*this, Regexp::make(quote_regexp(substring(*subject, span())), 0));
  return pattern.get().as<Regexp>();
}

Value MatchData::group(long number) const {
  if (number < 0) number += group_count;
  return has_group(number) ? Value(substring(*subject, span(number))) : Value::nil();
}

long MatchData::last_matched_group() const {
  long number = group_count - 1;
  while (number > 0 && !has_group(number)) --number;
  return number > 0 ? number : -1;
}

int MatchData::find_group(std::string_view name) {
  const std::vector<pattern::NamedGroup>& names = regexp().named_groups();
  const auto named = std::ranges::find_if(names, [&](const auto& group) { return same_bytes(group.name, name); });
  if (named == names.end()) return -1;
  return last_that_matched(*this, named->numbers);
}

long MatchData::group_number(Value number_or_name) {
  if (!number_or_name.is_symbol() && !number_or_name.is<String>()) return to_int32(number_or_name);
  const bool is_symbol = number_or_name.is_symbol();
  const std::string_view name = is_symbol ? name_of(number_or_name.as_symbol()) : number_or_name.as<String>().view();
  const EncodingId encoding =
      is_symbol ? encoding_of(number_or_name.as_symbol()) : number_or_name.as<String>().encoding();
  const int number = find_group(name);
  if (number < 0 || (encoding != regexp().encoding && !is_ascii_text(name))) {
    raise_in_encoding(classes.IndexError, fmt::format("undefined group name reference: {}", name), encoding);
  }
  return number;
}

Array& MatchData::groups(int first) const {
  Array& result = Array::make(group_count - first);
  for (int number = first; number < group_count; ++number) result.push(group(number));
  return result;
}

namespace {

Value element(MatchData& self, Value selector, std::optional<Value> count) {
  if (count && !count->is_nil()) return call(self.groups(0), "[]"_sym, selector, *count);
  if (selector.is<Range>()) return call(self.groups(0), "[]"_sym, selector);
  return self.group(self.group_number(selector));
}

long existing_group(MatchData& self, Value group) {
  const long number = self.group_number(group);
  if (number < 0 || number >= self.group_count) raise_error(classes.IndexError, "index {} out of matches", number);
  return number;
}

template <int kEnd, bool kInBytes>
Value boundary(MatchData& self, Value group) {
  const long number = existing_group(self, group);
  if (!self.has_group(number)) return Value::nil();
  const long offset = self.offsets[2 * number + kEnd];
  return Value::fixnum(kInBytes ? offset : characters_before(*self.subject, offset));
}

template <bool kInBytes>
Array& boundaries(MatchData& self, Value group) {
  const Value number = Value::fixnum(existing_group(self, group));
  const Value first = boundary<0, kInBytes>(self, number);
  return Array::of(first, boundary<1, kInBytes>(self, number));
}

Array& values_at(MatchData& self, Values selectors) {
  Array& result = Array::make(std::ssize(selectors));
  for (const Value selector : selectors) {
    if (selector.is<Range>()) {
      result.append(to_array(call(self.groups(0), "values_at"_sym, selector)).values());
    } else {
      result.push(self.group(self.group_number(selector)));
    }
  }
  return result;
}

Hash& captures_by_name(MatchData& self, bool symbolizes) {
  Hash& result = Hash::make();
  const EncodingId encoding = self.regexp().encoding;
  for (const pattern::NamedGroup& group : self.regexp().named_groups()) {
    const Value key = symbolizes ? Value(intern_weakly(group.name, encoding)) : interned_string(group.name, encoding);
    result.store(key, self.group(last_that_matched(self, group.numbers)));
  }
  return result;
}

Hash& named_captures(MatchData& self, Keywords keywords) {
  keywords.allow_only({"symbolize_names"_sym});
  const Value symbolizes = keywords.get("symbolize_names"_sym);
  return captures_by_name(self, !symbolizes.is_unset() && symbolizes.truthy());
}

Hash& deconstruct_keys(MatchData& self, Value keys) {
  if (keys.is_nil()) return captures_by_name(self, true);
  if (!keys.is<Array>()) raise_wrong_type(keys, "Array");
  Hash& result = Hash::make();
  if (keys.as<Array>().size() > std::ssize(self.regexp().named_groups())) return result;
  for (const Value key : keys.as<Array>().values()) {
    if (!key.is_symbol()) raise_wrong_type(key, "Symbol");
    const int number = self.find_group(name_of(key.as_symbol()));
    if (number < 0) break;
    result.store(key, self.group(number));
  }
  return result;
}

bool equals(MatchData& self, Value other) {
  auto* match = other.try_as<MatchData>();
  return match != nullptr && strings_equal(*self.subject, *match->subject) && equal(self.regexp(), match->regexp()) &&
         self.group_count == match->group_count &&
         std::equal(self.offsets, self.offsets + 2L * self.group_count, match->offsets);
}

MatchData& duplicate(MatchData& self) {
  MatchData& copy = MatchData::make(self.pattern, *self.subject, self.group_count);
  std::copy_n(self.offsets, 2 * self.group_count, copy.offsets);
  copy_ivars(copy, self);
  return copy;
}

// Reads a part of $~.
template <class Reader>
Value from_last_match(const Reader& read) {
  auto* match = last_match().try_as<MatchData>();
  return match != nullptr ? Value(read(*match)) : Value::nil();
}

Value last_group(long number) {
  return from_last_match([&](MatchData& match) { return match.group(number); });
}
Value last_before() {
  return from_last_match([](MatchData& match) { return Value(match.before()); });
}
Value last_after() {
  return from_last_match([](MatchData& match) { return Value(match.after()); });
}
Value last_final_group() {
  const long number = last_match().is<MatchData>() ? last_match().as<MatchData>().last_matched_group() : -1;
  return number > 0 ? last_group(number) : Value::nil();
}
Value last_named_group(Symbol name) {
  return from_last_match([&](MatchData& match) {
    const int number = match.find_group(name_of(name));
    return number > 0 ? match.group(number) : Value::nil();
  });
}

void define_variables() {
  define_global(
      "$~", [](GlobalCell&) { return last_match(); },
      [](GlobalCell&, Value match) { set_last_match(match.is_nil() ? match : native::expect<MatchData>(match)); });
  define_global(
      "$_", [](GlobalCell&) { return last_line(); }, [](GlobalCell&, Value line) { set_last_line(line); });
  define_global(
      "$&", [](GlobalCell&) { return last_group(0); }, refuse_assignment);
  define_global(
      "$`", [](GlobalCell&) { return last_before(); }, refuse_assignment);
  define_global(
      "$'", [](GlobalCell&) { return last_after(); }, refuse_assignment);
  define_global(
      "$+", [](GlobalCell&) { return last_final_group(); }, refuse_assignment);
  define_primitive("match_group", last_group, Effects::CallerFrame);
  define_primitive("match_before", last_before, Effects::CallerFrame);
  define_primitive("match_after", last_after, Effects::CallerFrame);
  define_primitive("match_last_group", last_final_group, Effects::CallerFrame);
  define_primitive("match_named_group", last_named_group, Effects::CallerFrame);
}

}  // namespace

void define_match_data() {
  define_variables();
  ClassBuilder match(classes.MatchData);
  match.allocator(nullptr);
  match.singleton().undefine("new");
  match.singleton().undefine("allocate");
  match.method("[]", element, Effects::Pure);
  match.method(
      "to_a", [](MatchData& self) -> Array& { return self.groups(0); }, Effects::Pure);
  match.method(
      "captures", [](MatchData& self) -> Array& { return self.groups(1); }, Effects::Pure);
  match.alias("deconstruct", "captures");
  match.method(
      "to_s", [](MatchData& self) { return self.group(0); }, Effects::Pure);
  match.method("match", [](MatchData& self, Value group) { return self.group(existing_group(self, group)); });
  match.method(
      "pre_match", [](MatchData& self) -> String& { return self.before(); }, Effects::Pure);
  match.method(
      "post_match", [](MatchData& self) -> String& { return self.after(); }, Effects::Pure);
  match.method(
      "size", [](MatchData& self) { return self.group_count; }, Effects::Pure);
  match.alias("length", "size");
  match.method("begin", boundary<0, false>, Effects::Pure);
  match.method("end", boundary<1, false>, Effects::Pure);
  match.method("bytebegin", boundary<0, true>, Effects::Pure);
  match.method("byteend", boundary<1, true>, Effects::Pure);
  match.method(
      "string", [](MatchData& self) { return self.subject; }, Effects::Pure);
  match.method("regexp", [](MatchData& self) -> Regexp& { return self.regexp(); });
  match.method("==", equals);
  match.alias("eql?", "==");
  match.method("offset", boundaries<false>, Effects::Pure);
  match.method("byteoffset", boundaries<true>, Effects::Pure);
  match.method("values_at", values_at);
  match.method("names", [](MatchData& self) -> Array& { return self.regexp().names(); });
  match.method("named_captures", named_captures);
  match.method("deconstruct_keys", deconstruct_keys);
  match.method("dup", duplicate);
  match.method("clone", duplicate);
}

}  // namespace rvm
