// The globals that describe the running program, and the means for core Ruby files to define others.
#include "runtime/core/kernel/kernel_area.h"
#include "runtime/core/library.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/globals.h"
#include "runtime/interp/warnings.h"

namespace rvm {
namespace {

void set_last_match_checked(GlobalCell&, Value match) {
  if (!match.is_nil() && !is_kind_of(match, *classes.MatchData)) raise_wrong_type(match, "MatchData");
  set_last_match(match);
}

Value error_backtrace(GlobalCell&) {
  const Value error = current_exception();
  return error.is_nil() ? error : call(internal_module("Backtraces"_sym), "of_error"_sym, error);
}

void set_error_backtrace(GlobalCell&, Value backtrace) {
  if (current_exception().is_nil()) raise_error(classes.ArgumentError, "$! not set");
  call(current_exception(), "set_backtrace"_sym, backtrace);
}

// The first assignment is rvm's own, and leaves the command line as it was.
void set_program_name(GlobalCell& cell, Value name) {
  const bool is_renaming = !cell.value.is_nil();
  cell.value = to_string(name).copy();
  freeze(cell.value);
  if (!is_renaming) call(internal_module("Processes"_sym), "script_name="_sym, cell.value);
  if (is_renaming) call(get_constant(*classes.Object, "Process"_sym), "setproctitle"_sym, cell.value);
}

Value warning_level(GlobalCell&) { return Value::fixnum(is_silent() ? 0 : is_verbose() ? 2 : 1); }

void define_read_only(Symbol name, Value value) {
  define_global(name_of(name), nullptr, refuse_assignment);
  global_cell(name).value = value;
}

}  // namespace

void define_special_globals() {
  define_global(
      "$~", [](GlobalCell&) { return last_match(); }, set_last_match_checked);
  define_global(
      "$_", [](GlobalCell&) { return last_line(); }, [](GlobalCell&, Value line) { set_last_line(line); });
  define_global(
      "$!", [](GlobalCell&) { return current_exception(); }, refuse_assignment);
  define_global("$@", error_backtrace, set_error_backtrace);
  define_global("$VERBOSE", nullptr,
                [](GlobalCell& cell, Value value) { cell.value = value.truthy() ? Value::boolean(true) : value; });
  write_global(global_cell("$VERBOSE"_sym), Value::boolean(false));
  write_global(global_cell("$DEBUG"_sym), Value::boolean(false));
  define_global(
      "$=",
      [](GlobalCell&) {
        warn_deprecated("variable $= is no longer effective");
        return Value::boolean(false);
      },
      [](GlobalCell&, Value) { warn_deprecated("variable $= is no longer effective; ignored"); });
  define_global("$-W", warning_level, refuse_assignment);
  define_global("$0", nullptr, set_program_name);
  alias_global("$-v"_sym, "$VERBOSE"_sym);
  alias_global("$-w"_sym, "$VERBOSE"_sym);
  alias_global("$-d"_sym, "$DEBUG"_sym);
  alias_global("$PROGRAM_NAME"_sym, "$0"_sym);

  ClassBuilder(classes.Kernel).module_function("global_variables", global_names);
  define_primitive("define_read_only_global", define_read_only);
  define_primitive("write_global", [](Symbol name, Value value) { write_global(global_cell(name), value); });
  define_primitive("global_tracers", global_tracers);
  define_primitive("last_line", last_line);
  define_primitive("set_last_line", [](Value line) {
    set_last_line(line);
    return line;
  });
  define_primitive("warning_category", [](Symbol category) { return warning_category(category); });
  define_primitive("set_warning_category", [](Symbol category, bool enabled) { warning_category(category) = enabled; });
  define_primitive("warn", [](String& message) { warn(message.view()); });
  define_primitive("warn_deprecated", [](String& message) { warn_deprecated(message.view()); });
}

}  // namespace rvm
