#include "runtime/interp/warnings.h"

#include "runtime/interp/activations.h"
#include "runtime/interp/call.h"
#include "runtime/interp/code.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/array.h"
#include "runtime/object/module.h"
#include "runtime/object/shape.h"
#include "runtime/object/string.h"

namespace rvm {
namespace {

Value verbosity() {
  static const GlobalCell& cell = global_cell("$VERBOSE"_sym);
  return cell.value;
}

}  // namespace

bool is_verbose() { return verbosity().truthy(); }
bool is_silent() { return verbosity().is_nil(); }

bool& warning_category(Symbol category) {
  static bool deprecated = false;
  static bool experimental = true;
  static bool performance = false;
  static bool strict_unused_block = false;
  if (category == "deprecated"_sym) return deprecated;
  if (category == "experimental"_sym) return experimental;
  if (category == "performance"_sym) return performance;
  if (category == "strict_unused_block"_sym) return strict_unused_block;
  raise_error(classes.ArgumentError, "unknown category: {}", name_of(category));
}

void send_warning(Value message, Value category) {
  call(get_scoped_constant(get_constant(*classes.Object, "RVM"_sym), "Warnings"_sym), "deliver"_sym, message, category);
}

void warn_at(std::string_view path, int line, std::string_view message, Symbol category) {
  if (is_silent() || (category && !warning_category(category))) return;
  const std::string place = line == 0 ? std::string(path) : fmt::format("{}:{}", path, line);
  send_warning(String::make(fmt::format("{}: warning: {}\n", place, message)), category ? Value(category) : Value());
}

void warn_of_chilled_string(Value string) {
  std::string message = "literal string will be frozen in the future";
  if (const auto* place = get_ivar(string, "@__origin"_sym).try_as<Array>()) {
    message += fmt::format("\n{}:{}: info: the string was created here", (*place)[0].as<String>().view(),
                           (*place)[1].as_fixnum());
  } else {
    message += " (run with --debug-frozen-string-literal for more information)";
  }
  warn_deprecated(message);
}

void warn(std::string_view message, Symbol category) {
  const Activation caller = caller_activation();
  if (caller.code == nullptr) return warn_at("rvm", 0, message, category);
  warn_at(caller.code->script().path, caller.code->line_at(caller.instruction), message, category);
}

void warn_verbose(std::string_view message) {
  if (is_verbose()) warn(message);
}

void warn_deprecated(std::string_view message) {
  if (warning_category("deprecated"_sym)) warn(message, "deprecated"_sym);
}

}  // namespace rvm
