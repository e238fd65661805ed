#include "runtime/cli/settings.h"

#include <cstdlib>

#include "runtime/core/encoding/encoding.h"
#include "runtime/core/library.h"
#include "runtime/core/loading/scripts.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/globals.h"
#include "runtime/interp/warnings.h"
#include "runtime/packed/archive.h"

namespace rvm {
namespace {

void assign(std::string_view name, Value value) { write_global(global_cell(intern(name)), value); }

void define_read_only(std::string_view name, Value value) {
  define_global(name, nullptr, refuse_assignment);
  global_cell(intern(name)).value = value;
}

Value frozen_or_nil(const std::optional<std::string>& text) {
  return text ? Value(interned_string(*text, is_ascii_text(*text) ? EncodingId::UsAscii : EncodingId::Binary))
              : Value();
}

EncodingId named_encoding(const std::string& name) {
  const std::optional<EncodingId> encoding = find_encoding(name);
  if (!encoding) raise_error(classes.RuntimeError, "unknown encoding name - {}", name);
  if (is_dummy(*encoding)) raise_error(classes.RuntimeError, "dummy encoding is not acceptable - {}", name);
  return *encoding;
}

void apply_encodings(const Options& options) {
  const std::string& external = options.external_encoding.empty() ? options.source_encoding : options.external_encoding;
  if (!external.empty()) set_default_external_encoding(named_encoding(external));
  if (!options.internal_encoding.empty()) set_default_internal_encoding(named_encoding(options.internal_encoding));
}

void apply_line_switches(const Options& options) {
  define_read_only("$-a", Value::boolean(options.split_lines));
  define_read_only("$-l", Value::boolean(options.chomp_lines));
  define_read_only("$-p", Value::boolean(options.print_lines));
  if (options.input_separator != "\n") assign("$/", frozen_or_nil(options.input_separator));
  if (options.output_separator) assign("$\\", frozen_or_nil(options.output_separator));
  if (options.field_pattern) assign("$;", call(classes.Regexp, "new"_sym, String::make(*options.field_pattern)));
  if (options.in_place_extension) assign("$-i", String::make(*options.in_place_extension));
  if (options.loop_over_lines) call(internal_module("Switches"_sym), "define_line_editors"_sym);
}

void apply_warnings(const Options& options) {
  assign("$VERBOSE", options.warning_level == 0 ? Value::nil() : Value::boolean(options.warning_level > 1));
  assign("$DEBUG", Value::boolean(options.debug));
  warning_category("deprecated"_sym) = options.warning_categories.deprecated;
  warning_category("experimental"_sym) = options.warning_categories.experimental;
  warning_category("performance"_sym) = options.warning_categories.performance;
  warning_category("strict_unused_block"_sym) = options.warning_categories.strict_unused_block;
  if (options.backtrace_limit)
    call(internal_module("Backtraces"_sym), "limit="_sym, Value::fixnum(*options.backtrace_limit));
}

void apply_load_path(const Options& options) {
  auto& load_path = global_cell("$:"_sym).value.as<Array>();
  for (const std::string& path : options.load_paths) {
    load_path.push(call(classes.File, "expand_path"_sym, make_external_string(path)));
  }
  const char* variable = packed::is_running() ? nullptr : std::getenv("RUBYLIB");
  for (std::string_view rest = variable != nullptr ? variable : ""; !rest.empty();) {
    const std::string_view path = rest.substr(0, rest.find(':'));
    if (!path.empty()) load_path.push(make_external_string(path));
    rest.remove_prefix(std::min(rest.size(), path.size() + 1));
  }
}

void apply_features(const Options& options) {
  const Features& features = options.features;
  frozen_string_literals_by_default = features.frozen_string_literal;
  const Value loader = internal_module("Preloaded"_sym);
  if (features.gems) call(loader, "enable_gems"_sym);
  if (features.gems && features.did_you_mean) call(loader, "enable_suggestions"_sym);
  if (features.gems && !options.check_syntax) {
    call(loader, "enable_hints"_sym, features.error_highlight ? Value("error_highlight"_sym) : Value::nil(),
         features.syntax_suggest ? Value("syntax_suggest"_sym) : Value::nil());
  }
}

}  // namespace

void apply_settings(const Options& options) {
  apply_encodings(options);
  apply_line_switches(options);
  apply_warnings(options);
  apply_load_path(options);
  apply_features(options);
  notes_string_origins = options.debug || options.debug_frozen_string_literal;
  auto& arguments = get_constant(*classes.Object, "ARGV"_sym).as<Array>();
  for (const std::string& argument : options.arguments) arguments.push(make_external_string(argument));
  define_read_only("$*", arguments);
  if (options.switch_globals) call(internal_module("Switches"_sym), "read_globals"_sym, arguments);
}

}  // namespace rvm
