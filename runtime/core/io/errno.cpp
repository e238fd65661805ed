// The Errno classes, and raising them.
#include <array>
#include <cstring>

#include "runtime/core/io/io_area.h"
#include "runtime/core/io/system.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

std::array<Module*, EHWPOISON + 1> errno_classes;

Module* class_for(long number) {
  return number >= 0 && number < std::ssize(errno_classes) ? errno_classes[number] : nullptr;
}

}  // namespace

// A detail that starts with '@' names an operation, and brings its own dash.
Value make_errno(int number, std::string_view detail, Module* klass) {
  const char* dash = detail.starts_with("@ ") ? " " : " - ";
  const char* joint = detail.empty() ? "" : dash;
  if (klass == nullptr) klass = class_for(number);
  const Value error = make_exception(klass != nullptr ? klass : classes.SystemCallError,
                                     fmt::format("{}{}{}", strerror(number), joint, detail));
  if (scan_code_range(detail, EncodingId::Utf8) == CodeRange::Broken) {
    stringify(error).set_encoding(EncodingId::Binary);
  }
  set_ivar(error, "@__errno"_sym, Value::fixnum(number));
  return error;
}

void raise_errno(int number, std::string_view detail) { raise_exception(make_errno(number, detail)); }

void raise_path_error(int number, const char* operation, std::string_view path, EncodingId encoding) {
  const Value error = make_errno(number, fmt::format("@ {} - {}", operation, path));
  if (!is_ascii_text(path)) stringify(error).set_encoding(encoding);
  raise_exception(error);
}

void define_errno() {
  for (int number = 0; number < std::ssize(errno_classes); ++number) {
    const char* name = number == 0 ? "NOERROR" : strerrorname_np(number);
    if (name == nullptr) continue;
    errno_classes[number] = &define_class(*classes.Errno, name, *classes.SystemCallError);
    define_constant(*errno_classes[number], "Errno", Value::fixnum(number));
    heap::pin(errno_classes[number]);
  }
  define_constant(*classes.Errno, "EWOULDBLOCK", errno_classes[EWOULDBLOCK]);
  define_constant(*classes.Errno, "EDEADLOCK", errno_classes[EDEADLOCK]);
  define_constant(*classes.Errno, "ENOTSUP", errno_classes[ENOTSUP]);
  // Those of other systems, which portable programs rescue.
  for (const char* name : {"EAUTH",        "EBADARCH",  "EBADEXEC",    "EBADMACHO",    "EBADRPC",      "ECAPMODE",
                           "EDEVERR",      "EDOOFUS",   "EFTYPE",      "EIPSEC",       "ELAST",        "ENEEDAUTH",
                           "ENOATTR",      "ENOPOLICY", "ENOTCAPABLE", "EPROCLIM",     "EPROCUNAVAIL", "EPROGMISMATCH",
                           "EPROGUNAVAIL", "EPWROFF",   "EQFULL",      "ERPCMISMATCH", "ESHLIBVERS"}) {
    define_constant(*classes.Errno, name, errno_classes[0]);
  }
  define_primitive("errno_class", class_for);
  define_primitive("errno_text",
                   [](int number) -> String& { return String::make(strerror(number), locale_encoding()); });
  define_primitive("raise_errno", [](int number, String& detail) { raise_errno(number, detail.view()); });
}

}  // namespace rvm
