// Making classes, modules and singleton classes, and naming them.
#include "runtime/object/module.h"

#include <algorithm>

#include "runtime/object/array.h"
#include "runtime/object/error.h"
#include "runtime/object/module_details.h"
#include "runtime/object/string.h"

namespace rvm {
namespace {

ModuleLink& module_list = *new ModuleLink;

uint32_t next_module_number() {
  static uint32_t last = 0;
  if (last == UINT32_MAX) throw std::bad_alloc();
  return ++last;
}

Module& attach_singleton_class(HeapObject& object, Module& superclass) {
  auto& singleton = make<Module>(class_of(superclass), Module::Role::SingletonClass, &superclass);
  singleton.attached = object;
  singleton.allocator = nullptr;
  set_class(object, singleton);
  if (is_frozen(object)) freeze(singleton);
  return singleton;
}

// A program may have taken the name that a built-in library wants.
Module* find_to_extend(Module& outer, std::string_view name, Module::Role role) {
  const Value existing = find_own_constant(outer, intern(name));
  if (existing.is_unset()) return nullptr;
  if (existing.is<Module>() && existing.as<Module>().role == role) return &existing.as<Module>();
  raise_error(classes.TypeError, "{} is not a {} ({})", name, role == Module::Role::Class ? "class" : "module",
              class_name_of(existing));
}

void set_name(Module& module, std::string_view text, EncodingId encoding) {
  const bool is_ascii = std::ranges::all_of(text, [](char byte) { return byte >= 0; });
  String& name = String::make(text, is_ascii ? EncodingId::UsAscii : encoding);
  freeze(name);
  module.details->name = &name;
  module.write_barrier(name);
}

}  // namespace

Module::Module(Role role, Module* superclass)
    : role(role), number(next_module_number()), superclass(superclass), details(new ModuleDetails) {
  details->among_all.join(module_list, *this);
  details->segment.push_back(this);
  ancestors.reserve(1 + (superclass != nullptr ? superclass->ancestors.size() : 0));
  ancestors.push_back(this);
  if (superclass != nullptr) {
    ancestors.insert(ancestors.end(), superclass->ancestors.begin(), superclass->ancestors.end());
    rank = static_cast<uint32_t>(ancestors.size());
    take_allocator_of(*superclass);
    add_dependent(*superclass, *this);
    if (!is_singleton()) details->among_siblings.join(superclass->details->subclasses, *this);
  }
  heap::note_external_growth(sizeof(ModuleDetails) + sizeof(Shape));
}

Module::~Module() {
  forget_shapes(*this);
  delete details;
}

void Module::trace(Tracer& tracer) {
  for (Module* ancestor : ancestors) tracer.mark(ancestor);
  for (const auto& entry : methods_) tracer.mark(entry.value);
  for (const auto& entry : details->class_variables) tracer.mark(entry.value);
  for (const auto& entry : details->constants) {
    tracer.mark(entry.value.value);
    tracer.mark(entry.value.autoload);
    tracer.mark(entry.value.loader);
    tracer.mark(as_value(entry.value.script));
  }
  for (const auto& entry : details->replaced_methods) tracer.mark(entry.value);
  tracer.mark(attached);
  tracer.mark(details->name);
  tracer.mark(details->refinements);
  tracer.mark(details->active_refinements);
  tracer.mark(details->refined);
  tracer.mark(details->refiner);
}

std::vector<Module*> all_modules() {
  std::vector<Module*> modules;
  for (const ModuleLink* link = module_list.next; link != &module_list; link = link->next)
    modules.push_back(link->module);
  return modules;
}

Value allocate_plain_object(Module& klass) { return allocate_object(klass); }

Value allocate_instance(Module& klass) {
  if (klass.allocator != nullptr) return klass.allocator(klass);
  if (klass.is_singleton()) raise_error(classes.TypeError, "can't create instance of singleton class");
  if (!klass.details->initialised) raise_error(classes.TypeError, "can't instantiate uninitialized class");
  raise_error(classes.TypeError, "allocator undefined for {}", module_name(klass));
}

Module& make_class(Module& superclass) {
  auto& klass = make<Module>(*classes.Class, Module::Role::Class, &superclass);
  singleton_class(klass);
  return klass;
}

void set_superclass(Module& klass, Module& superclass) {
  klass.superclass = &superclass;
  klass.take_allocator_of(superclass);
  klass.details->initialised = true;
  add_dependent(superclass, klass);
  klass.details->among_siblings.join(superclass.details->subclasses, klass);
  rebuild_ancestors(klass);
  attach_singleton_class(klass, singleton_class(superclass));
}

Module& make_module() { return make<Module>(*classes.Module, Module::Role::Module, nullptr); }

Module& define_class(Module& outer, std::string_view name, Module& superclass) {
  if (Module* existing = find_to_extend(outer, name, Module::Role::Class)) {
    if (existing->superclass == &superclass) return *existing;
    raise_error(classes.TypeError, "superclass mismatch for class {}", name);
  }
  Module& klass = make_class(superclass);
  heap::pin(klass);
  define_constant(outer, name, klass);
  return klass;
}

Module& define_module(Module& outer, std::string_view name) {
  if (Module* existing = find_to_extend(outer, name, Module::Role::Module)) return *existing;
  Module& module = make_module();
  heap::pin(module);
  define_constant(outer, name, module);
  return module;
}

Value find_own_constant(Module& module, Symbol name) {
  const Constant* constant = module.details->constants.find(name);
  return constant != nullptr ? constant->value : Value::unset();
}

Constant& store_constant(Module& module, Symbol name, Value value) {
  Constant& constant = module.details->constants[name];
  if (constant.loader.is_nil()) constant.autoload = Value::nil();
  module.write_barrier(constant.value = value);
  if (auto* inner = value.try_as<Module>()) name_module(*inner, module, name);
  constant_changed(name);
  return constant;
}

void define_constant(Module& module, std::string_view name, Value value) {
  store_constant(module, intern(name), value);
}

Module* existing_singleton_class(Value object) {
  Module& klass = class_of(object);
  return klass.is_singleton() && klass.attached == object ? &klass : nullptr;
}

Module& singleton_class(Value object) {
  if (object.is_nil()) return *classes.NilClass;
  if (object.is_true()) return *classes.TrueClass;
  if (object.is_false()) return *classes.FalseClass;
  if (!object.can_have_state()) raise_error(classes.TypeError, "can't define singleton");
  if (Module* existing = existing_singleton_class(object)) return *existing;
  const auto* klass = object.try_as<Module>();
  const bool follows_superclass = klass != nullptr && klass->superclass != nullptr;
  return attach_singleton_class(*object.heap(),
                                follows_superclass ? singleton_class(klass->superclass) : class_of(object));
}

Module& real_class_of(Value object) {
  Module* klass = &class_of(object);
  while (klass->is_singleton()) klass = klass->superclass;
  return *klass;
}

void name_module(Module& module, Module& outer, Symbol name) {
  ModuleDetails& details = *module.details;
  const bool permanent = &outer == classes.Object || outer.details->name_is_permanent;
  if (details.name_is_permanent || (details.name != nullptr && !permanent)) return;
  const std::string prefix = &outer == classes.Object ? "" : module_name(outer) + "::";
  const bool is_ascii = encoding_of(name) == EncodingId::UsAscii && outer.details->name != nullptr;
  set_name(module, prefix + std::string(name_of(name)), is_ascii ? outer.details->name->encoding() : encoding_of(name));
  details.name_is_permanent = permanent;
  if (!permanent) return;
  for (const auto& entry : details.constants) {
    if (auto* inner = entry.value.value.try_as<Module>()) name_module(*inner, module, entry.name);
  }
}

std::string module_name(Module& module) {
  const ModuleDetails& details = *module.details;
  if (details.name != nullptr && details.refined == nullptr) return std::string(details.name->view());
  if (module.is_singleton()) {
    auto* attached = module.attached.try_as<Module>();
    return fmt::format("#<Class:{}>",
                       attached != nullptr ? module_name(*attached) : default_to_s(module.attached).view());
  }
  if (details.refined != nullptr) {
    return fmt::format("#<refinement:{}@{}>", module_name(*details.refined), module_name(*details.refiner));
  }
  return fmt::format("#<{}:{:#018x}>", module_name(real_class_of(module)), Value(module).bits());
}

String& default_to_s(Value value) {
  return String::make(fmt::format("#<{}:{:#018x}>", module_name(real_class_of(value)), value.bits()));
}

std::string shown_name_of(Module& module) {
  const Method* own = search_method(class_of(module), "to_s"_sym);
  return own == nullptr || own->builtin ? module_name(module) : std::string(stringify(module).view());
}

std::string class_name_of(Value object) { return shown_name_of(real_class_of(object)); }

}  // namespace rvm
