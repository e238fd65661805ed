// eval, and running a string or a block with another self.
#include "runtime/core/concurrency/thread.h"
#include "runtime/core/encoding/encoding.h"
#include "runtime/core/library.h"
#include "runtime/core/loading/scripts.h"
#include "runtime/core/reflection/binding.h"
#include "runtime/core/reflection/eval_cache.h"
#include "runtime/core/reflection/reflection_area.h"
#include "runtime/interp/execution.h"
#include "runtime/interp/semantics.h"
#include "runtime/interp/tracing.h"

namespace rvm {
namespace {

struct EvalSource {
  String& text;
  std::optional<Value> path;
  std::optional<Value> line;
};

std::string default_path() {
  const Activation caller = caller_activation();
  if (caller.code == nullptr) return "(eval)";
  return fmt::format("(eval at {}:{})", caller.code->script().path, caller.code->line_at(caller.instruction));
}

Env& prepare_eval(const EvalSource& source, Env& outer, Scope& scope, Value self) {
  stack::CompileOptions options;
  options.eval = true;
  const bool is_named = source.path && !source.path->is_nil();
  options.path = is_named ? std::string(to_string(*source.path).view()) : default_path();
  options.first_line = source.line && !source.line->is_nil() ? to_int32(*source.line) : 1;
  if (!is_ascii_compatible(source.text.encoding())) raise_error(classes.ArgumentError, "ASCII incompatible encoding");
  options.encoding = encoding_name(source.text.encoding());
  for (const Env* env = &outer; env != nullptr; env = env->outer()) {
    options.enclosing_locals.push_back(env->code().outline().locals);
  }
  const stack::Code& home = outer.home().code().outline();
  if (home.kind == stack::CodeKind::Method) options.enclosing_method = &home.parameters;
  Code& code = code_for_eval(source.text.view(), std::move(options), outer.code(), scope);
  code.script().is_unnamed = !is_named;
  // This is how Ruby lets a library ask for it, as RubyGems does for `require`.
  code.script().is_hidden = code.script().path.starts_with("<internal:");
  Env& env = Env::make_in_heap(code, &outer, Block(), 0);
  env.registers()[0] = self;
  announce_script(code.script(), source.text);
  return env;
}

Value eval_in(Binding& binding, String& text, std::optional<Value> path, std::optional<Value> line) {
  Env& outer = binding.env();
  Env& env = prepare_eval({text, path, line}, outer, outer.code().scope(), outer.self());
  if (!env.code().outline().locals.empty()) binding.extend(env);
  const Value result = run_eval(env);
  const bool activated_refinements = &env.code().scope() != &outer.code().scope();
  if (activated_refinements && &binding.env() == &outer) binding.extend(env);
  return result;
}

Value eval(Value self, String& text, std::optional<Value> binding, std::optional<Value> path,
           std::optional<Value> line) {
  if (!binding || binding->is_nil()) {
    Env& outer = calling_env().capture();
    return run_eval(prepare_eval({text, path, line}, outer, outer.code().scope(), self));
  }
  if (!binding->is<Binding>()) raise_wrong_type(*binding, "binding");
  return eval_in(binding->as<Binding>(), text, path, line);
}

// Constants are looked up in the singleton class, if the object can have one, then in its class.
Scope& instance_scope(Value self, Scope& outer) {
  auto& around = make_internal<Scope>(real_class_of(self), &outer);
  around.is_of_instance_eval = true;
  if (!self.can_have_state()) return around;
  return make_internal<Scope>(singleton_class(self), self.is<Module>() ? &outer : &around);
}

// `definee` is null for instance_eval.
Value eval_under(Value self, Module* definee, Values arguments, Block block) {
  if (block) {
    if (!arguments.empty()) raise_argument_count(arguments.size(), 0, 0);
    return try_yield_under(block, self, definee, {Values(&self, 1)});
  }
  if (arguments.empty() || arguments.size() > 3) raise_argument_count(arguments.size(), 1, 3);
  const auto optional = [&](size_t index) {
    return index < arguments.size() ? std::optional(arguments[index]) : std::nullopt;
  };
  Env& outer = calling_env().capture();
  Scope& around = outer.code().scope();
  Scope& scope = definee != nullptr ? make_internal<Scope>(*definee, &around) : instance_scope(self, around);
  Env& env = prepare_eval({to_string(arguments[0]), optional(1), optional(2)}, outer, scope, self);
  env.extras().opens_definitions = true;
  env.extras().definee = definee;
  return run_eval(env);
}

Value exec_under(Value self, Module* definee, const Arguments& arguments) {
  if (!arguments.block) raise_local_jump("no block given (yield)", "noreason"_sym, Value::nil());
  return try_yield_under(arguments.block, self, definee, {arguments.values, arguments.has_keywords});
}

}  // namespace

void define_evals() {
  ClassBuilder kernel(classes.Kernel);
  kernel.private_method("eval", eval, Effects::CallerFrame);
  kernel.singleton().method("eval", eval, Effects::CallerFrame);
  ClassBuilder(classes.Binding).method("eval", eval_in);

  ClassBuilder basic(classes.BasicObject);
  basic.method(
      "instance_eval",
      [](Value self, Values arguments, Block block) { return eval_under(self, nullptr, arguments, block); },
      Effects::CallerFrame);
  basic.method("instance_exec",
               [](Value self, const Arguments& arguments) { return exec_under(self, nullptr, arguments); });

  ClassBuilder module(classes.Module);
  module.method(
      "module_eval",
      [](Module& self, Values arguments, Block block) { return eval_under(self, &self, arguments, block); },
      Effects::CallerFrame);
  module.method("module_exec",
                [](Module& self, const Arguments& arguments) { return exec_under(self, &self, arguments); });
  module.alias("class_eval", "module_eval");
  module.alias("class_exec", "module_exec");
}

}  // namespace rvm
