// The code store's entries and their eviction, least recently used first.
#include "jit/manager/code_store.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sha2.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <vector>

#include "jit/manager/build_id.h"
#include "jit/manager/fault.h"
#include "jit/manager/trust.h"

namespace rvm::jit {
namespace {

constexpr size_t kDigestLength = SHA256_DIGEST_STRING_LENGTH - 1;
constexpr uint32_t kDefaultMegabytes = 256;
constexpr mode_t kOwnerOnly = 0600;
constexpr mode_t kReadableByAll = 0444;

// What an entry starts with.
struct Seal {
  bool operator==(const Seal&) const = default;

  uint64_t kind;
  uint64_t checksum[2];
};

std::string_view name_in(std::string_view path) { return path.substr(path.size() - kDigestLength); }

// It covers the build and the entry's name too, so that one entry cannot pass for another.
Seal seal_for(uint64_t kind, std::string_view path, std::string_view contents) {
  const std::string identity = fmt::format("{} {} {}", build_id(), kind, name_in(path));
  const XXH128_hash_t checksum =
      XXH3_128bits_withSeed(contents.data(), contents.size(), XXH3_64bits(identity.data(), identity.size()));
  return {kind, {checksum.low64, checksum.high64}};
}

// Leaves only the contents in `entry`.
CodeStore::Kind unseal(std::string_view path, std::string& entry) {
  Seal seal = {};
  if (entry.size() >= sizeof seal) std::memcpy(&seal, entry.data(), sizeof seal);
  entry.erase(0, sizeof seal);
  if (seal == seal_for(seal.kind, path, entry)) return static_cast<CodeStore::Kind>(seal.kind);
  entry.clear();
  return CodeStore::Kind::Foreign;
}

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

void make_folders(const std::string& path, mode_t mode) {
  for (size_t slash = 0; slash != std::string::npos;) {
    slash = path.find('/', slash + 1);
    mkdir(path.substr(0, slash).c_str(), mode);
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

std::string store_folder(const JitOptions& options, const LaunchEnvironment& environment) {
  if (!options.store_folder.empty()) return environment.absolute(options.store_folder);
  const std::string cache = environment.variable("XDG_CACHE_HOME");
  if (cache.starts_with('/')) return cache + "/rvm";
  const std::string home = environment.variable("HOME");
  return home.starts_with('/') && exists(home) ? home + "/.cache/rvm" : "";
}

uint64_t store_capacity(const JitOptions& options) {
  return uint64_t{options.store_megabytes.value_or(kDefaultMegabytes)} << 20;
}

std::unique_ptr<CodeStore> CodeStore::open(const std::string& folder, uint64_t capacity, Creation creation) {
  if (folder.empty() || (creation == Creation::None && !exists(folder))) return nullptr;
  if (!exists(folder)) make_folders(folder, creation == Creation::Shareable ? 0755 : 0700);
  std::string resolved = trusted_path(folder, "the code store");
  struct stat status;
  if (stat((resolved + "/.").c_str(), &status) != 0) throw system_fault("cannot use the code store", folder);
  const mode_t mode = kOwnerOnly | (creation == Creation::Shareable ? status.st_mode & kReadableByAll : 0);
  return std::unique_ptr<CodeStore>(new CodeStore(std::move(resolved), capacity, mode));
}

std::unique_ptr<CodeStore> CodeStore::read_only(Reader reader) {
  std::unique_ptr<CodeStore> store(new CodeStore("", 0, 0));
  store->reader_ = reader;
  return store;
}

std::string CodeStore::path_of(Kind kind, std::string_view key) const {
  return folder_ + "/" + digest({build_id(), std::string(1, static_cast<char>(kind)), key});
}

bool CodeStore::contains(Kind kind, std::string_view key) const { return exists(path_of(kind, key)); }

std::optional<std::string> CodeStore::read(Kind kind, std::string_view key) const {
  const std::string path = path_of(kind, key);
  std::optional<std::string> entry = reader_ != nullptr ? reader_(name_in(path)) : read_file(path);
  if (!entry || unseal(path, *entry) != kind) return std::nullopt;
  if (reader_ == nullptr) utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
  return entry;
}

void CodeStore::each_entry(const std::function<void(Kind, uint64_t, std::string_view)>& visit) const {
  for (const Entry& entry : list_entries(folder_)) {
    std::string contents = read_file(entry.path).value_or("");
    const Kind kind = unseal(entry.path, contents);
    visit(kind, entry.size, contents);
  }
}

std::vector<std::string> CodeStore::paths_to_ship() const {
  std::vector<std::string> paths;
  for (const Entry& entry : list_entries(folder_)) {
    std::string contents = read_file(entry.path).value_or("");
    const Kind kind = unseal(entry.path, contents);
    if (kind == Kind::Library || kind == Kind::Shelf) paths.push_back(entry.path);
  }
  return paths;
}

bool CodeStore::clear() {
  for (const Entry& entry : list_entries(folder_)) unlink(entry.path.c_str());
  return list_entries(folder_).empty();
}

Descriptor CodeStore::try_lock() const {
  Descriptor folder(::open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  const bool is_taken = flock(folder.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  return is_taken ? Descriptor() : std::move(folder);
}

bool CodeStore::write(Kind kind, std::string_view key, std::string_view contents) {
  const uint64_t size = sizeof(Seal) + contents.size();
  if (size > capacity_ / 2) return false;

  // The file has no name until it is complete, so a killed process leaves nothing behind.
  const std::string path = path_of(kind, key);
  const Seal seal = seal_for(static_cast<uint64_t>(kind), path, contents);
  const Descriptor file(::open(folder_.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, entry_mode_));
  if (!file || !file.write({reinterpret_cast<const char*>(&seal), sizeof seal}) || !file.write(contents)) return false;
  const std::string unnamed = fmt::format("/proc/thread-self/fd/{}", file.get());
  unlink(path.c_str());
  if (linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) != 0) return errno == EEXIST;

  // Other processes write too, so no one of them counts on more than a small share of the free space.
  const std::lock_guard lock(mutex_);
  room_ = size <= room_ ? room_ - size : std::min(capacity_ - evict(), capacity_ / 16);
  return true;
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
