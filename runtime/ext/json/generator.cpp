// From Ruby values to JSON text.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "runtime/core/collection/collection.h"
#include "runtime/core/encoding/text.h"
#include "runtime/core/encoding/unicode.h"
#include "runtime/ext/json/output.h"
#include "runtime/ext/json/settings.h"
#include "runtime/interp/lookup.h"
#include "runtime/object/bignum.h"

namespace rvm::json {
namespace {

[[noreturn]] void refuse(Value object, std::string_view complaint) {
  raise_exception(call(constant("GeneratorError"_sym), "new"_sym, String::make(complaint), object));
}

bool has_class(Value object, const Module* klass) { return &class_of(object) == klass; }

bool has_original_method(Value object, Symbol name) {
  const Method* method = find_cached(object.shape_id(), name).method;
  return method != nullptr && method->builtin && method->original_name == name &&
         method->visibility == Visibility::Public;
}

inline bool is_usable(String& text) {
  const CodeRange range = code_range(text);
  return range == CodeRange::Ascii || (range == CodeRange::Valid && text.encoding() == EncodingId::Utf8);
}

// By byte, what follows the backslash in its short escape, if it has one.
constexpr auto kEscapeLetters = [] {
  constexpr std::string_view kShortened = "\"\\\b\f\n\r\t";
  constexpr std::string_view kLetters = "\"\\bfnrt";
  std::array<char, 256> letters{};
  for (size_t index = 0; index < kShortened.size(); ++index) letters[kShortened[index]] = kLetters[index];
  return letters;
}();

constexpr int kLongestNumber = 48;

// Most numbers in documents have few decimals, which are found sooner than the shortest digits of any number are.
char* write_short_decimal(char* start, double magnitude) {
  constexpr long kScale = 10'000;
  if (magnitude >= 1e11) return nullptr;
  const auto scaled = static_cast<long>(std::lrint(magnitude * kScale));
  if (static_cast<double>(scaled) / kScale != magnitude) return nullptr;
  char* point = std::to_chars(start, start + kLongestNumber / 2, scaled / kScale).ptr;
  char* end = std::to_chars(point, point + kLongestNumber / 4, kScale + scaled % kScale).ptr;
  *point = '.';
  while (end > point + 2 && end[-1] == '0') --end;
  return end;
}

char* write_float(char* start, double number) {
  const double magnitude = std::fabs(number);
  if (std::signbit(number)) *start++ = '-';
  if (char* end = write_short_decimal(start, magnitude)) return end;
  char* limit = start + kLongestNumber - 3;
  if (magnitude < 1e-9 || (magnitude >= 1e15 && magnitude == std::floor(magnitude))) {
    return std::to_chars(start, limit, magnitude, std::chars_format::scientific).ptr;
  }
  char* end = std::to_chars(start, limit, magnitude, std::chars_format::fixed).ptr;
  return magnitude == std::floor(magnitude) ? std::copy_n(".0", 2, end) : end;
}

// Copies the text, and says whether that was enough: false if something in it needs an escape.
bool copy_if_plain(std::string_view text, char* output) {
  constexpr size_t kWord = sizeof(uint64_t);
  uint64_t special = 0;
  if (text.size() < kWord) {
    for (const char byte : text) special |= is_special_in_string(*output++ = byte) ? 1 : 0;
    return special == 0;
  }
  const auto copy_word = [&](size_t offset) {
    uint64_t bytes = 0;
    std::memcpy(&bytes, text.data() + offset, kWord);
    std::memcpy(output + offset, &bytes, kWord);
    special |= mark_special(bytes);
  };
  if (text.size() > 4 * kWord) {
    if (find_special(text.begin(), text.end()) != text.end()) return false;
    std::ranges::copy(text, output);
    return true;
  }
  copy_word(text.size() - kWord);
  for (size_t offset = 0; special == 0 && offset + kWord < text.size(); offset += kWord) copy_word(offset);
  return special == 0;
}

class Generator : Settings {
 public:
  // From nil or a Hash, a State is made only if some `to_json` needs it.
  explicit Generator(Value state_or_options) : options_(state_or_options) {
    const bool is_plain = options_.is_nil() || (options_.is<Hash>() && read_options(options_.as<Hash>()));
    if (!is_plain) read_state(state());
    is_compact_ =
        indent.empty() && object_break.empty() && array_break.empty() && space.empty() && space_before.empty();
  }

  // `converted` says that the object is what `as_json` gave.
  void value(Value object, bool converted = false) {
    if (is_plain(object)) return builtin(object, converted);
    if (object.is_symbol() && strict) return string(symbol_to_string(object.as_symbol()));
    if (is_plain_symbol(object)) return quoted(name_of(object.as_symbol()));
    if (has_class(object, &constant("Fragment"_sym))) return raw(call(object, "json"_sym));
    if (as_json.truthy() && !converted) return value(convert_for_json(object, false), true);
    if (strict) refuse(object, fmt::format("{} not allowed in JSON", class_name_of(object)));
    if (responds_to(object, "to_json"_sym)) return raw(ask_for_json(object));
    string(stringify(object));
  }

  // Writes the object as the core class that it descends from.
  void builtin(Value object, bool converted) {
    if (object.is<String>()) return string(object.as<String>(), converted);
    if (object.is_fixnum()) return fixnum(object.as_fixnum());
    if (object.is<Hash>()) return hash(object.as<Hash>());
    if (object.is<Array>()) return array(object.as<Array>());
    if (object.is_float()) return real(object, converted);
    if (object.is_integer()) return write(integer_to_text(object));
    if (object.is_nil()) return write("null");
    write(object.truthy() ? "true" : "false");
  }

  String& result() const { return output_.to_string(); }

 private:
  static bool is_plain(Value object) {
    if (!object.is_heap()) return !object.is_symbol();
    const Module* klass = &class_of(object);
    return klass == classes.String || klass == classes.Hash || klass == classes.Array || object.is_float() ||
           object.is_integer();
  }

  // Whether its `to_json` would only write its name.
  bool is_plain_symbol(Value object) const {
    return object.is_symbol() && !as_json.truthy() && encoding_of(object.as_symbol()) == EncodingId::UsAscii &&
           has_original_method(object, "to_json"_sym) && has_original_method(object, "to_s"_sym);
  }

  Value state() {
    if (state_.is_nil()) state_ = call(constant("State"_sym), "from_state"_sym, options_);
    return state_;
  }

  void write(std::string_view text) { output_.write(text); }
  void write(char byte) { output_.write(byte); }
  void raw(Value text) { write(native::expect<String>(text).view()); }

  Value convert_for_json(Value object, bool is_key) {
    return call(as_json, "call"_sym, object, Value::boolean(is_key));
  }

  Value ask_for_json(Value object) {
    if (is_frozen(state())) state_ = call(state_, "dup"_sym);
    const Value outer_depth = get_ivar(state_, "@depth"_sym);
    set_ivar(state_, "@depth"_sym, Value::fixnum(depth));
    const Value text = try_call(object, "to_json"_sym, {Values(&state_, 1)});
    set_ivar_even_if_frozen(state_, "@depth"_sym, outer_depth);
    return checked(text);
  }

  void fixnum(long number) {
    char* start = output_.room(kLongestNumber);
    char* limit = start + kLongestNumber;
    const auto small = static_cast<uint32_t>(number);
    output_.advance_to(
        (small == number ? std::to_chars(start, limit, small) : std::to_chars(start, limit, number)).ptr);
  }

  void real(Value number, bool converted) {
    const double real = number.as_float();
    if (std::isfinite(real)) return output_.advance_to(write_float(output_.room(kLongestNumber), real));
    if (allow_nan) return write(stringify(number).view());
    if (as_json.truthy() && !converted) return value(convert_for_json(number, false), true);
    refuse(number, fmt::format("{} not allowed in JSON", stringify(number).view()));
  }

  void string(String& text, bool converted = true) {
    if (!is_usable(text)) {
      if (as_json.truthy() && !converted) return value(convert_for_json(text, false), true);
      return quoted(call(constant("Transcoding"_sym), "to_utf8"_sym, text).as<String>().view());
    }
    quoted(text.view());
  }

  void quoted(std::string_view text) {
    char* start = output_.room(text.size() + 2);
    if (ascii_only || script_safe || !copy_if_plain(text, start + 1)) return quoted_with_escapes(text);
    start[0] = start[text.size() + 1] = '"';
    output_.advance_to(start + text.size() + 2);
  }

  void quoted_with_escapes(std::string_view text) {
    write('"');
    while (!text.empty()) {
      if (const char letter = kEscapeLetters[static_cast<uint8_t>(text[0])]; letter != 0) {
        write('\\');
        write(letter);
        text.remove_prefix(1);
        continue;
      }
      const size_t plain = plain_length(text);
      write(text.substr(0, plain));
      text.remove_prefix(plain);
      if (plain != 0) continue;
      const Character character = decode_character(text, EncodingId::Utf8);
      escape(character.code, text.substr(0, character.length));
      text.remove_prefix(character.length);
    }
    write('"');
  }

  size_t plain_length(std::string_view text) const {
    if (!ascii_only && !script_safe) return find_special(text.begin(), text.end()) - text.begin();
    const auto doubtful = [](char byte) { return byte < 0 || byte == '/' || is_special_in_string(byte); };
    return std::ranges::find_if(text, doubtful) - text.begin();
  }

  void escape(uint32_t code, std::string_view bytes) {
    const bool ends_script_line = code == 0x2028 || code == 0x2029;
    if (code == '/') {
      write(script_safe ? "\\/" : "/");
    } else if (code >= ' ' && !ascii_only && !ends_script_line) {
      write(bytes);
    } else if (code <= 0xffff) {
      write(fmt::format("\\u{:04x}", code));
    } else {
      write(fmt::format("\\u{:04x}\\u{:04x}", high_surrogate(code), low_surrogate(code)));
    }
  }

  void descend() {
    check_stack_depth();
    if (max_nesting != 0 && depth >= max_nesting) {
      raise_error(&constant("NestingError"_sym),
                  "nesting of {} is too deep. Did you try to serialize objects with circular references?", depth);
    }
    ++depth;
  }

  void start_item(const std::string& line_break) {
    if (is_compact_) return;
    write(line_break);
    for (long level = 0; !indent.empty() && level < depth; ++level) write(indent);
  }

  void ascend(bool empty, const std::string& line_break, char closing) {
    --depth;
    if (!empty && !line_break.empty()) start_item(line_break);
    write(closing);
  }

  void array(Array& elements) {
    descend();
    write('[');
    for (long index = 0; index < elements.size(); ++index) {
      if (index > 0) write(',');
      start_item(array_break);
      elements[index].is_fixnum() ? fixnum(elements[index].as_fixnum()) : value(elements[index]);
    }
    ascend(elements.empty(), array_break, ']');
  }

  void hash(Hash& entries) {
    descend();
    if (refuse_duplicates) check_distinct_names(entries);
    write('{');
    bool first = true;
    for (const auto entry : HashIteration(entries)) {
      if (!std::exchange(first, false)) write(',');
      start_item(object_break);
      name(entry.key);
      if (!is_compact_) write(space_before);
      write(':');
      if (!is_compact_) write(space);
      value(entry.value);
    }
    ascend(first, object_break, '}');
  }

  void name(Value key, bool converted = false) {
    if (key.shape_id() == RVM_SHAPE_FROZEN_STRING && !as_json.truthy()) return string(key.as<String>());
    if (key.is_symbol() && encoding_of(key.as_symbol()) == EncodingId::UsAscii) return quoted(name_of(key.as_symbol()));
    if (strict && !key.is_symbol() && !key.is<String>()) {
      if (as_json.truthy() && !converted) return name(convert_for_json(key, true), true);
      refuse(key, fmt::format("{} not allowed as object key in JSON", class_name_of(key)));
    }
    if (key.is<String>() && as_json.truthy() && !converted && !is_usable(key.as<String>())) {
      return name(convert_for_json(key, true), true);
    }
    if (has_class(key, classes.String)) return string(key.as<String>());
    const Value text = key.is<String>() ? call(key, "to_s"_sym) : key;
    if (key.is<String>()) native::expect<String>(text);
    value(convert(text, *classes.String, "to_s"_sym));  // What to_s gives may have its own to_json.
  }

  static void check_distinct_names(Hash& entries) {
    Hash& names = Hash::make(entries.size());
    for (const auto entry : HashIteration(entries)) {
      String& name = stringify(entry.key);
      if (names.insert(name, Value::nil())) continue;
      refuse(entries, fmt::format("detected duplicate key {} in {}", inspect(name), inspect(entries)));
    }
  }

  Output output_;
  Value options_;
  Value state_;
  bool is_compact_;
};

Value generate(Value object, Value state) {
  Generator generator(state);
  generator.value(object);
  return generator.result();
}

Value generate_builtin(Value object, Value state) {
  Generator generator(state);
  generator.builtin(object, false);
  return generator.result();
}

}  // namespace

void define_generator() {
  define_primitive("json_generate", generate);
  define_primitive("json_generate_builtin", generate_builtin);
}

}  // namespace rvm::json
