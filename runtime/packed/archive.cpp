#include "runtime/packed/archive.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <memory>

#include "runtime/packed/format.h"

namespace rvm::packed {
namespace {

const Handover* handover = nullptr;
std::span<const Entry> entries;

std::string_view bytes_at(Extent extent) { return {handover->file + extent.offset, extent.size}; }
bool is_compressed(const Entry& entry) { return entry.stored.size < entry.size; }

bool write_all(int file, std::string_view bytes, size_t offset) {
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t count = pwrite(file, bytes.data() + done, bytes.size() - done, static_cast<off_t>(offset + done));
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) done += count;
  }
  return true;
}

// A piece at a time, since a library may be tens of megabytes. The launcher checks the bytes, so only memory can be
// lacking.
bool write_decompressed(int file, const Entry& entry) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  std::string piece(std::min<size_t>(entry.size, ZSTD_DStreamOutSize()), '\0');
  ZSTD_inBuffer input = {bytes_at(entry.stored).data(), entry.stored.size, 0};
  for (size_t done = 0; done < entry.size;) {
    ZSTD_outBuffer output = {piece.data(), piece.size(), 0};
    errno = ENOMEM;
    if (!context || ZSTD_isError(ZSTD_decompressStream(context.get(), &output, &input)) != 0) return false;
    if (!write_all(file, {piece.data(), output.pos}, done)) return false;
    done += output.pos;
  }
  return true;
}

}  // namespace

void open_archive() {
  handover = reinterpret_cast<const Handover*>(getauxval(kHandoverTag));
  if (handover == nullptr) return;
  const auto& header = *reinterpret_cast<const Header*>(handover->file + kHeaderOffset);
  entries = {reinterpret_cast<const Entry*>(bytes_at(header.index).data()), header.index.size / sizeof(Entry)};
  for (const int descriptor : std::span(handover->preload_descriptors, handover->preload_count)) close(descriptor);

  // A library that the user preloads may have moved the environment.
  char** end = environ;
  while (*end != nullptr) ++end;
  *std::remove(environ, end, handover->preload_variable) = nullptr;
}

bool is_running() { return handover != nullptr; }

void finish_check() {
  if (is_running()) handover->finish_check();
}

void prepare_for_dlopen(std::string_view path) {
  const bool lacks_proc = is_running() && handover->serve_descriptor_paths != nullptr;
  if (lacks_proc && path.starts_with("/proc/") && std::isdigit(path.back()) != 0) handover->serve_descriptor_paths(1);
}

const Entry* find_entry(std::string_view name) {
  const auto found = std::ranges::lower_bound(entries, name, {}, name_of);
  return found != entries.end() && name_of(*found) == name ? &*found : nullptr;
}

std::span<const Entry> entries_starting_with(std::string_view prefix) {
  const auto start_of_name = [&](const Entry& entry) { return name_of(entry).substr(0, prefix.size()); };
  return {std::ranges::lower_bound(entries, prefix, {}, start_of_name),
          std::ranges::upper_bound(entries, prefix, {}, start_of_name)};
}

bool has_machine_code() { return !entries_starting_with(kStoreEntryPrefix).empty(); }

std::string_view name_of(const Entry& entry) { return bytes_at(entry.name); }
size_t number_of(const Entry& entry) { return &entry - entries.data() + 1; }
int64_t time_of_entries() { return handover->modified; }

std::string contents_of(const Entry& entry) {
  const std::string_view stored = bytes_at(entry.stored);
  if (!is_compressed(entry)) return std::string(stored);
  std::string contents(entry.size, '\0');
  if (ZSTD_decompress(contents.data(), entry.size, stored.data(), stored.size()) != entry.size) throw std::bad_alloc();
  return contents;
}

std::optional<std::string> read_entry(std::string_view name) {
  const Entry* entry = find_entry(name);
  return entry != nullptr ? std::optional(contents_of(*entry)) : std::nullopt;
}

int descriptor_for(const Entry& entry) {
  const int file = memfd_create("rvm-packed", MFD_CLOEXEC | MFD_ALLOW_SEALING);
  if (file < 0) return -1;
  if (!(is_compressed(entry) ? write_decompressed(file, entry) : write_all(file, bytes_at(entry.stored), 0))) {
    const int error = errno;
    close(file);
    errno = error;
    return -1;
  }
  const timespec times[] = {{time_of_entries(), 0}, {time_of_entries(), 0}};
  futimens(file, times);
  fchmod(file, entry.mode & ALLPERMS);
  fcntl(file, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK);
  return file;
}

void* open_library(int descriptor) {
  // The loader knows a library by its path, and a descriptor's number comes again.
  static std::atomic<size_t> count = 0;
  const std::string path = fmt::format("/proc/self/./fd{}{}", std::string(++count, '/'), descriptor);
  return dlopen(path.c_str(), RTLD_LAZY | RTLD_NODELETE);
}

}  // namespace rvm::packed
