#include "jit/records/libraries.h"

#include "jit/manager/fault.h"

namespace rvm::jit {

std::shared_ptr<SharedObject> Libraries::claim(const CodeStore& store, const std::string& key, uint32_t position) {
  std::vector<Copy>& copies = copies_[key];
  std::erase_if(copies, [](const Copy& copy) { return copy.object.expired(); });
  for (Copy& copy : copies) {
    if (copy.claimed.insert(position).second) return copy.object.lock();
  }
  const std::optional<std::string> image = store.read(CodeStore::Kind::Library, key);
  if (!image) return nullptr;
  try {
    auto object = std::make_shared<SharedObject>(SharedObject::load(*image));
    copies.push_back({object, {position}});
    return object;
  } catch (const Fault&) {
    return nullptr;
  }
}

}  // namespace rvm::jit
