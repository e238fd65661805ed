// From Ruby values to JSON text. The settings are the variables of a JSON::State, which `to_json` methods are given.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "runtime/core/collection/collection.h"
#include "runtime/core/text/text.h"
#include "runtime/ext/json/json.h"
#include "runtime/ext/json/output.h"
#include "runtime/object/bignum.h"

namespace rvm::json {
namespace {

[[noreturn]] void refuse(Value object, std::string_view complaint) {
  raise_exception(call(constant("GeneratorError"_sym), "new"_sym, String::make(complaint), object));
}

bool has_class(Value object, const Module* klass) { return &class_of(object) == klass; }

std::string_view float_spelling(double number, std::span<char, 48> buffer) {
  const double magnitude = std::fabs(number);
  char* start = buffer.data();
  char* limit = start + buffer.size();
  if (magnitude != 0 && (magnitude < 1e-9 || (magnitude >= 1e15 && magnitude == std::floor(magnitude)))) {
    return {start, std::to_chars(start, limit, number, std::chars_format::scientific).ptr};
  }
  char* end = std::to_chars(start, limit, number, std::chars_format::fixed).ptr;
  return {start, magnitude == std::floor(magnitude) ? std::copy_n(".0", 2, end) : end};
}

class Generator {
 public:
  // Without a State, one is made only if some `to_json` needs it.
  explicit Generator(Value state) : state_(state) {
    if (state.is_nil()) return;
    const auto text = [&](Symbol name) { return std::string(to_string(get_ivar(state, name)).view()); };
    indent_ = text("@indent"_sym);
    colon_ = text("@space_before"_sym) + ":" + text("@space"_sym);
    object_break_ = text("@object_nl"_sym);
    array_break_ = text("@array_nl"_sym);
    depth_ = to_long(get_ivar(state, "@depth"_sym));
    max_nesting_ = to_long(get_ivar(state, "@max_nesting"_sym));
    allow_nan_ = get_ivar(state, "@allow_nan"_sym).truthy();
    ascii_only_ = get_ivar(state, "@ascii_only"_sym).truthy();
    script_safe_ = get_ivar(state, "@script_safe"_sym).truthy();
    strict_ = get_ivar(state, "@strict"_sym).truthy();
    refuse_duplicates_ = get_ivar(state, "@allow_duplicate_key"_sym).is_false();
    if (strict_) as_json_ = get_ivar(state, "@as_json"_sym);
  }

  // `converted` says that the object is what `as_json` gave.
  void value(Value object, bool converted = false) {
    if (is_plain(object)) return builtin(object, converted);
    if (object.is_symbol() && strict_) return string(symbol_to_string(object.as_symbol()));
    if (has_class(object, &constant("Fragment"_sym))) return raw(call(object, "json"_sym));
    if (as_json_.truthy() && !converted) return value(convert_for_json(object, false), true);
    if (strict_) refuse(object, fmt::format("{} not allowed in JSON", class_name_of(object)));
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
    return has_class(object, classes.String) || has_class(object, classes.Hash) || has_class(object, classes.Array) ||
           object.is_float() || object.is_integer();
  }

  void write(std::string_view text) { output_.write(text); }
  void write(char byte) { output_.write({&byte, 1}); }
  void raw(Value text) { write(native::expect<String>(text).view()); }

  Value convert_for_json(Value object, bool is_key) {
    return call(as_json_, "call"_sym, object, Value::boolean(is_key));
  }

  Value ask_for_json(Value object) {
    if (state_.is_nil()) state_ = call(constant("State"_sym), "new"_sym);
    if (is_frozen(state_)) state_ = call(state_, "dup"_sym);
    const Value outer_depth = get_ivar(state_, "@depth"_sym);
    set_ivar(state_, "@depth"_sym, Value::fixnum(depth_));
    const Value text = try_call(object, "to_json"_sym, {Values(&state_, 1)});
    set_ivar_even_if_frozen(state_, "@depth"_sym, outer_depth);
    return checked(text);
  }

  void fixnum(long number) {
    char buffer[24];
    write({buffer, std::to_chars(buffer, std::end(buffer), number).ptr});
  }

  void real(Value number, bool converted) {
    char buffer[48];
    if (std::isfinite(number.as_float())) return write(float_spelling(number.as_float(), buffer));
    if (allow_nan_) return write(stringify(number).view());
    if (as_json_.truthy() && !converted) return value(convert_for_json(number, false), true);
    refuse(number, fmt::format("{} not allowed in JSON", stringify(number).view()));
  }

  void string(String& text, bool converted = true) {
    if (!is_ascii_only(text) && (text.encoding() != EncodingId::Utf8 || code_range(text) == CodeRange::Broken)) {
      if (as_json_.truthy() && !converted) return value(convert_for_json(text, false), true);
      return quoted(call(constant("Transcoding"_sym), "to_utf8"_sym, text).as<String>().view());
    }
    quoted(text.view());
  }

  void quoted(std::string_view text) {
    write('"');
    while (!text.empty()) {
      const size_t plain = plain_length(text);
      write(text.substr(0, plain));
      text.remove_prefix(plain);
      if (text.empty()) break;
      const Character character = decode_character(text, EncodingId::Utf8);
      escape(character.code, text.substr(0, character.length));
      text.remove_prefix(character.length);
    }
    write('"');
  }

  size_t plain_length(std::string_view text) const {
    if (!ascii_only_ && !script_safe_) return find_special(text.begin(), text.end()) - text.begin();
    const auto doubtful = [](char byte) { return byte < 0 || byte == '/' || is_special_in_string(byte); };
    return std::ranges::find_if(text, doubtful) - text.begin();
  }

  void escape(uint32_t code, std::string_view bytes) {
    constexpr std::string_view kShortened = "\"\\\b\f\n\r\t";
    constexpr std::string_view kLetters = "\"\\bfnrt";
    const bool ends_script_line = code == 0x2028 || code == 0x2029;
    if (const size_t known = kShortened.find(bytes); bytes.size() == 1 && known != std::string_view::npos) {
      write('\\');
      write(kLetters[known]);
    } else if (code == '/') {
      write(script_safe_ ? "\\/" : "/");
    } else if (code >= ' ' && !ascii_only_ && !ends_script_line) {
      write(bytes);
    } else if (code <= 0xffff) {
      write(fmt::format("\\u{:04x}", code));
    } else {
      write(fmt::format("\\u{:04x}\\u{:04x}", 0xd800 | (code - 0x10000) >> 10, 0xdc00 | (code & 0x3ff)));
    }
  }

  void descend() {
    check_stack_depth();
    if (max_nesting_ != 0 && depth_ >= max_nesting_) {
      raise_error(&constant("NestingError"_sym),
                  "nesting of {} is too deep. Did you try to serialize objects with circular references?", depth_);
    }
    ++depth_;
  }

  void start_item(const std::string& line_break) {
    if (!line_break.empty()) write(line_break);
    for (long level = 0; !indent_.empty() && level < depth_; ++level) write(indent_);
  }

  void ascend(bool empty, const std::string& line_break, char closing) {
    --depth_;
    if (!empty && !line_break.empty()) start_item(line_break);
    write(closing);
  }

  void array(Array& elements) {
    descend();
    write('[');
    for (long index = 0; index < elements.size(); ++index) {
      if (index > 0) write(',');
      start_item(array_break_);
      value(elements[index]);
    }
    ascend(elements.empty(), array_break_, ']');
  }

  void hash(Hash& entries) {
    descend();
    if (refuse_duplicates_) check_distinct_names(entries);
    write('{');
    bool first = true;
    for (const auto entry : HashIteration(entries)) {
      if (!std::exchange(first, false)) write(',');
      start_item(object_break_);
      name(entry.key);
      write(colon_);
      value(entry.value);
    }
    ascend(first, object_break_, '}');
  }

  void name(Value key, bool converted = false) {
    if (key.is_symbol() && encoding_of(key.as_symbol()) == EncodingId::UsAscii) return quoted(name_of(key.as_symbol()));
    if (strict_ && !key.is_symbol() && !key.is<String>()) {
      if (as_json_.truthy() && !converted) return name(convert_for_json(key, true), true);
      refuse(key, fmt::format("{} not allowed as object key in JSON", class_name_of(key)));
    }
    if (has_class(key, classes.String)) return string(key.as<String>());
    const Value text = key.is<String>() ? call(key, "to_s"_sym) : key;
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
  Value state_;
  Value as_json_;
  std::string indent_;
  std::string colon_ = ":";
  std::string object_break_;
  std::string array_break_;
  long depth_ = 0;
  long max_nesting_ = kDefaultMaxNesting;
  bool allow_nan_ = false;
  bool ascii_only_ = false;
  bool script_safe_ = false;
  bool strict_ = false;
  bool refuse_duplicates_ = false;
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
