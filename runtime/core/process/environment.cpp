// The environment variables.
#include <unistd.h>

#include "runtime/core/encoding/transcoding.h"
#include "runtime/core/io/system.h"
#include "runtime/core/process/process_area.h"
#include "runtime/object/hash.h"

namespace rvm {
namespace {

constexpr size_t kNone = std::string_view::npos;

std::string checked_text(String& text, const char* role) {
  if (!is_ascii_compatible(text.encoding())) {
    raise_error(classes.ArgumentError, "bad environment variable {}: ASCII incompatible encoding: {}", role,
                encoding_name(text.encoding()));
  }
  if (text.view().find('\0') != kNone) {
    raise_error(classes.ArgumentError, "bad environment variable {}: contains null byte", role);
  }
  return std::string(text.view());
}

String& presented(std::string_view bytes) {
  String& text = String::make(bytes, locale_encoding());
  const std::optional<EncodingId> internal = default_internal_encoding();
  String* converted = internal ? try_transcode(text, *internal) : nullptr;
  String& result = converted != nullptr ? *converted : text;
  freeze(result);
  return result;
}

String* get_variable(String& name) {
  const char* value = getenv(checked_text(name, "name").c_str());
  return value != nullptr ? &presented(value) : nullptr;
}

Value set_variable(String& given_name, Value value) {
  const std::string name = checked_text(given_name, "name");
  const int result = value.is_nil() ? unsetenv(name.c_str())
                                    : setenv(name.c_str(), checked_text(to_string(value), "value").c_str(), 1);
  if (result < 0 && !value.is_nil()) raise_errno(errno, fmt::format("setenv({})", name));
  if (name == "TZ") tzset();
  return value;
}

Hash& all_variables() {
  Hash& variables = Hash::make();
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const size_t equals = text.find('=');
    if (equals != kNone) variables.insert(presented(text.substr(0, equals)), presented(text.substr(equals + 1)));
  }
  return variables;
}

// Each "name=value" for another program. `changes` has Strings, and nil for a variable to leave out.
Array& changed_environment(Hash& changes, bool inherits) {
  Array& entries = Array::make();
  for (char** entry = environ; inherits && *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const bool is_changed =
        !changes.empty() && changes.position_of(String::make(text.substr(0, text.find('=')), EncodingId::Binary)) >= 0;
    if (!is_changed) entries.push(String::make(text, EncodingId::Binary));
  }
  for (const Hash::Entry& change : changes) {
    if (change.value.is_nil()) continue;
    entries.push(String::make(fmt::format("{}={}", to_string(change.key).view(), to_string(change.value).view())));
  }
  return entries;
}

void define_methods(Module& owner) {
  ClassBuilder environment(owner);
  environment.add("[]", native::function(get_variable, Effects::Anything), Visibility::Public);
  environment.add("[]=", native::function(set_variable, Effects::Anything), Visibility::Public);
  environment.alias("store", "[]=");
  environment.method("to_hash", [](Value) -> Hash& { return all_variables(); });
  environment.method("include?",
                     [](Value, String& name) { return getenv(checked_text(name, "name").c_str()) != nullptr; });
}

}  // namespace

void define_environment() {
  define_primitive("define_environment", define_methods);
  define_primitive("get_variable", get_variable);
  define_primitive("set_variable", set_variable);
  define_primitive("changed_environment", changed_environment);
}

}  // namespace rvm
