// Control passing between rvm and C.
//
// C code is entered through `enter_c`, and calls back through the API, whose functions wrap their work in one of the
// three templates below. No C++ exception crosses C: the API function catches it, and jumps over the C frames to the
// nearest boundary, which goes on with rvm's own unwinding. So whatever has a destructor lives inside the wrapper.
#pragma once

#include <atomic>
#include <optional>

#include "runtime/capi/mirror/array_mirror.h"
#include "runtime/interp/call.h"
#include "runtime/interp/unwind.h"

// A function or variable that extensions link against.
#define RVM_API extern "C"

namespace rvm::capi {

// The call from Ruby that the running C code serves: of a method, a block, an allocator and so on.
struct Call {
  Value self = {};
  Method* method = nullptr;
  Block block = {};
  bool has_keywords = false;
  Value break_tag = {};               // In a block, what rb_iter_break throws.
  mutable bool passes_block = false;  // To the next method that it calls, as within rb_iterate.
  mutable Unwind caught = {};         // By rb_protect, for rb_jump_tag.
};

struct Boundary {
  const Call* call;
  const RvmLink* frame;  // The innermost activation while its C code runs.
  void* landing[5];
};

// Right only while C code runs and at the start of an API function: Ruby code may switch fibers.
extern Boundary* innermost_boundary;
inline const Call& current_call() { return *innermost_boundary->call; }

// Gives what the function returned, untranslated, or nothing if it is unwinding. Its arguments are translated before.
std::optional<VALUE> enter_c(const Call& call, VALUE (*run)(const void* closure), const void* closure);

template <class Function>
std::optional<VALUE> enter_c(const Call& call, const Function& function) {
  const auto run = [](const void* closure) {
    const auto& typed = *static_cast<const Function*>(closure);
    if constexpr (std::is_void_v<decltype(typed())>) {
      return typed(), VALUE::nil();
    } else {
      return typed();
    }
  };
  return enter_c(call, run, &function);
}

// The same for a new call from Ruby. Gives the translated result, or Value::unwind().
Value call_from_ruby(const Call& call, VALUE (*run)(const void* closure), const void* closure);

template <class Function>
Value call_from_ruby(const Call& call, const Function& function) {
  return call_from_ruby(
      call, [](const void* closure) -> VALUE { return (*static_cast<const Function*>(closure))(); }, &function);
}

// For a callback from within an API function. Throws if it is unwinding.
template <class Function>
VALUE call_back(const Call& call, const Function& function) {
  const std::optional<VALUE> result = enter_c(call, function);
  if (!result) throw Unwinding{};
  return *result;
}

[[noreturn]] void jump_to(Boundary* boundary);  // With `pending_unwind` set.
void note_exception();                          // In `catch (...)`.

// Bytes that extensions have allocated, less those freed, and that the collector has yet to hear of. Any thread adds.
extern std::atomic<long> unreported_bytes;
constexpr long kBytesWorthReporting = 64 << 10;
void poll_for_c();  // Runs no Ruby code, as an allocation in CRuby does not.

// Work that waits for a point where any C code may run, such as freeing data.
extern bool has_deferred_work;
void defer(void (*function)(void*), void* argument);
void run_deferred_work();

namespace detail {

template <class T>
[[gnu::always_inline]] inline auto result_for_c(T&& result, Boundary* boundary) {
  using Bare = std::remove_cvref_t<T>;
  if constexpr (std::is_same_v<Bare, std::optional<VALUE>>) {
    if (!result) jump_to(boundary);
    return *result;
  } else if constexpr (std::is_same_v<Bare, Value>) {
    if (result.is_unwind()) jump_to(boundary);
    return VALUE(result);
  } else if constexpr (std::is_pointer_v<Bare> && std::is_convertible_v<Bare, const HeapObject*>) {
    return VALUE(Value::or_nil(result));
  } else {
    return result;
  }
}

template <bool kPolls, bool kLooksAtArrays, class Body>
[[gnu::always_inline]] inline auto run_for_c(const Body& body) {
  Boundary* const boundary = innermost_boundary;
  try {
    if (kLooksAtArrays && has_loans) take_back_loans();
    if (kPolls && (rvm_machine.polls != 0 || unreported_bytes > kBytesWorthReporting)) poll_for_c();
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
      innermost_boundary = boundary;
      return refresh_mirrors();
    } else {
      const auto result = result_for_c(body(), boundary);
      innermost_boundary = boundary;
      refresh_mirrors();
      return result;
    }
  } catch (const Unwinding&) {
  } catch (...) {
    note_exception();
  }
  jump_to(boundary);
}

}  // namespace detail

// The body may return a Value (unwind included), a pointer to a heap object (null is nil), the result of `enter_c`, or
// anything for C as it is.
template <class Body>
auto guarded(const Body& body) {
  return detail::run_for_c<true, true>(body);
}

// For what does not allocate in CRuby, so that C code may hold VALUEs where no collector sees them.
template <class Body>
auto quietly(const Body& body) {
  return detail::run_for_c<false, true>(body);
}

// For what makes a new object, and runs no Ruby code unless it fails.
template <class Body>
auto allocating(const Body& body) {
  return detail::run_for_c<true, false>(body);
}

// The body gives Value::unwind(), or throws.
template <class Body>
[[noreturn]] void leave_by(const Body& body) {
  guarded(body);
  __builtin_trap();
}

// The body gives an exception. This needs no C++ exception, and so is much the quicker way to raise.
template <class Body>
[[noreturn]] void raise_from_c(const Body& body) {
  leave_by([&] { return begin_raise(body()); });
}

}  // namespace rvm::capi
