// The Marshal module.
#include "runtime/core/boot.h"
#include "runtime/core/marshal/format.h"
#include "runtime/interp/constants.h"
#include "runtime/object/module.h"

namespace rvm {

Value marshal::builtins() {
  return get_constant(get_constant(*classes.Object, "RVM"_sym).as<Module>(), "MarshalBuiltins"_sym);
}

void define_marshal_area() {
  ClassBuilder module(define_module(*classes.Object, "Marshal"));
  module.constant("MAJOR_VERSION", Value::fixnum(marshal::kMajorVersion));
  module.constant("MINOR_VERSION", Value::fixnum(marshal::kMinorVersion));
  module.module_function("dump", marshal::dump);
  module.singleton_function("load", marshal::load);
  module.singleton().alias("restore", "load");
}

}  // namespace rvm
