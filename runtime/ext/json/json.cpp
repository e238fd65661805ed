// The native half of the json library.
#include "runtime/ext/json/json.h"

namespace rvm {

void define_json() {
  json::define_parser();
  json::define_generator();
}

}  // namespace rvm
