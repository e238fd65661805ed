#include "runtime/object/error.h"

#include "runtime/object/array.h"
#include "runtime/object/module.h"
#include "runtime/object/string.h"

namespace rvm {

Value make_exception(Module* klass, std::string_view message) {
  const Value exception = allocate_object(*klass);
  set_ivar(exception, "@__message"_sym, String::make(message));
  return exception;
}

void raise_exception(Value exception) {
  begin_raise(exception);
  throw Unwinding{};
}

void raise_formatted(Module* klass, fmt::string_view format, fmt::format_args arguments) {
  raise_exception(make_exception(klass, fmt::vformat(format, arguments)));
}

void raise_argument_count(size_t given, int least, int most) {
  std::string range;
  if (most != least) range = most == kUnlimited ? "+" : fmt::format("..{}", most);
  raise_error(classes.ArgumentError, "wrong number of arguments (given {}, expected {}{})", given, least, range);
}

void raise_wrong_type(Value given, const char* expected) {
  const bool is_literal = given.is_nil() || given.is_true() || given.is_false();
  raise_error(classes.TypeError, "wrong argument type {} (expected {})",
              is_literal ? inspect(given) : class_name_of(given), expected);
}

void raise_no_memory() { raise_error(classes.NoMemoryError, "failed to allocate memory"); }

void raise_frozen(Value value) {
  // An `inspect` that changes its receiver would come back here for ever.
  static Value being_described = Value::unset();
  std::string description = " ...";
  if (being_described != value) {
    being_described = value;
    const Value inspected = try_call(value, "inspect"_sym, {});
    being_described = Value::unset();
    description = stringify(checked(inspected)).view();
  }
  const std::string kind = class_name_of(value);
  std::string origin;
  if (const auto* place = get_ivar(value, "@__origin"_sym).try_as<Array>()) {
    origin = fmt::format(", created at {}:{}", (*place)[0].as<String>().view(), (*place)[1].as_fixnum());
  }
  const Value error =
      make_exception(classes.FrozenError, fmt::format("can't modify frozen {}{}: {}", kind, origin, description));
  set_ivar(error, "@__receiver"_sym, value);
  raise_exception(error);
}

}  // namespace rvm
