// Method and UnboundMethod.
#include "runtime/core/library.h"
#include "runtime/core/reflection/callables.h"
#include "runtime/core/reflection/refinements.h"
#include "runtime/core/reflection/reflection_area.h"
#include "runtime/interp/jit_interface.h"
#include "runtime/interp/name_error.h"
#include "runtime/object/hash.h"

namespace rvm {
namespace {

MethodObject& make_method_object(Value receiver, Module& klass, Method* method, Symbol name) {
  if (method != nullptr) note_escape_of(*method, FrameReaders::UnderOtherNames);
  return make<MethodObject>(receiver.is_unset() ? *classes.UnboundMethod : *classes.Method, receiver, &klass, method,
                            name);
}

[[noreturn]] void raise_not_public(Module& klass, const Method& method) {
  raise_name_error(klass, method.name,
                   fmt::format("method '{}' for {} '{}' is {}", name_of(method.name),
                               klass.is_class() ? "class" : "module", module_name(klass), name_of(method.visibility)));
}

MethodObject& look_up(Value receiver, Module& klass, Symbol name, bool public_only) {
  Method* method = find_method_refined_for_caller(klass, name);
  if (method == nullptr) method = find_method(klass, name);
  if (method != nullptr && public_only && method->visibility != Visibility::Public) raise_not_public(klass, *method);
  if (method != nullptr) return make_method_object(receiver, klass, method, name);
  if (receiver.is_unset()) raise_undefined_in(klass, name);
  if (find_method(klass, "respond_to_missing?"_sym) != nullptr &&
      call(receiver, "respond_to_missing?"_sym, name, Value::boolean(!public_only)).truthy()) {
    return make_method_object(receiver, klass, nullptr, name);
  }
  raise_undefined_in(klass, name);
}

MethodObject& singleton_method(Value self, Symbol name) {
  Module* singleton = existing_singleton_class(self);
  Method* method = singleton != nullptr ? find_method(*singleton, name) : nullptr;
  if (method == nullptr || inherits(*singleton->superclass, *method->owner)) {
    raise_name_error(self, name, fmt::format("undefined singleton method '{}' for {}", name_of(name), inspect(self)));
  }
  return make_method_object(self, *singleton, method, name);
}

Value invoke(const MethodObject& object, Value receiver, const Arguments& arguments) {
  if (object.method != nullptr) return try_invoke(*object.method, receiver, arguments);
  Array& values = Array::from(arguments.values);
  values.push_front(object.name);
  return try_call(receiver, "method_missing"_sym, {values.values(), arguments.has_keywords, arguments.block});
}

Module& owner_of(MethodObject& self) { return self.method != nullptr ? *self.method->owner : *self.klass; }

void check_bindable(MethodObject& self, Value receiver) {
  Module& owner = self.method != nullptr ? class_defining(*self.method) : *self.klass;
  if (!owner.is_class() || is_kind_of(receiver, owner)) return;
  if (owner.is_singleton()) raise_error(classes.TypeError, "singleton method called for a different object");
  raise_error(classes.TypeError, "bind argument must be an instance of {}", module_name(owner));
}

MethodObject& bind(MethodObject& self, Value receiver) {
  check_bindable(self, receiver);
  return make_method_object(receiver, class_of(receiver), self.method, self.name);
}

Value bind_call(MethodObject& self, const Arguments& arguments) {
  const Values values = arguments.values;
  if (values.empty()) raise_argument_count(0, 1, kUnlimited);
  check_bindable(self, values[0]);
  return invoke(self, values[0], {values.subspan(1), arguments.has_keywords && values.size() > 1, arguments.block});
}

MethodObject* super_method(MethodObject& self) {
  Method* next = self.method != nullptr ? find_super_method(*self.klass, *self.method) : nullptr;
  return next != nullptr ? &make_method_object(self.receiver, *self.klass, next, next->name) : nullptr;
}

// What a method has in common with its aliases.
uintptr_t definition_of(const MethodObject& object) {
  const Method* method = object.method;
  if (method == nullptr) return object.name.id;
  if (method->proc != nullptr) return reinterpret_cast<uintptr_t>(method->proc);
  if (method->code != nullptr) return reinterpret_cast<uintptr_t>(&method->code->outline());
  if (method->kind == MethodKind::Native) return reinterpret_cast<uintptr_t>(method->native.function);
  return uintptr_t{method->ivar.id} << 8 | static_cast<uintptr_t>(method->kind);
}

Module& definer_of(MethodObject& self) {
  return self.method != nullptr && self.method->original_owner != nullptr ? *self.method->original_owner
                                                                          : owner_of(self);
}

bool methods_equal(MethodObject& self, Value value) {
  auto* other = value.try_as<MethodObject>();
  return other != nullptr && &class_of(self) == &class_of(value) && self.receiver == other->receiver &&
         definition_of(self) == definition_of(*other) && &definer_of(self) == &definer_of(*other);
}

void define_shared(ClassBuilder builder) {
  builder.allocator(nullptr);
  builder.singleton().undefine("new");
  builder.method("name", [](MethodObject& self) { return self.name; });
  builder.method("original_name",
                 [](MethodObject& self) { return self.method ? self.method->original_name : self.name; });
  builder.method("owner", owner_of);
  builder.method("arity", [](MethodObject& self) { return arity_of(self.method); });
  builder.method("parameters", [](MethodObject& self) -> Array& { return parameters_of(self.method); });
  builder.method("source_location", [](MethodObject& self) { return location_of(self.method); });
  builder.method("super_method", super_method);
  builder.method("==", methods_equal);
  builder.alias("eql?", "==");
  builder.method("hash", [](MethodObject& self) {
    return combine_hashes(hash_identity(self.receiver), static_cast<long>(definition_of(self)));
  });
}

}  // namespace

void MethodObject::trace(Tracer& tracer) {
  tracer.mark(receiver);
  tracer.mark(name);
  tracer.mark(klass);
  tracer.mark(method);
}

void define_method_objects() {
  ClassBuilder kernel(classes.Kernel);
  kernel.method("method", [](Value self, Symbol name) { return &look_up(self, class_of(self), name, false); });
  kernel.method("public_method", [](Value self, Symbol name) { return &look_up(self, class_of(self), name, true); });
  kernel.method("singleton_method", singleton_method);

  ClassBuilder module(classes.Module);
  module.method("instance_method",
                [](Module& self, Symbol name) { return &look_up(Value::unset(), self, name, false); });
  module.method("public_instance_method",
                [](Module& self, Symbol name) { return &look_up(Value::unset(), self, name, true); });

  ClassBuilder method(classes.Method);
  define_shared(method);
  method.method(
      "call", [](MethodObject& self, const Arguments& arguments) { return invoke(self, self.receiver, arguments); },
      Effects::Relay);
  method.alias("[]", "call");
  method.alias("===", "call");
  method.method("receiver", [](MethodObject& self) { return self.receiver; });
  method.method("to_proc", [](MethodObject& self) {
    if (self.method != nullptr) note_escape_of(*self.method, FrameReaders::InBlocks);
    return &Proc::make_forwarding(self);
  });
  method.method("unbind", [](MethodObject& self) {
    return &make_method_object(Value::unset(), *self.klass, self.method, self.name);
  });
  define_primitive("method_lookup_class", [](MethodObject& object) { return object.klass; });
  define_primitive("method_definer", definer_of);

  ClassBuilder unbound(classes.UnboundMethod);
  define_shared(unbound);
  unbound.method("bind", bind);
  unbound.method("bind_call", bind_call, Effects::Relay);
}

}  // namespace rvm
