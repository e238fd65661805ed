#include "runtime/interp/native.h"

#include <algorithm>
#include <deque>

#include "runtime/interp/arguments.h"
#include "runtime/interp/call.h"
#include "runtime/object/array.h"
#include "runtime/object/hash.h"
#include "runtime/object/plans.h"

namespace rvm {
namespace {

struct NamedPrimitive {
  std::string_view name;
  NativeFunction function;
};

// A script uses few, so none gets a Symbol until it is asked for.
auto& all_primitives = *new std::deque<NamedPrimitive>;
SymbolMap<const NativeFunction*> used_primitives;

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
  plan(module_, [=](Module& module) {
    Method& method = make_internal<Method>(MethodKind::Native, intern(name), module);
    method.visibility = visibility;
    method.builtin = true;
    method.native = function;
    add_method(module, method);
  });
}

void ClassBuilder::alias(const char* name, const char* existing) {
  plan(module_, [=](Module& module) {
    const Method& original = own_method(module, intern(existing));
    Method& method = make_internal<Method>(original.kind, intern(name), module);
    method.visibility = original.visibility;
    method.builtin = true;
    method.native = original.native;
    method.ivar = original.ivar;
    add_method(module, method);
  });
}

void ClassBuilder::undefine(const char* name) {
  plan(module_,
       [=](Module& module) { add_method(module, make_internal<Method>(MethodKind::Undefined, intern(name), module)); });
}

void ClassBuilder::constant(const char* name, Value value) { define_constant(module_, name, value); }
void ClassBuilder::include(Module* mixin) { include_module(module_, *mixin); }
void ClassBuilder::allocator(Value (*allocate)(Module& klass)) { module_.allocator = allocate; }

void add_primitive(const char* name, const NativeFunction& function) { all_primitives.push_back({name, function}); }

const NativeFunction* find_primitive(Symbol name) {
  if (const NativeFunction** used = used_primitives.find(name)) return *used;
  const auto found = std::ranges::find(all_primitives, name_of(name), &NamedPrimitive::name);
  return found == all_primitives.end() ? nullptr : used_primitives[name] = &found->function;
}

}  // namespace rvm
