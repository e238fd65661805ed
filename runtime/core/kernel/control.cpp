// catch and throw, the name of the running method, and ending the process.
#include <unistd.h>
#ifdef RVM_COVERAGE
extern "C" void __gcov_dump();  // `_exit` would lose the counts.
#endif

#include "runtime/core/concurrency/fiber.h"
#include "runtime/core/kernel/kernel_area.h"
#include "runtime/core/library.h"
#include "runtime/core/profiling/profiling.h"
#include "runtime/interp/jit_interface.h"
#include "runtime/interp/unwind.h"

namespace rvm {
namespace {

Value catch_tag(std::optional<Value> given, Block block) {
  Fiber& fiber = current_fiber();
  CatchFrame frame = {given ? *given : Value(allocate_object(*classes.Object)), fiber.catches};
  fiber.catches = &frame;
  const Value result = protect([&] { return block ? try_yield(block, {Values(&frame.tag, 1)}) : block(); });
  fiber.catches = frame.outer;
  const bool caught =
      result.is_unwind() && pending_unwind.reason == Unwind::Reason::Throw && pending_unwind.tag == frame.tag;
  return caught ? pending_unwind.value : result;
}

Value throw_tag(Value tag, std::optional<Value> given) {
  const Value value = given.value_or(Value::nil());
  for (const CatchFrame* frame = current_fiber().catches; frame != nullptr; frame = frame->outer) {
    if (frame->tag == tag) return begin_unwind({Unwind::Reason::Throw, value, tag});
  }
  return begin_raise(call(classes.UncaughtThrowError, "new"_sym, tag, value, String::make("uncaught throw %p")));
}

template <Symbol Method::*kName>
Value running_method_name() {
  const Code* code = current_activation().code;
  return code != nullptr && code->method() != nullptr ? Value(code->method()->*kName) : Value::nil();
}

}  // namespace

void define_control() {
  ClassBuilder kernel(classes.Kernel);
  kernel.module_function("catch", catch_tag);
  kernel.module_function("throw", throw_tag);
  kernel.module_function("__method__", running_method_name<&Method::original_name>);
  kernel.module_function("__callee__", running_method_name<&Method::name>);
  define_primitive("report_profile", profiling::report);
  define_primitive("end_process", [](int status) {
    if (active_jit != nullptr) active_jit->before_exit();
#ifdef RVM_COVERAGE
    __gcov_dump();
#endif
    _exit(status);
  });
}

}  // namespace rvm
