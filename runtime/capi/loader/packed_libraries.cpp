#include "runtime/capi/loader/packed_libraries.h"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <set>

#include "runtime/capi/loader/elf_imports.h"
#include "runtime/packed/archive.h"
#include "runtime/packed/folder.h"
#include "runtime/packed/format.h"
#include "runtime/packed/interposer.h"

namespace rvm::capi {
namespace {

std::recursive_mutex mutex;
std::set<std::string>& known_names = *new std::set<std::string>;  // Loaded, or being loaded.

const packed::Entry* entry_for(const char* name) {
  const packed::Entry* file = std::strchr(name, '/') != nullptr ? packed::locate(name).entry : nullptr;
  return file != nullptr ? file : packed::find_entry(std::string(packed::kLibraryPrefix) + name);
}

// The loader compares what is asked for with the names of the libraries that it has, before it looks at the disk.
void give_name(void* library, const std::string& name) {
  link_map* map = nullptr;
  if (dlinfo(library, RTLD_DI_LINKMAP, &map) == 0) map->l_name = strdup(name.c_str());
}

bool load(const packed::Entry& entry, const std::string& name) {
  const int file = packed::descriptor_for(entry);
  const std::vector<std::string> needed = read_imports(file).value_or(Imports()).libraries;
  const bool is_ready =
      std::ranges::all_of(needed, [](const std::string& each) { return load_if_packed(each.c_str()); });
  void* library = is_ready ? packed::open_library(file) : nullptr;
  close(file);
  if (library != nullptr) give_name(library, name);
  return library != nullptr;
}

}  // namespace

bool load_if_packed(const char* name) {
  const packed::Entry* entry = packed::is_running() ? entry_for(name) : nullptr;
  if (entry == nullptr || !S_ISREG(entry->mode)) return true;
  const std::lock_guard lock(mutex);
  if (!known_names.insert(name).second || load(*entry, name)) return true;
  known_names.erase(name);
  return false;
}

}  // namespace rvm::capi

bool rvm_load_if_packed(const char* name) { return rvm::capi::load_if_packed(name); }
