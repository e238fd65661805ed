// Raising errors from native code.
//
// Between Ruby frames, unwinding is a return value. Within native code it is the C++ exception `Unwinding`, whose
// reason is kept by the interpreter. No Ruby code may run, and no fiber may switch, inside a C++ `catch`.
#pragma once

#include <fmt/core.h>

#include <string>

#include "runtime/object/builtin_classes.h"
#include "runtime/object/upcalls.h"

namespace rvm {

// Makes an exception without calling `new` or `initialize`.
Value make_exception(Module* klass, std::string_view message);

[[noreturn]] void raise_exception(Value exception);
[[noreturn]] void raise_formatted(Module* klass, fmt::string_view format, fmt::format_args arguments);

template <class... Parameters>
[[noreturn]] void raise_error(Module* klass, fmt::format_string<Parameters...> format, Parameters&&... arguments) {
  raise_formatted(klass, format, fmt::make_format_args(arguments...));
}

constexpr int kUnlimited = -1;
[[noreturn]] void raise_argument_count(size_t given, int least, int most);
[[noreturn]] void raise_wrong_type(Value given, const char* expected);
[[noreturn]] void raise_errno(int number, std::string_view detail = {});
[[noreturn]] void raise_no_memory();

}  // namespace rvm
