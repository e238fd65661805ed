// The C library's calls on paths, for which the packed files are a read-only folder. Any other path goes to the system.
//
// The kernel does not know that folder. While the program is inside it, the process's own working folder stays where
// it was, and relative paths are resolved here.
#pragma once

#include <sys/stat.h>

#include <optional>
#include <string>

namespace rvm::packed {

struct Entry;

// Where a path leads. With neither an entry nor an error, `path` is for the system.
struct Place {
  bool is_packed() const { return entry != nullptr || error != 0; }

  const char* path;
  const Entry* entry = nullptr;
  int error = 0;
};

// The path in the result lasts until the next call.
Place locate(const char* path);

int open(const char* path, int flags, mode_t permissions = 0);
int stat(const char* path, struct stat* status);
int lstat(const char* path, struct stat* status);
int statx(const char* path, int flags, unsigned wanted, struct statx* status);
int access(const char* path, int mode, int flags = 0);
ssize_t readlink(const char* path, char* target, size_t size);
char* realpath(const char* path);  // The caller frees it.
int chdir(const char* path);
int fchdir(int descriptor);
char* getcwd();  // The caller frees it.

// Quicker than `open`. Nothing unless the path names a packed file.
std::optional<std::string> read_file(const char* path);

// For a call that would change what the path names. If it may not, this sets errno.
bool is_changeable(const char* path);

}  // namespace rvm::packed
