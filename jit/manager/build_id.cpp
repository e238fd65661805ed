#include "jit/manager/build_id.h"

#include <link.h>

#include <span>

namespace rvm::jit {
namespace {

size_t padded(size_t size) { return (size + 3) / 4 * 4; }

std::string_view find_in_notes(std::string_view notes) {
  while (notes.size() >= sizeof(Elf64_Nhdr)) {
    const auto& note = *reinterpret_cast<const Elf64_Nhdr*>(notes.data());
    notes.remove_prefix(sizeof note + padded(note.n_namesz));
    if (note.n_type == NT_GNU_BUILD_ID) return notes.substr(0, note.n_descsz);
    notes.remove_prefix(padded(note.n_descsz));
  }
  return {};
}

// The first object is the executable.
int look_in_first_object(dl_phdr_info* object, size_t, void* result) {
  auto& id = *static_cast<std::string_view*>(result);
  for (const Elf64_Phdr& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    if (segment.p_type != PT_NOTE || !id.empty()) continue;
    id = find_in_notes({reinterpret_cast<const char*>(object->dlpi_addr + segment.p_vaddr), segment.p_memsz});
  }
  return 1;
}

}  // namespace

std::string_view build_id() {
  static const std::string_view kId = [] {
    std::string_view id;
    dl_iterate_phdr(look_in_first_object, &id);
    return id;
  }();
  return kId;
}

}  // namespace rvm::jit
