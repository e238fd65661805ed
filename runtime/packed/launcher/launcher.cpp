// The first pages of a packed executable, which are all that the kernel loads.
//
// It has the file checked, and does the kernel's work for the rvm inside it: it maps that and the system's dynamic
// loader, and starts the loader. The libraries that rvm needs reach the loader as files in memory, through LD_PRELOAD.
// It has no C library.
#include <elf.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <cerrno>

#include "runtime/packed/format.h"
#include "runtime/packed/launcher/check.h"
#include "runtime/packed/launcher/kernel.h"
#include "runtime/packed/launcher/relocation.h"
#include "runtime/packed/launcher/text.h"
#include "runtime/packed/launcher/without_proc.h"

// The kernel starts here, with the arguments, the environment and the auxiliary vector on top of the stack.
asm(".pushsection .text; .balign 4; .globl _start; _start: " RVM_START_BODY(launch) ".popsection");
asm(".pushsection .text; .balign 4; .globl return_from_handler; return_from_handler: " RVM_SIGNAL_RETURN_BODY
    ".popsection");

namespace rvm::packed {
namespace {

constexpr int kStandardError = 2;
constexpr char kPreloadName[] = "LD_PRELOAD=";
// The loader knows a library by its path, so this spelling is used for no other.
constexpr char kPreloadFolder[] = "/proc/./self/fd/";
constexpr size_t kLongestNumber = 10;

const char* program_name;
size_t page_size;
Handover handover;
alignas(Elf64_Ehdr) char block[kSmallestPageSize];

void complain(const char* text) { system_call(SYS_write, kStandardError, address_of(text), length_of(text)); }

void report(const char* problem) {
  complain(program_name);
  complain(": ");
  complain(problem);
  complain("\n");
}

[[noreturn]] void fail(const char* problem) {
  finish_check();
  report(problem);
  end_process(kCannotRun);
}

long open_for_reading(const char* path) { return system_call(SYS_openat, AT_FDCWD, address_of(path), O_RDONLY); }

char* map(const char* place, size_t size, int protection, int flags, long file, size_t offset) {
  const long result = system_call(SYS_mmap, address_of(place), size, protection, MAP_PRIVATE | flags, file, offset);
  if (result < 0) fail("cannot map this executable into memory");
  return reinterpret_cast<char*>(result);
}

const Header& check_and_map(long file) {
  struct stat status;
  const size_t size = system_call(SYS_fstat, file, address_of(&status)) == 0 ? status.st_size : 0;
  Header header;
  if (!read_at(file, &header, sizeof header, kHeaderOffset) || size < header.file_size)
    fail("this executable is cut short: get a new copy, and do not strip it");
  start_check(file, size, [] { report("this executable is damaged: get a new copy"); });
  handover.finish_check = finish_check;
  handover.file = map(nullptr, size, PROT_READ, 0, file, 0);
  handover.modified = status.st_mtim.tv_sec;
  return *reinterpret_cast<const Header*>(handover.file + kHeaderOffset);
}

size_t page_below(size_t address) { return address / page_size * page_size; }
size_t page_above(size_t address) { return page_below(address + page_size - 1); }

void map_segment(char* base, const Elf64_Phdr& segment, long file, size_t offset) {
  const int protection = ((segment.p_flags & PF_R) != 0 ? PROT_READ : 0) |
                         ((segment.p_flags & PF_W) != 0 ? PROT_WRITE : 0) |
                         ((segment.p_flags & PF_X) != 0 ? PROT_EXEC : 0);
  const size_t start = page_below(segment.p_vaddr);
  const size_t stored_end = segment.p_vaddr + segment.p_filesz;
  const size_t end = segment.p_vaddr + segment.p_memsz;
  const size_t stored_start = offset + page_below(segment.p_offset);
  // A page that is partly zeros is read instead of mapped.
  const size_t mapped_end = end == stored_end ? end : page_below(stored_end);
  if (mapped_end > start) map(base + start, mapped_end - start, protection, MAP_FIXED, file, stored_start);
  if (mapped_end == end) return;
  map(base + mapped_end, page_above(end) - mapped_end, protection, MAP_FIXED | MAP_ANONYMOUS, -1, 0);
  if (!read_at(file, base + mapped_end, stored_end - mapped_end, stored_start + (mapped_end - start)))
    fail("cannot map this executable into memory");
}

struct Program {
  const Elf64_Ehdr& header() const { return *reinterpret_cast<const Elf64_Ehdr*>(base); }
  uintptr_t entry() const { return address_of(base) + header().e_entry; }

  char* base;
  const char* interpreter;
};

// It is position-independent, and has its headers in its first page.
Program map_program(long file, size_t offset) {
  if (!read_at(file, block, kSmallestPageSize, offset))
    fail("cannot open the system's dynamic loader: this needs glibc");
  const auto& header = *reinterpret_cast<const Elf64_Ehdr*>(block);
  const auto* segments = reinterpret_cast<const Elf64_Phdr*>(block + header.e_phoff);
  size_t size = 0;
  for (size_t index = 0; index < header.e_phnum; ++index) {
    if (segments[index].p_type == PT_LOAD) size = segments[index].p_vaddr + segments[index].p_memsz;
  }
  Program program = {map(nullptr, size, PROT_NONE, MAP_ANONYMOUS, -1, 0), nullptr};
  for (size_t index = 0; index < header.e_phnum; ++index) {
    if (segments[index].p_type == PT_LOAD) map_segment(program.base, segments[index], file, offset);
    if (segments[index].p_type == PT_INTERP) program.interpreter = program.base + segments[index].p_vaddr;
  }
  return program;
}

int copy_to_memory(Extent library) {
  const long file = system_call(SYS_memfd_create, address_of("rvm-library"), MFD_CLOEXEC);
  const long written = system_call(SYS_write, file, address_of(handover.file + library.offset), library.size);
  if (written != static_cast<long>(library.size)) fail("cannot make a file in memory for a shared library");
  return static_cast<int>(file);
}

bool lacks_proc() { return handover.serve_descriptor_paths != nullptr; }

// The interposer comes last. Without /proc, every dlopen has to pass through it.
int preload_count(const Header& header) {
  return static_cast<int>(header.preload_count) - (header.has_extensions != 0 || lacks_proc() ? 0 : 1);
}

// The loader heeds the last variable of a name, so this one repeats what the user has asked for, first.
void write_preload_variable(char* text, const char* users_list, const Header& header) {
  text = append(append(text, kPreloadName), users_list);
  handover.preload_count = preload_count(header);
  for (int index = 0; index < handover.preload_count; ++index) {
    handover.preload_descriptors[index] = copy_to_memory(header.preloads[index]);
    text = append(append(append(text, " "), kPreloadFolder), handover.preload_descriptors[index]);
  }
  *text = '\0';
}

uintptr_t value_for_runtime(const Elf64_auxv_t& given, const Program& runtime, const Program& loader) {
  switch (given.a_type) {
    case AT_PHDR: return address_of(runtime.base) + runtime.header().e_phoff;
    case AT_PHNUM: return runtime.header().e_phnum;
    case AT_ENTRY: return runtime.entry();
    case AT_BASE: return address_of(loader.base);
    default: return given.a_un.a_val;
  }
}

// What the kernel has put on the stack.
struct Arrival {
  explicit Arrival(const uintptr_t* stack) : start(stack), end_of_variables(stack + stack[0] + 2) {
    for (; *end_of_variables != 0; ++end_of_variables) {
      users_preloads = after(reinterpret_cast<const char*>(*end_of_variables), kPreloadName) ?: users_preloads;
    }
    values = reinterpret_cast<const Elf64_auxv_t*>(end_of_variables + 1);
    for (; values[value_count - 1].a_type != AT_NULL; ++value_count) {
      const Elf64_auxv_t& value = values[value_count - 1];
      if (value.a_type == AT_EXECFN) own_path = reinterpret_cast<char*>(value.a_un.a_val);
      if (value.a_type == AT_PAGESZ) page_size = value.a_un.a_val;
    }
  }

  const uintptr_t* start;
  const uintptr_t* end_of_variables;
  const Elf64_auxv_t* values = nullptr;
  size_t value_count = 1;
  const char* users_preloads = "";
  const char* own_path = "";
  size_t page_size = kSmallestPageSize;
};

long open_own_file(const Arrival& arrival) {
  long file = open_for_reading("/proc/self/exe");
  if (file == -ENOENT) {
    handover.serve_descriptor_paths = serve_descriptor_paths;
    file = open_for_reading(arrival.own_path);
  }
  if (file < 0) fail("this executable has to be readable");
  return file;
}

// The new top of the stack is a copy of the kernel's, with one more variable and one more auxiliary value.
[[noreturn]] void start(const Arrival& arrival, const Header& header, const Program& runtime, const Program& loader) {
  constexpr size_t kOwnListSize = sizeof kPreloadName + kMostPreloads * (sizeof kPreloadFolder + kLongestNumber);
  auto* preloads = static_cast<char*>(__builtin_alloca(kOwnListSize + length_of(arrival.users_preloads)));
  write_preload_variable(preloads, arrival.users_preloads, header);

  const size_t word_count = (arrival.end_of_variables - arrival.start) + 2 + 2 * (arrival.value_count + 1);
  auto* const stack = static_cast<uintptr_t*>(__builtin_alloca(word_count * sizeof(uintptr_t)));
  uintptr_t* next = stack;
  for (const uintptr_t* word = arrival.start; word != arrival.end_of_variables; ++word) *next++ = *word;
  handover.preload_variable = preloads;
  *next++ = address_of(preloads);
  *next++ = 0;
  *next++ = kHandoverTag;
  *next++ = address_of(&handover);
  for (size_t index = 0; index < arrival.value_count; ++index) {
    *next++ = arrival.values[index].a_type;
    *next++ = value_for_runtime(arrival.values[index], runtime, loader);
  }
  if (lacks_proc() && !serve_descriptor_paths(handover.preload_count)) fail("on this kernel, this needs /proc mounted");
  processor::enter(loader.entry(), stack);
}

// Not inlined, so that it reads no address before that has been relocated.
[[noreturn, gnu::noinline]] void load_and_start(const uintptr_t* stack) {
  program_name = stack[0] > 0 ? reinterpret_cast<const char*>(stack[1]) : "rvm";
  const Arrival arrival(stack);
  page_size = arrival.page_size;
  const long file = open_own_file(arrival);
  const Header& header = check_and_map(file);
  const Program runtime = map_program(file, header.runtime_offset);
  system_call(SYS_close, file);

  const long loader_file = open_for_reading(runtime.interpreter);
  const Program loader = map_program(loader_file, 0);
  system_call(SYS_close, loader_file);
  start(arrival, header, runtime, loader);
}

}  // namespace

extern "C" [[noreturn, gnu::used]] void launch(const uintptr_t* stack) {
  relocate_launcher();
  load_and_start(stack);
}

}  // namespace rvm::packed
