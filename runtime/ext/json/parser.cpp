// From JSON text to Ruby values.
#include <array>
#include <charconv>
#include <cmath>

#include "runtime/core/encoding/encoding.h"
#include "runtime/ext/json/scanner.h"
#include "runtime/interp/semantics.h"
#include "runtime/interp/warnings.h"
#include "runtime/object/array.h"
#include "runtime/object/bignum.h"
#include "runtime/object/hash.h"

namespace rvm::json {
namespace {

struct Options {
  long max_nesting = kDefaultMaxNesting;  // 0 is no limit.
  bool allow_nan = false;
  bool allow_trailing_comma = false;
  bool symbolize_names = false;
  bool freeze = false;
  Value allow_duplicate_key;  // Nil allows them with a warning.
  Value make_decimal;         // Callables or nil.
  Value on_load;
};

inline size_t quick_hash(std::string_view text) {
  if (text.empty()) return 0;
  const auto byte = [&](size_t index) { return uint64_t{static_cast<uint8_t>(text[index])}; };
  const size_t size = text.size();
  const uint64_t sample = size << 32 | byte(0) << 24 | byte(size / 3) << 16 | byte(2 * size / 3) << 8 | byte(size - 1);
  return sample * 0x9e3779b97f4a7c15 >> 40;
}

inline std::string_view text_of(Value name) {
  return name.is_symbol() ? name_of(name.as_symbol()) : name.as<String>().view();
}

inline bool is_spelled(Value name, std::string_view text) { return !name.is_nil() && same_bytes(text_of(name), text); }

class Parser {
 public:
  Parser(String& source, Hash* options) : source_(source.copy()), scanner_(source_.view()) {
    if (options == nullptr) return;
    for (const auto entry : *options) set_option(entry.key, entry.value);
  }

  Value document() {
    const Value result = value(0);
    scanner_.skip_space();
    if (!scanner_.at_end()) scanner_.fail_quoting("unexpected token at end of stream ");
    return result;
  }

 private:
  void set_option(Value name, Value setting) {
    if (name == "max_nesting"_sym) options_.max_nesting = setting.truthy() ? to_long(setting) : 0;
    if (name == "allow_nan"_sym) options_.allow_nan = setting.truthy();
    if (name == "allow_trailing_comma"_sym) options_.allow_trailing_comma = setting.truthy();
    if (name == "allow_control_characters"_sym) scanner_.allows_control_characters = setting.truthy();
    if (name == "allow_invalid_escape"_sym) scanner_.allows_invalid_escapes = setting.truthy();
    if (name == "allow_duplicate_key"_sym) options_.allow_duplicate_key = setting;
    if (name == "symbolize_names"_sym) options_.symbolize_names = setting.truthy();
    if (name == "freeze"_sym) options_.freeze = setting.truthy();
    if (name == "make_decimal"_sym) options_.make_decimal = setting;
    if (name == "on_load"_sym) options_.on_load = setting;
  }

  Value loaded(Value result) const {
    return options_.on_load.truthy() ? call(options_.on_load, "call"_sym, result) : result;
  }

  Value value(long depth) {
    scanner_.skip_space();
    const Value result = bare_value(depth);
    if (options_.freeze) freeze(result);
    return loaded(result);
  }

  Value bare_value(long depth) {
    const char next = scanner_.peek();
    switch (next) {
      case '"': return string();
      case '[': return array(depth + 1);
      case '{': return object(depth + 1);
      case 'n': return word("null", Value::nil());
      case 't': return word("true", Value::boolean(true));
      case 'f': return word("false", Value::boolean(false));
      case 'N': return word("NaN", Value::real(NAN), options_.allow_nan);
      case 'I': return word("Infinity", Value::real(HUGE_VAL), options_.allow_nan);
      case '-': return negative_number();
      case '\0': scanner_.fail("unexpected end of input");
      default:
        if (next < '0' || next > '9') scanner_.fail_quoting("unexpected character: ");
        return number();
    }
  }

  Value word(std::string_view spelling, Value meaning, bool allowed = true) {
    if (!allowed || !scanner_.accept(spelling)) scanner_.fail_quoting("unexpected token ");
    return meaning;
  }

  Value negative_number() {
    constexpr std::string_view kInfinite = "-Infinity";
    const char* start = scanner_.position();
    if (!scanner_.accept(kInfinite)) return number();
    scanner_.move_to(start);
    return word(kInfinite, Value::real(-HUGE_VAL), options_.allow_nan);
  }

  Value number() {
    static constexpr double kPowersOfTen[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                              1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    const auto [text, is_integer, is_short, digits, decimals] = scanner_.number();
    const int sign = text[0] == '-' ? -1 : 1;
    if (is_integer && is_short) return Value::fixnum(sign * static_cast<long>(digits));
    if (is_integer) {
      long integer = 0;
      const bool fits = std::from_chars(text.begin(), text.end(), integer).ec == std::errc{};
      return fits ? Value::integer(integer) : integer_from_digits(text, 10);
    }
    if (options_.make_decimal.truthy()) return call(options_.make_decimal, "call"_sym, String::make(text));
    if (is_short) return Value::real(sign * (static_cast<double>(digits) / kPowersOfTen[decimals]));
    double real = 0;
    const bool in_range = std::from_chars(text.begin(), text.end(), real).ec == std::errc{};
    return Value::real(in_range ? real : std::strtod(std::string(text).c_str(), nullptr));
  }

  Value string() {
    const std::string_view text = scanner_.string();
    return options_.freeze ? interned_string(text, EncodingId::Utf8) : Value(String::make(text));
  }

  // A name is usually the one that was last seen at this place in an object.
  Value name(long depth, long index) {
    Value& expected = expected_names_[static_cast<size_t>(23 * depth + index) % expected_names_.size()];
    if (expected.is_nil() || !scanner_.accept_string(text_of(expected))) {
      const char* start = scanner_.position();
      const std::string_view text = scanner_.string();
      if (text.data() != start + 1) return loaded(shared_name(text));  // It has escapes.
      expected = shared_name(text);
    }
    return loaded(expected);
  }

  // The same few names come again and again, so the Strings for them are shared.
  Value shared_name(std::string_view text) {
    Value* pair = &names_[2 * (quick_hash(text) % (names_.size() / 2))];
    if (!is_spelled(pair[0], text)) {
      if (!is_spelled(pair[1], text)) pair[1] = new_name(text);
      std::swap(pair[0], pair[1]);
    }
    return pair[0];
  }

  Value new_name(std::string_view text) const {
    if (options_.symbolize_names) return string_to_symbol(String::make(text));
    String& name = options_.freeze ? interned_string(text, EncodingId::Utf8) : String::make(text);
    freeze(name);
    return name;
  }

  // Steps over an opening bracket. True if the closing one follows at once.
  bool open(char opening, char closing, long depth) {
    check_stack_depth();
    scanner_.accept(opening);
    scanner_.skip_space();
    const bool empty = scanner_.accept(closing);
    if (options_.max_nesting != 0 && depth > options_.max_nesting) {
      raise_error(&constant("NestingError"_sym), "nesting of {} is too deep", depth);
    }
    return empty;
  }

  bool accept_comma(char closing) {
    scanner_.skip_space();
    if (!scanner_.accept(',')) return false;
    scanner_.skip_space();
    return !options_.allow_trailing_comma || scanner_.peek() != closing;
  }

  Value array(long depth) {
    if (open('[', ']', depth)) return Array::make();
    const long base = pending_.size();
    do {
      pending_.push(value(depth));
    } while (accept_comma(']'));
    if (!scanner_.accept(']')) scanner_.fail("expected ',' or ']' after array value");
    Array& result = Array::from(pending_.values().subspan(base));
    pending_.resize(base);
    return result;
  }

  Value object(long depth) {
    const char* start = scanner_.position();
    if (open('{', '}', depth)) return Hash::make();
    const long base = pending_.size();
    do {
      if (scanner_.peek() != '"') {
        scanner_.fail_quoting(pending_.size() == base ? "expected object key, got " : "expected object key, got: ");
      }
      pending_.push(name(depth, (pending_.size() - base) / 2));
      scanner_.skip_space();
      if (!scanner_.accept(':')) {
        if (pending_.size() == base + 1) scanner_.fail("expected ':' after object key");
        scanner_.fail_quoting("expected ':' after object key, got: ");
      }
      pending_.push(value(depth));
    } while (accept_comma('}'));
    if (!scanner_.accept('}')) scanner_.fail_quoting("expected ',' or '}' after object value, got: ");
    const long count = (pending_.size() - base) / 2;
    Hash*& model = models_[(count + 5 * depth) % models_.size()];
    Hash* result = model != nullptr && model->size() == count ? copy_with_new_values(*model, base) : nullptr;
    if (result == nullptr) result = &make_hash(base, start);
    if (!options_.on_load.truthy()) model = result;
    pending_.resize(base);
    return *result;
  }

  // Objects often have the names of an earlier one, and then none needs to be hashed. Null if they differ.
  Hash* copy_with_new_values(Hash& model, long base) {
    const Values pairs = pending_.values().subspan(base);
    const long count = model.size();
    for (long index = 0; index < count; ++index) {
      if (model.entry_at(index).key != pairs[2 * index]) return nullptr;
    }
    Hash& result = model.copy();
    for (long index = 0; index < count; ++index) result.set_value_at(index, pairs[2 * index + 1]);
    return &result;
  }

  Hash& make_hash(long base, const char* start) {
    Hash& result = Hash::make((pending_.size() - base) / 2);
    for (long index = base; index < pending_.size(); index += 2) {
      if (result.insert(pending_[index], pending_[index + 1])) continue;
      report_duplicate(pending_[index], start);
      result.store(pending_[index], pending_[index + 1]);
    }
    return result;
  }

  void report_duplicate(Value key, const char* object_start) {
    if (options_.allow_duplicate_key.truthy()) return;
    const std::string name = inspect(stringify(key));
    if (options_.allow_duplicate_key.is_nil()) {
      return warn_deprecated(
          fmt::format("detected duplicate key {} in JSON object; pass `allow_duplicate_key: true` to accept it", name));
    }
    scanner_.move_to(object_start);
    scanner_.fail(fmt::format("duplicate key {}", name));
  }

  String& source_;  // A copy, which no callback can change.
  Scanner scanner_;
  Options options_;
  Array& pending_ = Array::make(16);  // The contents of the arrays and objects that are still open.
  std::array<Value, 256> names_;      // In pairs, the more recent first.
  std::array<Value, 64> expected_names_;
  std::array<Hash*, 16> models_{};  // Recent objects, which no callback has seen.
};

Value parse(String& source, Value options) {
  const bool readable =
      source.encoding() == EncodingId::Utf8 || source.encoding() == EncodingId::Binary || is_ascii_only(source);
  String& text = readable ? source : call(source, "encode"_sym, String::make("UTF-8")).as<String>();
  return Parser(text, options.is_nil() ? nullptr : &to_hash(options)).document();
}

}  // namespace

void define_parser() { define_primitive("json_parse", parse); }

}  // namespace rvm::json
