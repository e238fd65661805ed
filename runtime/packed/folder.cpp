#include "runtime/packed/folder.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "runtime/packed/archive.h"
#include "runtime/packed/format.h"

namespace rvm::packed {
namespace {

constexpr size_t kBytesOfBlock = 512;

const Entry* working_folder = nullptr;  // Null while it is the process's own.

bool is_below_root(std::string_view path) {
  return path.starts_with(kRoot) && (path.size() == kRoot.size() || path[kRoot.size()] == '/');
}

bool starts_inside(const char* path) {
  if (!is_running() || *path == '\0') return false;
  return *path == '/' ? is_below_root(path) : working_folder != nullptr;
}

// The folder has no links, so dots can be taken out without looking. Once they lead out, the rest is the system's.
void walk(std::string& reached, std::string_view rest) {
  while (!rest.empty()) {
    const std::string_view part = rest.substr(0, rest.find('/'));
    rest.remove_prefix(std::min(rest.size(), part.size() + 1));
    if (part.empty() || part == ".") continue;
    if (part != "..") {
      reached.append("/").append(part);
    } else if (reached != kRoot) {
      reached.erase(reached.rfind('/'));
    } else {
      reached.assign("/").append(rest);
      return;
    }
  }
}

int error_for_missing(std::string_view path) {
  const Entry* above = nullptr;
  while (above == nullptr) above = find_entry(path = path.substr(0, path.rfind('/')));
  return S_ISDIR(above->mode) ? ENOENT : ENOTDIR;
}

int fail_with(int error) {
  errno = error;
  return -1;
}

int describe(const Place& place, struct stat* status) {
  if (place.entry == nullptr) return fail_with(place.error);
  *status = {};
  status->st_ino = number_of(*place.entry);
  status->st_mode = place.entry->mode;
  status->st_nlink = 1;
  status->st_size = static_cast<off_t>(place.entry->size);
  status->st_blksize = kSmallestPageSize;
  status->st_blocks = static_cast<blkcnt_t>((place.entry->size + kBytesOfBlock - 1) / kBytesOfBlock);
  status->st_atim = status->st_mtim = status->st_ctim = {time_of_entries(), 0};
  return 0;
}

}  // namespace

Place locate(const char* path) {
  if (!starts_inside(path)) return {path};
  thread_local std::string reached;  // An extension may ask from a thread of its own.
  const std::string_view given = path;
  reached = given.starts_with('/') ? "" : name_of(*working_folder);
  walk(reached, given);
  if (!is_below_root(reached)) return {reached.c_str()};
  const Entry* entry = find_entry(reached);
  if (entry == nullptr) return {reached.c_str(), nullptr, error_for_missing(reached)};
  const bool wants_folder = given.ends_with('/') || given.ends_with("/.");
  if (wants_folder && !S_ISDIR(entry->mode)) return {reached.c_str(), nullptr, ENOTDIR};
  return {reached.c_str(), entry};
}

int open(const char* path, int flags, mode_t permissions) {
  const Place place = locate(path);
  if (!place.is_packed()) return ::open(place.path, flags, permissions);
  if (place.entry == nullptr) return fail_with((flags & O_CREAT) != 0 ? EROFS : place.error);
  if (S_ISDIR(place.entry->mode)) return fail_with(EISDIR);
  if ((flags & O_DIRECTORY) != 0) return fail_with(ENOTDIR);
  if ((flags & O_ACCMODE) != O_RDONLY || (flags & O_TRUNC) != 0) return fail_with(EROFS);
  return descriptor_for(*place.entry);
}

int stat(const char* path, struct stat* status) {
  const Place place = locate(path);
  return place.is_packed() ? describe(place, status) : ::stat(place.path, status);
}

int lstat(const char* path, struct stat* status) {
  const Place place = locate(path);
  return place.is_packed() ? describe(place, status) : ::lstat(place.path, status);
}

int statx(const char* path, int flags, unsigned wanted, struct statx* status) {
  const Place place = locate(path);
  if (!place.is_packed()) return ::statx(AT_FDCWD, place.path, flags, wanted, status);
  struct stat plain = {};
  if (describe(place, &plain) != 0) return -1;
  *status = {};
  status->stx_mask = STATX_BASIC_STATS | STATX_BTIME;
  status->stx_ino = plain.st_ino;
  status->stx_mode = plain.st_mode;
  status->stx_nlink = plain.st_nlink;
  status->stx_size = plain.st_size;
  status->stx_blksize = plain.st_blksize;
  status->stx_blocks = plain.st_blocks;
  status->stx_mtime.tv_sec = plain.st_mtim.tv_sec;
  status->stx_atime = status->stx_ctime = status->stx_btime = status->stx_mtime;
  return 0;
}

int access(const char* path, int mode, int flags) {
  const Place place = locate(path);
  if (!place.is_packed()) return flags == 0 ? ::access(place.path, mode) : faccessat(AT_FDCWD, place.path, mode, flags);
  if (place.entry == nullptr) return fail_with(place.error);
  if ((mode & W_OK) != 0) return fail_with(EROFS);
  return (mode & X_OK) != 0 && (place.entry->mode & S_IXUSR) == 0 ? fail_with(EACCES) : 0;
}

ssize_t readlink(const char* path, char* target, size_t size) {
  const Place place = locate(path);
  if (!place.is_packed()) return ::readlink(place.path, target, size);
  return fail_with(place.entry != nullptr ? EINVAL : place.error);
}

char* realpath(const char* path) {
  const Place place = locate(path);
  if (!place.is_packed()) return ::realpath(place.path, nullptr);
  errno = place.error;
  return place.entry != nullptr ? strdup(place.path) : nullptr;
}

int chdir(const char* path) {
  const Place place = locate(path);
  if (place.error != 0) return fail_with(place.error);
  if (place.entry != nullptr && !S_ISDIR(place.entry->mode)) return fail_with(ENOTDIR);
  if (place.entry == nullptr && ::chdir(place.path) != 0) return -1;
  working_folder = place.entry;
  return 0;
}

int fchdir(int descriptor) {
  if (::fchdir(descriptor) != 0) return -1;
  working_folder = nullptr;
  return 0;
}

char* getcwd() {
  return working_folder != nullptr ? strdup(std::string(name_of(*working_folder)).c_str()) : ::getcwd(nullptr, 0);
}

std::optional<std::string> read_file(const char* path) {
  const Entry* entry = locate(path).entry;
  return entry != nullptr && S_ISREG(entry->mode) ? std::optional(contents_of(*entry)) : std::nullopt;
}

bool is_changeable(const char* path) {
  if (!starts_inside(path)) return true;
  errno = EROFS;
  return false;
}

}  // namespace rvm::packed
