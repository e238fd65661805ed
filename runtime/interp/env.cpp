#include "runtime/interp/env.h"

#include <algorithm>

#include "runtime/interp/body.h"
#include "runtime/object/module.h"

namespace rvm {
void EnvExtras::trace(Tracer& tracer) {
  tracer.mark(last_match);
  tracer.mark(last_line);
  tracer.mark(flip_flops);
  tracer.mark(definee);
}

EnvExtras& Env::extras() {
  Env& env = current();
  if (env.RvmEnv::extras == nullptr) {
    env.RvmEnv::extras = &make_internal<EnvExtras>();
    env.write_barrier(env.existing_extras());
  }
  return *env.existing_extras();
}

Env& Env::make_in_heap(Code& code, Env* outer, Block block, unsigned flags) {
  const size_t count = code.body().rtl.register_count;
  auto& env = *static_cast<Env*>(heap::allocate(sizeof(Env) + count * sizeof(Value), RVM_SHAPE_INTERNAL, kKind));
  const uint8_t collector_bits = env.header.gc;
  env.initialise(code, outer, block, flags | RVM_ENV_HEAP);
  env.header.gc = collector_bits;
  std::fill_n(env.own_registers(), count, Value::nil());
  return env;
}

Env& Env::capture() {
  if (has(RVM_ENV_HEAP | RVM_ENV_CAPTURED)) return current();
  Env* heap_outer = outer() != nullptr ? &outer()->capture() : nullptr;
  // Blocks passed down a deep recursion form a long chain, which is converted from its far end.
  std::vector<Block> chain;
  for (Block next = block(); next.literal() != nullptr && next.literal()->proc == 0;) {
    chain.push_back(next);
    next = reinterpret_cast<Env*>(next.literal()->env)->home().block();
  }
  std::for_each(chain.rbegin(), chain.rend(), [](Block each) { each.to_proc(); });
  const Block heap_block = block().literal() != nullptr ? Block(block().to_proc()) : block();

  Body& body = code().body();
  body.was_captured = true;
  Env& copy = make_in_heap(code(), heap_outer, heap_block, header.flags & RVM_ENV_LAMBDA);
  const size_t count = has(RVM_ENV_COMPILED) ? kFirstLocal + code().local_count : body.rtl.register_count;
  std::copy_n(own_registers(), count, copy.own_registers());
  copy.RvmEnv::extras = RvmEnv::extras;
  forward_to(copy);
  return copy;
}

void Env::forward_to(Env& copy) {
  RvmEnv::registers = copy.RvmEnv::registers;
  header.flags |= RVM_ENV_CAPTURED;
}

void Env::take_over(Env& compiled) {
  own_registers()[0] = compiled.self();
  if (compiled.has(RVM_ENV_CAPTURED)) return forward_to(compiled.current());
  std::copy_n(compiled.own_registers() + kFirstLocal, code().local_count, own_registers() + kFirstLocal);
  RvmEnv::extras = compiled.RvmEnv::extras;
}

void Env::trace(Tracer& tracer) {
  tracer.mark(code());
  tracer.mark(outer());
  tracer.mark(block().handler());
  tracer.mark(existing_extras());
  tracer.mark(Values(registers(), kFirstLocal + code().local_count));
}

Proc& Proc::make(Code& code, Env& outer, bool lambda) {
  Env& captured = outer.capture();
  Proc& proc = make_with_shape<Proc>(RVM_SHAPE_PROC);
  proc.code = &code;
  proc.env = &captured;
  proc.lambda = lambda;
  return proc;
}

Proc& Proc::make_forwarding(Value target) {
  if (target.is_symbol()) {
    if (auto* known = companion_of(target.as_symbol(), SymbolCompanion::Proc).try_as<Proc>()) return *known;
  }
  Proc& proc = make_with_shape<Proc>(RVM_SHAPE_PROC);
  proc.target = target;
  proc.lambda = true;
  if (target.is_symbol()) set_companion(target.as_symbol(), SymbolCompanion::Proc, proc);
  return proc;
}

void Proc::trace(Tracer& tracer) {
  tracer.mark(code);
  tracer.mark(env);
  tracer.mark(target);
}

Proc* Block::to_proc() const {
  if (handler_.is_symbol()) return &Proc::make_forwarding(handler_);
  RvmBlock* block = literal();
  if (block == nullptr) return handler_.try_as<Proc>();
  if (block->proc == 0) {
    block->proc =
        Value(Proc::make(*static_cast<Code*>(block->code), *reinterpret_cast<Env*>(block->env), false)).bits();
  }
  return &Value::from_bits(block->proc).as<Proc>();
}

}  // namespace rvm
