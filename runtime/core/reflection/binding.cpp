#include "runtime/core/reflection/binding.h"

#include <algorithm>

#include "runtime/core/boot.h"
#include "runtime/core/concurrency/thread.h"
#include "runtime/core/library.h"
#include "runtime/core/reflection/reflection_area.h"
#include "runtime/interp/definitions.h"
#include "runtime/interp/name_error.h"

namespace rvm {
namespace {

Script* main_script = nullptr;
Value early_variables;  // The Env that TOPLEVEL_BINDING had before the main program started, if any.

Env* find_main_env() {
  for (ActivationWalker walker(main_thread().root->top_frame()); walker.next();) {
    if (walker->env != nullptr && &walker->code->script() == main_script && walker->code->parent() == nullptr &&
        walker->code->outline().kind == stack::CodeKind::File) {
      return &walker->env->capture();
    }
  }
  return nullptr;
}

struct Variable {
  Env* env = nullptr;
  uint32_t index = 0;
};

bool is_implicit_parameter(const stack::Code& code, size_t index) {
  return code.parameters.implicit && index < code.parameters.required;
}

bool is_numbered_parameter(std::string_view name) {
  return name.size() == 2 && name[0] == '_' && name[1] > '0' && name[1] <= '9';
}

Variable find_variable(Binding& binding, Symbol name) {
  if (!is_local_name(name)) {
    raise_name_error(binding, name, fmt::format("'{}' is not allowed as a local variable name", name_of(name)));
  }
  if (is_numbered_parameter(name_of(name))) {
    raise_name_error(binding, name, fmt::format("numbered parameter '{}' is not a local variable", name_of(name)));
  }
  for (Env* env = &binding.env(); env != nullptr; env = env->outer()) {
    const stack::Code& source = env->code().outline();
    const size_t index = std::ranges::find(source.locals, name_of(name)) - source.locals.begin();
    if (index < source.locals.size() && !is_implicit_parameter(source, index))
      return {env, static_cast<uint32_t>(index)};
  }
  return {};
}

Value read_variable(Variable variable) {
  const stack::Parameters& list = variable.env->code().outline().parameters;
  const size_t block_index =
      list.required + list.optional + list.rest + list.post + list.keywords.size() + list.keyword_rest;
  const Value value = variable.env->local(variable.index);
  if (list.lazy_block && variable.index == block_index && value.is_nil())
    return Value::or_nil(variable.env->block().to_proc());
  return value.is_unset() ? Value::nil() : value;
}

Value local_variable_get(Binding& self, Symbol name) {
  if (const Variable variable = find_variable(self, name); variable.env != nullptr) return read_variable(variable);
  raise_name_error(self, name, fmt::format("local variable '{}' is not defined for {}", name_of(name), inspect(self)));
}

Value local_variable_set(Binding& self, Symbol name, Value value) {
  check_not_frozen(self);
  Variable variable = find_variable(self, name);
  if (variable.env == nullptr) {
    variable.env = &make_empty_env(self.env().code().scope(), &self.env(), self.env().self(), name);
    self.extend(*variable.env);
  }
  variable.env->set_local(variable.index, value);
  return value;
}

Array& variables_in(Env& innermost) {
  SymbolMap<bool> seen;
  Array& names = Array::make();
  for (Env* env = &innermost; env != nullptr; env = env->outer()) {
    const stack::Code& source = env->code().outline();
    for (size_t index = 0; index < source.locals.size(); ++index) {
      if (!is_identifier(source.locals[index]) || is_implicit_parameter(source, index)) continue;
      const Symbol name = env->code().intern_name(source.locals[index]);
      if (!std::exchange(seen[name], true)) names.push(name);
    }
  }
  return names;
}

// As pairs of name and value.
Array& implicit_parameters(Binding& self) {
  const Env& env = self.env();
  const stack::Code& source = env.code().outline();
  Array& pairs = Array::make();
  for (uint32_t index = 0; is_implicit_parameter(source, index); ++index) {
    pairs.push(Array::of(is_numbered_parameter(source.locals[index]) ? intern(source.locals[index]) : "it"_sym,
                         env.local(index)));
  }
  return pairs;
}

}  // namespace

Env& make_empty_env(Scope& scope, Env* outer, Value self, Symbol variable) {
  auto& script = make_internal<Script>();
  script.code = std::make_unique<stack::Code>();
  script.code->kind = outer != nullptr ? stack::CodeKind::Eval : stack::CodeKind::File;
  script.code->instructions = {{stack::Opcode::PushNil}, {stack::Opcode::Leave}};
  script.path = "<main>";
  if (variable) {
    script.code->locals.emplace_back(name_of(variable));
    script.encoding = encoding_of(variable);
  }
  auto& code =
      make_internal<Code>(script, script.code.get(), nullptr, scope, outer != nullptr ? &outer->code() : nullptr);
  Env& env = Env::make_in_heap(code, outer, Block(), 0);
  env.registers()[0] = self;
  return env;
}

void set_main_script(Script& script) {
  heap::pin(main_script = &script);
  if (auto* binding = find_own_constant(*classes.Object, "TOPLEVEL_BINDING"_sym).try_as<Binding>()) {
    early_variables = binding->release();
    heap::add_root(&early_variables);
  }
}

Binding& Binding::of_caller() {
  Env& env = calling_env().capture();
  const Activation caller = current_activation();
  return make<Binding>(*classes.Binding, &env, &caller.code->script(), caller.code->line_at(caller.instruction));
}

void Binding::trace(Tracer& tracer) {
  tracer.mark(env_);
  tracer.mark(script);
}

Env& Binding::env() {
  if (env_ != nullptr) return *env_;
  Env* found = find_main_env();
  if (found == nullptr) found = &make_empty_env(make_internal<Scope>(*classes.Object, nullptr), nullptr, main_object());
  extend(*found);
  if (Env* early = std::exchange(early_variables, Value()).try_as<Env>()) {
    auto& earlier = make<Binding>(*classes.Binding, early, nullptr, 0);
    for (const Value name : variables_in(*early).values()) {
      local_variable_set(*this, name.as_symbol(), local_variable_get(earlier, name.as_symbol()));
    }
  }
  return *env_;
}

void define_bindings() {
  ClassBuilder kernel(classes.Kernel);
  kernel.module_function("binding", Binding::of_caller, Effects::CallerFrame);
  kernel.module_function(
      "local_variables", [] { return &variables_in(calling_env()); }, Effects::CallerFrame);

  ClassBuilder binding(classes.Binding);
  binding.allocator(nullptr);
  binding.singleton().undefine("new");
  binding.method("local_variables", [](Binding& self) { return &variables_in(self.env()); });
  binding.method("local_variable_get", local_variable_get);
  binding.method("local_variable_set", local_variable_set);
  binding.method("local_variable_defined?",
                 [](Binding& self, Symbol name) { return find_variable(self, name).env != nullptr; });
  binding.method("receiver", [](Binding& self) { return self.env().self(); });
  binding.method("source_location", [](Binding& self) {
    return self.script != nullptr ? &source_location(*self.script, self.line)
                                  : &Array::of(String::make("<main>"), Value::fixnum(0));
  });
  define_primitive("implicit_parameters", implicit_parameters);
  define_constant(*classes.Object, "TOPLEVEL_BINDING", make<Binding>(*classes.Binding, nullptr, nullptr, 0));
}

}  // namespace rvm
