// Kernel#format and String#%.
#include "runtime/core/encoding/text.h"
#include "runtime/core/string/format_number.h"
#include "runtime/core/string/string_area.h"
#include "runtime/core/string/string_methods.h"
#include "runtime/interp/globals.h"
#include "runtime/interp/semantics.h"
#include "runtime/interp/warnings.h"
#include "runtime/object/hash.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

template <class... Parameters>
[[noreturn]] void malformed(fmt::format_string<Parameters...> message, Parameters&&... arguments) {
  raise_error(classes.ArgumentError, message, std::forward<Parameters>(arguments)...);
}

[[noreturn]] void misplaced_name(std::string_view reference, std::string_view earlier, EncodingId encoding) {
  raise_in_encoding(classes.ArgumentError, fmt::format("named{} after {}", reference, earlier), encoding);
}

// Hands out arguments in order, by number or by name. One format may use only one of these ways.
class ArgumentSource {
 public:
  explicit ArgumentSource(Values values) : values_(values) {}

  Value next() {
    if (way_ != Way::Ordered) {
      malformed("unnumbered({}) mixed with {}", used_ + 1, way_ == Way::Named ? "named" : "numbered");
    }
    return at(++used_);
  }

  Value numbered(long number) {
    if (used_ > 0) malformed("numbered({}) after unnumbered({})", number, used_);
    if (way_ == Way::Named) malformed("numbered({}) after named", number);
    if (number < 1) malformed("invalid index - {}$", number);
    way_ = Way::Numbered;
    return at(number);
  }

  // `reference` includes its brackets.
  Value named(std::string_view reference, EncodingId encoding) {
    if (used_ > 0) misplaced_name(reference, fmt::format("unnumbered({})", used_), encoding);
    if (way_ == Way::Numbered) misplaced_name(reference, "numbered", encoding);
    way_ = Way::Named;
    Hash* hash = values_.size() == 1 ? try_to_hash(values_[0]) : nullptr;
    if (hash == nullptr) malformed("one hash required");
    const Symbol key = intern_weakly(reference.substr(1, reference.size() - 2), encoding);
    const Value found = hash->find(key);
    const Value value = found.is_unset() ? hash->default_for(key) : found;
    if (!found.is_unset() || !value.is_nil()) return value;
    Hash& details = Hash::make();
    details.store("receiver"_sym, *hash);
    details.store("key"_sym, key);
    const Value arguments[] = {String::make(fmt::format("key{} not found", reference), encoding), details};
    raise_exception(checked(try_call(*classes.KeyError, "new"_sym, {arguments, true})));
  }

  void check_all_used() const {
    if (way_ != Way::Ordered || used_ >= std::ssize(values_) || (values_.size() == 1 && values_[0].is<Hash>())) return;
    if (read_global(global_cell("$DEBUG"_sym)).truthy()) malformed("too many arguments for format string");
    warn_verbose("too many arguments for format string");
  }

 private:
  enum class Way : uint8_t { Ordered, Numbered, Named };

  Value at(long number) const {
    if (number > std::ssize(values_)) malformed("too few arguments");
    return values_[number - 1];
  }

  Values values_;
  Way way_ = Way::Ordered;
  long used_ = 0;
};

class Formatter {
 public:
  Formatter(String& format, Values arguments)
      : format_(is_frozen(format) ? format : format.copy()),
        rest_(format_.view()),
        arguments_(arguments),
        result_(String::with_capacity(format.byte_count() + 24, format.encoding())) {}

  String& run() {
    while (!rest_.empty()) {
      const std::string_view literal = rest_.substr(0, rest_.find('%'));
      append_literal(literal);
      rest_.remove_prefix(literal.size());
      if (accept('%')) convert();
    }
    arguments_.check_all_used();
    return result_;
  }

 private:
  bool accept(char wanted) {
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void append_literal(std::string_view text) {
    if (result_.encoding() == format_.encoding()) return result_.append(text);
    append_string(result_, String::make(text, format_.encoding()));
  }

  long read_number(const char* what) {
    long number = 0;
    for (; !rest_.empty() && is_digit(rest_[0]); rest_.remove_prefix(1)) {
      number = number * 10 + (rest_[0] - '0');
      if (number > INT32_MAX) malformed("{} too big", what);
    }
    if (rest_.empty()) malformed("malformed format string - %*[0-9]");
    return number;
  }

  long read_star(const char* what) {
    const std::string_view start = rest_;
    const long number = read_number(what);
    if (accept('$')) return to_int32(arguments_.numbered(number));
    rest_ = start;
    return to_int32(arguments_.next());
  }

  void set_flag(bool& flag) const {
    if (directive_.precision >= 0) malformed("flag after precision");
    if (directive_.width >= 0) malformed("flag after width");
    flag = true;
  }

  void set_width(long width) {
    if (directive_.width >= 0) malformed("width given twice");
    if (directive_.precision >= 0) malformed("width after precision");
    if (width == INT32_MIN) malformed("width too big");
    directive_.left |= width < 0;
    directive_.width = std::abs(width);
  }

  void read_width_or_position() {
    const long number = read_number("width");
    if (!accept('$')) return set_width(number);
    if (!argument_.is_unset()) malformed("value given twice - {}$", number);
    argument_ = arguments_.numbered(number);
  }

  void read_name(char closing) {
    const size_t end = rest_.find(closing);
    if (end == std::string_view::npos) malformed("malformed name - unmatched parenthesis");
    const std::string_view reference = rest_.substr(0, end + 1);
    if (!name_.empty()) misplaced_name(reference, name_, format_.encoding());
    argument_ = arguments_.named(name_ = reference, format_.encoding());
    rest_.remove_prefix(reference.size());
  }

  // False at the directive's type.
  bool read_modifier() {
    if (rest_.empty()) malformed("malformed format string");
    if (accept(' ')) {
      set_flag(directive_.space);
    } else if (accept('#')) {
      set_flag(directive_.alternative);
    } else if (accept('+')) {
      set_flag(directive_.plus);
    } else if (accept('-')) {
      set_flag(directive_.left);
    } else if (accept('0')) {
      set_flag(directive_.zero);
    } else if (is_digit(rest_[0])) {
      read_width_or_position();
    } else if (accept('*')) {
      set_width(read_star("width"));
    } else if (accept('.')) {
      if (std::exchange(has_precision_, true)) malformed("precision given twice");
      directive_.precision = accept('*') ? std::max(read_star("prec"), -1L) : read_number("precision");
    } else if (rest_[0] == '<') {
      read_name('>');
    } else {
      return false;
    }
    return true;
  }

  Value argument() { return argument_.is_unset() ? arguments_.next() : argument_; }

  void convert() {
    if (rest_.empty()) malformed("incomplete format specifier; use %% (double %) instead");
    if (accept('%')) return result_.append("%");
    directive_ = {};
    argument_ = Value::unset();
    name_ = {};
    has_precision_ = false;
    while (read_modifier()) continue;
    if (rest_[0] == '{') {
      read_name('}');
      return append_text(stringify(argument_));
    }
    directive_.type = rest_[0];
    rest_.remove_prefix(1);
    if (directive_.type == 's') return append_text(stringify(argument()));
    if (is_among(directive_.type, "diuxXobB")) return append_number(format_integer(directive_, argument()));
    if (is_among(directive_.type, "fgGeEaA")) return append_number(format_real(directive_, argument()));
    if (directive_.type == 'p') return append_text(inspect_to_string(argument()));
    if (directive_.type == 'c') return append_character(argument());
    if (directive_.type == '%') malformed("invalid format character - %");
    if (!is_printable(static_cast<uint8_t>(directive_.type), EncodingId::Binary)) malformed("malformed format string");
    malformed("malformed format string - %{}", directive_.type);
  }

  void append_spaces(bool on_left, long length) {
    if (on_left == directive_.left || directive_.width <= length) return;
    append_repeated(result_, ' ', directive_.width - length);
  }

  void append_number(const std::string& text) {
    append_spaces(true, std::ssize(text));
    result_.append(text);
    append_spaces(false, std::ssize(text));
  }

  void append_text(String& whole) {
    String& text = directive_.precision < 0 ? whole : substring(whole, *character_span(whole, 0, directive_.precision));
    const long length = directive_.width > 0 ? character_count(text) : 0;
    append_spaces(true, length);
    append_string(result_, text);
    append_spaces(false, length);
  }

  void append_character(Value value) {
    directive_.precision = 1;
    if (String* text = try_to_string(value)) return append_text(*text);
    const int code = to_int32(value);
    if (code < 0) malformed("invalid character");
    const bool widens = result_.encoding() == EncodingId::UsAscii && code >= 0x80 && code <= 0xff;
    if (!has_one_byte_characters(result_.encoding()) && encode_code_point(code, result_.encoding()).empty()) {
      malformed("invalid character");
    }
    append_text(character_string(code, widens ? EncodingId::Binary : result_.encoding()));
  }

  String& format_;
  std::string_view rest_;
  ArgumentSource arguments_;
  String& result_;
  Directive directive_;
  Value argument_;
  std::string_view name_;
  bool has_precision_ = false;
};

String& format_function(Values arguments) {
  if (arguments.empty()) malformed("too few arguments");
  return format_string(to_string(arguments[0]), arguments.subspan(1));
}

String& format_operator(String& self, Value argument) {
  Array* list = argument.is_heap() && !argument.is<String>() ? try_to_array(argument) : nullptr;
  return format_string(self, list != nullptr ? Array::from(list->values()).values() : Values(&argument, 1));
}

}  // namespace

String& format_string(String& format, Values arguments) {
  check_ascii_compatible(format);
  return Formatter(format, arguments).run();
}

void define_format() {
  ClassBuilder kernel(classes.Kernel);
  kernel.module_function("format", format_function);
  kernel.module_function("sprintf", format_function);
  ClassBuilder(classes.String).method("%", format_operator);
}

}  // namespace rvm
