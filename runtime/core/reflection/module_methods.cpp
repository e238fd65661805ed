// The methods of Module that define methods, remove them and set their visibility.
#include "runtime/core/boot.h"
#include "runtime/core/library.h"
#include "runtime/core/reflection/callables.h"
#include "runtime/core/reflection/classes.h"
#include "runtime/core/reflection/reflection_area.h"
#include "runtime/interp/definitions.h"
#include "runtime/interp/name_error.h"
#include "runtime/interp/warnings.h"
#include "runtime/object/ivar_names.h"

namespace rvm {
namespace {

// A bare `private` reaches attr_reader and define_method only when they are called from the module's own body.
DefaultVisibility visibility_for(Module& module) {
  Env* env = current_activation().env;
  if (env == nullptr || env->self() != Value(module)) return {};
  const DefaultVisibility visibility = default_visibility(*env);
  return visibility.of_instances == Visibility::Public || &definee_of(*env) != &module ? DefaultVisibility{}
                                                                                       : visibility;
}

Symbol define_attribute(Module& module, Symbol name, MethodKind kind) {
  if (!is_identifier(name_of(name)))
    raise_name_error(module, name, fmt::format("invalid attribute name '{}'", name_of(name)));
  const std::string text(name_of(name));
  auto& method =
      make_internal<Method>(kind, kind == MethodKind::Reader ? name : intern(text + "=", encoding_of(name)), module);
  method.ivar = stored_ivar_name(intern("@" + text, encoding_of(name)));
  const Activation caller = current_activation();
  method.builtin = caller.code == nullptr || caller.code->is_core();
  if (!method.builtin)
    method.location = source_location(caller.code->script(), caller.code->line_at(caller.instruction));
  install_method(method, {visibility_for(module).of_instances});
  return method.name;
}

template <MethodKind... kKinds>
Array& define_attributes(Module& self, Values names) {
  Array& defined = Array::make();
  for (const Value name : names) {
    const Symbol symbol = to_symbol(name);
    (defined.push(define_attribute(self, symbol, kKinds)), ...);
  }
  return defined;
}

Array& attr(Module& self, Values names) {
  if (names.size() != 2 || !(names[1].is_true() || names[1].is_false()))
    return define_attributes<MethodKind::Reader>(self, names);
  warn_deprecated("optional boolean argument is obsoleted");
  if (names[1].is_false()) return define_attributes<MethodKind::Reader>(self, names.first(1));
  return define_attributes<MethodKind::Reader, MethodKind::Writer>(self, names.first(1));
}

void change_each(Module& module, Values names, Visibility visibility) {
  check_not_frozen(module);
  const Array& list = names.size() == 1 && names[0].is<Array>() ? names[0].as<Array>() : Array::from(names);
  for (long index = 0; index < list.size(); ++index) change_visibility(module, to_symbol(list[index]), visibility);
}

Value arguments_as_result(Values names) { return names.size() == 1 ? names[0] : Value(Array::from(names)); }

template <Visibility kVisibility>
Value set_visibility(Module& self, Values names) {
  if (names.empty()) {
    set_default_visibility(calling_env(), {kVisibility});
    return Value::nil();
  }
  change_each(self, names, kVisibility);
  return arguments_as_result(names);
}

template <Visibility kVisibility>
Value set_class_method_visibility(Module& self, Values names) {
  change_each(singleton_class(self), names, kVisibility);
  return self;
}

Value module_function(Module& self, Values names) {
  if (self.is_class()) raise_error(classes.TypeError, "module_function must be called for modules");
  if (names.empty()) set_default_visibility(calling_env(), {Visibility::Private, true});
  for (const Value name : names) make_module_function(self, to_symbol(name));
  return names.empty() ? Value::nil() : arguments_as_result(names);
}

Method& closure_method(Module& module, Symbol name, Proc& proc) {
  auto& method = make_internal<Method>(MethodKind::Closure, name, module);
  method.proc = &proc;
  method.ruby2_keywords = proc.ruby2_keywords;
  if (proc.code != nullptr) {
    method.builtin = proc.code->is_core();
    method.code = &proc.code->copy();
    method.code->set_method(method);
  }
  return method;
}

Method& method_from(Module& module, Symbol name, Value body) {
  if (auto* proc = body.try_as<Proc>()) return closure_method(module, name, *proc);
  auto* object = body.try_as<MethodObject>();
  if (object == nullptr) {
    raise_error(classes.TypeError, "wrong argument type {} (expected Proc/Method/UnboundMethod)", class_name_of(body));
  }
  if (object->method == nullptr) return closure_method(module, name, Proc::make_forwarding(body));
  Module& owner = *object->method->owner;
  if (owner.is_class() && !inherits(module, owner)) {
    if (owner.is_singleton()) raise_error(classes.TypeError, "can't bind singleton method to a different class");
    raise_error(classes.TypeError, "bind argument must be a subclass of {}", module_name(owner));
  }
  Method& copy = copy_method(*object->method, name, module);
  copy.original_owner = nullptr;
  return copy;
}

Symbol define_from(Module& module, Symbol name, std::optional<Value> body, Block block, DefaultVisibility visibility) {
  if (!body && !block) raise_error(classes.ArgumentError, "tried to create Proc object without a block");
  install_method(method_from(module, name, body ? *body : Value(block.to_proc())), visibility);
  return name;
}

template <void (*kChange)(Module&, Symbol)>
Value for_each_name(Module& self, Values names) {
  for (const Value name : names) kChange(self, to_symbol(name));
  return self;
}

void mark_ruby2_keywords(Module& module, Symbol name) {
  check_not_frozen(module);
  Method** entry = module.methods().find(name);
  const char* problem = nullptr;
  if (entry == nullptr || (*entry)->kind == MethodKind::Undefined) {
    if (search_method(module, name) == nullptr) raise_undefined_in(module, name);
    problem = "can only set in method defining module";
  } else if ((*entry)->code == nullptr) {
    problem = "method not defined in Ruby";
  } else if (!can_flag_keywords(*(*entry)->code)) {
    problem = "method accepts keywords or post arguments or method does not accept argument splat";
  }
  if (problem != nullptr)
    return warn(fmt::format("Skipping set of ruby2_keywords flag for {} ({})", name_of(name), problem));
  const stack::Code& source = (*entry)->code->outline();
  for (const auto& other : module.methods()) {
    if (other.value->code == nullptr || other.value->original_name != (*entry)->original_name) continue;
    if (&other.value->code->outline() != &source) continue;
    other.value->ruby2_keywords = true;
    method_changed(other.name);
  }
}

// Object, unless the file that is being loaded was given a module to be wrapped in.
Module& top_level_module() {
  for (ActivationWalker walker; walker.next();) {
    const Code* code = walker->code;
    if (code != nullptr && code->outline().kind == stack::CodeKind::File) return *code->scope().module;
  }
  return *classes.Object;
}

template <Visibility kVisibility>
Value set_top_level_visibility(Value, Values names) {
  Module& module = top_level_module();
  if (&module != classes.Object) {
    warn_verbose(
        fmt::format("main.{} in the wrapped load is effective only in the wrapper module", name_of(kVisibility)));
  }
  return set_visibility<kVisibility>(module, names);
}

void define_main_methods() {
  ClassBuilder main(singleton_class(main_object()));
  main.private_method("public", set_top_level_visibility<Visibility::Public>, Effects::CallerFrame);
  main.private_method("private", set_top_level_visibility<Visibility::Private>, Effects::CallerFrame);
  main.private_method("include", [](Value, const Arguments& arguments) {
    return try_call(top_level_module(), "include"_sym, arguments);
  });
}

}  // namespace

void define_module_methods() {
  ClassBuilder module(classes.Module);
  module.method("attr", attr);
  module.method("attr_reader", define_attributes<MethodKind::Reader>);
  module.method("attr_writer", define_attributes<MethodKind::Writer>);
  module.method("attr_accessor", define_attributes<MethodKind::Reader, MethodKind::Writer>);
  module.private_method("public", set_visibility<Visibility::Public>, Effects::CallerFrame);
  module.private_method("protected", set_visibility<Visibility::Protected>, Effects::CallerFrame);
  module.private_method("private", set_visibility<Visibility::Private>, Effects::CallerFrame);
  module.private_method("module_function", module_function, Effects::CallerFrame);
  module.method("public_class_method", set_class_method_visibility<Visibility::Public>);
  module.method("private_class_method", set_class_method_visibility<Visibility::Private>);
  module.method("remove_method", for_each_name<remove_method>);
  module.method("undef_method", for_each_name<undefine_method>);
  module.private_method("ruby2_keywords", [](Module& self, Values names) {
    if (names.empty()) raise_argument_count(0, 1, kUnlimited);
    for_each_name<mark_ruby2_keywords>(self, names);
  });
  module.method("alias_method", [](Module& self, Symbol name, Symbol existing) {
    alias_method(self, name, existing);
    return name;
  });
  module.method("define_method", [](Module& self, Symbol name, std::optional<Value> body, Block block) {
    return define_from(self, name, body, block, visibility_for(self));
  });
  ClassBuilder(classes.Kernel)
      .method("define_singleton_method", [](Value self, Symbol name, std::optional<Value> body, Block block) {
        return define_from(visible_singleton_class(self), name, body, block, {});
      });
  define_main_methods();
}

}  // namespace rvm
