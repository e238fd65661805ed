// A fixture for the toolchain's tests: a private TMPDIR and store, captured standard error, and mock compilers.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "jit/manager/compile_service.h"
#include "jit/manager/files.h"

namespace rvm::jit {

class Sandbox {
 public:
  Sandbox();
  ~Sandbox();

  // Starts a new service with the current `options` and `header`, as a new run of rvm would.
  CompileService& restart();

  // C text whose function `answer` returns `value`, by way of the header and of a function in this executable.
  static std::string unit(int value);
  static int answer(const CompileResult& result);  // -1 for a failure.
  CompileResult await(UnitId id);
  CompileResult compile(int value, int level = 1);

  // Makes the compiler a shell script that runs `commands` with the output's name in $out, and then the real one.
  void mock_compiler(const std::string& commands);
  // A mock that records its process id, and then waits for open_gate().
  void gated_compiler();
  int await_gated_compiler();
  void open_gate();

  std::string errors() const;
  static std::vector<std::string> list(const std::string& folder);
  static bool eventually(const std::function<bool()>& condition);

  std::string root;
  std::string temp;
  JitOptions options;
  std::string header = "int rvm_test_negate(int);\nstatic inline int same(int x) { return rvm_test_negate(-x); }\n";
  std::unique_ptr<CompileService> service;

 private:
  Descriptor real_stderr_;
  std::string real_temp_;
};

}  // namespace rvm::jit
