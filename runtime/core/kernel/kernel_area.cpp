#include "runtime/core/kernel/kernel_area.h"

#include "headers/processor.h"
#include "runtime/core/boot.h"
#include "runtime/core/kernel/version.h"
#include "runtime/interp/native.h"
#include "runtime/object/array.h"
#include "runtime/object/module.h"

namespace rvm {

void define_kernel_area() {
  define_module(*classes.Object, "RVM");
  define_constant(*classes.Object, "ARGV", Array::make());
  define_primitive("engine_version", [] { return &String::make(RVM_VERSION, EncodingId::UsAscii); });
  define_primitive("platform", [] { return &String::make(processor::kRubyPlatform); });
  define_expression_primitives();
  define_objects();
  define_copying();
  define_exceptions();
  define_control();
  define_special_globals();
}

}  // namespace rvm
