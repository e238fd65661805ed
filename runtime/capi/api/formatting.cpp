// printf for C, with PRIsVALUE.
#include <cstdio>
#include <cstring>

#include "runtime/capi/api/api.h"

namespace rvm::capi {
namespace {

// One directive, with the widths that were given as arguments written out.
struct Directive {
  std::string flags;
  int width = 0;
  int precision = -1;
  std::string length;
  char conversion = '\0';
  bool is_value = false;
};

int read_number(const char*& at, va_list& arguments) {
  if (*at == '*') return ++at, va_arg(arguments, int);
  char* end = nullptr;
  const long number = is_digit(*at) ? std::strtol(at, &end, 10) : 0;
  if (end != nullptr) at = end;
  return static_cast<int>(number);
}

std::string read_among(const char*& at, const char* wanted) {
  const char* start = std::exchange(at, at + std::strspn(at, wanted));
  return {start, at};
}

Directive read_directive(const char*& at, va_list& arguments) {
  Directive directive;
  directive.flags = read_among(at, "-+ #0'");
  directive.width = read_number(at, arguments);
  if (*at == '.') directive.precision = read_number(++at, arguments);
  directive.length = read_among(at, "hlqjztL");
  if (*at != '\0') directive.conversion = *at++;
  // PRIsVALUE is a long integer's directive and a vertical tab.
  directive.is_value = directive.conversion == 'i' && *at == '\v';
  if (directive.is_value) ++at;
  return directive;
}

template <class T>
void append_formatted(String& result, const Directive& directive, std::string_view length, T argument) {
  const std::string format = fmt::format("%{}*.*{}{}", directive.flags, length, directive.conversion);
  char* text = nullptr;
  const int count = asprintf(&text, format.c_str(), directive.width, directive.precision, argument);
  if (count < 0) raise_no_memory();
  result.append({text, static_cast<size_t>(count)});
  std::free(text);
}

void append_value(String& result, const Directive& directive, Value value) {
  const bool inspects = directive.flags.find('+') != std::string::npos;
  const bool is_constant = value.is_nil() || value.is_true() || value.is_false();
  String& text = inspects || (is_constant && !value.is_nil()) ? inspect_to_string(value) : stringify(value);
  if (result.encoding() == EncodingId::Binary || !is_ascii_only(text)) {
    if (is_ascii_compatible(text.encoding()) && (is_ascii_only(result) || result.encoding() == EncodingId::Binary))
      result.set_encoding(text.encoding());
  }
  const std::string_view shown =
      text.view().substr(0, directive.precision < 0 ? std::string_view::npos : directive.precision);
  const long padding = std::max(std::abs(directive.width) - std::ssize(shown), 0L);
  const bool is_left = directive.width < 0 || directive.flags.find('-') != std::string::npos;
  append_repeated(result, ' ', is_left ? 0 : padding);
  result.append(shown);
  append_repeated(result, ' ', is_left ? padding : 0);
}

void append_directive(String& result, const Directive& directive, va_list& arguments) {
  const char conversion = directive.conversion;
  const bool is_wide = directive.length.find_first_of("lqjztL") != std::string::npos;
  if (directive.is_value) return append_value(result, directive, va_arg(arguments, VALUE));
  if (is_among(conversion, "diouxXc")) {
    if (is_wide && conversion != 'c') return append_formatted(result, directive, "l", va_arg(arguments, long));
    return append_formatted(result, directive, is_wide ? "" : directive.length, va_arg(arguments, int));
  }
  if (is_among(conversion, "aAeEfFgG")) {
    if (directive.length == "L") return append_formatted(result, directive, "L", va_arg(arguments, long double));
    return append_formatted(result, directive, "", va_arg(arguments, double));
  }
  if (conversion == 'p') return append_formatted(result, directive, "", va_arg(arguments, void*));
  if (conversion == 's') return append_formatted(result, directive, "", va_arg(arguments, const char*));
  if (conversion != '\0') result.append({&conversion, 1});
}

}  // namespace

String& format_for_c(const char* format, va_list given, EncodingId encoding) {
  // Several functions take from it in turn, and passing a va_list by value may copy it.
  va_list arguments;
  va_copy(arguments, given);
  String& result = String::with_capacity(std::ssize(std::string_view(format)) + 32, encoding);
  for (const char* at = format; *at != '\0';) {
    const char* plain = std::exchange(at, strchrnul(at, '%'));
    result.append({plain, at});
    if (*at == '%') append_directive(result, read_directive(++at, arguments), arguments);
  }
  return result;
}

RVM_API VALUE rb_enc_vsprintf(const CEncoding* encoding, const char* format, va_list arguments) {
  return guarded([&] { return &format_for_c(format, arguments, encoding_id(encoding)); });
}

RVM_API VALUE rb_enc_sprintf(const CEncoding* encoding, const char* format, ...) {
  RVM_VARIABLE_ARGUMENTS(arguments, format);
  return rb_enc_vsprintf(encoding, format, arguments);
}

RVM_API VALUE rb_vsprintf(const char* format, va_list arguments) { return rb_enc_vsprintf(nullptr, format, arguments); }

RVM_API VALUE rb_sprintf(const char* format, ...) {
  RVM_VARIABLE_ARGUMENTS(arguments, format);
  return rb_vsprintf(format, arguments);
}

RVM_API VALUE rb_str_vcatf(VALUE string, const char* format, va_list arguments) {
  return guarded([&] {
    String& target = to_string(string);
    String& addition = format_for_c(format, arguments, target.encoding());
    check_writable(target);
    if (is_ascii_only(target) && !is_ascii_only(addition)) target.set_encoding(addition.encoding());
    target.append(addition.view());
    return &target;
  });
}

RVM_API VALUE rb_str_catf(VALUE string, const char* format, ...) {
  RVM_VARIABLE_ARGUMENTS(arguments, format);
  return rb_str_vcatf(string, format, arguments);
}

// The headers put these in place of the C library's, and any thread may call them.
RVM_API int ruby_vsnprintf(char* out, size_t room, const char* format, va_list arguments) {
  return std::vsnprintf(out, room, format, arguments);
}

RVM_API int ruby_snprintf(char* out, size_t room, const char* format, ...) {
  RVM_VARIABLE_ARGUMENTS(arguments, format);
  return ruby_vsnprintf(out, room, format, arguments);
}

}  // namespace rvm::capi
