// The loader. An object is loaded from a private copy in memory, so nothing can change it after it was checked.
#include "jit/manager/shared_object.h"

#include <dlfcn.h>
#include <elf.h>
#include <fmt/core.h>
#include <link.h>
#include <sys/mman.h>

#include <atomic>
#include <cstring>
#include <mutex>

#include "jit/manager/fault.h"
#include "jit/manager/files.h"

namespace rvm::jit {
namespace {

std::mutex loader_mutex;

// dlopen rejects most garbage, but maps a truncated object and dies of SIGBUS. The section table comes last in the
// file, so an object that has all of it is whole.
bool is_whole(std::string_view image) {
  Elf64_Ehdr header;
  if (image.size() < sizeof header || !image.starts_with(ELFMAG)) return false;
  std::memcpy(&header, image.data(), sizeof header);
  const size_t table_size = size_t{header.e_shnum} * header.e_shentsize;
  return table_size > 0 && header.e_shoff <= image.size() && table_size <= image.size() - header.e_shoff;
}

// dlopen knows an object by its path, and descriptor numbers recur. Spelling a serial number in redundant path
// components, a bit each, makes every path a new one.
std::string fresh_path(const Descriptor& file) {
  static std::atomic<uint64_t> serial = 0;
  std::string path = "/proc/thread-self/fd/";
  for (uint64_t bits = ++serial; bits != 0; bits >>= 1) path += bits & 1 ? "./" : "/";
  return path + std::to_string(file.get());
}

void* open_object(const std::string& path) {
  const std::lock_guard lock(loader_mutex);
  void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle) return handle;
  std::string_view reason = dlerror();
  if (reason.starts_with(path + ": ")) reason.remove_prefix(path.size() + 2);
  throw Fault(fmt::format("cannot load the compiler's output: {}", reason));
}

}  // namespace

SharedObject SharedObject::load(std::string_view image, const std::string& file) {
  if (!is_whole(image)) throw Fault("the compiler's output is not a shared object");
  SharedObject object;
  if (file.empty()) {
    const Descriptor copy(memfd_create("rvm-unit", MFD_CLOEXEC));
    if (!copy || !copy.write(image)) throw system_fault("cannot load", "a unit");
    object.handle_ = open_object(fresh_path(copy));
  } else {
    object.handle_ = open_object(file);
  }
  link_map* loaded = nullptr;
  if (dlinfo(object.handle_, RTLD_DI_LINKMAP, &loaded) == 0) object.lines_ = read_line_table(image, loaded->l_addr);
  return object;
}

SharedObject::~SharedObject() {
  if (!handle_) return;
  const std::lock_guard lock(loader_mutex);
  dlclose(handle_);
}

void SharedObject::pause_loading() { loader_mutex.lock(); }
void SharedObject::resume_loading() { loader_mutex.unlock(); }

void* SharedObject::symbol(const char* name) const { return handle_ ? dlsym(handle_, name) : nullptr; }

}  // namespace rvm::jit
