// Allocating for C, and what C code tells the collector.
#include <malloc.h>

#include <cstdlib>
#include <cstring>
#include <unordered_set>

#include "runtime/capi/api/api.h"
#include "runtime/core/concurrency/blocking_calls.h"
#include "runtime/heap/log.h"

namespace rvm::capi {
namespace {

Tracer* current_tracer = nullptr;

// A variable may be registered before it holds a VALUE.
std::unordered_multiset<const VALUE*>& registered_variables() {
  static auto* variables = [] {
    heap::add_roots([](Tracer& tracer) {
      for (const VALUE* variable : registered_variables()) tracer.mark_conservatively(variable, variable + 1);
    });
    return new std::unordered_multiset<const VALUE*>;
  }();
  return *variables;
}

// Threads may race here. The count only paces the collector, and is not worth a locked instruction.
void count_bytes(long bytes) {
  unreported_bytes.store(unreported_bytes.load(std::memory_order_relaxed) + bytes, std::memory_order_relaxed);
}

// These are also called where nothing can be raised.
[[noreturn]] void refuse(Module* klass, const std::string& message) {
  if (is_carrier() && !is_in_blocking_call()) raise_from_c([&] { return make_exception(klass, message); });
  fmt::print(stderr, "rvm: {}\n", message);
  std::_Exit(1);
}

void* counted(void* memory) {
  if (memory == nullptr) refuse(classes.NoMemoryError, "failed to allocate memory");
  count_bytes(static_cast<long>(malloc_usable_size(memory)));
  return memory;
}

}  // namespace

void register_address(const VALUE* variable) { registered_variables().insert(variable); }

void mark_in_c(Tracer& tracer, void (*mark_contents)(void*), void* contents) {
  current_tracer = &tracer;
  mark_contents(contents);
  current_tracer = nullptr;
}

RVM_API void ruby_malloc_size_overflow(size_t count, size_t size) {
  refuse(classes.ArgumentError, fmt::format("malloc: possible integer overflow ({}*{})", count, size));
}

RVM_API void ruby_malloc_add_size_overflow(size_t left, size_t right) {
  refuse(classes.ArgumentError, fmt::format("malloc: possible integer overflow ({}+{})", left, right));
}

static size_t product(size_t count, size_t size) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes)) ruby_malloc_size_overflow(count, size);
  return std::max<size_t>(bytes, 1);
}

RVM_API void* ruby_xmalloc2(size_t count, size_t size) { return counted(std::malloc(product(count, size))); }
RVM_API void* ruby_xmalloc(size_t size) { return ruby_xmalloc2(1, size); }
RVM_API void* ruby_xcalloc(size_t count, size_t size) { return counted(std::calloc(1, product(count, size))); }

RVM_API void* ruby_xrealloc2(void* memory, size_t count, size_t size) {
  count_bytes(-static_cast<long>(malloc_usable_size(memory)));
  return counted(std::realloc(memory, product(count, size)));
}

RVM_API void* ruby_xrealloc(void* memory, size_t size) { return ruby_xrealloc2(memory, 1, size); }

RVM_API void ruby_xfree(void* memory) {
  count_bytes(-static_cast<long>(malloc_usable_size(memory)));
  std::free(memory);
}

RVM_API char* ruby_strdup(const char* text) { return static_cast<char*>(counted(strdup(text))); }
RVM_API void rb_gc_adjust_memory_usage(long bytes) { count_bytes(bytes); }

// ALLOCV's buffer may hold VALUEs. Its address in the caller's variable keeps it and them alive.
RVM_API void* rb_alloc_tmp_buffer(volatile uintptr_t* holder, long bytes) {
  return allocating([&] {
    if (bytes < 0) raise_error(classes.ArgumentError, "negative buffer size (or size too big)");
    constexpr uintptr_t kAlignment = alignof(std::max_align_t);
    *holder = reinterpret_cast<uintptr_t>(Buffer::make(bytes + kAlignment, Buffer::kHoldsValues).data<char>());
    return reinterpret_cast<void*>((*holder + kAlignment - 1) & -kAlignment);
  });
}

RVM_ALIAS(rb_alloc_tmp_buffer_with_count, rb_alloc_tmp_buffer);
RVM_API void rb_free_tmp_buffer(volatile uintptr_t* holder) { *holder = 0; }

RVM_API void rb_gc_mark(VALUE value) {
  if (current_tracer != nullptr) mark(*current_tracer, value);
}
RVM_ALIAS(rb_gc_mark_movable, rb_gc_mark);

RVM_API void rb_gc_mark_and_move(VALUE* variable) { rb_gc_mark(*variable); }

RVM_API void rb_gc_mark_locations(const VALUE* first, const VALUE* end) {
  if (current_tracer != nullptr) current_tracer->mark_conservatively(first, end);
}

RVM_API void rb_gc_mark_maybe(VALUE value) { rb_gc_mark_locations(&value, &value + 1); }
RVM_API VALUE rb_gc_location(VALUE value) { return value; }  // Nothing moves.
RVM_API void rb_gc_force_recycle(VALUE) {}                   // As in Ruby 3.1, the last to have it.
RVM_API int rb_during_gc() { return heap::is_collecting; }

RVM_API void rb_gc_register_address(VALUE* variable) { register_address(variable); }
RVM_ALIAS(rb_global_variable, rb_gc_register_address);

RVM_API void rb_gc_unregister_address(VALUE* variable) {
  if (const auto found = registered_variables().find(variable); found != registered_variables().end()) {
    registered_variables().erase(found);
  }
}

RVM_API void rb_gc_register_mark_object(VALUE value) { heap::pin(value.is_mirror() ? Mirror::at(value) : value.get()); }

RVM_API size_t rb_gc_count() {
  const heap::Statistics statistics = heap::statistics();
  return statistics.minor_collections + statistics.major_collections;
}

RVM_API size_t rb_gc_stat(VALUE key_or_hash) {
  return guarded([&] {
    const Value answer = call(module_at("GC"), "stat"_sym, key_or_hash);
    return answer.is_fixnum() ? answer.as_fixnum() : 0;
  });
}

// Ractor is undefined, so what is local to one is global.

struct LocalStorage {
  struct Type {
    void (*mark)(void*);
    void (*free)(void*);
  };
  const Type* type;
  VALUE value;
  void* pointer;
};

RVM_API LocalStorage* rb_ractor_local_storage_ptr_newkey(const LocalStorage::Type* type) {
  static std::vector<LocalStorage*>& all = *[] {
    heap::add_roots([](Tracer& tracer) {
      for (const LocalStorage* each : all) {
        mark(tracer, each->value);
        if (each->pointer != nullptr && each->type != nullptr && each->type->mark != nullptr)
          mark_in_c(tracer, each->type->mark, each->pointer);
      }
    });
    return new std::vector<LocalStorage*>;
  }();
  return all.emplace_back(new LocalStorage{type, VALUE::undefined(), nullptr});
}

RVM_API LocalStorage* rb_ractor_local_storage_value_newkey() { return rb_ractor_local_storage_ptr_newkey(nullptr); }
RVM_API void* rb_ractor_local_storage_ptr(const LocalStorage* key) { return key->pointer; }
RVM_API void rb_ractor_local_storage_ptr_set(LocalStorage* key, void* pointer) { key->pointer = pointer; }
RVM_API void rb_ractor_local_storage_value_set(LocalStorage* key, VALUE value) { key->value = value; }
RVM_API VALUE rb_ractor_local_storage_value(const LocalStorage* key) {
  return key->value.is_undefined() ? VALUE::nil() : key->value;
}

RVM_API bool rb_ractor_local_storage_value_lookup(const LocalStorage* key, VALUE* value) {
  if (!key->value.is_undefined()) *value = key->value;
  return !key->value.is_undefined();
}

extern "C" {
extern const LocalStorage::Type rb_ractor_local_storage_type_free = {nullptr, ruby_xfree};
}

RVM_API VALUE rb_ractor_make_shareable(VALUE object) {
  return guarded([&] { return in_ruby("freeze_deeply"_sym, object); });
}

}  // namespace rvm::capi
