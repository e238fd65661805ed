// Methods and allocators that are written in C, and the other changes to method tables.
#include "runtime/capi/api/api.h"
#include "runtime/core/reflection/callables.h"
#include "runtime/interp/definitions.h"
#include "runtime/interp/name_error.h"
#include "runtime/object/module_details.h"

namespace rvm::capi {

RVM_API VALUE rb_mKernel;
RVM_API VALUE rb_singleton_class(VALUE object);

Effects effects_of_new_methods = Effects::Anything;

namespace {

constexpr int kMostParameters = 15;
constexpr int kCountAndList = -1;
constexpr int kOneArray = -2;
using Allocator = VALUE (*)(VALUE klass);

Method& running_method() { return *reinterpret_cast<Method*>(rvm_machine.frame->site & ~RVM_SITE_TAG); }

// C code may have frozen an argument, or set its encoding, by writing to its flags.
void adopt_changes_to(Value object) {
  if (!object.is_heap() || !heap::is_mirrored(*object.heap())) return;
  if (Mirror& mirror = Mirror::of(*object.heap()); mirror.needs_adopting()) mirror.adopt_changes();
}

template <class Function>
Value run_method(Value self, const Arguments& arguments, const Function& function) {
  const Value result = call_from_ruby({self, &running_method(), arguments.block, arguments.has_keywords}, function);
  adopt_changes_to(self);
  std::ranges::for_each(arguments.values, adopt_changes_to);
  return result;
}

// A C function ignores the arguments that it has no parameter for.
template <size_t... kIndices>
VALUE spread(AnyFunction function, VALUE self, const VALUE* values, std::index_sequence<kIndices...>) {
  return reinterpret_cast<VALUE (*)(VALUE, decltype(values[kIndices].bits)...)>(function)(self,
                                                                                          values[kIndices].bits...);
}

Value call_with_parameters(AnyFunction function, Value self, const Arguments& arguments) {
  constexpr size_t kInRegisters = 5;
  const int arity = running_method().native.arity;
  if (std::ssize(arguments.values) != arity) raise_argument_count(arguments.values.size(), arity, arity);
  VALUE values[kMostParameters];
  translate(arguments.values, values);
  const VALUE receiver = self;
  return run_method(self, arguments, [&] {
    if (arguments.values.size() <= kInRegisters)
      return spread(function, receiver, values, std::make_index_sequence<kInRegisters>());
    return spread(function, receiver, values, std::make_index_sequence<kMostParameters>());
  });
}

Value call_with_list(AnyFunction function, Value self, const Arguments& arguments) {
  VALUE in_place[kMostParameters];
  VALUE* values = translate(arguments.values, in_place);
  const auto count = static_cast<int>(arguments.values.size());
  const VALUE receiver = self;
  const auto typed = reinterpret_cast<VALUE (*)(int, VALUE*, VALUE)>(function);
  return run_method(self, arguments, [&] { return typed(count, values, receiver); });
}

Value call_with_array(AnyFunction function, Value self, const Arguments& arguments) {
  const VALUE list = Array::from(arguments.values);
  const VALUE receiver = self;
  const auto typed = reinterpret_cast<VALUE (*)(VALUE, VALUE)>(function);
  return run_method(self, arguments, [&] { return typed(receiver, list); });
}

NativeFunction describe(AnyFunction function, int arity) {
  if (arity < kOneArray || arity > kMostParameters) {
    raise_error(classes.ArgumentError, "arity out of range: {} for -2..15", arity);
  }
  const auto adapter = arity == kCountAndList ? call_with_list
                       : arity == kOneArray   ? call_with_array
                                              : call_with_parameters;
  return {adapter, function, static_cast<int8_t>(std::max(arity, -1)), effects_of_new_methods};
}

void define(VALUE module, Symbol name, AnyFunction function, int arity, Visibility visibility) {
  guarded([&] {
    Module& owner = module.is_nil() ? *classes.Object : module_of(module);
    check_modifiable(owner);
    auto& method = make_internal<Method>(MethodKind::Native, name, owner);
    method.native = describe(function, arity);
    install_method(method, {visibility});
  });
}

Value allocate_in_c(Module& klass) {
  const VALUE given = klass;
  const auto allocator = reinterpret_cast<Allocator>(klass.foreign_allocator);
  const Value object = checked(call_from_ruby({klass}, [&] { return allocator(given); }));
  if (&real_class_of(object) != &klass) raise_error(classes.TypeError, "wrong instance allocation");
  return object;
}

// The subclasses that had the same allocator follow.
void replace_allocator(Module& klass, Module::Allocator allocator, AnyFunction foreign) {
  const ModuleLink& head = klass.details->subclasses;
  for (const ModuleLink* link = head.next; link != &head; link = link->next) {
    if (link->module->allocator != klass.allocator || link->module->foreign_allocator != klass.foreign_allocator)
      continue;
    replace_allocator(*link->module, allocator, foreign);
  }
  klass.allocator = allocator;
  klass.foreign_allocator = foreign;
}

void set_allocator(VALUE klass, Module::Allocator allocator, AnyFunction foreign) {
  guarded([&] {
    replace_allocator(module_of(klass), allocator, foreign);
    method_changed("new"_sym);
  });
}

// For rb_get_alloc_func, whose result is called with a class and may be installed in a subclass.
VALUE allocate_as_built_in(VALUE klass) {
  return guarded([&] {
    const Module* ancestor = &module_of(klass);
    while (ancestor->foreign_allocator != nullptr || ancestor->allocator == nullptr) ancestor = ancestor->superclass;
    return ancestor->allocator(module_of(klass));
  });
}

}  // namespace

RVM_API void rb_define_method_id(VALUE module, ID name, AnyFunction function, int arity) {
  define(module, name, function, arity, Visibility::Public);
}

RVM_API void rb_define_method(VALUE module, const char* name, AnyFunction function, int arity) {
  define(module, intern(name), function, arity, Visibility::Public);
}

RVM_API void rb_define_private_method(VALUE module, const char* name, AnyFunction function, int arity) {
  define(module, intern(name), function, arity, Visibility::Private);
}

RVM_API void rb_define_protected_method(VALUE module, const char* name, AnyFunction function, int arity) {
  define(module, intern(name), function, arity, Visibility::Protected);
}

RVM_API void rb_define_singleton_method(VALUE object, const char* name, AnyFunction function, int arity) {
  rb_define_method(rb_singleton_class(object), name, function, arity);
}

RVM_API void rb_define_module_function(VALUE module, const char* name, AnyFunction function, int arity) {
  rb_define_private_method(module, name, function, arity);
  rb_define_singleton_method(module, name, function, arity);
}

RVM_API void rb_define_global_function(const char* name, AnyFunction function, int arity) {
  rb_define_module_function(rb_mKernel, name, function, arity);
}

RVM_API void rb_define_alloc_func(VALUE klass, AnyFunction allocator) {
  set_allocator(klass, allocate_in_c, allocator);
}
RVM_API void rb_undef_alloc_func(VALUE klass) { set_allocator(klass, nullptr, nullptr); }

RVM_API Allocator rb_get_alloc_func(VALUE klass) {
  return quietly([&]() -> Allocator {
    const Module& module = module_of(klass);
    if (module.foreign_allocator != nullptr) return reinterpret_cast<Allocator>(module.foreign_allocator);
    return module.allocator != nullptr ? allocate_as_built_in : nullptr;
  });
}

RVM_API void rb_alias(VALUE module, ID name, ID existing) {
  guarded([&] { alias_method(module_of(module), name, existing); });
}

RVM_API void rb_define_alias(VALUE module, const char* name, const char* existing) {
  rb_alias(module, intern(name), intern(existing));
}

RVM_API void rb_attr(VALUE module, ID name, int reads, int writes, int) {
  guarded([&] {
    if (!is_local_name(name) && !is_constant_name(name)) {
      raise_name_error(module, Symbol(name), fmt::format("invalid attribute name '{}'", name_of(name)));
    }
    const auto add = [&](MethodKind kind, Symbol method_name) {
      auto& method = make_internal<Method>(kind, method_name, module_of(module));
      method.ivar = intern(fmt::format("@{}", name_of(name)));
      install_method(method, {});
    };
    check_modifiable(module_of(module));
    if (reads != 0) add(MethodKind::Reader, name);
    if (writes != 0) add(MethodKind::Writer, intern(fmt::format("{}=", name_of(name))));
  });
}

RVM_API void rb_define_attr(VALUE module, const char* name, int reads, int writes) {
  rb_attr(module, intern(name), reads, writes, 0);
}

// This one asks for no such method to exist, and calls no hook.
RVM_API void rb_undef_method(VALUE module, const char* name) {
  guarded([&] {
    check_modifiable(module_of(module));
    ClassBuilder(module_of(module)).undefine(name);
  });
}

RVM_API void rb_undef(VALUE module, ID name) {
  guarded([&] {
    if (module.is_nil()) raise_error(classes.TypeError, "no class to undef method");
    undefine_method(module_of(module), name);
  });
}

RVM_API void rb_remove_method_id(VALUE module, ID name) {
  guarded([&] { remove_method(module_of(module), name); });
}

RVM_API void rb_remove_method(VALUE module, const char* name) { rb_remove_method_id(module, intern(name)); }

RVM_API int rb_method_boundp(VALUE module, ID name, int skips_private) {
  return quietly([&] {
    const Method* method = find_method(module_of(module), name);
    return method != nullptr && ((skips_private & 1) == 0 || method->visibility != Visibility::Private);
  });
}

RVM_API int rb_method_basic_definition_p(VALUE module, ID name) {
  return quietly([&] {
    const Method* method = module.bits != 0 ? find_method(module_of(module), name) : nullptr;
    return module.bits == 0 || (method != nullptr && method->builtin);
  });
}

RVM_API int rb_mod_method_arity(VALUE module, ID name) {
  return quietly([&] {
    const Method* method = find_method(module_of(module), name);
    return method != nullptr ? arity_of(method) : 0;
  });
}

RVM_API int rb_obj_method_arity(VALUE object, ID name) { return rb_mod_method_arity(class_of(object), name); }

// Methods that an extension's own author has left out are defined as this.
RVM_API VALUE rb_f_notimplement() {
  raise_from_c([method = current_call().method] {
    const auto message = fmt::format("{}() function is unimplemented on this machine",
                                     method != nullptr ? name_of(method->original_name) : "");
    return make_exception(classes.NotImplementedError, message);
  });
}
RVM_ALIAS(rb_notimplement, rb_f_notimplement);

// Ractor is undefined, so all code is in the main one, where any method may be called.
RVM_API void rb_ext_ractor_safe(bool) {}

}  // namespace rvm::capi
