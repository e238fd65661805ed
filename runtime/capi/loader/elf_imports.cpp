#include "runtime/capi/loader/elf_imports.h"

#include <elf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "runtime/packed/folder.h"

namespace rvm::capi {
namespace {

class ElfFile {
 public:
  explicit ElfFile(int descriptor) : descriptor_(descriptor) {
    struct stat status = {};
    if (fstat(descriptor_, &status) == 0) size_ = status.st_size;
  }

  // Empty if the file does not hold that many.
  template <class T>
  std::vector<T> read(size_t offset, size_t bytes) const {
    if (offset > size_ || bytes > size_ - offset) return {};
    std::vector<T> items(bytes / sizeof(T));
    const auto wanted = static_cast<ssize_t>(items.size() * sizeof(T));
    if (pread(descriptor_, items.data(), wanted, static_cast<off_t>(offset)) != wanted) return {};
    return items;
  }

  template <class T>
  std::vector<T> contents(const Elf64_Shdr& section) const {
    return read<T>(section.sh_offset, section.sh_size);
  }

 private:
  int descriptor_;
  size_t size_ = 0;
};

std::string text_at(const std::vector<char>& strings, size_t offset) {
  if (offset >= strings.size()) return "";
  return {&strings[offset], strnlen(&strings[offset], strings.size() - offset)};
}

void add_from_section(const ElfFile& file, const Elf64_Shdr& section, const std::vector<char>& strings,
                      Imports& imports) {
  if (section.sh_type == SHT_DYNAMIC) {
    for (const Elf64_Dyn& entry : file.contents<Elf64_Dyn>(section)) {
      if (entry.d_tag == DT_NEEDED) imports.libraries.push_back(text_at(strings, entry.d_un.d_val));
    }
    return;
  }
  for (const Elf64_Sym& symbol : file.contents<Elf64_Sym>(section)) {
    const int type = ELF64_ST_TYPE(symbol.st_info);
    if (symbol.st_shndx != SHN_UNDEF || symbol.st_name == 0) continue;
    imports.names.push_back({text_at(strings, symbol.st_name), type == STT_OBJECT || type == STT_TLS});
  }
}

}  // namespace

std::optional<Imports> read_imports(const std::string& path) {
  const int descriptor = packed::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return std::nullopt;
  std::optional<Imports> imports = read_imports(descriptor);
  close(descriptor);
  return imports;
}

std::optional<Imports> read_imports(int descriptor) {
  const ElfFile file(descriptor);
  const std::vector<Elf64_Ehdr> header = file.read<Elf64_Ehdr>(0, sizeof(Elf64_Ehdr));
  if (header.empty() || std::memcmp(header[0].e_ident, ELFMAG, SELFMAG) != 0) return std::nullopt;
  if (header[0].e_ident[EI_CLASS] != ELFCLASS64) return std::nullopt;
  const auto sections = file.read<Elf64_Shdr>(header[0].e_shoff, header[0].e_shnum * sizeof(Elf64_Shdr));
  // The system's loader would map a file that is cut short, and fault on it.
  if (sections.size() != header[0].e_shnum) return Imports{.libraries = {}, .names = {}, .is_cut_short = true};
  Imports imports;
  for (const Elf64_Shdr& section : sections) {
    if ((section.sh_type != SHT_DYNAMIC && section.sh_type != SHT_DYNSYM) || section.sh_link >= sections.size())
      continue;
    add_from_section(file, section, file.contents<char>(sections[section.sh_link]), imports);
  }
  return imports;
}

}  // namespace rvm::capi
