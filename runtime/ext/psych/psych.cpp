#include "runtime/ext/psych/psych.h"

#include <yaml.h>

#include "runtime/core/boot.h"
#include "runtime/interp/native.h"

namespace rvm {

void define_psych() {
  psych::define_parser();
  psych::define_emitter();
  define_primitive("yaml_version", [] { return std::string(yaml_get_version_string()); });
  load_embedded("ext/psych/bindings.rb");
}

}  // namespace rvm
