// The two functions of rvm/bench that the optimiser must know nothing about.
#include "runtime/interp/constants.h"
#include "runtime/interp/native.h"
#include "runtime/object/module.h"

namespace rvm {

namespace {

void sink(Value) {}
Value opaque(Value value) { return value; }

}  // namespace

void define_bench() {
  ClassBuilder bench(define_module(get_constant(*classes.Object, "RVM"_sym).as<Module>(), "Bench"));
  // They claim every effect, so an argument has to exist in full and a result could be anything.
  bench.singleton_function("sink", sink, Effects::Anything);
  bench.singleton_function("opaque", opaque, Effects::Anything);
}

}  // namespace rvm
