// How the generator writes.
#pragma once

#include "runtime/ext/json/json.h"

namespace rvm::json {

struct Settings {
  void read_state(Value state);  // From the variables of a JSON::State.
  // False if the options need a State to convert or to refuse them.
  bool read_options(const Hash& options);

  std::string indent;
  std::string space;
  std::string space_before;
  std::string object_break;
  std::string array_break;
  Value as_json;
  long depth = 0;
  long max_nesting = kDefaultMaxNesting;
  bool allow_nan = false;
  bool ascii_only = false;
  bool script_safe = false;
  bool strict = false;
  bool refuse_duplicates = false;
};

}  // namespace rvm::json
