#include "runtime/interp/activations.h"

#include <algorithm>

#include "runtime/interp/body.h"
#include "runtime/interp/jit_interface.h"
#include "runtime/interp/unwinder.h"

namespace rvm {
namespace {

bool is_home_of_fiber(const Env& home) {
  Env* written_in = fiber_specials.body.is_nil() ? nullptr : fiber_specials.body.as<Proc>().env;
  return written_in != nullptr && &written_in->home().current() == &home.current();
}

// What holds $~ and $_. Null if there is no environment, or it has not needed them yet.
EnvExtras* specials_in(Env* env, bool needed) {
  if (env == nullptr) return nullptr;
  Env& home = env->home();
  if (!is_home_of_fiber(home)) return needed ? &home.extras() : home.existing_extras();
  if (needed && fiber_specials.extras.is_nil()) fiber_specials.extras = make_internal<EnvExtras>();
  return fiber_specials.extras.try_as<EnvExtras>();
}

// A core method such as `grep` or `gsub` matches on its caller's behalf. These folders match only for themselves.
bool has_own_matches(const Script& script) {
  constexpr std::string_view kFolders[] = {"<internal:ext/", "<internal:core/loading/", "<internal:core/profiling/"};
  return std::ranges::any_of(kFolders, [&](std::string_view folder) { return script.path.starts_with(folder); });
}

Activation owner_of_last_match() {
  for (ActivationWalker walker; walker.next();) {
    const Code* code = walker->code;
    if (code != nullptr && (!code->is_core() || has_own_matches(code->script()))) return *walker;
  }
  return {};
}

Value read_special(const Activation& owner, Value EnvExtras::*field) {
  const EnvExtras* extras = specials_in(inspect_env(owner), false);
  return extras != nullptr ? extras->*field : Value::nil();
}

void write_special(const Activation& owner, Value EnvExtras::*field, Value value) {
  for (Code* code = owner.code; code != nullptr && !code->body().has_set_specials; code = code->parent())
    code->body().has_set_specials = true;
  if (EnvExtras* extras = specials_in(owner.env, !value.is_nil())) extras->*field = value;
}

}  // namespace

FiberSpecials fiber_specials;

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

Env* inspect_env(const Activation& activation) {
  if (active_jit == nullptr) return activation.env;
  for (Code* code = activation.code; code != nullptr && !code->is_core(); code = code->parent()) {
    if (code->body().was_inspected) break;
    active_jit->first_inspection_of(*code);
    code->body().was_inspected = true;
  }
  return activation.env;
}

void set_last_match_for(const Proc& block, Value match) {
  if (EnvExtras* extras = specials_in(block.env, true)) extras->last_match = match;
}

Value last_match() { return read_special(owner_of_last_match(), &EnvExtras::last_match); }
void set_last_match(Value match) { write_special(owner_of_last_match(), &EnvExtras::last_match, match); }
Value last_line() { return read_special(caller_activation(), &EnvExtras::last_line); }
void set_last_line(Value line) { write_special(caller_activation(), &EnvExtras::last_line, line); }

// Handlers are never compiled.
Value current_exception(RvmLink* top) {
  for (const RvmLink* link = top; link != nullptr; link = link->caller) {
    if ((link->site & RVM_SITE_TAG) != RVM_SITE_INTERPRETED) continue;
    const Value exception = exception_being_handled(*static_cast<const Frame*>(link));
    if (!exception.is_nil()) return exception;
  }
  return top == rvm_machine.frame ? fiber_specials.caught : Value::nil();
}

}  // namespace rvm
