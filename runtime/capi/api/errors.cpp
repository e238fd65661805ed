// Making and raising exceptions, and warnings.
#include <cstring>

#include "runtime/capi/api/api.h"
#include "runtime/capi/boundary/faults.h"
#include "runtime/core/io/system.h"
#include "runtime/interp/activations.h"
#include "runtime/interp/name_error.h"
#include "runtime/interp/raising.h"
#include "runtime/interp/warnings.h"

namespace rvm::capi {
namespace {

enum Category : int { kNoCategory, kDeprecated, kExperimental, kPerformance };

void warn_from_c(bool is_wanted, int category, const char* format, va_list arguments) {
  guarded([&] {
    const Symbol names[] = {{}, "deprecated"_sym, "experimental"_sym, "performance"_sym, "strict_unused_block"_sym};
    const Symbol name = names[std::min<size_t>(category, std::size(names) - 1)];
    if (is_wanted && (!name || warning_category(name))) warn(format_for_c(format, arguments).view(), name);
  });
}

Value system_error(int number, Value detail) {
  return call(classes.SystemCallError, "new"_sym, detail, integer(number));
}

Value text_or_nil(const char* text) { return text != nullptr ? Value(String::make(text)) : Value::nil(); }

}  // namespace

Module& fatal_class() { return get_ivar(classes.Exception, "@__fatal"_sym).as<Module>(); }

Value make_error(Value klass, String& message) {
  const Value error = allocate_instance(expect<Module>(klass, Type::Class));
  call(error, "initialize"_sym, message);
  return error;
}

RVM_API VALUE rb_exc_new_str(VALUE klass, VALUE message) {
  return guarded([&] { return make_error(klass, to_string(message)); });
}

RVM_API VALUE rb_exc_new(VALUE klass, const char* message, long length) {
  return guarded([&] { return make_error(klass, binary_string({message, static_cast<size_t>(length)})); });
}

RVM_API VALUE rb_exc_new_cstr(VALUE klass, const char* message) {
  return rb_exc_new(klass, message, static_cast<long>(std::strlen(message)));
}

RVM_API VALUE rb_make_exception(int count, const VALUE* values) {
  return guarded(
      [&] { return count == 0 ? Value::nil() : exception_to_raise(ValueList(count, values).values(), false); });
}

RVM_API void rb_exc_raise(VALUE exception) {
  raise_from_c([&] { return exception_to_raise(ValueList(1, &exception).values(), false); });
}

RVM_API void rb_raise(VALUE klass, const char* format, ...) {
  RVM_VARIABLE_ARGUMENTS(arguments, format);
  raise_from_c([&] { return make_error(klass, format_for_c(format, arguments)); });
}

RVM_API void rb_enc_raise(const CEncoding* encoding, VALUE klass, const char* format, ...) {
  RVM_VARIABLE_ARGUMENTS(arguments, format);
  raise_from_c([&] { return make_error(klass, format_for_c(format, arguments, encoding_id(encoding))); });
}

RVM_API void rb_fatal(const char* format, ...) {
  RVM_VARIABLE_ARGUMENTS(arguments, format);
  raise_from_c([&] { return make_error(fatal_class(), format_for_c(format, arguments)); });
}

RVM_API void rb_loaderror(const char* format, ...) {
  RVM_VARIABLE_ARGUMENTS(arguments, format);
  raise_from_c([&] { return make_error(classes.LoadError, format_for_c(format, arguments)); });
}

RVM_API void rb_name_error(ID name, const char* format, ...) {
  RVM_VARIABLE_ARGUMENTS(arguments, format);
  raise_from_c([&] { return call(classes.NameError, "new"_sym, format_for_c(format, arguments), Symbol(name)); });
}

RVM_API void rb_name_error_str(VALUE name, const char* format, ...) {
  RVM_VARIABLE_ARGUMENTS(arguments, format);
  raise_from_c([&] { return call(classes.NameError, "new"_sym, format_for_c(format, arguments), name); });
}

RVM_API void rb_frozen_error_raise(VALUE object, const char* format, ...) {
  RVM_VARIABLE_ARGUMENTS(arguments, format);
  raise_from_c([&] { return in_ruby("frozen_error"_sym, format_for_c(format, arguments), object); });
}

RVM_API void rb_error_frozen(const char* what) {
  raise_from_c([&] { return make_exception(classes.FrozenError, fmt::format("can't modify frozen {}", what)); });
}

RVM_API void rb_invalid_str(const char* text, const char* type) {
  raise_from_c([&] {
    return make_exception(classes.ArgumentError,
                          fmt::format("invalid string for {}: {}", type, inspect(String::make(text))));
  });
}

RVM_API void rb_memerror() { leave_by(raise_no_memory); }
RVM_API void rb_eof_error() { leave_by(raise_end_of_file); }

RVM_API void rb_exit(int status) {
  leave_by([&] { builtin(classes.Kernel, "exit"_sym, main_object(), integer(status)); });
}

RVM_API void rb_interrupt() {
  raise_from_c([] { return make_exception(classes.Interrupt, ""); });
}

RVM_API void rb_bug(const char* format, ...) {
  RVM_VARIABLE_ARGUMENTS(arguments, format);
  report_crash(std::string(format_for_c(format, arguments).view()));
}

RVM_API void rb_bug_errno(const char* message, int number) {
  report_crash(fmt::format("{}: {}", message, std::strerror(number)));
}

RVM_API void rb_assert_failure(const char* file, int line, const char* function, const char* condition) {
  report_crash(
      fmt::format("{}:{}:{}: Assertion Failed: {}", file, line, function != nullptr ? function : "", condition));
}
RVM_ALIAS(rb_assert_failure_detail, rb_assert_failure);

RVM_API VALUE rb_syserr_new_str(int number, VALUE detail) {
  return guarded([&] { return system_error(number, detail); });
}

RVM_API VALUE rb_syserr_new(int number, const char* detail) {
  return guarded([&] { return system_error(number, text_or_nil(detail)); });
}

RVM_API void rb_syserr_fail_str(int number, VALUE detail) { rb_exc_raise(rb_syserr_new_str(number, detail)); }
RVM_API void rb_syserr_fail(int number, const char* detail) { rb_exc_raise(rb_syserr_new(number, detail)); }
RVM_API void rb_sys_fail_str(VALUE detail) { rb_syserr_fail_str(errno, detail); }
RVM_API void rb_sys_fail(const char* detail) { rb_syserr_fail(errno, detail); }

RVM_API void rb_mod_syserr_fail(VALUE mixin, int number, const char* detail) {
  raise_from_c([&] { return call(system_error(number, text_or_nil(detail)), "extend"_sym, mixin); });
}

RVM_API void rb_mod_sys_fail(VALUE mixin, const char* detail) { rb_mod_syserr_fail(mixin, errno, detail); }

RVM_API void rb_readwrite_syserr_fail(int is_for_writing, int number, const char* detail) {
  raise_from_c([&] {
    return in_ruby("wait_error"_sym, Value::boolean(is_for_writing != 0), integer(number), text_or_nil(detail));
  });
}

RVM_API void rb_readwrite_sys_fail(int is_for_writing, const char* detail) {
  rb_readwrite_syserr_fail(is_for_writing, errno, detail);
}

RVM_API int* rb_errno_ptr() { return &errno; }
RVM_API int rb_errno() { return errno; }
RVM_API void rb_errno_set(int number) { errno = number; }

// Unlike $!, this does not see the exception of a rescue clause that is running.
RVM_API VALUE rb_errinfo() {
  return quietly([] { return fiber_specials.caught; });
}

RVM_API void rb_set_errinfo(VALUE error) {
  quietly([&] {
    if (!error.is_nil() && !is_kind_of(error, *classes.Exception))
      raise_error(classes.TypeError, "assigning non-exception to $!");
    fiber_specials.caught = error;
  });
}

RVM_API void rb_warn(const char* format, ...) {
  RVM_VARIABLE_ARGUMENTS(arguments, format);
  warn_from_c(!is_silent(), kNoCategory, format, arguments);
}

RVM_API void rb_warning(const char* format, ...) {
  RVM_VARIABLE_ARGUMENTS(arguments, format);
  warn_from_c(is_verbose(), kNoCategory, format, arguments);
}

RVM_API void rb_category_warn(int category, const char* format, ...) {
  RVM_VARIABLE_ARGUMENTS(arguments, format);
  warn_from_c(!is_silent(), category, format, arguments);
}

RVM_API void rb_category_warning(int category, const char* format, ...) {
  RVM_VARIABLE_ARGUMENTS(arguments, format);
  warn_from_c(is_verbose(), category, format, arguments);
}

}  // namespace rvm::capi
