// The code store's entries and their eviction, least recently used first.
#include "jit/manager/code_store.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sha2.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include "jit/manager/fault.h"
#include "jit/manager/files.h"
#include "jit/manager/trust.h"

namespace rvm::jit {
namespace {

constexpr size_t kDigestLength = SHA256_DIGEST_STRING_LENGTH - 1;
constexpr time_t kNeverRead = 0;  // The access time of a new entry.

struct Entry {
  std::pair<time_t, long> last_used;
  uint64_t size;
  std::string path;
};

// The user may point the store at a folder that holds other files; those are never counted or removed.
std::vector<Entry> list_entries(const std::string& folder) {
  std::vector<Entry> entries;
  std::error_code error;
  for (std::filesystem::directory_iterator file(folder, error), end; file != end; file.increment(error)) {
    const std::string name = file->path().filename();
    if (name.size() != kDigestLength || name.find_first_not_of("0123456789abcdef") != std::string::npos) continue;
    struct stat status;
    if (lstat(file->path().c_str(), &status) != 0) continue;
    entries.push_back({{status.st_mtim.tv_sec, status.st_mtim.tv_nsec}, uint64_t(status.st_size), file->path()});
  }
  return entries;
}

void make_private_folders(const std::string& path) {
  for (size_t slash = 0; slash != std::string::npos;) {
    slash = path.find('/', slash + 1);
    mkdir(path.substr(0, slash).c_str(), 0700);
  }
}

}  // namespace

std::string digest(std::initializer_list<std::string_view> parts) {
  SHA2_CTX context;
  SHA256Init(&context);
  for (const std::string_view part : parts) {
    const uint64_t size = part.size();
    SHA256Update(&context, reinterpret_cast<const uint8_t*>(&size), sizeof size);
    SHA256Update(&context, reinterpret_cast<const uint8_t*>(part.data()), size);
  }
  char text[SHA256_DIGEST_STRING_LENGTH];
  return SHA256End(&context, text);
}

CodeStore::CodeStore(const std::string& folder, uint64_t capacity) : capacity_(capacity) {
  if (!exists(folder)) make_private_folders(folder);
  folder_ = trusted_path(folder, "the code store");
  if (!exists(folder_ + "/.")) throw system_fault("cannot use the code store", folder);
}

bool CodeStore::contains(const std::string& key) const { return exists(path_of(key)); }

bool CodeStore::was_ever_read(const std::string& key) const {
  struct stat status;
  return stat(path_of(key).c_str(), &status) == 0 && status.st_atime != kNeverRead;
}

std::optional<std::string> CodeStore::read(const std::string& key) const {
  const std::string path = path_of(key);
  std::optional<std::string> entry = read_file(path);
  if (!entry || entry->size() < kDigestLength) return std::nullopt;
  // The checksum covers the key too, so that one entry cannot pass for another.
  if (!entry->starts_with(digest({key, std::string_view(*entry).substr(kDigestLength)}))) return std::nullopt;
  utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
  entry->erase(0, kDigestLength);
  return entry;
}

void CodeStore::write(const std::string& key, std::string_view contents) {
  const uint64_t size = kDigestLength + contents.size();
  if (size > capacity_ / 2) return;

  // The file has no name until it is complete, so a killed process leaves nothing behind.
  const Descriptor file(open(folder_.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600));
  if (!file || !file.write(digest({key, contents})) || !file.write(contents)) return;
  const timespec times[] = {{kNeverRead, 0}, {0, UTIME_NOW}};
  futimens(file.get(), times);
  const std::string unnamed = fmt::format("/proc/thread-self/fd/{}", file.get());
  const std::string path = path_of(key);
  unlink(path.c_str());
  if (linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) != 0) return;

  // Other processes write too, so no one of them counts on more than a small share of the free space.
  const std::lock_guard lock(mutex_);
  room_ = size <= room_ ? room_ - size : std::min(capacity_ - evict(), capacity_ / 16);
}

// Returns the size of what is left. A full store is cut well below its cap, so that evictions are rare.
uint64_t CodeStore::evict() {
  std::vector<Entry> entries = list_entries(folder_);
  uint64_t total = 0;
  for (const Entry& entry : entries) total += entry.size;
  if (total <= capacity_) return total;

  std::ranges::sort(entries, {}, &Entry::last_used);
  for (const Entry& entry : entries) {
    if (total <= capacity_ / 4 * 3) break;
    unlink(entry.path.c_str());
    total -= entry.size;
  }
  return total;
}

}  // namespace rvm::jit
