#include "runtime/packed/listing.h"

#include <fcntl.h>

#include <cerrno>
#include <utility>

#include "runtime/packed/archive.h"
#include "runtime/packed/folder.h"
#include "runtime/packed/format.h"

namespace rvm::packed {

int Listing::open(const char* path) {
  const Place place = locate(path);
  if (!place.is_packed()) {
    const int opened = ::open(place.path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return opened < 0 ? opened : adopt(opened);
  }
  if (place.entry == nullptr || !S_ISDIR(place.entry->mode)) {
    errno = place.entry == nullptr ? place.error : ENOTDIR;
    return -1;
  }
  close();
  items_ = {{".", DT_DIR}, {"..", DT_DIR}};
  const std::string prefix = std::string(place.path) + '/';
  for (const Entry& entry : entries_starting_with(prefix)) {
    const std::string_view name = name_of(entry).substr(prefix.size());
    if (name.find('/') == name.npos) items_.push_back({name, static_cast<unsigned char>(IFTODT(entry.mode))});
  }
  return 0;
}

int Listing::adopt(int descriptor) {
  DIR* handle = fdopendir(descriptor);
  if (handle == nullptr) return -1;
  close();
  handle_ = handle;
  return 0;
}

int Listing::close() {
  items_.clear();
  position_ = 0;
  return handle_ != nullptr ? closedir(std::exchange(handle_, nullptr)) : 0;
}

std::optional<Listing::Item> Listing::next() {
  if (handle_ == nullptr) return position_ < items_.size() ? std::optional(items_[position_++]) : std::nullopt;
  const dirent* entry = readdir(handle_);
  return entry != nullptr ? std::optional<Item>({entry->d_name, entry->d_type}) : std::nullopt;
}

long Listing::position() const { return handle_ != nullptr ? telldir(handle_) : static_cast<long>(position_); }

void Listing::seek(long position) {
  if (handle_ != nullptr) seekdir(handle_, position);
  position_ = position;
}

void Listing::rewind() {
  if (handle_ != nullptr) rewinddir(handle_);
  position_ = 0;
}

int Listing::descriptor() const {
  if (handle_ != nullptr) return dirfd(handle_);
  errno = ENOTSUP;
  return -1;
}

}  // namespace rvm::packed
