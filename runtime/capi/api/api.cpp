#include "runtime/capi/api/api.h"

#include "runtime/core/boot.h"
#include "runtime/core/library.h"
#include "runtime/interp/constants.h"

namespace rvm::capi {
namespace {

Method* find_builtin(Module& klass, Symbol name) {
  Method* method = find_method(klass, name);
  if (method == nullptr || method->builtin) return method;
  for (Module* ancestor : klass.ancestors) {
    if (Method** replaced = ancestor->details->replaced_methods.find(name)) return *replaced;
    if (Method** own = ancestor->methods().find(name); own != nullptr && (*own)->builtin) return *own;
  }
  return method;
}

}  // namespace

void start_api() {
  export_builtin_classes();
  start_data_objects();
}

Value* ValueList::room_for(long count) {
  return Buffer::make(count * sizeof(Value), Buffer::kHoldsValues).data<Value>();
}

Arguments ValueList::arguments(int keywords, Block block) {
  auto* last = keywords == 0 || values_.empty() ? nullptr : &values_.back();
  if (last == nullptr) return {values_, false, block};
  Hash& given = to_hash(*last);
  if (given.empty()) return {values_.first(values_.size() - 1), false, block};
  *last = given.copy();
  return {values_, true, block};
}

VALUE* translate(Values values, std::span<VALUE> in_place) {
  const bool fits = values.size() <= in_place.size();
  VALUE* room = fits ? in_place.data() : Buffer::make(values.size_bytes(), Buffer::kHoldsValues).data<VALUE>();
  for (size_t index = 0; index < values.size(); ++index) room[index] = values[index];
  return room;
}

Value try_builtin(Module& klass, Symbol name, Value receiver, const Arguments& arguments) {
  Method* method = is_kind_of(receiver, klass) || &klass == classes.Kernel ? find_builtin(klass, name) : nullptr;
  if (method == nullptr) raise_wrong_type(receiver, module_name(klass).c_str());
  return try_invoke(*method, receiver, arguments);
}

Value support_module() {
  static Value module;
  if (module.is_nil()) {
    load_embedded("capi/api/support.rb");
    module = internal_module("CApi"_sym);
  }
  return module;
}

Module& module_at(std::string_view path) {
  Module* module = classes.Object;
  for (size_t start = 0; start < path.size();) {
    const size_t end = std::min(path.find("::", start), path.size());
    module = &expect<Module>(get_constant(*module, intern(path.substr(start, end - start))), Type::Module);
    start = end + 2;
  }
  return *module;
}

String& string_with_room(std::string_view text, EncodingId encoding) {
  String& string = String::with_capacity(std::ssize(text) + 1, encoding);
  string.append(text);
  return string;
}

const char* lasting_text(std::string_view text) { return name_of(intern(text, EncodingId::Binary)).data(); }

}  // namespace rvm::capi
