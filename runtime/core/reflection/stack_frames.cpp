#include "runtime/core/reflection/stack_frames.h"

#include "runtime/core/reflection/binding.h"
#include "runtime/core/reflection/code_objects.h"
#include "runtime/interp/backtrace.h"
#include "runtime/interp/jit_interface.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

bool is_programs(const Activation& activation) {
  return activation.code != nullptr && !activation.code->script().is_hidden;
}

const Method* method_of(const Activation& activation) {
  return activation.code != nullptr ? activation.code->method() : activation.native;
}

Value self_of(const Activation& activation) {
  if (activation.native != nullptr) return activation.receiver;
  return activation.env != nullptr ? activation.env->self() : Value::nil();
}

Array& describe_code_frame(const Activation& activation, int line) {
  Script& script = activation.code->script();
  Binding* binding = nullptr;
  if (activation.env != nullptr) binding = &make<Binding>(*classes.Binding, &activation.env->capture(), &script, line);
  const Method* method = method_of(activation);
  return Array::of(self_of(activation), Value::or_nil(binding),
                   make<CodeObject>(*classes.Object, script, activation.code->source()),
                   Value::or_nil(method != nullptr ? method->owner : nullptr));
}

// The walker is ahead of the method, and of no code of the program's own that is further out.
Array& describe_core_frame(const Method& method, ActivationWalker walker) {
  Value self;
  while (walker.next() && !is_programs(*walker)) {
    if (method_of(*walker) == &method) self = self_of(*walker);
  }
  return Array::of(self, Value::nil(), Value::nil(), method.owner);
}

}  // namespace

void keep_frames_readable() {
  if (active_jit != nullptr) active_jit->frame_readers_are(FrameReaders::InBlocks);
}

Array& describe_stack(Array& captured) {
  Array& described = Array::make();
  ActivationWalker walker;
  for (const BacktraceFrame& frame : resolve_backtrace(captured)) {
    if (const auto* method = frame.subject.try_as<Method>()) {
      described.push(describe_core_frame(*method, walker));
      continue;
    }
    while (walker.next() && !is_programs(*walker)) continue;
    described.push(describe_code_frame(*walker, frame.line));
  }
  return described;
}

}  // namespace rvm
