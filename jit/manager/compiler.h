// The C compiler: found once, pinned by identity, and the commands that run it.
//
// Commands are lists of words; nothing passes through a shell.
#pragma once

#include <string>
#include <vector>

#include "jit/manager/launch_environment.h"
#include "jit/options.h"

namespace rvm::jit {

// The file to execute, then its argv.
using Command = std::vector<std::string>;

class Compiler {
 public:
  // Runs nothing. Throws Fault if there is no such compiler or it cannot be trusted.
  Compiler(const JitOptions& options, const LaunchEnvironment& environment);

  const std::string& path() const { return path_; }

  // Everything about the compiler and its flags that shapes the code at this level.
  std::string fingerprint(int level) const;

  // These throw Fault if the compiler is no longer the file that was found.
  Command precompile(int level, const std::string& header, const std::string& output) const;
  Command compile(int level, const std::string& header, const std::string& source, const std::string& output) const;

 private:
  Command start_command(int level) const;
  bool is_named(const char* name) const;
  void check_unchanged() const;

  const JitOptions& options_;
  std::string path_;
  std::string resolved_path_;
  std::string identity_;
};

}  // namespace rvm::jit
