// The variables and working folder that rvm started with.
//
// The toolchain reads only this copy, so a script's chdir and ENV cannot redirect it or race with its threads.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rvm::jit {

class LaunchEnvironment {
 public:
  LaunchEnvironment();

  // An empty variable counts as unset.
  std::string variable(std::string_view name, std::string_view otherwise = "") const;
  std::string absolute(std::string_view path) const;

  // NAME=VALUE entries, without those that would change the generated code behind the store's back.
  std::vector<std::string> for_compiler(const std::string& temp_folder) const;

 private:
  std::vector<std::string> entries_;
  std::string working_folder_;
};

}  // namespace rvm::jit
