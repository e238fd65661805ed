#include "runtime/packer/writer.h"

#include <elf.h>
#include <sys/stat.h>
#include <zstd.h>

#include <cstring>
#include <span>
#include <stdexcept>
#include <unordered_map>

#include "headers/processor.h"
#include "runtime/packed/archive.h"
#include "runtime/packed/format.h"

extern const char kLauncherStart[] asm("_binary_runtime_packed_launcher_bin_start");
extern const char kLauncherEnd[] asm("_binary_runtime_packed_launcher_bin_end");
extern const char kInterposerStart[] asm("_binary_runtime_packed_interposer_so_start");
extern const char kInterposerEnd[] asm("_binary_runtime_packed_interposer_so_end");

namespace rvm::packer {
namespace {

using packed::Entry;
using packed::Extent;

constexpr mode_t kFolderMode = S_IFDIR | 0555;
constexpr mode_t kFileMode = S_IFREG | 0444;
constexpr mode_t kCommandMode = S_IFREG | 0555;
constexpr int kCompressionLevel = 9;  // Higher ones take many times as long, and gain a hundredth.
constexpr size_t kMostPlainLibraryBytes = 24 << 20;

template <class T>
std::string_view bytes_of(std::span<const T> items) {
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

// Without the symbols and the debugger's tables, which follow all that is mapped.
std::string_view loaded_part_of(std::string_view program) {
  Elf64_Ehdr header;
  std::memcpy(&header, program.data(), sizeof header);
  size_t end = 0;
  for (size_t index = 0; index < header.e_phnum; ++index) {
    Elf64_Phdr segment;
    std::memcpy(&segment, program.data() + header.e_phoff + index * sizeof segment, sizeof segment);
    end = std::max(end, segment.p_offset + segment.p_filesz);
  }
  return program.substr(0, end);
}

bool is_library(const Part& part) { return part.contents.starts_with(ELFMAG); }

// Decompressing a source is quick beside parsing it, but a library has only to be copied. So that is worth it only for
// many.
bool should_compress_libraries(const Parts& parts) {
  size_t total = 0;
  for (const auto& [name, part] : parts.entries) total += is_library(part) ? part.contents.size() : 0;
  return total > kMostPlainLibraryBytes;
}

// Empty unless it is smaller.
std::string compressed(std::string_view contents) {
  std::string result(contents.size() - contents.size() / 16, '\0');
  const size_t size = ZSTD_compress(result.data(), result.size(), contents.data(), contents.size(), kCompressionLevel);
  result.resize(ZSTD_isError(size) == 0 && size < contents.size() ? size : 0);
  return result;
}

class Writer {
 public:
  std::string write(const Parts& parts) {
    file_.assign(kLauncherStart, kLauncherEnd);
    if (file_.size() > packed::kHeaderOffset) throw std::length_error("the launcher has outgrown its pages");
    file_.resize(packed::kHeaderOffset + sizeof header_);
    header_.runtime_offset = append(loaded_part_of(parts.runtime), processor::kLargestPageSize).offset;
    for (const std::string_view library : parts.preloads) header_.preloads[header_.preload_count++] = append(library);
    header_.preloads[header_.preload_count++] = append({kInterposerStart, kInterposerEnd});
    header_.has_extensions = parts.has_extensions ? 1 : 0;
    const bool compresses_libraries = should_compress_libraries(parts);
    for (const auto& [name, part] : parts.entries)
      add_file(name, part, is_library(part) ? compresses_libraries : !name.starts_with(packed::kStoreEntryPrefix));
    append_index();
    header_.file_size = file_.size() + sizeof(packed::Trailer);
    std::memcpy(&file_[packed::kHeaderOffset], &header_, sizeof header_);
    append_checksum(packed::kHeadSize);
    append_checksum(file_.size());
    return std::move(file_);
  }

 private:
  Extent append(std::string_view bytes, size_t alignment = 1) {
    file_.resize((file_.size() + alignment - 1) / alignment * alignment);
    file_ += bytes;
    return {file_.size() - bytes.size(), bytes.size()};
  }

  // Equal contents are stored once: RubyGems keeps an extension in up to three places.
  void add_file(std::string_view name, const Part& part, bool compresses) {
    const auto [stored, is_new] = stored_.try_emplace(part.contents);
    if (is_new) {
      const std::string smaller = compresses ? compressed(part.contents) : "";
      stored->second = append(smaller.empty() ? part.contents : smaller);
    }
    entries_[name] = {{}, stored->second, part.contents.size(), part.is_executable ? kCommandMode : kFileMode};
    while (name.starts_with(packed::kRoot) && name != packed::kRoot) {
      name = name.substr(0, name.rfind('/'));
      entries_[name] = {{}, {}, packed::kSmallestPageSize, kFolderMode};
    }
  }

  void append_index() {
    std::vector<Entry> index;
    for (auto& [name, entry] : entries_) {
      entry.name = append(name);
      index.push_back(entry);
    }
    header_.index = append(bytes_of<Entry>(index), alignof(Entry));
  }

  void append_checksum(size_t end) {
    packed::Checksum checksum = 0;
    for (size_t offset = 0; offset < end; offset += packed::kChecksumBlock) {
      checksum = packed::add_block(checksum, &file_[offset], std::min(packed::kChecksumBlock, end - offset));
    }
    append(bytes_of<packed::Checksum>({&checksum, 1}));
  }

  std::string file_;
  packed::Header header_ = {};
  std::map<std::string_view, Entry> entries_;
  std::unordered_map<std::string_view, Extent> stored_;  // By contents.
};

}  // namespace

size_t most_preloads() { return packed::kMostPreloads - 1; }
std::string write_executable(const Parts& parts) { return Writer().write(parts); }

}  // namespace rvm::packer
