// The Errno classes, and raising them.
#include <array>
#include <cstring>

#include "runtime/core/boot.h"
#include "runtime/core/io/io_area.h"
#include "runtime/core/io/system.h"
#include "runtime/object/module_details.h"

namespace rvm {
namespace {

// Those of other systems, which portable programs rescue.
constexpr const char* kForeignNames[] = {
    "EAUTH",        "EBADARCH",      "EBADEXEC",     "EBADMACHO", "EBADRPC", "ECAPMODE",     "EDEVERR",     "EDOOFUS",
    "EFTYPE",       "EIPSEC",        "ELAST",        "ENEEDAUTH", "ENOATTR", "ENOPOLICY",    "ENOTCAPABLE", "EPROCLIM",
    "EPROCUNAVAIL", "EPROGMISMATCH", "EPROGUNAVAIL", "EPWROFF",   "EQFULL",  "ERPCMISMATCH", "ESHLIBVERS"};

struct WaitError {
  const char* name;
  int number;
  const char* mixin;
  const char* other_name = nullptr;
};
constexpr WaitError kWaitErrors[] = {
    {"EAGAINWaitReadable", EAGAIN, "WaitReadable", "EWOULDBLOCKWaitReadable"},
    {"EAGAINWaitWritable", EAGAIN, "WaitWritable", "EWOULDBLOCKWaitWritable"},
    {"EINPROGRESSWaitReadable", EINPROGRESS, "WaitReadable"},
    {"EINPROGRESSWaitWritable", EINPROGRESS, "WaitWritable"},
};

std::array<Module*, EHWPOISON + 1> errno_classes;

// A program may have given the name to something else by now.
void name_unless_taken(Module& outer, const char* name, Module& module) {
  heap::pin(module);
  name_module(module, outer, intern(name));
  if (find_own_constant(outer, intern(name)).is_unset()) define_constant(outer, name, module);
}

void define_wait_errors() {
  for (const WaitError& error : kWaitErrors) {
    Module& klass = make_class(*errno_classes[error.number]);
    include_module(klass, define_module(*classes.IO, error.mixin));
    name_unless_taken(*classes.IO, error.name, klass);
    if (error.other_name != nullptr) name_unless_taken(*classes.IO, error.other_name, klass);
  }
}

// Most scripts need none of these, and they are a third of all the core's classes.
void define_errno_classes() {
  if (errno_classes[0] != nullptr) return;
  Module& outer = make_module();
  name_unless_taken(*classes.Object, "Errno", outer);
  for (int number = 0; number < std::ssize(errno_classes); ++number) {
    const char* name = number == 0 ? "NOERROR" : strerrorname_np(number);
    if (name == nullptr) continue;
    errno_classes[number] = &define_class(outer, name, *classes.SystemCallError);
    define_constant(*errno_classes[number], "Errno", Value::fixnum(number));
  }
  define_constant(outer, "EWOULDBLOCK", errno_classes[EWOULDBLOCK]);
  define_constant(outer, "EDEADLOCK", errno_classes[EDEADLOCK]);
  define_constant(outer, "ENOTSUP", errno_classes[ENOTSUP]);
  for (const char* name : kForeignNames) define_constant(outer, name, errno_classes[0]);
  define_wait_errors();
}

Module* class_for(long number) {
  define_errno_classes();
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
  constexpr std::string_view kFile = "core/io/errno_classes.rb";
  autoload_embedded(*classes.Object, "Errno", kFile);
  for (const WaitError& error : kWaitErrors) {
    autoload_embedded(*classes.IO, error.name, kFile);
    if (error.other_name != nullptr) autoload_embedded(*classes.IO, error.other_name, kFile);
  }
  define_primitive("define_errno_classes", define_errno_classes);
  define_primitive("errno_class", class_for);
  define_primitive("errno_text",
                   [](int number) -> String& { return String::make(strerror(number), locale_encoding()); });
  define_primitive("raise_errno", [](int number, String& detail) { raise_errno(number, detail.view()); });
}

}  // namespace rvm
