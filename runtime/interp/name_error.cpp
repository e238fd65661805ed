#include "runtime/interp/name_error.h"

#include <utf8proc.h>

#include <algorithm>

#include "runtime/interp/call.h"
#include "runtime/interp/convert.h"
#include "runtime/object/array.h"
#include "runtime/object/module_details.h"
#include "runtime/object/string.h"

namespace rvm {
namespace {

std::string describe_receiver(Value receiver) {
  if (receiver.is_nil()) return "nil";
  if (receiver.is_true()) return "true";
  if (receiver.is_false()) return "false";
  if (receiver == main_object()) return "main";
  if (auto* module = receiver.try_as<Module>())
    return (module->is_class() ? "class " : "module ") + displayed_name(*module);
  if (class_of(receiver).is_singleton()) return std::string(default_to_s(receiver).view());
  return "an instance of " + displayed_name(class_of(receiver));
}

const char* missing_format(MissingReason reason) {
  switch (reason) {
    case MissingReason::Variable: return "undefined local variable or method '{}' for {}";
    case MissingReason::Private: return "private method '{}' called for {}";
    case MissingReason::Protected: return "protected method '{}' called for {}";
    case MissingReason::Super: return "super: no superclass method '{}' for {}";
    case MissingReason::Function:
    case MissingReason::Method: break;
  }
  return "undefined method '{}' for {}";
}

bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

}  // namespace

MissingReason missing_reason = MissingReason::Method;

std::string displayed_name(Module& module) {
  for (const Symbol question : {"name"_sym, "inspect"_sym}) {
    const Method* method = find_method(class_of(module), question);
    if (method == nullptr || method->builtin) {
      if (module.details->name != nullptr) break;
      continue;
    }
    const Value answer = try_call(module, question, {});
    if (answer.is<String>()) return std::string(answer.as<String>().view());
  }
  return module_name(module);
}

Value make_name_error(Module* klass, Value receiver, Value name, std::string_view message) {
  const Value error = allocate_object(*klass);
  // The message quotes the name, and its other words are ASCII.
  EncodingId encoding = EncodingId::Utf8;
  if (name.is_symbol()) encoding = encoding_of(name.as_symbol());
  if (name.is<String>()) encoding = name.as<String>().encoding();
  const bool is_ascii = std::ranges::all_of(message, [](char byte) { return byte > 0; });
  const bool is_foreign = !is_ascii && !is_basic(encoding);
  set_ivar(error, "@__message"_sym, String::make(message, is_foreign ? encoding : EncodingId::Utf8));
  set_ivar(error, "@__name"_sym, name);
  set_ivar(error, "@__receiver"_sym, receiver);
  return error;
}

void raise_name_error(Value receiver, Value name, std::string_view message) {
  raise_exception(make_name_error(classes.NameError, receiver, name, message));
}

void raise_undefined_in(Module& module, Symbol name) {
  raise_name_error(module, name,
                   fmt::format("undefined method '{}' for {} '{}'", name_of(name),
                               module.is_class() ? "class" : "module", module_name(module)));
}

Value make_missing_method_error(Value receiver, Symbol name, Values arguments, MissingReason reason) {
  Array& kept = Array::from(arguments);
  const std::string message =
      fmt::format(fmt::runtime(missing_format(reason)), name_of(name), describe_receiver(receiver));
  if (reason == MissingReason::Variable) return make_name_error(classes.NameError, receiver, name, message);
  const Value error = make_name_error(classes.NoMethodError, receiver, name, message);
  set_ivar(error, "@__args"_sym, kept);
  set_ivar(error, "@__private_call"_sym, Value::boolean(reason == MissingReason::Function));
  return error;
}

bool is_identifier(std::string_view text) {
  const auto is_part = [](char byte) {
    return byte < 0 || byte == '_' || is_digit(byte) || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
  };
  return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, is_part);
}

bool is_constant_name(Symbol name) {
  const std::string_view text = name_of(name);
  if (!is_identifier(text)) return false;
  if (text[0] >= 0 || encoding_of(name) != EncodingId::Utf8) return text[0] >= 'A' && text[0] <= 'Z';
  utf8proc_int32_t first = 0;
  utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()), static_cast<long>(text.size()), &first);
  const utf8proc_category_t category = utf8proc_category(first);
  return category == UTF8PROC_CATEGORY_LU || category == UTF8PROC_CATEGORY_LT;
}

bool is_local_name(Symbol name) { return is_identifier(name_of(name)) && !is_constant_name(name); }

}  // namespace rvm
