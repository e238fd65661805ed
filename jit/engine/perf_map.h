// The file from which `perf report` learns the names of generated code.
#pragma once

#include <string>
#include <string_view>

namespace rvm::jit {

class PerfMap {
 public:
  // Names all the code of the shared object that holds `function`. None of it may be running yet.
  void add(const void* function, std::string_view name);
  // After a fork, the child needs a file of its own.
  void start_again();

 private:
  void append(const std::string& lines);

  std::string lines_;
  bool is_started_ = false;
};

}  // namespace rvm::jit
