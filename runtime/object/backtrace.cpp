#include "runtime/object/backtrace.h"

#include <algorithm>

#include "runtime/interp/code.h"
#include "runtime/interp/convert.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/array.h"
#include "runtime/object/error.h"
#include "runtime/object/module_details.h"
#include "runtime/object/string.h"

namespace rvm {
namespace {

const Method* method_of(Value subject) {
  return subject.is<Code>() ? subject.as<Code>().method() : &subject.as<Method>();
}

bool is_user_code(Value subject) { return subject.is<Code>() && !subject.as<Code>().is_core(); }

// A core method is shown if the program called it. So is the `each` that Enumerable or an Enumerator calls.
bool is_shown(Value subject, Value caller) {
  if (subject.is<Code>() && subject.as<Code>().source().kind != stack::CodeKind::Method) return false;
  const Method* method = method_of(subject);
  if (method == nullptr) return false;
  const Symbol name = method->original_name;
  if (name == "method_missing"_sym || name == "const_missing"_sym) return false;
  if (name == "raise"_sym && (method->owner == classes.Kernel || method->owner->attached == Value(classes.Kernel))) {
    return false;
  }
  if (is_user_code(caller)) return true;
  return name == "each"_sym && caller.is<Code>() &&
         caller.as<Code>().script().path.find("/collection/") != std::string::npos;
}

}  // namespace

Array& capture_backtrace(RvmLink* top, long limit) {
  Array& captured = Array::make(Array::kMaxEmbedded);
  for (ActivationWalker walker(top); limit > 0 && walker.next();) {
    captured.push(walker->native != nullptr ? Value(walker->native) : Value(walker->code));
    captured.push(Value::fixnum(reinterpret_cast<long>(walker->instruction)));
    if (walker->code != nullptr && !walker->code->is_core()) --limit;
  }
  return captured;
}

std::vector<BacktraceFrame> resolve_backtrace(Array& captured) {
  std::vector<BacktraceFrame> frames;
  BacktraceFrame frame;
  Value caller;
  for (long index = captured.size() - 2; index >= 0; index -= 2) {
    frame.subject = captured[index];
    if (is_user_code(frame.subject)) {
      const auto& code = frame.subject.as<Code>();
      frame.script = &code.script();
      frame.line = code.line_at(reinterpret_cast<const Insn*>(captured[index + 1].as_fixnum()));
      frames.push_back(frame);
    } else if (is_shown(frame.subject, caller)) {
      frames.push_back(frame);
    }
    caller = frame.subject;
  }
  std::ranges::reverse(frames);
  return frames;
}

std::string BacktraceFrame::label() const {
  if (subject.is<Code>()) return subject.as<Code>().label();
  const auto& method = subject.as<Method>();
  Module* owner = method.original_owner != nullptr ? method.original_owner : method.owner;
  const char separator = owner->is_singleton() ? '.' : '#';
  if (owner->is_singleton()) owner = owner->attached.try_as<Module>();
  if (owner == nullptr || !owner->details->name_is_permanent) return base_label();
  return module_name(*owner) + separator + base_label();
}

std::string BacktraceFrame::base_label() const {
  if (!subject.is<Code>()) return std::string(name_of(subject.as<Method>().original_name));
  const Code* home = &subject.as<Code>();
  while (home->parent() != nullptr) home = home->parent();
  return home->source().kind == stack::CodeKind::Method ? home->source().name : home->label();
}

std::string BacktraceFrame::text() const {
  if (script == nullptr) return fmt::format("{}:in '{}'", stringify(global_cell("$0"_sym).value).view(), label());
  if (line == 0) return fmt::format("{}:in '{}'", script->path, label());
  return fmt::format("{}:{}:in '{}'", script->path, line, label());
}

}  // namespace rvm
