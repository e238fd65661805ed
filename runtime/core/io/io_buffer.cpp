// Making, slicing, resizing and freeing an IO::Buffer.
#include "runtime/core/io/io_buffer.h"

#include <sys/mman.h>
#include <unistd.h>

#include <bit>

#include "runtime/core/encoding/string_lock.h"
#include "runtime/core/io/io_area.h"
#include "runtime/heap/external_memory.h"
#include "runtime/interp/constants.h"
#include "runtime/object/bignum.h"
#include "runtime/object/module.h"

namespace rvm::io_buffer {
namespace {

constexpr std::pair<const char*, Flag> kFlagNames[] = {
    {"EXTERNAL", kExternal}, {"INTERNAL", kInternal}, {"MAPPED", kMapped},     {"FILE", kFile},
    {"SHARED", kShared},     {"LOCKED", kLocked},     {"READONLY", kReadOnly}, {"PRIVATE", kPrivate}};

Module* buffer_class;

size_t page_size() { return sysconf(_SC_PAGESIZE); }
size_t default_size() { return 16 * page_size(); }
unsigned kind_for(size_t size) { return size < page_size() ? kInternal : kMapped; }

Memory& adopt(void* bytes, size_t size, bool is_mapped) {
  heap::hold_external(size);
  auto& memory = make_internal<Memory>();
  memory.bytes = static_cast<char*>(bytes);
  memory.size = size;
  memory.is_mapped = is_mapped;
  return memory;
}

Memory& zeroed_memory(size_t size, unsigned flags) {
  if ((flags & kInternal) != 0) {
    void* bytes = calloc(size, 1);
    if (bytes == nullptr) raise_buffer_error("AllocationError"_sym, "Could not allocate buffer!");
    return adopt(bytes, size, false);
  }
  const int sharing = (flags & kShared) != 0 ? MAP_SHARED : MAP_PRIVATE;
  void* bytes = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_ANONYMOUS | sharing, -1, 0);
  if (bytes == MAP_FAILED) raise_errno(errno, "io_buffer_map_memory:mmap");
  return adopt(bytes, size, true);
}

void check_unlocked(const IOBuffer& self, std::string_view complaint) {
  if ((self.flags & kLocked) != 0) raise_buffer_error("LockedError"_sym, complaint);
}

void release(IOBuffer& self) {
  if (self.owns_memory()) self.storage.get().as<Memory>().release();
  self.show(Value::nil(), {}, 0);
}

void initialise(IOBuffer& self, OptionalValue given_size, OptionalValue given_flags) {
  const size_t size = given_size ? to_size(*given_size, "Size") : default_size();
  const unsigned flags = given_flags ? to_size(*given_flags, "Flags") : kind_for(size);
  check_unlocked(self, "Buffer is locked!");
  self.allocate(size, flags);
}

IOBuffer& initialise_copy(IOBuffer& self, IOBuffer& original) {
  if (&self == &original) return self;
  check_unlocked(self, "Buffer is locked!");
  const std::string_view bytes = original.readable();
  self.allocate(bytes.size(), kind_for(bytes.size()));
  bytes.copy(self.writable().data(), bytes.size());
  return self;
}

IOBuffer& over_string(Module& klass, String& string) {
  auto& buffer = make<IOBuffer>(klass);
  buffer.show(string, {0, string.view().size()}, is_frozen(string) ? kExternal | kReadOnly : kExternal);
  return buffer;
}

Value lend_string(Module& klass, String& string, Block block) {
  if (!is_frozen(string)) check_writable(string);
  IOBuffer& buffer = over_string(klass, string);
  const StringLock lock(is_frozen(string) ? nullptr : &string);
  const Value result = try_yield(block, {{{Value(buffer)}}});
  release(buffer);
  return result;
}

Value for_string(Module& klass, String& string, Block block) {
  if (block) return lend_string(klass, string, block);
  String& copy = string.copy();
  freeze(copy);
  return over_string(klass, copy);
}

String& fill_string(Module& klass, Value length, Block block) {
  if (!length.is_integer()) raise_error(classes.TypeError, "not an Integer");
  if (to_long(length) < 0) raise_error(classes.ArgumentError, "negative string size (or size too big)");
  if (!block) raise_error(classes.LocalJumpError, "no block given");
  String& string = String::with_capacity(to_long(length), EncodingId::Binary);
  append_repeated(string, '\0', to_long(length));
  checked(lend_string(klass, string, block));
  return string;
}

size_t size_to_map(long available, OptionalValue given_size, long offset) {
  const size_t size = is_given(given_size) ? to_size(*given_size, "Size") : 0;
  if (is_given(given_size) && size == 0) raise_error(classes.ArgumentError, "Size can't be zero!");
  if (available <= 0) raise_error(classes.ArgumentError, "Invalid negative or zero file size!");
  if (size > static_cast<size_t>(available)) raise_error(classes.ArgumentError, "Size can't be larger than file size!");
  if (offset < 0) raise_error(classes.ArgumentError, "Offset can't be negative!");
  if (offset > available - static_cast<long>(size)) raise_error(classes.ArgumentError, "Offset too large!");
  return size > 0 ? size : available - offset;
}

IOBuffer& map_file(Module& klass, Value file, OptionalValue given_size, std::optional<long> offset,
                   std::optional<int> given_flags) {
  const size_t size = size_to_map(to_long(call(file, "size"_sym)), given_size, offset.value_or(0));
  const unsigned flags = given_flags.value_or(0) & (kReadOnly | kPrivate);
  const bool is_private = (flags & kPrivate) != 0;
  void* bytes = mmap(nullptr, size, PROT_READ | ((flags & kReadOnly) != 0 ? 0 : PROT_WRITE),
                     is_private ? MAP_PRIVATE : MAP_SHARED, to_io(file).open_descriptor(), offset.value_or(0));
  if (bytes == MAP_FAILED) raise_errno(errno, "io_buffer_map_file:mmap");
  auto& buffer = make<IOBuffer>(klass);
  buffer.show(adopt(bytes, size, true), {0, size}, flags | kMapped | kFile | (is_private ? 0 : kExternal | kShared));
  return buffer;
}

IOBuffer& slice(IOBuffer& self, OptionalValue offset, OptionalValue length) {
  const Part part = self.part(offset, length);
  auto& piece = make<IOBuffer>(real_class_of(self));
  piece.show(self.storage, {self.start + part.offset, part.length}, self.flags & kReadOnly);
  return piece;
}

// The bytes move to other Memory, so that slices of the old buffer are no longer valid.
IOBuffer& transfer(IOBuffer& self) {
  check_unlocked(self, "Cannot transfer ownership of locked buffer!");
  auto& heir = make<IOBuffer>(real_class_of(self));
  heir.show(self.storage, {self.start, self.size}, self.flags);
  if (self.owns_memory()) {
    auto& memory = self.storage.get().as<Memory>();
    heap::release_external(memory.size);
    heir.storage.set(heir,
                     adopt(std::exchange(memory.bytes, nullptr), std::exchange(memory.size, 0), memory.is_mapped));
  }
  self.show(Value::nil(), {}, 0);
  return heir;
}

// The Memory stays the same, so that slices stay valid while they are inside it.
IOBuffer& resize(IOBuffer& self, Value given) {
  const size_t size = to_size(given, "Size");
  check_unlocked(self, "Cannot resize locked buffer!");
  if ((self.flags & kExternal) != 0) raise_buffer_error("AccessError"_sym, "Cannot resize external buffer!");
  if (size == 0 && (self.flags & kMapped) != 0) raise_errno(EINVAL, "rb_io_buffer_resize:mremap");
  if (size == 0) return release(self), self;
  const unsigned flags = self.owns_memory() ? self.flags & ~kFile : kind_for(size);
  Memory& fresh = zeroed_memory(size, flags);
  self.readable().copy(fresh.bytes, size);
  Memory& kept = self.owns_memory() ? self.storage.get().as<Memory>() : fresh;
  std::swap(kept.bytes, fresh.bytes);
  std::swap(kept.size, fresh.size);
  if (&kept != &fresh) fresh.release();
  self.show(kept, {0, size}, flags);
  return self;
}

Value while_locked(IOBuffer& self, Block block) {
  check_unlocked(self, "Buffer already locked!");
  if (!block) raise_error(classes.LocalJumpError, "no block given (yield)");
  self.flags |= kLocked;
  const Value result = try_yield(block, {{{Value(self)}}});
  self.flags &= ~kLocked;
  return result;
}

std::string describe(IOBuffer& self) {
  const auto address = self.is_null() || !self.is_valid() ? 0 : reinterpret_cast<uintptr_t>(self.readable().data());
  std::string text =
      fmt::format("#<{} 0x{:016x}+{}{}", class_name_of(self), address, self.size, self.is_null() ? " NULL" : "");
  for (const auto& [name, flag] : kFlagNames) {
    if ((self.flags & flag) != 0) text += fmt::format(" {}", name);
  }
  if (!self.is_null() && !self.owns_memory()) text += " SLICE";
  return text + (self.is_valid() ? ">" : " INVALID>");
}

template <Flag kFlag>
bool has_flag(IOBuffer& self) {
  return (self.flags & kFlag) != 0;
}

void define_constants(ClassBuilder& buffer) {
  constexpr int kLittleEndian = 4;
  constexpr int kBigEndian = 8;
  for (const auto& [name, flag] : kFlagNames) {
    if (flag != kFile) buffer.constant(name, Value::fixnum(flag));
  }
  buffer.constant("LITTLE_ENDIAN", Value::fixnum(kLittleEndian));
  buffer.constant("BIG_ENDIAN", Value::fixnum(kBigEndian));
  buffer.constant("HOST_ENDIAN",
                  Value::fixnum(std::endian::native == std::endian::little ? kLittleEndian : kBigEndian));
  buffer.constant("NETWORK_ENDIAN", Value::fixnum(kBigEndian));
  buffer.constant("PAGE_SIZE", integer_from_unsigned(page_size()));
  buffer.constant("DEFAULT_SIZE", integer_from_unsigned(default_size()));
}

void define_methods(Module& klass) {
  heap::pin(buffer_class = &klass);
  ClassBuilder buffer(klass);
  define_constants(buffer);
  buffer.allocator([](Module& target) { return Value(make<IOBuffer>(target)); });
  buffer.singleton().method("for", for_string);
  buffer.singleton().method("string", fill_string);
  buffer.singleton().method("map", map_file);
  buffer.private_method("initialize", initialise);
  buffer.private_method("initialize_copy", initialise_copy);
  buffer.method("size", [](IOBuffer& self) { return self.size; });
  buffer.method("empty?", [](IOBuffer& self) { return self.size == 0; });
  buffer.method("null?", [](IOBuffer& self) { return self.is_null(); });
  buffer.method("valid?", [](IOBuffer& self) { return self.is_valid(); });
  buffer.method("external?", has_flag<kExternal>);
  buffer.method("internal?", has_flag<kInternal>);
  buffer.method("mapped?", has_flag<kMapped>);
  buffer.method("shared?", has_flag<kShared>);
  buffer.method("locked?", has_flag<kLocked>);
  buffer.method("private?", has_flag<kPrivate>);
  buffer.method("readonly?", has_flag<kReadOnly>);
  buffer.method("locked", while_locked);
  buffer.method("slice", slice);
  buffer.method("transfer", transfer);
  buffer.method("resize", resize);
  buffer.method("free", [](IOBuffer& self) -> IOBuffer& {
    check_unlocked(self, "Buffer is locked!");
    release(self);
    return self;
  });
  buffer.method("to_s", describe);
  define_contents(buffer);
  define_values(buffer);
}

}  // namespace

void Memory::release() {
  is_mapped ? static_cast<void>(size > 0 && munmap(bytes, size) == 0) : free(bytes);
  bytes = nullptr;
  heap::release_external(std::exchange(size, 0));
}

void IOBuffer::show(Value new_storage, Part part, unsigned new_flags) {
  storage.set(*this, new_storage);
  start = part.offset;
  size = part.length;
  flags = new_flags;
}

void IOBuffer::allocate(size_t new_size, unsigned new_flags) {
  if (new_size == 0) return show(Value::nil(), {}, 0);
  if ((new_flags & (kInternal | kMapped)) == 0) raise_buffer_error("AllocationError"_sym, "Could not allocate buffer!");
  show(zeroed_memory(new_size, new_flags), {0, new_size}, new_flags);
}

bool IOBuffer::is_valid() const {
  if (is_null()) return true;
  if (auto* string = storage.get().try_as<String>()) return start + size <= string->view().size();
  return storage.get().as<Memory>().bytes != nullptr && start + size <= storage.get().as<Memory>().size;
}

Part IOBuffer::part(OptionalValue given_offset, OptionalValue length) const {
  const size_t offset = is_given(given_offset) ? to_size(*given_offset, "Offset") : 0;
  if (!is_given(length) && offset > size) {
    raise_error(classes.ArgumentError, "The given offset is bigger than the buffer size!");
  }
  const Part wanted = {offset, is_given(length) ? to_size(*length, "Length") : size - offset};
  check_range(wanted);
  return wanted;
}

void IOBuffer::check_range(Part part) const {
  if (part.offset <= size && part.length <= size - part.offset) return;
  raise_error(classes.ArgumentError, "Specified offset+length is bigger than the buffer size!");
}

std::string_view IOBuffer::readable() const {
  if (!is_valid()) raise_buffer_error("InvalidatedError"_sym, "Buffer has been invalidated!");
  if (is_null()) return "";
  if (auto* string = storage.get().try_as<String>()) return string->view().substr(start, size);
  return {storage.get().as<Memory>().bytes + start, size};
}

std::span<char> IOBuffer::writable() {
  auto* string = storage.get().try_as<String>();
  if ((flags & kReadOnly) != 0 || is_frozen(*this) || (string != nullptr && is_frozen(*string))) {
    raise_buffer_error("AccessError"_sym, "Buffer is not writable!");
  }
  if (!is_valid()) raise_buffer_error("InvalidatedError"_sym, "Buffer is invalid!");
  return {string != nullptr ? string->writable_bytes() + start : const_cast<char*>(readable().data()), size};
}

size_t to_size(Value number, const char* role) {
  if (!number.is_integer()) raise_error(classes.TypeError, "not an Integer");
  if (integer_sign(number) < 0) raise_error(classes.ArgumentError, "{} can't be negative!", role);
  if (integer_bit_length(number) > 64)
    raise_error(classes.RangeError, "bignum too big to convert into 'unsigned long'");
  return integer_low_word(number);
}

void raise_buffer_error(Symbol name, std::string_view message) {
  raise_error(&native::expect<Module>(get_constant(*buffer_class, name)), "{}", message);
}

IOBuffer& copy_of(IOBuffer& original) { return initialise_copy(make<IOBuffer>(*buffer_class), original); }

}  // namespace rvm::io_buffer

namespace rvm {

void define_io_buffer() {
  define_primitive("define_io_buffer", io_buffer::define_methods);
  io_buffer::define_value_primitives();
}

}  // namespace rvm
