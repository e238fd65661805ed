// The two functions of rvm/bench that the optimiser must know nothing about.
#include "runtime/interp/native.h"
#include "runtime/object/module.h"

namespace rvm {

void define_bench() {
  ClassBuilder bench(define_module(get_constant(*classes.Object, "RVM"_sym).as<Module>(), "Bench"));
  // They claim every effect, so an argument has to exist in full and a result could be anything.
  bench.singleton_function(
      "sink", [](Value) {}, Effects::Anything);
  bench.singleton_function(
      "opaque", [](Value value) { return value; }, Effects::Anything);
}

}  // namespace rvm
