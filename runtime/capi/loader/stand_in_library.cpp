#include "runtime/capi/loader/stand_in_library.h"

#include <dlfcn.h>
#include <elf.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "runtime/object/error.h"

extern "C" const Elf64_Ehdr __ehdr_start;  // NOLINT(bugprone-reserved-identifier): the linker's name for rvm's header.

namespace rvm::capi {
namespace {

// The file is one segment: these headers, then the tables that they point at.
struct Headers {
  Elf64_Ehdr file;
  Elf64_Phdr segments[3];
  Elf64_Dyn dynamic[7];
};

template <class T>
size_t append(std::string& image, const std::vector<T>& items) {
  const size_t offset = image.size();
  image.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T));
  return offset;
}

// Its symbols are absolute: their values are addresses in rvm.
std::string image_of(const std::string& soname, const std::vector<Definition>& definitions) {
  std::string strings = '\0' + soname + '\0';
  std::vector<Elf64_Sym> symbols(1);
  const auto count = static_cast<Elf64_Word>(definitions.size());
  std::vector<Elf64_Word> hash_table = {1, count + 1, count, 0};  // One bucket, whose chain runs through all.
  for (const auto& [name, function] : definitions) {
    hash_table.push_back(static_cast<Elf64_Word>(symbols.size() - 1));
    symbols.push_back({static_cast<Elf64_Word>(strings.size()), ELF64_ST_INFO(STB_GLOBAL, STT_FUNC), STV_DEFAULT,
                       SHN_ABS, reinterpret_cast<Elf64_Addr>(function), 0});
    strings += name + '\0';
  }

  std::string image(sizeof(Headers), '\0');
  const size_t symbols_at = append(image, symbols);
  const size_t hash_table_at = append(image, hash_table);
  const size_t strings_at = image.size();
  image += strings;

  constexpr size_t kDynamicAt = offsetof(Headers, dynamic);
  constexpr size_t kDynamicBytes = sizeof(Headers::dynamic);
  Headers headers = {
      __ehdr_start,
      {{PT_LOAD, PF_R | PF_W, 0, 0, 0, image.size(), image.size(), static_cast<size_t>(getpagesize())},
       {PT_DYNAMIC, PF_R | PF_W, kDynamicAt, kDynamicAt, kDynamicAt, kDynamicBytes, kDynamicBytes, 8},
       {PT_GNU_STACK, PF_R | PF_W, 0, 0, 0, 0, 0, 16}},
      {{DT_SONAME, {1}},
       {DT_SYMTAB, {symbols_at}},
       {DT_SYMENT, {sizeof(Elf64_Sym)}},
       {DT_HASH, {hash_table_at}},
       {DT_STRTAB, {strings_at}},
       {DT_STRSZ, {strings.size()}},
       {DT_NULL, {0}}},
  };
  headers.file.e_type = ET_DYN;
  headers.file.e_phoff = offsetof(Headers, segments);
  headers.file.e_phnum = std::size(headers.segments);
  headers.file.e_entry = headers.file.e_shoff = headers.file.e_shnum = headers.file.e_shstrndx = 0;
  std::memcpy(image.data(), &headers, sizeof headers);
  return image;
}

}  // namespace

void load_stand_in_library(const std::string& soname, const std::vector<Definition>& definitions) {
  // The loader knows a library by its path, and a descriptor's number comes again.
  static std::string folder = "/proc/self/fd/";
  const std::string image = image_of(soname, definitions);
  const int file = memfd_create(soname.c_str(), MFD_CLOEXEC);
  const bool is_written = file >= 0 && write(file, image.data(), image.size()) == std::ssize(image);
  const char* problem = is_written ? nullptr : std::strerror(errno);
  folder += '/';
  if (is_written && dlopen((folder + std::to_string(file)).c_str(), RTLD_NOW | RTLD_GLOBAL) == nullptr)
    problem = dlerror();
  if (file >= 0) close(file);
  if (problem != nullptr) raise_error(classes.LoadError, "cannot stand in for {}: {}", soname, problem);
}

}  // namespace rvm::capi
