#include "runtime/interp/native.h"

#include <algorithm>

#include "runtime/interp/arguments.h"
#include "runtime/interp/call.h"
#include "runtime/object/array.h"
#include "runtime/object/hash.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

SymbolMap<const NativeFunction*> primitives;

}  // namespace

Value Keywords::get(Symbol name) const { return hash != nullptr ? hash->find(name) : Value::unset(); }

void Keywords::allow_only(std::initializer_list<Symbol> names) const {
  if (hash == nullptr) return;
  Array& unknown = Array::make();
  for (const auto& entry : *hash) {
    if (std::ranges::none_of(names, [&](Symbol name) { return entry.key == Value(name); })) unknown.push(entry.key);
  }
  if (!unknown.empty()) raise_keyword_error("unknown", unknown);
}

ClassBuilder ClassBuilder::singleton() const { return ClassBuilder(singleton_class(module_)); }

void ClassBuilder::add(const char* name, const NativeFunction& function, Visibility visibility) {
  Method& method = make_internal<Method>(MethodKind::Native, intern(name), module_);
  method.visibility = visibility;
  method.builtin = true;
  method.native = function;
  add_method(module_, method);
}

void ClassBuilder::alias(const char* name, const char* existing) {
  const Method& original = *find_method(module_, intern(existing));
  Method& method = make_internal<Method>(original.kind, intern(name), module_);
  method.visibility = original.visibility;
  method.builtin = true;
  method.native = original.native;
  method.ivar = original.ivar;
  add_method(module_, method);
}

void ClassBuilder::undefine(const char* name) {
  add_method(module_, make_internal<Method>(MethodKind::Undefined, intern(name), module_));
}

void ClassBuilder::constant(const char* name, Value value) { define_constant(module_, name, value); }
void ClassBuilder::include(Module* mixin) { include_module(module_, *mixin); }
void ClassBuilder::allocator(Value (*allocate)(Module& klass)) { module_.allocator = allocate; }

void add_primitive(const char* name, const NativeFunction& function) {
  primitives[intern(name)] = new NativeFunction(function);
}

const NativeFunction* find_primitive(Symbol name) {
  const NativeFunction** found = primitives.find(name);
  return found != nullptr ? *found : nullptr;
}

}  // namespace rvm
