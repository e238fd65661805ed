// The stored machine code that this process has loaded.
//
// A unit's table lies in its library, so each place in a loaded copy serves once. A copy is unloaded with its last
// unit.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "jit/manager/code_store.h"
#include "jit/manager/shared_object.h"

namespace rvm::jit {

class Libraries {
 public:
  // Null if the store has lost it.
  std::shared_ptr<SharedObject> claim(const CodeStore& store, const std::string& key, uint32_t position);

 private:
  struct Copy {
    std::weak_ptr<SharedObject> object;
    std::set<uint32_t> claimed;
  };

  std::map<std::string, std::vector<Copy>> copies_;  // By key.
};

}  // namespace rvm::jit
