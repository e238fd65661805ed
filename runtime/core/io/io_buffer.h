// IO::Buffer: a fixed run of bytes, which is its own, a mapped file's, a String's or part of another buffer's.
//
// Ruby code may free or resize what a buffer shows, so its bytes are looked up again after any has run.
#pragma once

#include "runtime/core/io/system.h"

namespace rvm::io_buffer {

using OptionalValue = std::optional<Value>;

enum Flag : unsigned {
  kExternal = 1,
  kInternal = 2,
  kMapped = 4,
  kShared = 8,
  kFile = 16,
  kLocked = 32,
  kPrivate = 64,
  kReadOnly = 128,
};

struct Part {
  size_t offset;
  size_t length;
};

// The bytes that a buffer owns.
struct Memory : Native {
  static constexpr bool kHasBarriers = true;

  ~Memory() { release(); }
  void release();

  char* bytes = nullptr;
  size_t size = 0;
  bool is_mapped = false;
};

struct IOBuffer : Native {
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "IO::Buffer";

  void trace(Tracer& tracer) const { tracer.mark(storage); }

  void show(Value new_storage, Part part, unsigned new_flags);
  void allocate(size_t new_size, unsigned new_flags);
  bool is_null() const { return storage.get().is_nil(); }
  bool is_valid() const;
  bool owns_memory() const { return (flags & (kInternal | kMapped)) != 0; }
  // From optional arguments. Raises unless it is inside the buffer.
  Part part(OptionalValue offset, OptionalValue length) const;
  void check_range(Part part) const;
  std::string_view readable() const;
  std::span<char> writable();

  Field storage;  // Memory, a String or nil.
  size_t start = 0;
  size_t size = 0;
  unsigned flags = 0;
};

size_t to_size(Value number, const char* role);
inline bool is_given(OptionalValue argument) { return argument && !argument->is_nil(); }
[[noreturn]] void raise_buffer_error(Symbol name, std::string_view message);
IOBuffer& copy_of(IOBuffer& original);

void define_contents(ClassBuilder& buffer);
void define_values(ClassBuilder& buffer);
void define_value_primitives();

}  // namespace rvm::io_buffer
