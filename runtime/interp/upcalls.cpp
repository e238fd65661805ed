// What runtime/object/upcalls.h declares and no other file here has a reason to define.
#include "runtime/object/upcalls.h"

#include "runtime/interp/code.h"
#include "runtime/interp/env.h"
#include "runtime/interp/jit_interface.h"
#include "runtime/interp/lookup.h"
#include "runtime/object/hash.h"
#include "runtime/object/module_details.h"

namespace rvm {

Method& copy_method(const Method& method, Symbol name, Module& owner) {
  Method& copy = duplicate_entry(method);
  copy.name = name;
  copy.owner = &owner;
  if (method.code != nullptr) {
    copy.code = &method.code->copy();
    copy.code->definee = method.code->definee;
    copy.code->set_method(copy);
  }
  return copy;
}

bool hashes_by_identity(Value value) {
  const Method* method = find_cached(value.shape_id(), "hash"_sym).method;
  return method != nullptr && method->native.function == reinterpret_cast<NativeFunction::Erased>(hash_identity);
}

void collect_assigned_ivars(const Code& code, std::vector<std::string_view>& names) {
  if (const stack::Child* source = code.packed_source()) source->collect_assigned_ivars(names);
}

void mixin_was_added() {
  if (active_jit != nullptr) active_jit->assumption_broken({Assumption::Kind::Ancestors});
}

void shape_was_left(ShapeId shape) {
  if (active_jit != nullptr) active_jit->assumption_broken({Assumption::Kind::StableShape, shape});
}

Value as_value(const Code* code) { return code; }
Value as_value(const Proc* proc) { return proc; }
Value as_value(const Script* script) { return script; }
void trace_environment(HeapObject& env, Tracer& tracer) { static_cast<Env&>(env).trace(tracer); }

}  // namespace rvm
