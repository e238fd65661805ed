#include "runtime/core/encoding/conversion/conversion.h"

#include <algorithm>

#include "runtime/core/encoding/transcoding.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/module.h"

namespace rvm::conversion {
namespace {

std::string_view dumped(std::string_view bytes) { return dump_string(String::make(bytes, EncodingId::Binary)).view(); }

std::string display_name(EncodingId encoding) {
  return encoding == EncodingId::Binary ? std::string(encoding_display_name(encoding)) : step_name(encoding);
}

std::string describe_invalid(const Failure& failure) {
  const bool incomplete = failure.problem == Problem::Incomplete;
  const std::string sequel =
      failure.looked_ahead.empty() ? "" : fmt::format(" followed by {}", dumped(failure.looked_ahead));
  return fmt::format("{}{}{} on {}", incomplete ? "incomplete " : "", dumped(failure.bytes), sequel,
                     step_name(failure.from));
}

}  // namespace

std::string step_name(EncodingId encoding) {
  std::string name(encoding_name(encoding));
  const bool in_capitals = name.starts_with("Windows-") || name.starts_with("mac");
  if (in_capitals && encoding != kWindows31J) std::ranges::transform(name, name.begin(), toupper);
  return name;
}

Endpoint Endpoint::from(Value encoding_or_name) {
  if (!encoding_or_name.is<String>() && is_kind_of(encoding_or_name, *classes.Encoding)) {
    return {to_encoding(encoding_or_name), {}};
  }
  const std::string_view name = to_string(encoding_or_name).view();
  const std::optional<EncodingId> encoding = find_encoding(name);
  return {encoding, encoding ? "" : std::string(name)};
}

void Conversion::open(const Endpoint& from, const Endpoint& to, const Options& options) {
  flags = options.flags;
  bool found = !options.has_conflict();
  if (from.encoding && to.encoding) {
    found = found && add_conversion(*from.encoding, *to.encoding);
  } else {
    found = found && from.name().empty() && (to.name().empty() || add_decorator(to.name()));
  }
  const std::vector<std::string_view> decorators = options.decorators();
  for (const std::string_view name : decorators) found = found && add_decorator(name);
  if (found && (options.replacement == nullptr || set_replacement(*options.replacement))) return;

  std::string description(from.name());
  description += from.name().empty() || to.name().empty() ? "" : " to ";
  description += to.name();
  if (!description.empty() && !decorators.empty()) description += " with ";
  for (const std::string_view name : decorators) {
    description.append(name.substr(0, name.find("_escape"))).append(name == decorators.back() ? "" : ",");
  }
  raise_encoding_error("ConverterNotFoundError"_sym, fmt::format("code converter not found ({})", description));
}

String& Conversion::replacement() const {
  if (replacement_) return String::make(*replacement_, insertion_encoding().value_or(EncodingId::Binary));
  return insertion_encoding() == EncodingId::Utf8 ? String::make("\uFFFD") : make_ascii_string("?");
}

String* Conversion::converted_for_insertion(String& text) const {
  const std::optional<EncodingId> encoding = insertion_encoding();
  return !encoding || encoding == text.encoding() || is_ascii_only(text) ? &text : try_transcode(text, *encoding);
}

bool Conversion::set_replacement(String& text) {
  const String* converted = converted_for_insertion(text);
  if (converted != nullptr) replacement_ = converted->view();
  return converted != nullptr;
}

bool Conversion::insert_references() {
  String* unicode = &String::make(failure.bytes, failure.from);
  if (failure.from != EncodingId::Utf8) unicode = try_transcode(*unicode, EncodingId::Utf8);
  if (unicode != nullptr) insert(fmt::format("&#x{:X};", code_point_of(unicode->view(), EncodingId::Utf8)));
  return unicode != nullptr;
}

bool Conversion::mend() {
  const bool is_undefined = failure.problem == Problem::Undefined;
  const uint32_t wanted = flags & (is_undefined ? kUndefinedMask : kInvalidMask);
  if (wanted == kUndefinedReference) return insert_references();
  if (wanted != (is_undefined ? kUndefinedReplace : kInvalidReplace)) return false;
  if (replacement_) {
    insert(*replacement_);
  } else {
    insert(insertion_encoding() == EncodingId::Utf8 ? "\uFFFD" : "?");
  }
  return true;
}

std::string Conversion::describe_undefined() const {
  const std::string character = failure.from == EncodingId::Utf8
                                    ? fmt::format("U+{:04X}", code_point_of(failure.bytes, EncodingId::Utf8))
                                    : std::string(dumped(failure.bytes));
  if (step_name(failure.from) == encoding_name(*source_encoding()) &&
      step_name(failure.to) == encoding_name(*destination_encoding())) {
    return fmt::format("{} from {} to {}", character, display_name(failure.from), display_name(failure.to));
  }
  std::string route(encoding_name(*source_encoding()));
  for (const Stage& stage : stages()) {
    if (stage.decorator.empty()) route += " to " + step_name(stage.to);
  }
  return fmt::format("{} to {} in conversion from {}", character, step_name(failure.to), route);
}

// errors.rb reads the variables.
Value Conversion::error() const {
  const bool is_undefined = failure.problem == Problem::Undefined;
  const Symbol name = is_undefined ? "UndefinedConversionError"_sym : "InvalidByteSequenceError"_sym;
  const Failure details = failure;
  const std::string message = is_undefined ? describe_undefined() : describe_invalid(details);
  const Value error = make_exception(&get_constant(*classes.Encoding, name).as<Module>(), message);
  set_ivar(error, "@__source"_sym, encoding_object(details.from));
  set_ivar(error, "@__source_name"_sym, make_ascii_string(step_name(details.from)));
  set_ivar(error, "@__destination"_sym, encoding_object(details.to));
  set_ivar(error, "@__destination_name"_sym, make_ascii_string(step_name(details.to)));
  set_ivar(error, "@__bytes"_sym, String::make(details.bytes, is_undefined ? details.from : EncodingId::Binary));
  set_ivar(error, "@__incomplete"_sym, Value::boolean(details.problem == Problem::Incomplete));
  if (!details.looked_ahead.empty()) {
    set_ivar(error, "@__looked_ahead"_sym, String::make(details.looked_ahead, EncodingId::Binary));
  }
  return error;
}

}  // namespace rvm::conversion
