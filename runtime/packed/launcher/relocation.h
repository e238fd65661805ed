// The launcher has no loader to fill in the addresses among its data, so it does that itself.
#pragma once

#include <elf.h>

#include <cstddef>

// The linker's names for the start of the launcher, and for the list of its tables.
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[];   // NOLINT(bugprone-reserved-identifier)
extern "C" [[gnu::visibility("hidden")]] const Elf64_Dyn _DYNAMIC[];  // NOLINT(bugprone-reserved-identifier)

namespace rvm::packed {

// It is linked statically, so every relocation is relative to its start.
inline void relocate_launcher() {
  const auto base = reinterpret_cast<Elf64_Addr>(__ehdr_start);
  const Elf64_Rela* relocations = nullptr;
  size_t count = 0;
  for (const Elf64_Dyn* entry = _DYNAMIC; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_RELA) relocations = reinterpret_cast<const Elf64_Rela*>(base + entry->d_un.d_ptr);
    if (entry->d_tag == DT_RELASZ) count = entry->d_un.d_val / sizeof *relocations;
  }
  for (size_t index = 0; relocations != nullptr && index < count; ++index) {
    *reinterpret_cast<Elf64_Addr*>(base + relocations[index].r_offset) = base + relocations[index].r_addend;
  }
}

}  // namespace rvm::packed
