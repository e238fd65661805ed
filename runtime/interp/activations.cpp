#include "runtime/interp/activations.h"

#include "runtime/interp/jit_interface.h"
#include "runtime/interp/unwinder.h"

namespace rvm {
namespace {

// The environment that holds the caller's $~ and $_, if it has one.
Env* home_of_caller() {
  Env* env = caller_activation().env;
  return env != nullptr ? &env->home() : nullptr;
}

Value read_special(Value EnvExtras::*field) {
  const Env* home = home_of_caller();
  return home != nullptr && home->existing_extras() != nullptr ? home->existing_extras()->*field : Value::nil();
}

void write_special(Value EnvExtras::*field, Value value) {
  Env* home = home_of_caller();
  if (home == nullptr || (value.is_nil() && home->existing_extras() == nullptr)) return;
  EnvExtras& extras = home->extras();
  extras.*field = value;
}

}  // namespace

bool ActivationWalker::next() {
  if (link_ == nullptr) return false;
  const unsigned long pointer = link_->site & ~RVM_SITE_TAG;
  activation_ = {};
  if ((link_->site & RVM_SITE_TAG) == RVM_SITE_INTERPRETED) {
    auto& frame = *static_cast<Frame*>(link_);
    activation_.code = &frame.env.code();
    activation_.instruction = frame.instruction();
    activation_.env = &frame.env;
  } else if ((link_->site & RVM_SITE_TAG) == RVM_SITE_NATIVE) {
    activation_.native = reinterpret_cast<Method*>(pointer);
    activation_.receiver = static_cast<NativeFrame*>(link_)->self;
  } else {
    const auto& positions = reinterpret_cast<const CompiledSite*>(pointer)->positions;
    const CompiledSite::Position& position = positions[inlined_];
    activation_.code = position.code;
    activation_.instruction = position.instruction;
    if (position.env_slot != CompiledSite::kNoEnv) {
      activation_.env = static_cast<CompiledFrame*>(link_)->env(position.env_slot);
    }
    if (++inlined_ < positions.size()) return true;
    inlined_ = 0;
  }
  link_ = link_->caller;
  return true;
}

Activation caller_activation() {
  for (ActivationWalker walker; walker.next();) {
    if (walker->code != nullptr && !walker->code->is_core()) return *walker;
  }
  return {};
}

Activation current_activation() {
  for (ActivationWalker walker; walker.next();) {
    if (walker->code != nullptr) return *walker;
  }
  return {};
}

Value last_match() { return read_special(&EnvExtras::last_match); }
void set_last_match(Value match) { write_special(&EnvExtras::last_match, match); }
Value last_line() { return read_special(&EnvExtras::last_line); }
void set_last_line(Value line) { write_special(&EnvExtras::last_line, line); }

// Handlers are never compiled.
Value current_exception(RvmLink* top) {
  for (const RvmLink* link = top; link != nullptr; link = link->caller) {
    if ((link->site & RVM_SITE_TAG) != RVM_SITE_INTERPRETED) continue;
    const Value exception = exception_being_handled(*static_cast<const Frame*>(link));
    if (!exception.is_nil()) return exception;
  }
  return Value::nil();
}

}  // namespace rvm
