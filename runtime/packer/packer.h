// `rvm --compile`. The work is in packer.rb and the files beside it.
#pragma once

#include <string>
#include <vector>

#include "jit/options.h"

namespace rvm::packer {

struct Request {
  std::string output;
  std::string script;
  std::vector<std::string> arguments;  // For the training run.
  std::vector<std::string> includes;
  std::vector<std::string> load_paths;
  std::vector<std::string> libraries;
  std::vector<std::string> settings;  // The other options, which the executable keeps.
  JitOptions jit;
};

// Raises SystemExit if it fails, after saying why.
void pack(const Request& request);

}  // namespace rvm::packer
