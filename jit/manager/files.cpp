// Descriptors and whole files. They are regular files, so no call is interrupted.
#include "jit/manager/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "jit/manager/fault.h"

namespace rvm::jit {

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

bool Descriptor::write(std::string_view bytes) const {
  // Past the limit, a write raises a signal, and the Ruby thread does not block it.
  rlimit limit = {};
  const off_t offset = lseek(number_, 0, SEEK_CUR);
  if (offset >= 0 && getrlimit(RLIMIT_FSIZE, &limit) == 0 && offset + bytes.size() > limit.rlim_cur) {
    errno = EFBIG;
    return false;
  }
  while (!bytes.empty()) {
    const ssize_t written = ::write(number_, bytes.data(), bytes.size());
    if (written <= 0) return false;
    bytes.remove_prefix(written);
  }
  return true;
}

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

std::optional<std::string> read_file(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  struct stat status;
  if (!file || fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  if (static_cast<size_t>(status.st_size) > kLargestFile) return std::nullopt;
  std::string bytes(status.st_size, '\0');
  if (read(file.get(), bytes.data(), bytes.size()) != status.st_size) return std::nullopt;
  return bytes;
}

void write_file(const std::string& path, std::string_view bytes) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  if (file && file.write(bytes)) return;
  const int error = errno;
  unlink(path.c_str());
  throw system_fault("cannot write", path, error);
}

void remove_folder(const std::string& path) {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

std::string file_identity(const std::string& path) {
  struct stat status;
  if (stat(path.c_str(), &status) != 0) throw system_fault("cannot find", path);
  return fmt::format("{} {} {} {}.{}", status.st_ino, status.st_size, status.st_mtim.tv_sec, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

}  // namespace rvm::jit
