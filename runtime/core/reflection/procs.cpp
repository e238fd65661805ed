// Making and describing Procs. The interpreter calls them.
#include <algorithm>

#include "runtime/core/library.h"
#include "runtime/core/reflection/binding.h"
#include "runtime/core/reflection/callables.h"
#include "runtime/core/reflection/reflection_area.h"
#include "runtime/interp/warnings.h"
#include "runtime/object/hash.h"

namespace rvm {
namespace {

// Of the calling core method's block. Making a Proc of it would move its variables to the heap.
int block_arity() {
  const Block block = current_activation().env->home().block();
  if (const RvmBlock* literal = block.literal()) return arity_of(*static_cast<Code*>(literal->code), false);
  return arity_of(*block.to_proc(), block.to_proc()->lambda);
}

Proc& proc_from(Block block) {
  if (!block) raise_error(classes.ArgumentError, "tried to create Proc object without a block");
  return *block.to_proc();
}

Proc& make_lambda(Block block) {
  // A forwarded block looks literal, but was written in some other code.
  const RvmBlock* literal = block.literal();
  const Code* writer = literal != nullptr ? static_cast<Code*>(literal->code)->parent() : nullptr;
  Proc& proc = proc_from(block);
  if (writer != nullptr && &writer->outline() == &current_activation().code->source()) proc.lambda = true;
  if (!proc.lambda) raise_error(classes.ArgumentError, "the lambda method requires a literal block");
  return proc;
}

Value new_proc(Module& klass, const Arguments& arguments) {
  Proc* proc = &proc_from(arguments.block);
  if (&real_class_of(proc) != &klass) proc = &copy_proc(*proc, klass);
  checked(try_call(proc, "initialize"_sym, arguments));
  return proc;
}

bool procs_equal(Proc& self, Value other) {
  const auto* proc = other.try_as<Proc>();
  if (proc == nullptr || &real_class_of(self) != &real_class_of(other)) return false;
  return self.code == proc->code && self.env == proc->env && self.target == proc->target && self.lambda == proc->lambda;
}

String& describe_proc(Proc& self) {
  std::string text = fmt::format("#<{}:{:#018x}", class_name_of(self), Value(self).bits());
  if (self.target.is_symbol()) text += fmt::format("(&{})", inspect(self.target));
  if (const Value location = location_of(self); self.code != nullptr && !location.is_nil()) {
    text += fmt::format(" {}:{}", location.as<Array>()[0].as<String>().view(), location.as<Array>()[1].as_fixnum());
  }
  text += self.lambda ? " (lambda)>" : ">";
  const bool is_ascii = std::ranges::all_of(text, [](char byte) { return byte >= 0; });
  return String::make(text, is_ascii ? EncodingId::Binary : EncodingId::Utf8);
}

Array& parameters(Proc& self, Keywords keywords) {
  keywords.allow_only({"lambda"_sym});
  const Value lambda = keywords.get("lambda"_sym);
  return parameters_of(self, lambda.is_unset() || lambda.is_nil() ? self.lambda : lambda.truthy());
}

Binding& proc_binding(Proc& self) {
  const auto* object = self.target.try_as<MethodObject>();
  Code* code = object != nullptr && object->method != nullptr ? object->method->code : self.code;
  if (code == nullptr || code->is_core()) raise_error(classes.ArgumentError, "Can't create Binding from C level Proc");
  Env& env = self.env != nullptr ? *self.env : make_empty_env(code->scope(), nullptr, object->receiver);
  return make<Binding>(*classes.Binding, &env, &code->script(), code->outline().first_line);
}

Value flag_keywords(Proc& self) {
  check_not_frozen(self);
  if (self.code != nullptr && can_flag_keywords(*self.code)) {
    self.ruby2_keywords = true;
  } else if (self.code != nullptr) {
    warn(
        "Skipping set of ruby2_keywords flag for proc (proc accepts keywords or post arguments or proc does not "
        "accept argument splat)");
  } else {
    warn(fmt::format("Skipping set of ruby2_keywords flag for proc (proc {})",
                     self.target.is_symbol() ? "not defined in Ruby" : "created from method"));
  }
  return self;
}

}  // namespace

Proc& copy_proc(const Proc& proc, Module& klass) {
  auto& copy = make<Proc>(klass);
  copy.code = proc.code;
  copy.env = proc.env;
  copy.target = proc.target;
  copy.lambda = proc.lambda;
  copy.ruby2_keywords = proc.ruby2_keywords;
  return copy;
}

void define_procs() {
  ClassBuilder(classes.Kernel).module_function("proc", proc_from);
  ClassBuilder(classes.Kernel).module_function("lambda", make_lambda);

  define_primitive("block_arity", block_arity, Effects::CallerFrame);
  ClassBuilder proc(classes.Proc);
  proc.allocator(nullptr);
  proc.singleton().method("new", new_proc);
  proc.method(
      "to_proc", [](Value self) { return self; }, Effects::Pure);
  proc.method(
      "lambda?", [](Proc& self) { return self.lambda; }, Effects::Pure);
  proc.method(
      "arity", [](Proc& self) { return arity_of(self, self.lambda); }, Effects::Pure);
  proc.method("parameters", parameters);
  proc.method("source_location", [](Proc& self) { return location_of(self); });
  proc.method("binding", proc_binding);
  proc.method("ruby2_keywords", flag_keywords);
  proc.method("==", procs_equal);
  proc.alias("eql?", "==");
  proc.method("hash", [](Proc& self) {
    return combine_hashes(hash_identity(self.code != nullptr ? Value(self.code) : self.target),
                          hash_identity(self.env));
  });
  proc.method("to_s", describe_proc);
  proc.alias("inspect", "to_s");
}

}  // namespace rvm
